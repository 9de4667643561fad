"""Sliding a terminal reward, to see the kinks that stopping makes."""

from gamenet.games._arrays import ArrayLike
from gamenet.games._classes import StoppingGame
from gamenet.games._constants import STOP
from gamenet.games._tables import number, owner
from gamenet.plots._picture import Picture
from gamenet.plots._value_curves import ValueCurves
from gamenet.widgets._controls import slider
from gamenet.widgets._widget import Widget


def value_curves(game: StoppingGame, per_unit: ArrayLike, lower: float, upper: float) -> Widget:
    """Slide x, and follow every state's value when the terminal reward is ``x * per_unit``."""
    plot = ValueCurves(game, per_unit, lower, upper)

    def view(x: float) -> tuple[Picture, str]:
        solution, lines = plot.solve(x), []
        for t, s in plot.states:
            verb = "stops" if solution.actions[t][s] == STOP else "continues"
            who, value = owner(game.stages[t].player[s]), number(solution.values[t][s].round(9), 4)
            lines.append(f"{game._labels(t)[s]}: {who} {verb}, V = {value}.")
        return plot.picture(x), " ".join(lines)

    return Widget(view, {"x": slider("x", (lower + upper) / 2, lower, upper)})
