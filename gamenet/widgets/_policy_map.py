"""Moving a point across the policy cells."""

import numpy as np

from gamenet.games._arrays import ArrayLike
from gamenet.games._tables import number
from gamenet.nets._formula import affine
from gamenet.nets._net_games import NetGame
from gamenet.nets._regions import bits
from gamenet.plots._picture import Picture
from gamenet.plots._policy_map import PolicyMap
from gamenet.widgets._controls import input_sliders
from gamenet.widgets._widget import Widget


def policy_map(game: NetGame, x: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> Widget:
    """Move the input across a box's policy cells, and see the policy and its affine map change.

    The net has 2 inputs and one output, and the box at most 400 cells.
    """
    plot = PolicyMap(game, lower, upper)

    def view(x1: float, x2: float) -> tuple[Picture, str]:
        x = np.array([x1, x2])
        cell = plot.cell_at(x)
        return plot.picture(x), (
            f"Policy {bits(cell.policy)} is optimal here. It is worth "
            f"{affine(cell.slope[0], cell.offset[0])}, and the net's output is "
            f"{number(game.net(x)[0], 4)}."
        )

    return Widget(view, input_sliders(game, x, lower, upper))
