"""A net game as a point for an optimiser to move, and the slope of its error there (§1.1)."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gamenet.games._arrays import Array
from gamenet.games._classes import EntropicGame, StoppingGame
from gamenet.games._constants import CONTINUE, MAX, MIN
from gamenet.games._paths import flow
from gamenet.games._stage import Stage
from gamenet.nets._net import activation


class Rows(NamedTuple):
    """Max's half of a stage. Min's half is its mirror image, so it has no parameters."""

    logits: Array  # [k, 2m]: their softmax is P, which keeps each row on the simplex
    gamma: Array  # [k]
    r: Array  # [k]

    @property
    def P(self) -> Array:
        """The probabilities of moving to 1+, …, m+, 1−, …, m−."""
        odds = np.exp(self.logits - self.logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    @property
    def W(self) -> Array:
        """The weights γ·(P₊ − P₋) of the layer that has this stage's values."""
        keep, change = np.split(self.P, 2, axis=1)
        return self.gamma[:, None] * (keep - change)

    def stage(self, may_stop: bool) -> Stage:
        """The whole stage, as in (30)."""
        P = self.P
        return Stage(
            P=np.vstack([P, mirror(P)]),
            r=np.concatenate([self.r, -self.r]),
            gamma=np.concatenate([self.gamma, self.gamma]),
            player=np.repeat([MAX, MIN], len(P)),
            allowed=[may_stop, True],
        )


def mirror(rows: Array) -> Array:
    """Swap Max's next states with Min's."""
    return np.roll(rows, rows.shape[1] // 2, axis=1)


def pack(game: Sequence[Rows]) -> Array:
    """All the parameters as one vector, stage by stage in the order of play."""
    return np.concatenate([np.column_stack(rows).ravel() for rows in game])


def unpack(theta: Array, sizes: Sequence[int]) -> list[Rows]:
    """Undo `pack`, for a net with these sizes from the inputs to the outputs."""
    game = []
    for k, m in pairwise(sizes[::-1]):
        block, theta = theta[: k * (2 * m + 2)].reshape(k, -1), theta[k * (2 * m + 2) :]
        game.append(Rows(block[:, :-2], block[:, -2], block[:, -1]))
    return game


def first_guess(X: Array, sizes: Sequence[int], tau: float, rng: np.random.Generator) -> Array:
    """A random game in which every hidden neuron has its kink at a data point."""
    game, V = [], X
    for m, k in pairwise(sizes):
        half = rng.normal(size=(k, m))
        rows = Rows(np.hstack([half, -half]), np.ones(k), np.zeros(k))
        Q = V @ rows.W.T
        rows.gamma[:] = 1 / np.maximum(Q.std(axis=0), 0.1)
        Q *= rows.gamma
        rows.r[:] = -Q[rng.integers(len(X), size=k), np.arange(k)]
        V = activation(Q + rows.r, tau)
        game.append(rows)
    return pack(game[::-1])


def loss_and_gradient(
    theta: Array, sizes: Sequence[int], X: Array, y: Array, tau: float
) -> tuple[float, Array]:
    """The mean squared error of the game's values, and its slope in every parameter.

    Start the players off with the loss's slope in each opening value as their weight. The
    occupancy of CONTINUE at a state is then the loss's slope in that state's Q = r + γ·P·V.
    """
    halves = unpack(theta, sizes)
    stages = [rows.stage(may_stop=t > 0) for t, rows in enumerate(halves)]
    solution = EntropicGame(StoppingGame(stages), tau).solve(np.hstack([X, -X]))
    error = solution.values[0][:, : sizes[-1]] - y
    occupancy = flow(stages, solution.policy, np.hstack([2 * error / error.size, 0 * error]))

    slopes = []
    for t, rows in enumerate(halves):
        by_Q = occupancy[t] * solution.policy[t][..., CONTINUE]
        r_max, r_min = np.split(by_Q.sum(axis=0), 2)
        gamma_P_max, gamma_P_min = np.split(by_Q.T @ solution.values[t + 1], 2)
        by_gamma_P, P = gamma_P_max + mirror(gamma_P_min), rows.P
        by_gamma = (by_gamma_P * P).sum(axis=1)
        by_logits = rows.gamma[:, None] * P * (by_gamma_P - by_gamma[:, None])
        slopes.append(Rows(by_logits, by_gamma, r_max - r_min))
    return float(np.mean(error**2)), pack(slopes)
