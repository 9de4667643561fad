"""A long list whose items would take too much room, or time, to build all at once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from gamenet.games._tables import count

Item = TypeVar("Item")


class OnDemand(Sequence[Item]):
    """A read-only list whose item i is ``build(i)``, built each time that it is asked for."""

    def __init__(self, noun: str, length: int, build: Callable[[int], Item]) -> None:
        self._noun, self._length, self._build = noun, length, build

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        try:
            chosen = range(self._length)[index]
        except IndexError:
            raise IndexError(f"There is no {self._noun} {index} in {self!r}.") from None
        return list(map(self._build, chosen)) if isinstance(chosen, range) else self._build(chosen)

    def __repr__(self) -> str:
        return f"<{count(f'{self._length:,}', self._noun)}>"
