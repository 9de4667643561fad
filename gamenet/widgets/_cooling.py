"""Cooling a Softplus net game down to its ReLU net game."""

from gamenet.nets._net_games import NetGame
from gamenet.plots._cooling import COLD, HOT, Cooling
from gamenet.plots._picture import Picture
from gamenet.widgets._controls import log_slider
from gamenet.widgets._widget import Widget


def cooling(game: NetGame, lower: float, upper: float) -> Widget:
    """Slide τ from 0.05 to 30, and compare a net's Softplus game with its ReLU game.

    The net has one input, which runs from `lower` to `upper`, one output, and up to 4
    neurons with a ReLU. The slider starts at the game's own τ, or at 1 for a ReLU game.
    """
    plot = Cooling(game, lower, upper, [COLD, HOT])
    for tau in (COLD, HOT):  # draw both backgrounds now, so that no move has to wait
        plot.picture([tau])

    def view(tau: float) -> tuple[Picture, str]:
        return plot.picture([tau]), (
            f"At τ = {tau:.3g} the two values differ by up to {plot.error(plot.solve(tau)):.2f}. "
            f"The bound is {tau * plot.bound_per_degree:.2f}."
        )

    start = min(max(game.net.tau or 1, COLD), HOT)
    return Widget(view, {"tau": log_slider("temperature τ", start, COLD, HOT)})
