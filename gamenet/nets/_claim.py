"""What `verify` is asked to decide, and how far floating point can be trusted with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamenet.games._arrays import Array, cast
from gamenet.games._constants import MAX
from gamenet.games._tables import number
from gamenet.nets._net_games import NetGame, ReLUNetGame

MOST_EXACT_WORK = 20_000  # weights × terminal rewards, for a check in Fractions
LARGEST = 1e300


@dataclass(frozen=True)
class Claim:
    """All outputs, or some output, meet a threshold at every point of a box.

    Min's states are worth −f, so f ≤ c says that they are worth at least −c. Either way,
    then, the claim is that certain opening states are worth at least a `target`.
    """

    game: NetGame
    box: Array  # [2, inputs]: lower, upper
    player: int  # MAX for at_least, MIN for at_most
    threshold: Array
    require_all: bool

    @cached_property
    def states(self) -> Array:
        """The opening state that speaks for each output."""
        return np.flatnonzero(self.game.stages[0].player == self.player)

    @cached_property
    def target(self) -> float:
        return self.player * float(self.threshold)

    def deciding(self, margins: Array) -> Array:
        """The output on which the claim hangs, given each one's margin over the target."""
        return margins.argmin(axis=-1) if self.require_all else margins.argmax(axis=-1)

    def overall(self, margins: Array) -> Array:
        """That output's margin. The claim is met where it is 0 or more."""
        return margins.min(axis=-1) if self.require_all else margins.max(axis=-1)

    def shares(self, boxes: Array) -> Array:
        """``[box, inputs]``: each width as a share of the whole box's, or 1 where that is 0."""
        widths, whole = boxes[:, 1] - boxes[:, 0], self.box[1] - self.box[0]
        return np.divide(widths, whole, out=np.ones_like(widths), where=whole > 0)

    def is_broken_at(self, x: Array) -> bool:
        """Whether the plain forward pass contradicts the claim at x."""
        return bool(self.overall(self.player * self.game.net(x) - self.target) < 0)

    @cached_property
    def rounding(self) -> Array:
        """For each opening state, a bound on the rounding error of its Q under any policy.

        With every reward made positive and nobody stopping, the game bounds the size of
        every sum. Each term of a sum can add an error of ε times that size.
        """
        size = np.tile(abs(self.box).max(axis=0), 2)
        terms = 0
        for stage in reversed(self.game.stages):
            r, gamma_P = stage._terms(exact=False)
            terms += len(size) + 4
            with np.errstate(all="ignore"):
                size = abs(r) + gamma_P @ size
            if not max(size.max(), abs(self.box).max()) < LARGEST:
                raise ValueError("The values can overflow a float between lower and upper.")
        return terms * np.finfo(float).eps * size

    def secured_exactly(self, policy: Sequence[Array], terminals: Array) -> Array:
        """Which outputs Max's policy secures in Fractions. All False for a large net."""
        if len(terminals) * sum(W.size for W in self.game.net.weights) > MOST_EXACT_WORK:
            return np.zeros(len(self.states), bool)
        reply = self._exact_game.best_reply(
            [cast(p, exact=True) for p in policy], cast(terminals, exact=True), fixed=MAX
        )
        target = self.player * cast(self.threshold, exact=True)
        return reply.values[0][:, self.states].min(axis=0) >= target

    @cached_property
    def _exact_game(self) -> NetGame:
        return ReLUNetGame(self.game.net.exact())

    def __str__(self) -> str:
        which = "every" if self.require_all else "some"
        subject = "f(x)" if len(self.states) == 1 else f"{which} output"
        return f"{subject} {'≥' if self.player == MAX else '≤'} {number(self.threshold.item())}"
