"""The cells of the input plane on which one pair of policies is optimal: Remarks 5 and 6."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, Frozen, cast, frozen
from gamenet.games._constants import CONTINUE, STOP
from gamenet.games._rules import certain
from gamenet.games._stage import Stage
from gamenet.games._tables import count, number, table
from gamenet.nets import _checks as checks
from gamenet.nets import _polygons as polygons
from gamenet.nets._bounds import slope
from gamenet.nets._formula import affine
from gamenet.nets._net_games import NetGame

MOST_CELLS = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Cell(Frozen):
    """A polygon of inputs that share their optimal policies. On it, the net is affine.

    Attributes:
        vertices: ``[n, 2]``, anticlockwise.
        policy: Per stage, the action at each state.
        slope: ``[outputs, 2]``. On the cell, the net gives ``slope @ x + offset``.
        offset: ``[outputs]``.
    """

    vertices: Array
    policy: tuple[Array, ...]
    slope: Array
    offset: Array

    @property
    def area(self) -> Any:
        """The polygon's area."""
        return polygons.area(self.vertices)

    def _row(self) -> list[str]:
        formulas = "; ".join(map(affine, self.slope, self.offset))
        return [bits(self.policy), formulas, number(self.area, 4)]

    def __repr__(self) -> str:
        return "<Cell: policy {}, output {}, area {}>".format(*self._row())


class Cells(list[Cell]):
    """A list of cells that shows itself as a table."""

    def _repr_html_(self) -> str:
        rows = (cell._row() for cell in self)
        return table(count(len(self), "cell"), ["policy", "the net's output there", "area"], rows)


def bits(actions: Any) -> str:
    """One bit per neuron, from the output layer down: 1 continues and 0 stops."""
    return "".join(str(a) for stage in actions for a in stage[: len(stage) // 2])


def regions(game: NetGame, lower: ArrayLike, upper: ArrayLike) -> list[Cell]:
    """Cut a box of a net's 2 inputs into its policy cells, as exact polygons.

    The backward recursion is run on polygons instead of points. On each polygon the
    worth of continuing is affine, so a line parts those who stop from those who go on.
    More than 20,000 cells are refused.

    >>> from gamenet import ReLUNetGame, examples
    >>> regions(ReLUNetGame(examples.paper_net().exact()), [0, 0], [20, 20])[-1]
    <Cell: policy 111, output 19·x₁ − 6·x₂ − 74, area 146863/1045>
    """
    checks.two_inputs(checks.relu_game(game, "regions"), "regions")
    lower, upper = checks.one_box(lower, upper, 2)
    exact = game._is_exact(lower, upper)
    corners = polygons.rectangle(cast(lower, exact), cast(upper, exact))

    # A polygon's rows are its vertices: x₁, x₂, and then the value of every state there.
    found: list[tuple[Array, tuple[Array, ...]]] = [
        (np.hstack([corners, game.terminal(corners)]), ())
    ]
    for stage in reversed(game.stages):
        before, found = found, []
        for polygon, later in before:
            for part, actions in _split(stage, polygon):
                found.append((part, (actions, *later)))
                if len(found) > MOST_CELLS:
                    raise ValueError(f"This box has over {MOST_CELLS:,} cells. Try a smaller one.")

    found.sort(key=lambda cell: bits(cell[1]))
    by_stage = zip(*(policy for _, policy in found), strict=True)
    policies = [certain(np.array(actions), 2, exact) for actions in by_stage]  # [cell, s, a]
    outputs = game.net.sizes[-1]
    offsets = game.evaluate(policies, terminal=0).values[0][:, :outputs]
    slopes = np.stack([slope(game, policies, i) for i in range(outputs)], axis=1)
    return Cells(
        Cell(frozen(polygon[:, :2]), policy, frozen(slopes[c]), frozen(offsets[c]))
        for c, (polygon, policy) in enumerate(found)
    )


def _split(stage: Stage, polygon: Array) -> Iterator[tuple[Array, Array]]:
    """One backward step: the parts of a polygon, with their values and their actions."""
    V, neurons = polygon[:, 2:], len(stage.P) // 2
    scale = polygons.magnitude(stage, V)
    parts = [np.hstack([polygon[:, :2], stage._q(V)])]
    while parts:
        part = parts.pop()
        Q = polygons.snapped(part[:, 2:], scale)[:, :neurons]  # Max's states decide for both
        must_go_on = ~stage.allowed[:neurons, STOP]
        goes_on = (Q > 0).any(axis=0) | must_go_on
        undecided = np.flatnonzero(goes_on & (Q < 0).any(axis=0) & ~must_go_on)
        if len(undecided):
            heights = Q[:, undecided[0]]
            parts += [polygons.clip(part, heights), polygons.clip(part, -heights)]
        else:
            actions = np.tile(np.where(goes_on, CONTINUE, STOP), 2)
            yield np.hstack([part[:, :2], part[:, 2:] * actions]), frozen(actions)
