"""The gradient of a net, as Max's occupancy of the inputs less Min's."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gamenet.games._arrays import ArrayLike, cast
from gamenet.games._checks import whole
from gamenet.games._constants import MAX, MIN
from gamenet.games._paths import occupancy
from gamenet.games._tables import number
from gamenet.nets import _checks as checks
from gamenet.nets._formula import subscript
from gamenet.nets._net_games import NetGame, one_choice_per_neuron
from gamenet.plots._chart import Chart
from gamenet.plots._style import COLOUR, GREY, INK, TINT

MOST_INPUTS = 20


def arrivals(game: NetGame, x: ArrayLike, output: int = 0, *, ax: Any = None) -> Any:
    """Plot each input's occupancy, Max's upward and Min's downward. The difference is the slope.

    The net has at most 20 inputs.
    """
    inputs, *_, outputs = checks.net_game(game).net.sizes
    if inputs > MOST_INPUTS:
        raise ValueError(f"arrivals draws at most {MOST_INPUTS} inputs, but this net has {inputs}.")
    x = checks.one_input(x, inputs)
    played = game.evaluate(one_choice_per_neuron(game.at(x)), game.terminal(x))
    d = occupancy(played, whole("output", output, 0, outputs - 1))[-1]
    d_max, d_min = np.split(cast(d, exact=False), 2)

    def background(ax: Axes) -> None:
        j = np.arange(inputs)
        up, down = np.where(d_max, d_max, np.nan), np.where(d_min, -d_min, np.nan)
        ax.bar(j, up, 0.6, fc=TINT[MAX], ec=COLOUR[MAX], label="Max's occupancy")
        ax.bar(j, down, 0.6, fc=TINT[MIN], ec=COLOUR[MIN], ls="--", label="minus Min's")
        ax.axhline(0, color=GREY, lw=1)
        ax.plot(j, d_max - d_min, "o", color=INK, ms=7, label="slope of the output")
        ax.set_xticks(j, [f"x{subscript(k + 1)}" for k in range(inputs)])
        ax.set(xlabel="input", ylabel="occupancy, or slope")
        ax.use_sticky_edges = False
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3)

    slopes = ", ".join(number(slope, 3) for slope in d_max - d_min)
    alt = f"Bars of Max's and Min's occupancy at each input. Their differences are {slopes}."
    return Chart(background, size=(760, 340)).picture(alt, ax=ax)
