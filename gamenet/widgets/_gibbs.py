"""Trying to beat the Gibbs policy by hand."""

from typing import Any

import numpy as np

from gamenet.games._arrays import ArrayLike
from gamenet.games._tables import number
from gamenet.plots._gibbs import Contest, rounded
from gamenet.plots._picture import Picture
from gamenet.widgets._controls import counter, switch
from gamenet.widgets._widget import Widget


def beat_gibbs(Q: ArrayLike, tau: float = 1) -> Widget:
    """Put tickets in a hat for 2 to 4 actions that are worth Q, and see what that policy scores."""
    contest = Contest(Q, tau)

    def view(reveal: bool, **hat: Any) -> tuple[Picture, str]:
        tickets = np.array(list(hat.values()))
        note = "" if tickets.any() else "The hat is empty, so all actions count alike. "
        tickets += not tickets.any()
        p = tickets / tickets.sum()
        mean, score = p @ contest.Q, contest.score(p)
        worth, bonus, total, gap = (
            number(round(value, 4)) for value in (mean, score - mean, score, contest.record - score)
        )
        return contest.picture(p, reveal), (
            f"{note}Expected worth {worth}, bonus {bonus}, score {total}: {gap} short of Gibbs."
            + f" The Gibbs policy is {rounded(contest.gibbs)}." * reveal
        )

    hat = {
        f"tickets{a + 1}": counter(f"tickets for Q = {number(worth, 3)}", 10, 0, 30)
        for a, worth in enumerate(contest.Q)
    }
    return Widget(view, {**hat, "reveal": switch("show the Gibbs policy (▲)")})
