"""One policy for a whole box: what it guarantees there, and where to cut if that falls short.

With Max's policy fixed, Min's best reply is worth a concave function of the terminal
reward (Proposition 7). Its least value over a box is therefore at a corner.

Boxes come in batches, ``boxes[box, 2, inputs]``, each a pair (lower, upper).
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

from gamenet.games._arrays import Array
from gamenet.games._constants import STOP
from gamenet.nets._claim import Claim

SIDES = 128  # of Max's die: a probability is then exact in a float, and fits in a byte
SHARE_OF_OUTPUTS = 0.02  # in the choice of a cut, beside the neurons


@cache
def corner_bits(free: int) -> Array:
    """``[corner, free]``: whether each corner takes the upper end of each free input."""
    return np.array(list(product([False, True], repeat=free)))


@dataclass
class Attempt:
    """A policy of Max for each box of a batch, and how it fared against Min's best reply."""

    claim: Claim
    boxes: Array
    free: Array | None  # the inputs that span the corners, or None in the lifted game
    terminals: Array  # [corner, box, state]
    pi: list[Array]  # per stage, [box, neuron]: the probability that Max continues
    Q: list[Array]  # per stage, [corner, box, state]
    regret: list[Array]  # per stage, [box, neuron]: the most that Max's choice can cost him
    margins: Array  # [corner, box, output]: the guarantee, less rounding, less the target

    @cached_property
    def least(self) -> Array:
        """``[box, output]``: the margin that the policy secures throughout the box."""
        return self.margins.min(axis=0)

    @cached_property
    def close(self) -> Array:
        """``[box, output]``: whether that margin could be 0 or more, were it not for rounding."""
        return self.least >= -2 * self.claim.rounding[self.claim.states]

    @cached_property
    def occupancy(self) -> list[Array]:
        """``[box, state]`` per stage, for the deciding output at the corner where it is worst."""
        each, output = np.arange(len(self.boxes)), self.claim.deciding(self.least)
        corner = self.margins[:, each, output].argmin(axis=0)
        d = [1.0 * (self.claim.states[output, None] == np.arange(self.Q[0].shape[-1]))]
        for stage, pi, Q in zip(self.claim.game.stages, self.pi, self.Q, strict=True):
            k = pi.shape[1]
            sigma = (Q[corner, each, k:] < 0) | ~stage.allowed[k:, STOP]
            d.append((d[-1] * np.hstack([pi, sigma])) @ stage._terms(exact=False)[1])
        return d

    def worst_corners(self) -> Array:
        """``[box, inputs]``: where the guarantee is least, and so where a witness may be."""
        n, d = self.boxes.shape[-1], self.occupancy[-1]
        return np.where(d[:, :n] > d[:, n:], self.boxes[:, 0], self.boxes[:, 1])

    def blame(self) -> Array:
        """``[box, inputs]``: how much of the shortfall is due to the width of each input."""
        n, d = self.boxes.shape[-1], self.occupancy
        if self.free is None:
            return (d[-1][:, :n] + d[-1][:, n:]) * (self.boxes[:, 1] - self.boxes[:, 0])

        bits = corner_bits(len(self.free))
        across = (2 * bits.T - 1) / (len(bits) / 2)  # the mean change from one face to the other
        blame = SHARE_OF_OUTPUTS * abs(across @ self.margins.transpose(2, 0, 1)).mean(axis=0)
        for t in range(1, len(self.Q)):
            # A neuron's regret, times its occupancy, is shared among the inputs that move it.
            k = self.pi[t].shape[1]
            change = across @ self.Q[t].transpose(2, 0, 1)  # [state, free, box]
            moves = abs(change[:k] - change[k:])
            shares = moves / (moves.sum(axis=1, keepdims=True) + np.finfo(float).tiny)
            blame += np.einsum("kfb,bk->fb", shares, self.regret[t] * (d[t][:, :k] + d[t][:, k:]))
        every_input = np.zeros((len(self.boxes), n))
        every_input[:, self.free] = blame.T
        return every_input


def in_lifted_game(claim: Claim, boxes: Array) -> Attempt:
    """Proposition 6: Max plays optimally for the worst terminal reward, (lower, −upper)."""
    return _play(claim, boxes, None, claim.game.terminal(boxes[None, :, 0], -boxes[None, :, 1]))


def at_corners(claim: Claim, boxes: Array, free: Array) -> Attempt:
    """Proposition 7: Max plays one randomised policy at all the corners."""
    is_upper = np.zeros((2 ** len(free), 1, boxes.shape[-1]), bool)
    is_upper[:, 0, free] = corner_bits(len(free))
    corners = np.where(is_upper, boxes[:, 1], boxes[:, 0])
    return _play(claim, boxes, free, claim.game.terminal(corners))


def _play(claim: Claim, boxes: Array, free: Array | None, terminals: Array) -> Attempt:
    """The backward recursion of `best_reply`, in which Max chooses his policy on the way.

    Over the corners, a neuron's pre-activation is at least l, the least Q at Max's state,
    and at most u, minus the least Q at Min's. If l < 0 < u, Max continues with probability
    u/(u − l), which makes his regret the same at both ends.
    """
    V, rounding = terminals, claim.rounding
    pis, Qs, regrets = [], [], []
    for t, stage in reversed(list(enumerate(claim.game.stages))):
        Q, k, may_stop = stage._q(V), len(stage.P) // 2, stage.allowed[0, STOP]
        least = Q.min(axis=0)
        l, u = least[:, :k], -least[:, k:]
        pi = 1.0 * ((l > 0) | ~may_stop)
        if t and free is not None:
            np.divide(u, u - l, out=pi, where=(l <= 0) & (u > 0))
            pi = np.rint(SIDES * pi) / SIDES
        if t == 0:
            Q -= rounding

        # Min takes min(0, Q), if she may stop, and Max's policy earns π·Q.
        V = np.minimum(Q, np.repeat([np.inf, 0 if may_stop else np.inf], k))
        V *= np.hstack([pi, np.ones_like(pi)])
        pis.append(pi)
        Qs.append(Q)
        regrets.append(np.maximum(-pi * l, (1 - pi) * u).clip(min=0))
    margins = V[..., claim.states] - claim.target
    return Attempt(claim, boxes, free, terminals, pis[::-1], Qs[::-1], regrets[::-1], margins)


def as_policy(pi: Array) -> Array:
    """One stage's ``[s, a]``. Min gets Max's choices, which prove for her what they do for him."""
    both = np.tile(pi, 2)
    return np.column_stack([1 - both, both])
