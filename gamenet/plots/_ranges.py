"""What each neuron really does on a box of inputs, beside what Proposition 6 allows it."""

from typing import NamedTuple

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, cast
from gamenet.games._constants import STOP
from gamenet.nets import _checks as checks
from gamenet.nets import _polygons as polygons
from gamenet.nets._net_games import NetGame
from gamenet.nets._regions import regions


class Ranges(NamedTuple):
    """Three nested intervals ``[neuron, 2]``, with the neurons in the net's order.

    Attributes:
        parts: The cells cut to the box. A row is a vertex: x₁, x₂, then every neuron's output.
        true: The least and the greatest output.
        one_step: The bounds that would follow from the true ranges of the layer before.
        bound: The bounds of Proposition 6.
    """

    parts: list[Array]
    true: Array
    one_step: Array
    bound: Array


def plane(game: NetGame, lower: ArrayLike, upper: ArrayLike, caller: str) -> tuple[Array, Array]:
    """A box with some area, in the input plane of a ReLU net of one output."""
    checks.two_inputs(checks.relu_game(game, caller), caller)
    return window(game, lower, upper, caller)


def window(game: NetGame, lower: ArrayLike, upper: ArrayLike, caller: str) -> tuple[Array, Array]:
    """A box with some width in every input of a net of one output, in floats."""
    checks.one_output(game, caller)
    lower, upper = np.array(checks.one_box(lower, upper, game.net.sizes[0]), float)
    if (lower == upper).any():
        raise ValueError(f"{caller} needs lower below upper, to have an area to draw.")
    return lower, upper


class Neurons:
    """A net's cells, found once. Each neuron is affine on a cell, so it peaks at a vertex."""

    def __init__(self, game: NetGame, lower: Array, upper: Array) -> None:
        self.game = game
        corners = [cast(cell.vertices, exact=False) for cell in regions(game, lower, upper)]
        self.cells = [np.hstack([xs, *game.net._activations(xs)[1:]]) for xs in corners]
        self._extents = np.array([(xs.min(axis=0), xs.max(axis=0)) for xs in corners])
        self._size = abs(np.vstack(self.cells)).max(axis=0)

    def over(self, lower: Array, upper: Array) -> Ranges:
        """The ranges over a box inside the one that the cells fill."""
        parts = self._cut(lower, upper)
        ys = polygons.snapped(np.vstack(parts), self._size * 100)[:, 2:]
        values = self.game.solve(self.game.terminal(upper, -lower)).values
        bound = polygons.snapped(np.vstack([_ends(V) for V in values[-2::-1]]).T, self._size[2:]).T
        true = np.column_stack([ys.min(axis=0), ys.max(axis=0)]).clip(bound[:, :1], bound[:, 1:])

        layers = np.split(true, np.cumsum(self.game.net.sizes[1:-1], dtype=int))
        before, steps = [np.column_stack([lower, upper]), *layers[:-1]], []
        for stage, (low, high) in zip(self.game.stages[::-1], (b.T for b in before), strict=True):
            sums = _ends(stage._q(np.concatenate([high, -low])))
            steps.append(sums.clip(min=0) if stage.allowed[0, STOP] else sums)
        return Ranges(parts, true, np.vstack(steps), bound)

    def _cut(self, lower: Array, upper: Array) -> list[Array]:
        slack = 1e-14 * self._size[:2]  # so that rounding cannot lose a box of no width
        lower, upper = lower - slack, upper + slack
        meets = ((self._extents[:, 0] <= upper) & (self._extents[:, 1] >= lower)).all(axis=1)
        parts = [self.cells[c] for c in np.flatnonzero(meets)]
        for j in range(2):
            parts = [polygons.clip(part, part[:, j] - lower[j]) for part in parts]
            parts = [polygons.clip(part, upper[j] - part[:, j]) for part in parts]
        return [part for part in parts if len(part)]


def _ends(V: Array) -> Array:
    """``[neuron, 2]``: minus the numbers at Min's states, and those at Max's."""
    V_max, V_min = np.split(V, 2)
    return np.column_stack([0 - V_min, V_max])
