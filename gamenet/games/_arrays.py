"""The two kinds of number that a game is played in: float64, and exact Fractions.

One rule decides between them everywhere. Work is exact when a Fraction takes
part and no float does. Whole numbers go along with either.
"""

from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
ArrayLike = Any  # NumPy's own alias leaves out Fractions

_to_fractions = np.frompyfunc(
    lambda v: Fraction(v.item() if isinstance(v, np.generic) else v), 1, 1
)


def numbers(name: str, value: ArrayLike) -> Array:
    """Read an argument as an array of finite floats, whole numbers or Fractions.

    The result may share memory with the argument: `frozen` makes the copy.
    """
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(
            f"{name} is not an array of numbers. Are its rows all of one length?"
        ) from error
    if array.dtype == object and all(isinstance(v, Rational) for v in array.flat):
        return cast(array, exact=True)
    if array.dtype == object and all(isinstance(v, Real) for v in array.flat):
        array = array.astype(float)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, but it is {_brief(value)}.")
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(
            f"{name} must be finite, but {name}{where or ''} is {array[tuple(where)]}."
        )
    return array


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def is_exact(*arrays: Array) -> bool:
    """Whether arithmetic on these arrays is to be done in Fractions."""
    kinds = {array.dtype.kind for array in arrays}
    return "O" in kinds and "f" not in kinds


def cast(array: ArrayLike, exact: bool) -> Array:
    """The same numbers as Fractions if `exact`, otherwise as float64."""
    if exact:
        return np.asarray(_to_fractions(array), dtype=object)
    return np.asarray(array, dtype=float)


def alike(*arrays: Array) -> list[Array]:
    """Bring arrays to the one kind of number that they are to be combined in."""
    exact = is_exact(*arrays)
    return [cast(array, exact) for array in arrays]


def locked(array: Array) -> Array:
    """Make an array of our own read-only."""
    array.flags.writeable = False
    return array


def frozen(array: ArrayLike) -> Array:
    """A read-only copy, which later changes by the caller cannot reach."""
    return locked(np.array(array, order="C"))


def _lock_all(value: object) -> None:
    if isinstance(value, np.ndarray):
        locked(value)
    elif isinstance(value, tuple):
        for item in value:
            _lock_all(item)


class Frozen:
    """An object whose attributes are set once, by its constructor."""

    def _set(self, **attributes: object) -> None:
        vars(self).update(attributes)

    def __setstate__(self, attributes: dict[str, object]) -> None:
        _lock_all(tuple(attributes.values()))  # pickle and deepcopy make arrays writeable
        self._set(**attributes)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} cannot be changed. Build a new one.")

    def __delattr__(self, name: str) -> NoReturn:
        self.__setattr__(name, None)
