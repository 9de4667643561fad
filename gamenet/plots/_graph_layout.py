"""Where the nodes and the labels of a game's graph go."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from gamenet.games._constants import CONTINUE
from gamenet.games._game import Game
from gamenet.games._tables import number
from gamenet.plots._drawing import Point, between, text_width

MOST_STAGES, MOST_STATES, MOST_EDGES = 4, 12, 120
RADIUS = 27  # of a state's circle
STAGE_WIDTH = 360
TO_CHOICE, TO_CHANCE = 60, 168  # from a state to its diamond, and to its squares
LEFT, RIGHT = 48, 130


class Edge(NamedTuple):
    """From a chance node to a next state."""

    to: int
    label: str
    label_at: Point


class Move(NamedTuple):
    """An action that leads on, with its chance node."""

    action: int
    row: tuple[int, ...]  # its index in P and r
    square: Point
    edges: list[Edge]


def probability(p: Any) -> str:
    """A probability as a small fraction where it is one, and otherwise to two digits."""
    near = Fraction(p).limit_denominator(99)
    return str(near) if abs(near - p) < 1e-9 else number(float(p), 2)


class Layout:
    """Stages run from left to right. `states[t][s]` is a point, and `moves[t][s]` a list."""

    def __init__(self, game: Game, top: float) -> None:
        _check(game)
        self.stopping = game.stages[0].P.ndim == 2
        rooms = [
            np.full(len(stage.P), 92) if self.stopping else 24 + 56 * stage.allowed.sum(axis=1)
            for stage in game.stages
        ] + [np.full(game.stages[-1].P.shape[-1], 76)]
        height = max(room.sum() for room in rooms)
        self.states = [
            [
                (LEFT + t * STAGE_WIDTH, top + y)
                for y in (room.cumsum() - room / 2) * height / room.sum()
            ]
            for t, room in enumerate(rooms)
        ]
        self.width = LEFT + len(game.stages) * STAGE_WIDTH + RIGHT
        self.bottom = top + height
        self.moves = [self._moves(game, t) for t in range(len(game.stages))]

    def _moves(self, game: Game, t: int) -> list[list[Move]]:
        stage, targets = game.stages[t], self.states[t + 1]
        moves: list[list[Move]] = []
        for s, (x, y) in enumerate(self.states[t]):
            actions = np.flatnonzero(stage.allowed[s]).tolist()
            actions = [a for a in actions if a == CONTINUE or not self.stopping]
            moves.append(
                [
                    Move(
                        a,
                        (s,) if self.stopping else (s, a),
                        (x + TO_CHANCE, y + 56 * (k - (len(actions) - 1) / 2)),
                        [],
                    )
                    for k, a in enumerate(actions)
                ]
            )
        links = [(m, j) for own in moves for m in own for j in np.flatnonzero(stage.P[m.row])]
        shares = np.linspace(0, 1, 40)[:, None]
        lines = np.array([m.square + shares * np.subtract(targets[j], m.square) for m, j in links])
        placed: list[Point] = []
        for k, (move, j) in enumerate(links):
            label = probability(stage.P.item(*move.row, j))
            spots = [
                between(move.square, targets[j], share) for share in np.linspace(0.2, 0.64, 12)
            ]
            at = _clearest(spots, text_width(label, 14), np.delete(lines, k, axis=0), placed)
            placed.append(at)
            move.edges.append(Edge(int(j), label, at))
        return moves


def _clearest(spots: list[Point], width: float, lines: np.ndarray, placed: list[Point]) -> Point:
    """A spot early on an edge, where a label covers no other label and few other edges."""

    def clutter(spot: Point) -> float:
        on_lines = (abs(lines - spot) < (width / 2 + 4, 11)).all(axis=-1).sum()
        on_labels = sum(abs(x - spot[0]) < width + 8 and abs(y - spot[1]) < 18 for x, y in placed)
        return on_lines + 100 * on_labels + (spot[0] - spots[0][0]) / 20

    return min(spots, key=clutter)


def _check(game: Game) -> None:
    if not isinstance(game, Game):
        raise TypeError(f"Expected a game or its solution, not a {type(game).__name__}.")
    if game.stages[0].P.ndim == 4:
        raise ValueError("A ConcurrentGame has no turns to draw. Display the game itself instead.")
    states = max(max(stage.P.shape[0], stage.P.shape[-1]) for stage in game.stages)
    if (
        len(game.stages) > MOST_STAGES
        or states > MOST_STATES
        or any(np.count_nonzero(stage.P) > MOST_EDGES for stage in game.stages)
    ):
        raise ValueError(
            f"This game has {len(game.stages)} stages of up to {states} states, too large to draw. "
            f"The limits are {MOST_STAGES} stages, each of {MOST_STATES} states and "
            f"{MOST_EDGES} edges."
        )
