"""What the game says about a net's size and slope: Propositions 2 and 6, and beyond."""

import math
from typing import Any

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, cast
from gamenet.games._checks import whole
from gamenet.games._constants import STOP
from gamenet.games._paths import flow
from gamenet.nets import _checks as checks
from gamenet.nets._net_games import NetGame, one_choice_per_neuron


def bounds(game: NetGame, lower: ArrayLike, upper: ArrayLike) -> tuple[Array, Array]:
    """Bound every output over a box of inputs, as ``(low, high)`` (Proposition 6).

    No value falls when a terminal reward rises. So one solve, with the best reward
    that the box allows at every terminal state, bounds the outputs at Max's states
    and their negatives at Min's. In floats the bounds hold up to rounding.

    >>> from gamenet import ReLUNetGame, examples
    >>> bounds(ReLUNetGame(examples.paper_net()), [9, 9], [11, 11])
    (array([11.]), array([101.]))
    """
    lower, upper = checks.box(lower, upper, checks.net_game(game).net.sizes[0])
    best = game._plus_minus(upper, lower)
    V_max, V_min = np.split(game._backward(best).values[0], 2, axis=-1)
    low, high = 0 - V_min, V_max
    return np.minimum(low, high), np.maximum(low, high)  # rounding can cross them in a thin box


def lipschitz(game: NetGame) -> Any:
    """The product of each stage's largest γ (Proposition 2).

    If no input moves by more than ε, no output moves by more than ε times this.

    >>> from gamenet import ReLUNetGame, examples
    >>> lipschitz(ReLUNetGame(examples.paper_net()))
    105.0
    """
    return math.prod(max(stage.gamma.tolist()) for stage in checks.net_game(game).stages)


def softplus_error(game: NetGame) -> Array:
    """Per output, a bound on the distance between the Softplus net and the ReLU net.

    A choice between two actions earns at most τ·log 2 of entropy, and each stage
    passes the later errors on, multiplied by γ·P. This bound is not in the paper.

    >>> from gamenet import SoftplusNetGame, examples
    >>> softplus_error(SoftplusNetGame(examples.paper_net(), tau=1)) / np.log(2)
    array([8.])
    """
    net = checks.net_game(game).net
    error = np.zeros(2 * net.sizes[0])
    for stage in reversed(game.stages):
        _, gamma_P = stage._terms(exact=False)
        error = net.tau * math.log(2) * stage.allowed[:, STOP] + gamma_P @ error
    return error[: net.sizes[-1]]


def gradient(game: NetGame, x: ArrayLike, output: int = 0) -> Array:
    """The slope of one output in each input, ``[..., inputs]``, at any τ.

    It is the occupancy of the terminal state j+, less that of j−: backpropagation is the
    game played forward. At a kink, it is the slope of the policy that stops.

    >>> from gamenet import ReLUNetGame, examples
    >>> gradient(ReLUNetGame(examples.paper_net()), [10, 10])
    array([19., -6.])
    """
    output = whole("output", output, 0, checks.net_game(game).net.sizes[-1] - 1)
    return slope(game, one_choice_per_neuron(game.at(x)), output)


def slope(game: NetGame, policy: Any, output: int = 0) -> Array:
    """The slope in x of the expected payoff, if both players take a neuron's choice alike.

    Equal weights on j+ and j− then cancel in the end, so they are cancelled at every
    stage. Left in, they would grow with the depth until rounding hid their difference.
    """
    start = (np.arange(game.net.sizes[-1]) == output).astype(int)
    surplus = cast(start, exact=policy[0].dtype == object)
    for stage, p in zip(game.stages, policy, strict=True):
        _, d = flow([stage], [p], np.concatenate([surplus, 0 * surplus], axis=-1))
        d_max, d_min = np.split(d, 2, axis=-1)
        surplus = d_max - d_min
    return surplus
