"""Checks at the door of the games, so that the mathematics can stay bare."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, cast, frozen, numbers
from gamenet.games._constants import CONTINUE, MAX, MIN

if TYPE_CHECKING:
    from gamenet.games._stage import Stage

TOLERANCE = 1e-6  # on sums of probabilities: lets through 0.3333333 and float32

LAYOUTS = {
    2: "[state, next state]",
    3: "[state, action, next state]",
    4: "[state, Max's action, Min's action, next state]",
}
CLASSES = {2: "StoppingGame", 3: "MDP or TurnBasedGame", 4: "ConcurrentGame"}
OVERFLOW = (
    "The values overflow a float: the rewards, multiplied by gamma at every stage, "
    "pass 1e308. Use fewer stages, a smaller gamma, or Fractions."
)


def called(kind: str, index: Any, names: Sequence[str] | None) -> str:
    """How a message points at a state or an action."""
    return f'{kind} "{names[index]}"' if names else f"{kind} {index}"


def one_number(name: str, value: ArrayLike) -> float:
    """A single finite number."""
    array = numbers(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but it has shape {array.shape}.")
    return float(array)


def temperature(tau: ArrayLike) -> float:
    """A temperature: one number, 0 or more."""
    value = one_number("tau", tau)
    if value < 0:
        raise ValueError(f"tau is a temperature and must be 0 or more, not {value:g}.")
    return value


def whole(name: str, value: Any, least: int, most: int) -> int:
    """A whole number from `least` to `most`. A float such as 1e6 will do."""
    is_whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if is_whole and least <= value <= most:
        return int(value)
    raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def names(name: str, given: Iterable[object] | None, count: int) -> tuple[str, ...] | None:
    """Names for display, one for each of `count` things."""
    if given is None:
        return None
    many = isinstance(given, Iterable) and not isinstance(given, str)
    result = tuple(map(str, given)) if many else (str(given),)
    if len(result) != count:
        raise ValueError(f"{name} has {len(result)} names, but {count} are needed.")
    return result


def is_pair(given: Any) -> bool:
    return isinstance(given, tuple | list | np.ndarray) and np.iterable(given) and len(given) == 2


def pair(name: str, given: Any) -> tuple[Any, Any]:
    """What a concurrent game takes once for each player."""
    if given is None:
        return None, None
    if not is_pair(given):
        raise ValueError(f"In a concurrent game, {name} is a pair: (Max's, Min's).")
    return given[0], given[1]


def shapes(P: Array, r: Array) -> None:
    """P has one of the three layouts, and r goes with it."""
    if P.ndim not in LAYOUTS or P.size == 0:
        raise ValueError(
            f"P has shape {P.shape}. It must be indexed {', or '.join(LAYOUTS.values())}, "
            "with at least one of each."
        )
    if r.ndim and r.shape != P.shape[:-1]:
        hint = ""
        if P.ndim == 3 and r.shape == P.shape[1::-1]:
            hint = " If yours is [action, state, next state], pass P.transpose(1, 0, 2)."
        elif r.shape == P.shape:
            hint = " For rewards that depend on the next state, pass (P * r).sum(axis=-1)."
        raise ValueError(
            f"P has shape {P.shape} and r has shape {r.shape}. P is indexed {LAYOUTS[P.ndim]}, "
            f"so r must be one number or have shape {P.shape[:-1]}.{hint}"
        )


def per_state(name: str, array: Array, count: int) -> Array:
    """One value for all states, or one for each."""
    if array.shape not in ((), (count,)):
        raise ValueError(
            f"{name} has shape {array.shape}. Give one value, or one for each of {count} states."
        )
    return np.full(count, array)


def discounts(gamma: Array, count: int) -> Array:
    """A discount for each state. It may exceed 1, but not fall below 0."""
    gamma = per_state("gamma", gamma, count)
    if (gamma < 0).any():
        raise ValueError(f"gamma must be 0 or more, but it holds {gamma.min()}.")
    return gamma


def players(player: ArrayLike, count: int) -> Array:
    """The owner of each state."""
    owners = per_state("player", numbers("player", player), count)
    if not ((owners == MAX) | (owners == MIN)).all():
        raise ValueError(f"player must be gn.MAX (1) or gn.MIN (-1), but it is {player!r}.")
    return owners.astype(int)


def allowed(given: ArrayLike, shape: tuple[int, int], states: Sequence[str] | None) -> Array:
    """A table [state, action] of True and False, with a True in every row."""
    if given is None:
        return frozen(np.ones(shape, bool))
    table = numbers("allowed", given)
    if table.shape not in (shape, shape[1:]) or not ((table == 0) | (table == 1)).all():
        raise ValueError(
            f"allowed must hold True or False for each [state, action], in shape {shape}. "
            f"It has shape {table.shape}."
        )
    table = np.broadcast_to(table.astype(bool), shape)
    for s in np.flatnonzero(~table.any(axis=1)):
        raise ValueError(f"allowed leaves {called('state', s, states)} without any action.")
    return frozen(table)


def _first_bad_row(p: Array, used: Array) -> tuple[tuple[int, ...], str] | None:
    """The first row in use that is no probability distribution, and what is wrong with it."""
    p = cast(p, exact=False)
    total = p @ np.ones(p.shape[-1])
    for row in np.argwhere(used & ((abs(total - 1) > TOLERANCE) | (p < 0).any(axis=-1))):
        at = tuple(row.tolist())
        if (least := p[at].min()) < 0:
            return at, f"holds the negative entry {least:.8g} (and sums to {total[at]:.8g})"
        return at, f"sums to {total[at]:.8g}, not 1"
    return None


def transitions(stage: Stage) -> None:
    """Every row of P that an allowed action uses is a probability distribution."""
    found = _first_bad_row(stage.P, stage._rows_in_use)
    if found is None:
        return
    at, fault = found
    actions = {
        2: [(CONTINUE, stage.actions)],
        3: [(at[-1], stage.actions)],
        4: list(zip(at[1:], stage.actions or (None, None), strict=False)),
    }[stage.P.ndim]
    where = [called("state", at[0], stage.states)] + [called("action", *a) for a in actions]
    swapped = np.allclose(cast(stage.P, exact=False).sum(axis=0), 1)
    raise ValueError(
        f"P{list(at)} ({', '.join(where)}) {fault}.\nP is indexed {LAYOUTS[stage.P.ndim]}"
        + ("; are the first and last axes swapped?" if swapped else ".")
    )


def chain(stages: Sequence[Stage], ndim: int, game: str) -> None:
    """The stages suit this class of game, and each leads to the states of the next."""
    for t, stage in enumerate(stages):
        if stage.P.ndim != ndim:
            raise ValueError(
                f"{game} needs P indexed {LAYOUTS[ndim]}, but stages[{t}].P has shape "
                f"{stage.P.shape}, which is {LAYOUTS[stage.P.ndim]}. "
                f"That fits {CLASSES[stage.P.ndim]}."
            )
        if t and stages[t - 1].P.shape[-1] != len(stage.P):
            raise ValueError(
                f"stages[{t - 1}] leads to {stages[t - 1].P.shape[-1]} states, but stages[{t}] "
                f"has {len(stage.P)}. Are the stages in the order of play?"
            )


def policy_per_stage(policy: Any, count: int) -> list[Any]:
    """A policy's entries, one for each stage."""
    if not np.iterable(policy):
        raise ValueError(
            f"policy must be a list with one entry per stage, not a {type(policy).__name__}. "
            "From a solution, take solution.policy."
        )
    entries = list(policy)
    if len(entries) != count:
        raise ValueError(
            f"policy needs one entry for each of the {count} stages, in the order of play. "
            f"It has {len(entries)}."
        )
    return entries


