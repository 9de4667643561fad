"""The ladder of games: §2, §3, §6 and §7 of the paper."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gamenet.games import _checks as checks
from gamenet.games._arrays import Array, cast
from gamenet.games._constants import CONTINUE, MAX, MIN, STOP
from gamenet.games._game import Game
from gamenet.games._rules import Rule, Simultaneous
from gamenet.games._stage import Stage


class TurnBasedGame(Game):
    """A game in which each state belongs to one player (§3.2).

    V is the largest Q at Max's states and the smallest Q at Min's: (25), (26).
    `stages` are in the order of play, with ``P[s, a, s']``. `terminal_states` names
    the states after the last stage, for display.

    >>> from gamenet import MIN, Stage
    >>> choice = Stage([[[1, 0], [0, 1]]], r=0, player=MIN)
    >>> TurnBasedGame([choice]).solve([3, 5]).values[0]
    array([3.])
    """

    _ndim = 3


class MDP(TurnBasedGame):
    """A Markov decision process: a turn-based game in which Max plays alone (§2).

    V is the largest Q: Bellman's equation (12).

    >>> from gamenet import Stage
    >>> save_or_spend = Stage([[[1], [1]]], r=[[1, 2]], gamma=0.5)
    >>> MDP([save_or_spend] * 3).solve().values[0]
    array([3.5])
    """

    def __init__(
        self, stages: Iterable[Stage], *, terminal_states: Iterable[object] | None = None
    ) -> None:
        super().__init__(stages, terminal_states=terminal_states)
        for t, stage in enumerate(self.stages):
            if not stage._max_alone:
                state = checks.called("state", stage.player.argmin(), stage.states)
                raise ValueError(
                    f"An MDP has only Max, but {state} of stages[{t}] is Min's. "
                    "That fits TurnBasedGame."
                )


class StoppingGame(Game):
    """A turn-based game whose actions are STOP, which pays nothing, and CONTINUE (§3.3).

    V is max(0, Q) at Max's states and min(0, Q) at Min's, where Q is the worth of
    continuing. The stages have ``P[s, s']``, and the cemetery is implicit.

    >>> from gamenet import Stage
    >>> StoppingGame([Stage([[1]], r=-6)]).solve([[2], [10]]).values[0]
    array([[0.],
           [4.]])
    """

    _ndim = 2

    def as_turn_based(self) -> TurnBasedGame:
        """The same game, with the cemetery ⊥ written out as the last state of every stage.

        Its terminal reward needs one more entry, a 0 for the cemetery.
        """
        built = {stage: _with_cemetery(stage) for stage in set(self.stages)}
        return TurnBasedGame(
            [built[stage] for stage in self.stages],
            terminal_states=[*self._labels(len(self.stages)), "⊥"],
        )


def _with_cemetery(stage: Stage) -> Stage:
    count, following = stage.P.shape
    kind = stage._kind.dtype
    P, r = np.zeros((count + 1, 2, following + 1), kind), np.zeros((count + 1, 2), kind)
    P[:, STOP, -1] = 1
    P[:-1, CONTINUE, :-1], r[:-1, CONTINUE] = stage.P, stage.r
    return Stage(
        P,
        r,
        np.append(stage.gamma.astype(kind), 1),
        player=np.append(stage.player, MAX),
        allowed=np.vstack([stage.allowed, [True, False]]),  # a second action would earn entropy
        states=[*(stage.states or range(1, count + 1)), "⊥"],
        actions=stage.actions,
    )


class ConcurrentGame(Game):
    """A game in which both players choose at the same time (§3.1).

    V is the value of the matrix game ``Q[s]``: Shapley's equation (24). The stages
    have ``P[s, a, b, s']``. Each stage of a policy is a pair (π, σ).

    >>> from gamenet import Stage
    >>> pennies = Stage([[[[1], [1]], [[1], [1]]]], r=[[[1, -1], [-1, 1]]])
    >>> ConcurrentGame([pennies]).solve().policy[0]
    (array([[0.5, 0.5]]), array([[0.5, 0.5]]))
    """

    _ndim = 4

    def _best(self, stage: Stage) -> Rule:
        return Simultaneous(stage)

    def _following(
        self, name: str, stage: Stage, entry: Any, fixed: tuple[int, ...]
    ) -> tuple[Rule, list[Array]]:
        everywhere = np.ones(len(stage.P), bool)
        given = {
            player: cast(checks.policy(name, p, allowed, everywhere, stage.states), exact=False)
            for player, p, allowed in zip(
                (MAX, MIN), checks.pair(name, entry), stage.allowed, strict=True
            )
            if player in fixed
        }
        return Simultaneous(stage, given.get(MAX), given.get(MIN)), list(given.values())

    def _is_exact(self, *inputs: Array) -> bool:
        return False


class EntropicGame(Game):
    """A game in which each player also earns τ times the entropy of their choices (§6, §7).

    Max and min soften into log-sum-exp, (79) and (83), and the optimal policies are
    Gibbs distributions, (84) and (85). `game` is an MDP, a turn-based game or a
    stopping game. With ``tau=0`` it is played as it was.

    >>> from gamenet import MDP, Stage
    >>> toss = MDP([Stage([[[1], [1]]], r=0)])
    >>> EntropicGame(toss, tau=1).solve().values[0]  # log 2
    array([0.69314718])
    """

    game: TurnBasedGame | StoppingGame

    def __init__(self, game: TurnBasedGame | StoppingGame, tau: float) -> None:
        if not isinstance(game, TurnBasedGame | StoppingGame):
            raise (ValueError if isinstance(game, Game) else TypeError)(
                "EntropicGame takes an MDP, a TurnBasedGame or a StoppingGame, "
                f"not {type(game).__name__}."
            )
        self._set(
            game=game,
            stages=game.stages,
            _tau=checks.temperature(tau),
            _terminal_states=game._terminal_states,
        )

    @property
    def tau(self) -> float:
        """The temperature τ."""
        return self._tau

    def _read_terminal(self, terminal: Any) -> Array:
        return self.game._read_terminal(terminal)
