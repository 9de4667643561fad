"""Training as an inverse game: find the P, γ and r whose value fits the data (§1.1)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from tqdm import tqdm

from gamenet.games._arrays import Array, ArrayLike, cast, frozen, numbers
from gamenet.games._checks import temperature, whole
from gamenet.games._tables import count, number
from gamenet.nets._inverse import Rows, first_guess, loss_and_gradient, pack, unpack
from gamenet.nets._net import Net
from gamenet.nets._net_games import NetGame, game_of
from gamenet.nets._on_demand import OnDemand

STARTS = 3
STEPS = 300
MOST_LAYERS = 20
MOST_WEIGHTS = 20_000
MOST_VALUES = 2_000_000  # samples × neurons, the inputs and outputs included
LONG_WORK = 100_000  # the values above which a progress bar is shown
LARGEST = 1e100  # in the data, whose squares must not overflow


@dataclass(frozen=True)
class Units:
    """The centre and the spread of some data, by which they are standardised."""

    centre: Array
    spread: Array  # 0 for a constant

    @classmethod
    def of(cls, data: Array) -> "Units":
        varies = np.ptp(data, axis=0) > 0
        return cls(np.where(varies, data.mean(axis=0), data[0]), data.std(axis=0) * varies)

    def divide(self, array: Array) -> Array:
        return array / np.where(self.spread > 0, self.spread, np.inf)


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """A fitted game, and the way to it. Everything is in the units of the data.

    Attributes:
        game: The net game that was found. ``game.value(X)`` predicts y.
        history: The game after each step, from the first guess to `game`.
        losses: ``losses[i]`` is the mean squared error of ``history[i]``.
    """

    game: NetGame
    history: Sequence[NetGame]
    losses: Array

    def __repr__(self) -> str:
        return (
            f"<Fit: a {'-'.join(map(str, self.game.net.sizes))} net's game, mean squared error "
            f"{number(self.losses[-1], 3)} after {count(len(self.losses) - 1, 'step')}>"
        )


def fit(
    X: ArrayLike, y: ArrayLike, hidden: int | Iterable[int], *, tau: float = 0, seed: Any = 0
) -> Fit:
    """Find a net game whose value at X is close to y, by least squares.

    L-BFGS-B moves the game's own parameters: P on the simplex, γ ≥ 0 and r. The slopes
    come from the occupancy. One start can get stuck, so the best of three is kept.

    Args:
        X: The inputs, ``[samples, inputs]``.
        y: The targets, ``[samples]`` or ``[samples, outputs]``. The output is linear.
        hidden: The size of the hidden layer, or a list of sizes.
        tau: 0 gives a ReLU net game, and more a Softplus net game.
        seed: Decides the first guesses.

    >>> X = np.linspace(-2, 2, 21)[:, None]
    >>> fit(X, abs(X), hidden=4).game.value([[-1.5], [1]]).round(2)
    array([[1.5],
           [1. ]])
    """
    X, y = _data(X, y)
    sizes, tau = _sizes(X, y, hidden), temperature(tau)
    rng = _generator(seed)

    x_units, y_units = Units.of(X), Units.of(y)
    y_spread = np.sqrt(np.mean(y_units.spread**2))  # one for all outputs, or their errors reweigh
    X, y = x_units.divide(X - x_units.centre), (y - y_units.centre) / (y_spread or 1)

    def in_units_of_the_data(theta: Array) -> NetGame:
        layers = unpack(theta, sizes)[::-1]
        Ws, bs = [rows.W for rows in layers], [rows.r for rows in layers]
        Ws[0] = x_units.divide(Ws[0])
        bs[0] = bs[0] - Ws[0] @ x_units.centre
        Ws[-1], bs[-1] = y_spread * Ws[-1], y_spread * bs[-1] + y_units.centre
        return game_of(Net(Ws, bs, tau=tau, linear_output=True))

    is_short = len(X) * sum(sizes) <= LONG_WORK
    with tqdm(desc="fit", total=STARTS * STEPS, unit="step", leave=False, disable=is_short) as bar:
        runs = (
            _descend(first_guess(X, sizes, tau, rng), (sizes, X, y, tau), bar.update)
            for _ in range(STARTS)
        )
        path, losses = min(runs, key=lambda run: run[1][-1])
    game, last = in_units_of_the_data(path[-1]), len(path) - 1
    history = OnDemand(
        "game", len(path), lambda i: game if i == last else in_units_of_the_data(path[i])
    )
    return Fit(game, history, frozen(y_spread**2 * np.array(losses)))


def _descend(
    theta: Array, problem: tuple[Any, ...], tick: Callable[[], object]
) -> tuple[list[Array], list[float]]:
    """One run of the optimiser: the parameters after every step, and their losses."""
    from scipy.optimize import Bounds, minimize

    path, losses = [theta], [loss_and_gradient(theta, *problem)[0]]

    def record(intermediate_result: Any) -> None:  # SciPy goes by this argument's name
        path.append(intermediate_result.x.copy())
        losses.append(intermediate_result.fun)
        tick()

    least = [
        Rows(logits - np.inf, 0 * gamma, r - np.inf)
        for logits, gamma, r in unpack(theta, problem[0])
    ]
    minimize(
        loss_and_gradient,
        theta,
        args=problem,
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(pack(least), np.inf),
        callback=record,
        options={"maxiter": STEPS, "maxfun": 3 * STEPS},
    )
    return path, losses


def _data(X: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """X[samples, inputs] and y[samples, outputs], in floats."""
    X, y = cast(numbers("X", X), exact=False), cast(numbers("y", y), exact=False)
    if X.ndim != 2 or not X.size:
        raise ValueError(
            f"X has shape {X.shape}, but must be [samples, inputs], with at least one of each."
            + " For a single input, pass X[:, None]." * (X.ndim == 1 and X.size > 0)
        )
    if y.ndim not in (1, 2) or len(y) != len(X) or not y.size:
        raise ValueError(
            f"X has shape {X.shape} and y has shape {y.shape}. y must be [samples] or "
            f"[samples, outputs], with one entry for each of the {len(X)} rows of X."
        )
    for name, data in (("X", X), ("y", y)):
        if abs(data).max() > LARGEST:
            raise ValueError(f"{name} holds numbers beyond ±{LARGEST:g}. Rescale it.")
    return X, y.reshape(len(X), -1)


def _sizes(X: Array, y: Array, hidden: Any) -> tuple[int, ...]:
    """The sizes of all the layers, from the inputs to the outputs."""
    hidden = np.asarray(hidden, dtype=object).tolist()
    widths = hidden if isinstance(hidden, list) else [hidden]
    if len(widths) > MOST_LAYERS:
        raise ValueError(f"hidden has {len(widths):,} layers, but fit takes {MOST_LAYERS} at most.")
    sizes = (X.shape[1], *(whole("hidden", k, 1, MOST_WEIGHTS) for k in widths), y.shape[1])
    weights = sum(m * k for m, k in pairwise(sizes))
    if weights > MOST_WEIGHTS or len(X) * sum(sizes) > MOST_VALUES:
        raise ValueError(
            f"This fit has {weights:,} weights and {len(X) * sum(sizes):,} values (samples × "
            f"neurons), but the limits are {MOST_WEIGHTS:,} and {MOST_VALUES:,}. "
            "Train a larger net elsewhere, and read it with gn.load."
        )
    return sizes


def _generator(seed: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}.") from None
