"""A point among the policy cells, beside the affine map that its policies give."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gamenet.games._arrays import Array, ArrayLike, cast
from gamenet.games._tables import count, number
from gamenet.nets import _checks as checks
from gamenet.nets._formula import affine
from gamenet.nets._net_games import NetGame
from gamenet.nets._regions import Cell, bits
from gamenet.plots._chart import Chart
from gamenet.plots._regions import MOST_LABELLED, NEAR, corners, draw_cells, drawable_cells
from gamenet.plots._style import BLUE, INK, PAPER


def policy_map(
    game: NetGame, x: ArrayLike, lower: ArrayLike, upper: ArrayLike, *, ax: Any = None
) -> Any:
    """Mark x among a box's policy cells, and plot the net along x₁ with that cell's affine map.

    The net has 2 inputs and one output, and the box at most 400 cells.
    """
    return PolicyMap(game, lower, upper).picture(x, ax)


class PolicyMap:
    def __init__(self, game: NetGame, lower: ArrayLike, upper: ArrayLike) -> None:
        self.cells, self.lower, self.upper = drawable_cells(game, lower, upper, "policy_map")
        shapes = [corners(cell) for cell in self.cells]
        self.game = game
        self.starts = np.concatenate(shapes)
        self.ends = np.concatenate([np.roll(shape, -1, axis=0) for shape in shapes])
        self.first_edges = np.cumsum([0, *map(len, shapes[:-1])])
        self.chart = Chart(self._background, (1, 1), (880, 420))

    def cell_at(self, x: Array) -> Cell:
        """The cell that holds x. On a border it is the first, which stops at the tie."""
        size = self.upper - self.lower
        side, to_x = (self.ends - self.starts) / size, (x - self.starts) / size
        inside = side[:, 0] * to_x[:, 1] - side[:, 1] * to_x[:, 0] >= -1e-3 * NEAR
        return self.cells[np.logical_and.reduceat(inside, self.first_edges).argmax()]

    def section(self, height: float) -> tuple[Array, Array]:
        """The game's value along x₂ = height, at each place where that line meets a border."""
        (x0, y0), (x1, y1) = self.starts.T, self.ends.T
        meets = (np.minimum(y0, y1) <= height) & (height <= np.maximum(y0, y1)) & (y0 != y1)
        knots = x0[meets] + (height - y0[meets]) / (y1 - y0)[meets] * (x1 - x0)[meets]
        knots = np.unique([self.lower[0], *knots, self.upper[0]])
        return knots, self.game.value(np.column_stack([knots, np.full(len(knots), height)]))[:, 0]

    def picture(self, x: ArrayLike, ax: Any = None) -> Any:
        x = cast(checks.inputs("x", x, 2), exact=False)
        if x.ndim > 1 or ((x < self.lower) | (x > self.upper)).any():
            raise ValueError("x must be one input, inside the box from lower to upper.")
        cell = self.cell_at(x)
        policy, formula = bits(cell.policy), affine(cell.slope[0], cell.offset[0])
        slope, offset = cast(cell.slope[0], exact=False), float(cell.offset[0])
        span = np.array([self.lower[0], self.upper[0]])

        def foreground(plane: Axes, graph: Axes) -> None:
            dot: Any = {"color": BLUE, "mec": PAPER, "ms": 12, "clip_on": False, "zorder": 5}
            plane.fill(*corners(cell).T, fc=(BLUE, 0.2), ec=BLUE, lw=2.2)
            plane.plot(span, [x[1], x[1]], color=INK, lw=1, ls=":")
            plane.plot(*x, "o", **dot)
            graph.plot(*self.section(x[1]), color=INK)
            graph.plot(span, slope[0] * span + slope[1] * x[1] + offset, "--", color=BLUE)
            graph.plot(x[0], slope @ x + offset, "o", **dot)
            heading = f"{policy}:  {formula}" if len(policy) <= MOST_LABELLED else formula
            graph.text(0.03, 0.94, heading, color=BLUE, size=15, transform=graph.transAxes)

        alt = (
            f"The plane of two inputs in {count(len(self.cells), 'cell')}. The point "
            f"({number(x[0], 4)}, {number(x[1], 4)}) lies in the cell of policy {policy}, "
            f"where the net gives {formula}."
        )
        return self.chart.picture(alt, foreground, ax)

    def _background(self, plane: Axes, graph: Axes) -> None:
        draw_cells(plane, self.cells, self.lower, self.upper)
        plane.set_title("The optimal policy at each input")
        values = self.game.value(self.starts)  # an affine map has its extremes at corners
        room = np.ptp(values) or 1
        graph.plot([], [], color=INK, label="the net")
        graph.plot([], [], "--", color=BLUE, label="this policy, held fixed")
        graph.legend(loc="upper left", bbox_to_anchor=(0, 0.92))
        graph.set(
            xlim=(self.lower[0], self.upper[0]),
            ylim=(values.min() - 0.2 * room, values.max() + 0.3 * room),
            xlabel="x₁",
            ylabel="output",
            title="Along the dotted line",
        )