def policy(
    name: str, given: ArrayLike, allowed: Array, used: Array, states: Sequence[str] | None
) -> Array:
    """One stage of a policy as probabilities [..., state, action]. Unused states get zeros."""
    p = numbers(name, given)
    count, width = allowed.shape
    if p.shape == (count,):
        chosen = p[:, None] == np.arange(width)
        for s in np.flatnonzero(used & ~chosen.any(axis=1)):
            raise ValueError(
                f"{name} picks action {p[s]} at {called('state', s, states)}, but the actions are "
                f"0 to {width - 1}. For a random choice, give a row of probabilities per state."
            )
        p = chosen.astype(int)
    if p.shape[-2:] != allowed.shape:
        raise ValueError(
            f"{name} has shape {p.shape}. Give one action per state, in shape ({count},), "
            f"or probabilities [state, action], in shape ({count}, {width}). "
            "For a batch, pass probabilities: solution.policy."
        )
    if found := _first_bad_row(p, used):
        at, fault = found
        raise ValueError(f"{name} at {called('state', at[-1], states)} {fault}.")
    p = p * used[:, None].astype(int)
    for *_, s, a in np.argwhere((p > 0) & ~allowed):
        raise ValueError(f"{name} picks action {a} at {called('state', s, states)}: it is barred.")
    return p


def batches(terminal: Array, policies: Iterable[Array]) -> tuple[int, ...]:
    """The batch shape that a terminal reward and a policy have in common."""
    shapes = {p.shape[:-2] for p in policies}
    try:
        return np.broadcast_shapes(terminal.shape[:-1], *shapes)
    except ValueError:
        raise ValueError(
            f"terminal is a batch of shape {terminal.shape[:-1]}, and policy one of shape "
            f"{' and '.join(map(str, shapes))}. These do not broadcast together."
        ) from None
