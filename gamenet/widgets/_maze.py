"""Heating a maze."""

import numpy as np

from gamenet.games._classes import MDP
from gamenet.plots._maze import COLD, HOT, HeatedMaze
from gamenet.plots._picture import Picture
from gamenet.widgets._controls import log_slider
from gamenet.widgets._widget import Widget


def maze(game: MDP) -> Widget:
    """Heat a maze from `examples.maze`, from τ = 0.1 to 2, and see where Max walks."""
    plot = HeatedMaze(game, np.geomspace(COLD, HOT, 41))

    def view(tau: float) -> tuple[Picture, str]:
        steps = plot.visits(tau).sum()
        return plot.picture(tau), f"At τ = {tau:.3g} Max takes {steps:.1f} steps on average."

    return Widget(view, {"tau": log_slider("temperature τ", COLD, COLD, HOT)})
