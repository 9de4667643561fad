"""How a small net shows itself in a notebook: one line of arithmetic per neuron."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gamenet.games._tables import MOST_ITEMS, MOST_ROWS, number, table

if TYPE_CHECKING:
    from gamenet.nets._net import Net


def subscript(n: int) -> str:
    return str(n).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def affine(slope: Iterable[Any], offset: Any, names: Iterable[str] = ("x₁", "x₂")) -> str:
    """An affine function in words: 19·x₁ − 6·x₂ − 74."""
    terms = [(w, name) for w, name in zip(slope, names, strict=True) if w] + [(offset, "")]
    text = ""
    for w, name in terms:
        size = name if name and abs(w) == 1 else number(abs(w), 4) + "·" * bool(name) + name
        if w:
            text += (" − " if w < 0 else " + ") + size
    return "−" + text[3:] if text.startswith(" −") else text[3:] or "0"


def formula(net: Net) -> str | None:
    """A table of the net's neurons, or None if it has too many to read."""
    if max(net.sizes) > MOST_ITEMS or sum(net.sizes[1:]) > MOST_ROWS:
        return None
    rows, below = [], [f"x{subscript(j + 1)}" for j in range(net.sizes[0])]
    for k, (W, b) in enumerate(zip(net.weights, net.biases, strict=True)):
        layer = len(net.weights) - k  # the paper counts layers from the output
        names = [f"y({layer},{i + 1})" for i in range(len(W))]
        for name, row, bias in zip(names, W, b, strict=True):
            z = affine(row, bias, below)
            if not (net.linear_output and layer == 1):
                z = f"softplus({z})" if net.tau else f"max(0, {z})"
            rows.append(["output" if layer == 1 else "hidden", f"{name} = {z}"])
        below = names
    return table(repr(net)[1:-1], ["layer", "neuron"], rows)
