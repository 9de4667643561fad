"""Checks at the door of the nets."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, numbers
from gamenet.games._checks import one_number
from gamenet.games._constants import MAX, MIN

if TYPE_CHECKING:
    from gamenet.nets._net_games import NetGame


def layers(weights: Any, biases: Any) -> tuple[list[Array], list[Array]]:
    """Matrices W[out, in] that chain, each with its vector of biases."""
    if not isinstance(weights, Iterable) or not isinstance(biases, Iterable):
        raise ValueError("weights and biases must be lists with one entry per layer.")
    given = [numbers(f"weights[{k}]", W) for k, W in enumerate(weights)]
    Ws = [np.atleast_2d(W) for W in given]
    bs = [np.atleast_1d(numbers(f"biases[{k}]", b)) for k, b in enumerate(biases)]
    if not Ws or len(Ws) != len(bs):
        raise ValueError(
            f"weights has {len(Ws)} entries and biases has {len(bs)}. Give one matrix and one "
            "vector per layer, input layer first; for a single layer, Net([W], [b])."
        )
    for k, (W, b) in enumerate(zip(Ws, bs, strict=True)):
        if W.ndim != 2 or W.size == 0:
            raise ValueError(f"weights[{k}] has shape {W.shape}, but must be a matrix W[out, in].")
        if k and W.shape[1] > 1 and all(row.ndim == 1 for row in given):
            raise ValueError("weights is one matrix. For a single layer, write Net([W], [b]).")
        if k and W.shape[1] != len(Ws[k - 1]):
            raise ValueError(
                f"weights[{k}] has shape {W.shape}, so that layer takes {W.shape[1]} inputs, but "
                f"weights[{k - 1}] has shape {Ws[k - 1].shape} and gives {len(Ws[k - 1])}. "
                "Weights are W[out, in], input layer first; is one transposed?"
            )
        if b.shape != W.shape[:1]:
            raise ValueError(
                f"biases[{k}] has shape {b.shape}, but weights[{k}] has shape {W.shape}, so that "
                f"layer needs {len(W)} biases. Weights are W[out, in]"
                + ("; is this one transposed?" if b.shape == W.shape[1:] else ".")
            )
    return Ws, bs


def inputs(name: str, x: ArrayLike, count: int) -> Array:
    """Inputs [..., count] of a net. A bare number will do for a net of one input."""
    array = numbers(name, x)
    if array.ndim == 0 and count == 1:
        return array[None]
    if array.shape[-1:] != (count,):
        hint = f" For a batch of single numbers, pass {name}[:, None]." if count == 1 else ""
        raise ValueError(
            f"{name} has shape {array.shape}, but its last axis must hold the net's "
            f"{count} input{'s' * (count > 1)}.{hint}"
        )
    return array


def one_input(x: ArrayLike, count: int) -> Array:
    """A single input of a net."""
    x = inputs("x", x, count)
    if x.ndim > 1:
        raise ValueError(f"x has shape {x.shape}. Give one input, not a batch.")
    return x


def together(**arrays: Array) -> tuple[Array, ...]:
    """Batches of inputs, broadcast to one shape."""
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = " and ".join(f"{name} has shape {a.shape}" for name, a in arrays.items())
        raise ValueError(f"{shapes}. These do not broadcast together.") from None


def box(lower: ArrayLike, upper: ArrayLike, count: int) -> tuple[Array, Array]:
    """The two corners of a box, or of a batch of boxes. One number stands for every input."""
    low, high = together(lower=_corner("lower", lower, count), upper=_corner("upper", upper, count))
    if (low > high).any():
        at = np.argwhere(low > high)[0].tolist()
        raise ValueError(
            f"lower{at} is {low[tuple(at)]}, which is above upper{at}, {high[tuple(at)]}. "
            "Are lower and upper swapped?"
        )
    return low, high


def _corner(name: str, corner: ArrayLike, count: int) -> Array:
    is_one_number = np.isscalar(corner) or getattr(corner, "shape", None) == ()
    return inputs(name, np.full(count, corner) if is_one_number else corner, count)


def one_box(lower: ArrayLike, upper: ArrayLike, count: int) -> tuple[Array, Array]:
    """The two corners of a single box."""
    low, high = box(lower, upper, count)
    if low.ndim > 1:
        raise ValueError(f"lower and upper have shape {low.shape}. Give one box, not a batch.")
    return low, high


def net_game(game: object) -> NetGame:
    """The game of a net."""
    from gamenet.nets._net_games import NetGame

    if not isinstance(game, NetGame):
        raise TypeError(
            f"Expected the game of a net, not a {type(game).__name__}. "
            "Build one with gn.ReLUNetGame(net) or gn.SoftplusNetGame(net)."
        )
    return game


def relu_game(game: object, caller: str) -> NetGame:
    """The game of a net without entropy, where a pair of policies is an affine map."""
    game = net_game(game)
    if game.net.tau:
        raise ValueError(
            f"{caller} needs the game of a ReLU net, but this one has tau = {game.net.tau:g}. "
            "game.game is the ReLU game with the same weights."
        )
    return game


def two_inputs(game: NetGame, caller: str) -> None:
    """The net's inputs form a plane."""
    if game.net.sizes[0] != 2:
        raise ValueError(
            f"{caller} needs a net of 2 inputs, but this one has {game.net.sizes[0]}. "
            "net.restrict(origin, directions) cuts a plane out of any net."
        )


def one_output(game: NetGame, caller: str) -> None:
    """The net gives a single number."""
    if game.net.sizes[-1] != 1:
        raise ValueError(
            f"{caller} needs a net of one output, but this one has {game.net.sizes[-1]} outputs. "
            "net.then(W) picks one, or takes the difference of two."
        )


def threshold(at_least: ArrayLike, at_most: ArrayLike) -> tuple[int, Array]:
    """The player who has to prove a claim, and the claim's threshold."""
    if (at_least is None) == (at_most is None):
        raise ValueError("Give exactly one threshold: at_least or at_most.")
    player, name, value = (
        (MAX, "at_least", at_least) if at_most is None else (MIN, "at_most", at_most)
    )
    one_number(name, value)
    return player, numbers(name, value).copy()
