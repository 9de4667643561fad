"""The search for an input that breaks a claim."""

import time

import numpy as np

from gamenet.games._arrays import Array
from gamenet.games._paths import flow
from gamenet.nets._claim import Claim
from gamenet.nets._net_games import one_choice_per_neuron

WALKERS = 32
STRIDES = 0.5 * 0.75 ** np.arange(20)  # as shares of the box's width


def margins_at(claim: Claim, xs: Array) -> Array:
    """``[x, output]``: by how much the game's value passes the target."""
    return claim.game.at(xs).values[0][:, claim.states] - claim.target


def witness_among(claim: Claim, xs: Array, margins: Array) -> Array | None:
    """The worst of these inputs, if the forward pass confirms that it breaks the claim."""
    overall = claim.overall(margins)
    worst = xs[overall.argmin()]
    return worst if overall.min() < 0 and claim.is_broken_at(worst) else None


def walk_downhill(claim: Claim, rng: np.random.Generator, deadline: float) -> Array | None:
    """Walk from random inputs against the slope of the margin, which the occupancy gives."""
    game, (lower, upper) = claim.game, claim.box
    xs = rng.uniform(lower, upper, (WALKERS, len(lower))).clip(lower, upper)
    own_output = np.resize(rng.permutation(len(claim.states)), WALKERS)
    for stride in STRIDES:
        solution = game.at(xs)
        margins = solution.values[0][:, claim.states] - claim.target
        witness = witness_among(claim, xs, margins)
        if witness is not None or time.monotonic() > deadline:
            return witness
        output = own_output if claim.require_all else claim.deciding(margins)
        start = 1.0 * (claim.states[output, None] == np.arange(2 * len(claim.states)))
        d_max, d_min = np.split(flow(game.stages, one_choice_per_neuron(solution), start)[-1], 2, 1)
        xs = (xs - stride * (upper - lower) * np.sign(d_max - d_min)).clip(lower, upper)
    return None
