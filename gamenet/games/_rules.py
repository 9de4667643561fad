"""The rules that turn Q into V. They are all that differs between the classes of game.

A rule serves one stage. `value` takes Q as the stage computes it, and at a stopping stage
may overwrite it. `policy` takes Q with one entry per action, and says how the stage was played.
"""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from gamenet.games._arrays import Array, cast
from gamenet.games._checks import OVERFLOW
from gamenet.games._constants import CONTINUE, MAX, STOP
from gamenet.games._matrix import solve_matrix_game
from gamenet.games._stage import Stage


class Rule(Protocol):
    def value(self, Q: Array) -> Array: ...
    def policy(self, Q: Array) -> Any: ...


def per_action(stage: Stage, Q: Array) -> Array:
    """Q[..., s, a]. A stopping stage computes only the Q of continuing: stopping is worth 0."""
    return np.stack([Q - Q, Q], axis=-1) if stage.P.ndim == 2 else Q


def barring(stage: Stage, Q: Array) -> Array:
    """Q[..., s, a], where a barred action is infinitely bad for the player who would take it."""
    if stage.P.ndim == 4:
        rows, columns = stage.allowed
        return np.where(rows[:, :, None], np.where(columns[:, None, :], Q, np.inf), -np.inf)
    if stage.allowed.all():
        return Q
    return np.where(stage.allowed, Q, -np.inf * stage.player[:, None])


def log(p: Array) -> Array:
    """The logarithm of a probability, or 0 for an action that is never taken."""
    return np.log(np.where(p > 0, p, 1))


def first_best(gain: Array) -> Array:
    """The policy that takes the action of greatest gain, and the first of them in a tie."""
    return certain(gain.argmax(axis=-1), gain.shape[-1], exact=gain.dtype == object)


def certain(actions: Array, width: int, exact: bool) -> Array:
    """Actions [..., s] as probabilities [..., s, a], out of `width` actions."""
    p = np.zeros(actions.size * width)
    p[np.arange(0, p.size, width) + actions.ravel()] = 1
    return cast(p, exact).reshape(*actions.shape, width)


@dataclass
class Best:
    """Max takes the largest Q and Min the smallest: (12), (25), (26).

    At τ > 0 both take the log-sum-exp instead, by the Gibbs policy: (75), (79), (83)–(85).
    """

    stage: Stage
    tau: float

    def value(self, Q: Array) -> Array:
        gain = self.gain(Q)
        best = np.asfortranarray(gain).max(axis=-1)  # NumPy is slow along short rows
        if self.tau:
            best += self.tau * np.log(self._gibbs_weights(gain).sum(axis=-1))
        return self.stage.player * best

    def policy(self, Q: Array) -> Array:
        if not self.tau:
            return first_best(self.gain(Q))
        weights = self._gibbs_weights(self.gain(Q))
        return weights / weights.sum(axis=-1, keepdims=True)

    def gain(self, Q: Array) -> Array:
        """What each action is worth to the player who chooses it."""
        Q = barring(self.stage, Q)
        return Q if self.stage._max_alone else self.stage.player[:, None] * Q

    def _gibbs_weights(self, gain: Array) -> Array:
        with np.errstate(over="ignore", under="ignore"):  # far below the best, a weight is 0
            return np.exp((gain - gain.max(axis=-1, keepdims=True)) / self.tau)


class BestAgainstZero(Best):
    """`Best` for a stopping game: max(0, Q) for Max and min(0, Q) for Min, (34), (35).

    At τ > 0 these become softplus(Q) and −softplus(−Q): (96), (102).
    """

    def value(self, Q: Array) -> Array:
        player, allowed = self.stage.player, self.stage.allowed
        zero = cast(0, exact=Q.dtype == object)
        if not allowed[:, CONTINUE].all():
            Q[..., ~allowed[:, CONTINUE]] = zero[()]
        if self.tau:  # softplus(Q) = max(0, Q) + τ·log(1 + exp(−|Q|/τ)), which cannot overflow
            bonus = np.log1p(np.exp(np.abs(Q) / -self.tau))
            bonus *= self.tau * player * allowed.all(axis=1)
        np.maximum(Q, np.where(allowed[:, STOP] & (player == MAX), zero, -np.inf), out=Q)
        np.minimum(Q, np.where(allowed[:, STOP] & (player != MAX), zero, np.inf), out=Q)
        if self.tau:
            Q += bonus
        return Q


@dataclass
class Follow:
    """Average Q under a given policy: Kolmogorov's (9), with entropy (71).

    Only the states marked in `follows` do so. The others play by the rule `best`.
    """

    best: Best
    given: Array
    follows: Array

    def value(self, Q: Array) -> Array:
        stage, tau = self.best.stage, self.best.tau
        p = cast(self.given, exact=Q.dtype == object)
        V = p[..., CONTINUE] * Q if stage.P.ndim == 2 else (p * Q).sum(axis=-1)
        if tau:
            V -= tau * stage.player * (p * log(p)).sum(axis=-1)
        return V if self.follows.all() else np.where(self.follows, V, self.best.value(Q))

    def policy(self, Q: Array) -> Array:
        p = cast(self.given, exact=Q.dtype == object)
        return np.where(self.follows[:, None], p, self.best.policy(Q))


@dataclass
class Simultaneous:
    """Both players choose at once, so each state holds a matrix game: (20), (24).

    A player whose policy is None plays as well as possible against the other.
    """

    stage: Stage
    pi: Any = None
    sigma: Any = None

    def value(self, Q: Array) -> Array:
        rows, columns = self.stage.allowed
        if self.pi is None and self.sigma is None:
            if not np.isfinite(Q).all():
                raise ValueError(OVERFLOW)
            self.pi, self.sigma = np.zeros(Q.shape[:-1]), np.zeros(Q[..., 0, :].shape)
            for at in np.ndindex(Q.shape[:-2]):
                a, b = rows[at[-1]], columns[at[-1]]
                self.pi[at][a], self.sigma[at][b] = solve_matrix_game(Q[at][a][:, b])
        elif self.pi is None:
            gain = np.einsum("...ab,...b->...a", Q, self.sigma)
            self.pi = first_best(np.where(rows, gain, -np.inf))
        elif self.sigma is None:
            loss = np.einsum("...a,...ab->...b", self.pi, Q)
            self.sigma = first_best(np.where(columns, -loss, -np.inf))
        return np.einsum("...a,...ab,...b->...", self.pi, Q, self.sigma)

    def policy(self, Q: Array) -> tuple[Array, Array]:
        return (
            np.broadcast_to(self.pi, Q.shape[:-1]),
            np.broadcast_to(self.sigma, Q[..., 0, :].shape),
        )
