"""What all games share: a list of stages, and the one loop that runs backward through them."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from gamenet.games import _checks as checks
from gamenet.games import _tables as tables
from gamenet.games._arrays import Array, ArrayLike, Frozen, cast, is_exact, numbers
from gamenet.games._constants import MAX, MIN
from gamenet.games._rules import Best, BestAgainstZero, Follow, Rule
from gamenet.games._solution import Solution
from gamenet.games._stage import Stage


class Game(Frozen):
    """Stages in the order of play, after which Min pays Max a terminal reward."""

    stages: tuple[Stage, ...]
    _terminal_states: tuple[str, ...] | None
    _ndim: ClassVar[int]  # of P
    _tau: float = 0.0

    def __init__(
        self, stages: Iterable[Stage], *, terminal_states: Iterable[object] | None = None
    ) -> None:
        if not isinstance(stages, Iterable):
            raise TypeError("stages must be a list of Stage objects. For one stage, pass [stage].")
        stages = tuple(stages)
        if not stages:
            raise ValueError("stages is empty, but a game needs at least one stage.")
        for t, stage in enumerate(stages):
            if not isinstance(stage, Stage):
                raise TypeError(f"stages[{t}] must be a Stage, not a {type(stage).__name__}.")
        checks.chain(stages, self._ndim, type(self).__name__)
        self._set(
            stages=stages,
            _terminal_states=checks.names(
                "terminal_states", terminal_states, stages[-1].P.shape[-1]
            ),
        )

    def solve(self, terminal: ArrayLike = 0) -> "Solution":
        """Find the value of every state, and optimal policies (Bellman, Shapley).

        `terminal` is one number, or one per terminal state. Leading axes are a batch.
        """
        return self._backward(self._read_terminal(terminal))

    def evaluate(self, policy: Any, terminal: ArrayLike = 0) -> "Solution":
        """Find the expected payoff when both players follow `policy` (Kolmogorov).

        A policy has one entry per stage: ``[s]`` actions, or ``[..., s, a]`` probabilities.
        In a concurrent game each entry is a pair, (Max's, Min's).
        """
        return self._follow(policy, terminal, (MAX, MIN))

    def best_reply(self, policy: Any, terminal: ArrayLike = 0, *, fixed: int = MAX) -> "Solution":
        """Let the player `fixed` follow `policy`, and the other one play optimally against it.

        What `policy` says for the other player is ignored.
        """
        if not np.isscalar(fixed) or fixed not in (MAX, MIN):
            raise ValueError(f"fixed must be gn.MAX or gn.MIN, not {fixed!r}.")
        return self._follow(policy, terminal, (fixed,))

    def _backward(
        self, terminal: Array, rules: Sequence[Rule] | None = None, policies: Sequence[Array] = ()
    ) -> "Solution":
        """From the last stage to the first: Q = r + γ·P·V, and the stage's rule turns Q into V."""
        rules = rules or [self._best(stage) for stage in self.stages]
        V = cast(terminal, self._is_exact(terminal, *policies))
        values, kept = [V], []
        with np.errstate(all="ignore"):  # an overflow is reported below
            for stage, rule in zip(self.stages[::-1], rules[::-1], strict=True):
                Q = stage._q(V)
                V = rule.value(Q)
                values.append(V)
                kept.append(None if stage.P.ndim == 2 else Q)  # a stopping rule overwrites Q
        if V.dtype != object and not np.isfinite(V).all():
            raise ValueError(checks.OVERFLOW)
        return Solution(self, values[::-1], kept[::-1], rules)

    def _best(self, stage: Stage) -> Any:
        """The rule of optimal play."""
        return (BestAgainstZero if stage.P.ndim == 2 else Best)(stage, self._tau)

    def _following(
        self, name: str, stage: Stage, entry: Any, fixed: tuple[int, ...]
    ) -> tuple[Rule, list[Array]]:
        """The rule by which the `fixed` players follow `entry`, and the probabilities in it."""
        follows = np.isin(stage.player, fixed)
        p = checks.policy(name, entry, stage.allowed, follows, stage.states)
        return Follow(self._best(stage), p, follows), [p]

    def _follow(self, policy: Any, terminal: ArrayLike, fixed: tuple[int, ...]) -> "Solution":
        rules, policies = [], []
        for t, entry in enumerate(checks.policy_per_stage(policy, len(self.stages))):
            rule, given = self._following(f"policy[{t}]", self.stages[t], entry, fixed)
            rules.append(rule)
            policies += given
        V = self._read_terminal(terminal)
        V = np.broadcast_to(V, checks.batches(V, policies) + V.shape[-1:])
        return self._backward(V, rules, policies)

    def _is_exact(self, *inputs: Array) -> bool:
        return not self._tau and is_exact(*inputs, *(stage._kind for stage in self.stages))

    def _read_terminal(self, terminal: ArrayLike) -> Array:
        V, count = numbers("terminal", terminal), self.stages[-1].P.shape[-1]
        if V.ndim and V.shape[-1] != count:
            raise ValueError(
                f"terminal has shape {V.shape}, but the game has {count} terminal states. "
                f"Give one number, or {count} along the last axis."
            )
        return np.full((*V.shape[:-1], count), V)

    def _labels(self, t: int) -> Sequence[str]:
        """The names of the states at time t. Without names, they count from 1."""
        if t < len(self.stages):
            return tables.labels(self.stages[t].states, len(self.stages[t].P))
        last = self.stages[-1]
        inherited = last.states if len(last.P) == last.P.shape[-1] else None
        return tables.labels(self._terminal_states or inherited, last.P.shape[-1])

    def __repr__(self) -> str:
        tau = f", τ = {self._tau:g}" if self._tau else ""
        return f"<{type(self).__name__}: {tables.count(len(self.stages), 'stage')}{tau}>"

    def _repr_html_(self) -> str:
        return tables.game(self)
