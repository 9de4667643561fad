"""The result of one backward pass."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from gamenet.games import _tables as tables
from gamenet.games._arrays import Array, Frozen, locked
from gamenet.games._rules import Best, Rule, barring, per_action

if TYPE_CHECKING:
    from gamenet.games._game import Game


class Solution(Frozen):
    """What every state is worth, and how both players played.

    `solve`, `evaluate` and `best_reply` return one.

    Attributes:
        game: The game that was played.
        values: ``values[t][..., s]``. The last entry is the terminal reward.
    """

    game: Game
    values: tuple[Array, ...]
    _kept: Sequence[Array | None]  # each stage's Q, if its rule left it whole
    _rules: Sequence[Rule]

    def __init__(
        self,
        game: Game,
        values: Sequence[Array],
        kept: Sequence[Array | None],
        rules: Sequence[Rule],
    ) -> None:
        self._set(game=game, values=tuple(map(locked, values)), _kept=kept, _rules=rules)

    @cached_property
    def q(self) -> tuple[Array, ...]:
        """``q[t][..., s, a]``: the worth of action a. A barred one has −inf, or +inf for Min."""
        return tuple(
            locked(barring(stage, per_action(stage, stage._q(V) if Q is None else Q)))
            for stage, V, Q in zip(self.game.stages, self.values[1:], self._kept, strict=True)
        )

    @cached_property
    def policy(self) -> tuple[Any, ...]:
        """``policy[t][..., s, a]``: the probability of action a. Concurrent: a pair (π, σ)."""
        policies = (rule.policy(Q) for rule, Q in zip(self._rules, self.q, strict=True))
        return tuple(p if isinstance(p, tuple) else locked(p) for p in policies)

    @cached_property
    def actions(self) -> tuple[Any, ...]:
        """``actions[t][..., s]``: the likeliest action. Ties go to the first, so to STOP."""
        return tuple(
            _largest(rule.gain(Q) if isinstance(rule, Best) and not rule.tau else self.policy[t])
            for t, (rule, Q) in enumerate(zip(self._rules, self.q, strict=True))
        )

    def __repr__(self) -> str:
        V = self.values[0]
        if V.ndim > 1:
            return f"<Solution: a batch of shape {V.shape[:-1]}>"
        return f"<Solution: opening values {tables.listed(map(tables.number, V))}>"

    def _repr_html_(self) -> str | None:
        return tables.solution(self) if self.values[0].ndim == 1 else None


def _largest(p: Any) -> Any:
    return tuple(map(_largest, p)) if isinstance(p, tuple) else locked(p.argmax(axis=-1))
