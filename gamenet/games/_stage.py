"""One round of a game: who chooses, what is paid, and where chance leads."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from gamenet.games import _checks as checks
from gamenet.games import _tables as tables
from gamenet.games._arrays import Array, ArrayLike, Frozen, alike, cast, frozen, numbers
from gamenet.games._constants import CONTINUE, MAX


class Stage(Frozen):
    """One round of a game (Definitions 1 and 2).

    At state s its owner picks an action a, and Min pays Max ``r[s, a]``. Chance
    then picks the next state by ``P[s, a]``, and all that follows counts
    ``gamma[s]`` times.

    Args:
        P: Transition probabilities. ``P[s, a, s']`` for an MDP or a turn-based game,
            ``P[s, s']`` for a stopping game, ``P[s, a, b, s']`` for a concurrent game.
        r: Rewards: one number, or P's shape less the last axis. A stopping game pays
            them on CONTINUE alone.
        gamma: The stake multiplier (the paper's discount): one, or one per state.
            Any value from 0 up.
        player: MAX or MIN: one, or one per state.
        allowed: ``allowed[s, a]`` is False where an action is barred. Its row of P need
            not sum to 1. A concurrent game takes a pair, (Max's, Min's).
        states: Names for display.
        actions: Names for display. A concurrent game takes a pair.

    >>> Stage([[[1, 0], [0.5, 0.5]]], r=[[0, -1]], gamma=3, actions=["walk", "roll"])
    <Stage: 1 state, 2 actions, 2 next states>
    """

    P: Array
    r: Array
    gamma: Array
    player: Array
    allowed: Any
    states: tuple[str, ...] | None
    actions: Any
    _kind: Array  # empty; its dtype says whether floats, Fractions or whole numbers were given

    def __init__(
        self,
        P: ArrayLike,
        r: ArrayLike,
        gamma: ArrayLike = 1,
        *,
        player: ArrayLike = MAX,
        allowed: ArrayLike = None,
        states: Iterable[object] | None = None,
        actions: Iterable[object] | None = None,
    ) -> None:
        given = numbers("P", P), numbers("r", r), numbers("gamma", gamma)
        P, r, gamma = alike(*given)
        checks.shapes(P, r)
        count = len(P)
        self._set(
            P=frozen(P),
            r=frozen(np.full(P.shape[:-1], r)),
            gamma=frozen(checks.discounts(gamma, count)),
            player=frozen(checks.players(player, count)),
            states=checks.names("states", states, count),
            _kind=np.empty(0, int if all(a.dtype.kind in "biu" for a in given) else P.dtype),
        )
        if P.ndim == 4:
            both = zip(
                checks.pair("allowed", allowed),
                checks.pair("actions", actions),
                P.shape[1:3],
                strict=True,
            )
            allowed, actions = zip(*(self._choices(*side) for side in both), strict=True)
        elif P.ndim == 3:
            allowed, actions = self._choices(allowed, actions, P.shape[1])
        else:
            named = ("stop", "continue") if actions is None else actions
            allowed, actions = self._choices(allowed, named, 2)
        self._set(allowed=allowed, actions=actions)
        checks.transitions(self)

    def _choices(self, allowed: ArrayLike, actions: Any, width: int) -> tuple[Array, Any]:
        return (
            checks.allowed(allowed, (len(self.P), width), self.states),
            checks.names("actions", actions, width),
        )

    @property
    def _rows_in_use(self) -> Array:
        """In the shape of r: which rows of P belong to allowed actions."""
        if self.P.ndim == 4:
            return self.allowed[0][:, :, None] & self.allowed[1][:, None, :]
        return self.allowed[:, CONTINUE] if self.P.ndim == 2 else self.allowed

    @cached_property
    def _max_alone(self) -> bool:
        return bool((self.player == MAX).all())

    def _terms(self, exact: bool) -> tuple[Array, Array]:
        """r as a vector and γP as a matrix, with one row for each entry of r."""
        return self._exact_terms if exact else self._float_terms

    @cached_property
    def _exact_terms(self) -> tuple[Array, Array]:
        return self._flatten(exact=True)

    @cached_property
    def _float_terms(self) -> tuple[Array, Array]:
        return self._flatten(exact=False)

    def _flatten(self, exact: bool) -> tuple[Array, Array]:
        P, r, gamma = (cast(array, exact) for array in (self.P, self.r, self.gamma))
        gamma, P = np.repeat(gamma, r.size // len(P)), P.reshape(r.size, -1)
        # A tall matrix, with a row for every action, multiplies faster if stored by columns.
        return r.ravel(), np.multiply(gamma[:, None], P, order="F" if r.ndim > 1 else "C")

    def _q(self, V: Array) -> Array:
        """Q = r + γ·P·V: the worth of each move, if the next states are worth V."""
        r, gamma_P = self._terms(exact=V.dtype == object)
        Q = self._product(gamma_P, V.reshape(-1, V.shape[-1]).T).T
        Q += r
        return Q.reshape(V.shape[:-1] + self.r.shape)

    @staticmethod
    def _product(gamma_P: Array, V: Array) -> Array:
        """γP·V for V[s', batch]. With the batch last, the steps that follow run faster."""
        return gamma_P @ V

    def __repr__(self) -> str:
        actions = " × ".join(map(str, self.P.shape[1:-1])) or "2"
        return (
            f"<Stage: {tables.count(len(self.P), 'state')}, {tables.count(actions, 'action')}, "
            f"{tables.count(self.P.shape[-1], 'next state')}>"
        )

    def _repr_html_(self) -> str:
        return tables.stage(self)
