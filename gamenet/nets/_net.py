"""A fully connected ReLU or Softplus net, and its plain forward pass."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, Frozen, alike, cast, frozen, is_exact, numbers
from gamenet.games._checks import is_pair, temperature
from gamenet.nets import _checks as checks
from gamenet.nets._formula import formula


class Net(Frozen):
    """A net whose layers compute relu(W·y + b), or softplus(W·y + b): (29), (86).

    Args:
        weights: One matrix ``W[out, in]`` per layer, input layer first.
        biases: One vector per layer.
        tau: 0 for ReLU. Above 0, the activation is τ·log(1 + exp(·/τ)).
        linear_output: Leave the activation off the last layer, as trained nets do.
        domain: The box ``(lower, upper)`` that the net was made for. It is a note for
            the reader: inputs outside it are not clipped.

    >>> tent = Net([[[1], [1]], [[1, -2]]], [[-1, -6], [-1]])
    >>> tent([[2], [6], [9]])
    array([[0.],
           [4.],
           [1.]])
    """

    weights: tuple[Array, ...]
    biases: tuple[Array, ...]
    tau: float
    linear_output: bool
    domain: tuple[Array, Array] | None

    def __init__(
        self,
        weights: Iterable[ArrayLike],
        biases: Iterable[ArrayLike],
        *,
        tau: float = 0,
        linear_output: bool = False,
        domain: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> None:
        Ws, bs = checks.layers(weights, biases)
        arrays = tuple(map(frozen, alike(*Ws, *bs)))
        if domain is not None:
            if not is_pair(domain):
                raise ValueError("domain must be a pair, (lower, upper).")
            lower, upper = alike(*checks.one_box(*domain, Ws[0].shape[1]))
            domain = frozen(lower), frozen(upper)
        self._set(
            weights=arrays[: len(Ws)],
            biases=arrays[len(Ws) :],
            tau=temperature(tau),
            linear_output=bool(linear_output),
            domain=domain,
        )

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of neurons in each layer, from the inputs to the outputs."""
        return (self.weights[0].shape[1], *map(len, self.weights))

    def __call__(self, x: ArrayLike) -> Array:
        """The outputs ``[..., outputs]`` at ``x[..., inputs]``, by the plain forward pass."""
        return self._activations(x)[-1]

    def _activations(self, x: ArrayLike) -> list[Array]:
        x = checks.inputs("x", x, self.sizes[0])
        exact = not self.tau and is_exact(x, self.weights[0])
        layers = [cast(x, exact)]
        for W, b in zip(self.weights, self.biases, strict=True):
            z = layers[-1] @ cast(W, exact).T + cast(b, exact)
            is_linear = self.linear_output and len(layers) == len(self.weights)
            layers.append(z if is_linear else activation(z, self.tau))
        return layers

    def exact(self) -> "Net":
        """The same net in Fractions. A float becomes the binary fraction that it stores.

        >>> Net([[[1, 2]]], [0.5]).exact()([1, 1])
        array([Fraction(7, 2)], dtype=object)
        """
        return self._but(
            weights=[cast(W, exact=True) for W in self.weights],
            biases=[cast(b, exact=True) for b in self.biases],
        )

    def then(self, W: ArrayLike, b: ArrayLike = 0) -> "Net":
        """The net x ↦ W·net(x) + b, which has a linear output.

        >>> two = Net([[[1], [2]]], [[0, 0]])
        >>> two.then([1, -1], 10)([3])  # the first output less the second, plus 10
        array([7.])
        """
        W, b = np.atleast_2d(numbers("W", W)), numbers("b", b)
        if W.shape[1:] != self.sizes[-1:] or b.shape not in ((), W.shape[:1]):
            raise ValueError(
                f"W has shape {W.shape} and b has shape {b.shape}. W needs a column for each of "
                f"the net's {self.sizes[-1]} outputs, and b one number or one per row of W."
            )
        weights, biases = list(self.weights), list(self.biases)
        W, b, W_last, b_last = alike(W, np.broadcast_to(b, len(W)), weights[-1], biases[-1])
        if self.linear_output:
            weights[-1], biases[-1] = W @ W_last, W @ b_last + b
        else:
            weights, biases = [*weights, W], [*biases, b]
        return self._but(weights=weights, biases=biases, linear_output=True)

    def restrict(self, origin: ArrayLike, directions: ArrayLike) -> "Net":
        """The net u ↦ net(origin + u @ directions): a line, a plane or a patch of this one.

        >>> total = Net([[[1, 1, 1]]], [0])
        >>> total.restrict([0, 0, 5], [[1, 0, 0], [0, 10, 0]])([2, 3])
        array([37.])
        """
        origin = checks.inputs("origin", origin, self.sizes[0])
        directions = np.atleast_2d(checks.inputs("directions", directions, self.sizes[0]))
        if origin.ndim != 1 or directions.ndim != 2 or not len(directions):
            raise ValueError(
                f"origin has shape {origin.shape} and directions has shape {directions.shape}. "
                "Give one point, and a matrix with one row per direction."
            )
        origin, directions, W, b = alike(origin, directions, self.weights[0], self.biases[0])
        return self._but(
            weights=[W @ directions.T, *self.weights[1:]],
            biases=[W @ origin + b, *self.biases[1:]],
            domain=None,
        )

    def _but(self, **changes: Any) -> "Net":
        return Net(**{**vars(self), **changes})

    def __repr__(self) -> str:
        kind = f"Softplus at τ = {self.tau:g}" if self.tau else "ReLU"
        sizes = "-".join(map(str, self.sizes))
        return f"<Net {sizes}, {kind}{', linear output' * self.linear_output}>"

    def _repr_html_(self) -> str | None:
        return formula(self)


def activation(z: Array, tau: float) -> Array:
    """relu(z) = max(z, 0), or at τ > 0 softplus(z) = τ·log(1 + exp(z/τ))."""
    relu = np.maximum(z, cast(0, exact=z.dtype == object))
    if not tau:
        return relu
    with np.errstate(over="ignore", under="ignore"):  # far from 0, the two agree
        return relu + tau * np.log1p(np.exp(-abs(z) / tau))
