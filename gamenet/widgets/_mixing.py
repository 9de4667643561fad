"""Mixing two actions against an opponent who knows the mix."""

import numpy as np

from gamenet.games._classes import ConcurrentGame
from gamenet.games._tables import number
from gamenet.plots._mixing import Mixing
from gamenet.plots._picture import Picture
from gamenet.widgets._controls import slider
from gamenet.widgets._widget import Widget


def mixing(game: ConcurrentGame) -> Widget:
    """Choose Max's mix in a game of one state, with 2 actions for him and up to 4 for Min."""
    plot = Mixing(game)

    def view(p: float) -> tuple[Picture, str]:
        payoffs = plot.payoffs(p).round(12)
        replies = " or ".join(plot.columns[b] for b in np.flatnonzero(payoffs == payoffs.min()))
        return plot.picture(p), (
            f"Min's best reply is {replies}, and Max then expects {number(payoffs.min(), 3)}."
        )

    return Widget(view, {"p": slider("Max's mix", 0.9, 0, 1, step=0.05)})
