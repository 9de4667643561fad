"""The accepted and the rejected set, and the policies' polygons that cover them (Proposition 7)."""

import math
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gamenet.games._arrays import Array, ArrayLike, cast
from gamenet.games._checks import one_number
from gamenet.games._constants import MAX, MIN
from gamenet.games._tables import number, owner
from gamenet.nets._certificates import Certificate
from gamenet.nets._net_games import NetGame
from gamenet.nets._polygons import area, clip, rectangle
from gamenet.plots._drawing import Drawing, Pen, Point
from gamenet.plots._panel import Panel, heading
from gamenet.plots._picture import Picture
from gamenet.plots._policies import pure_policies
from gamenet.plots._ranges import Neurons, plane
from gamenet.plots._style import COLOUR, FAINT, GREY, INK, PAPER, TINT

TOP, HEIGHT, KEY, PITCH = 54, 270, 376, 20
SET = {MAX: "accepted", MIN: "rejected"}


def certificates(
    game: NetGame, lower: ArrayLike, upper: ArrayLike, *, at_least: float, at_most: float
) -> Picture:
    """Draw the sets f ≥ `at_least` and f ≤ `at_most`, covered by the policies' polygons.

    The ReLU net has 2 inputs and 1 output, and each player has a choice at 3 states at most.
    """
    plot = Certificates(game, lower, upper)
    everything = [policy.name for policies in plot.policies.values() for policy in policies]
    return plot.draw(at_least, at_most, everything)[0]


class Cover(NamedTuple):
    """One player's side: the set to cover, in convex parts, and each policy's polygon."""

    parts: list[Array]
    polygons: dict[str, Array]


class Certificates:
    def __init__(self, game: NetGame, lower: ArrayLike, upper: ArrayLike) -> None:
        self.game, self.box = game, plane(game, lower, upper, "certificates")
        self.policies = {player: pure_policies(game, player) for player in (MAX, MIN)}
        self.cells = [cell[:, [0, 1, -1]] for cell in Neurons(game, *self.box).cells]
        self.speck = 1e-9 * np.prod(self.box[1] - self.box[0])  # a smaller area counts as none
        self.cover = lru_cache(maxsize=2)(self._cover)  # a move changes one threshold at most

    def _cover(self, player: int, threshold: float) -> Cover:
        slack = 1e-12 * max(abs(cell[:, 2]).max() for cell in self.cells)  # for a flat cell
        parts = [clip(cell, player * (cell[:, 2] - threshold) + slack) for cell in self.cells]
        polygons = {}
        for name, _, actions in self.policies[player]:
            proof = Certificate(self.game, actions, player, np.array(threshold))
            polygons[name] = cast(proof.polygon(*self.box), exact=False)
        return Cover([part[:, :2] for part in parts if area(part[:, :2]) > self.speck], polygons)

    def draw(self, at_least: float, at_most: float, chosen: Collection[str]) -> tuple[Picture, str]:
        """The picture with the policies whose names are chosen, and how much they cover."""
        thresholds = {MAX: one_number("at_least", at_least), MIN: one_number("at_most", at_most)}
        sheet = Drawing(900, KEY + PITCH * (max(map(len, self.policies.values())) + 1))
        summary = " ".join(
            self._side(sheet, player, threshold, chosen) for player, threshold in thresholds.items()
        )
        alt = f"The accepted and the rejected inputs, with one polygon for each policy. {summary}"
        return sheet.picture(alt), summary

    def _side(self, sheet: Drawing, player: int, threshold: float, chosen: Collection[str]) -> str:
        left, (parts, polygons) = 12 + 450 * (player == MIN), self.cover(player, threshold)
        shown = {name: p for name, p in polygons.items() if name in chosen and len(p)}
        claim = f"f(x) {'≥' if player == MAX else '≤'} {number(threshold, 4)}"
        panel = Panel((left + 40, TOP), (350, HEIGHT), *self.box)
        pen = Pen(COLOUR[player], 2, dashed=player == MIN)

        heading(sheet, (left, 16), "ab"[player == MIN], f"{SET[player].title()}: {claim}")
        sheet.polygon(panel.pixels(rectangle(*self.box)), Pen(FAINT, 1), PAPER)
        for part in parts:
            sheet.polygon(panel.pixels(part), Pen(FAINT, 0.8), FAINT)
        for polygon in shown.values():
            sheet.polygon(panel.pixels(polygon), Pen(TINT[player], 0.8), TINT[player])
        panel.draw_axes(sheet, "x₁", "x₂")
        for polygon in shown.values():
            sheet.line(panel.pixels(np.vstack([polygon, polygon[:1]])), pen)
        self._names(sheet, panel, shown, pen.colour)

        sheet.box((left + 12, KEY), 20, 12, Pen(FAINT, 1), FAINT)
        sheet.text((left + 30, KEY), f"{SET[player]}, but not yet proved", 13, anchor="start")
        for row, policy in enumerate(self.policies[player], start=1):
            y, is_chosen = KEY + PITCH * row, policy.name in chosen
            look = (pen._replace(width=1.4), TINT[player]) if is_chosen else (Pen(FAINT, 1), PAPER)
            sheet.box((left + 12, y), 20, 12, *look)
            text = str(policy) + " (empty)" * (len(polygons[policy.name]) == 0)
            sheet.text((left + 30, y), text, 13, INK if is_chosen else GREY, anchor="start")

        if not parts:
            return f"The {SET[player]} set, {claim}, has no area here."
        missed = sum(map(area, self._without(parts, shown.values())))
        share = min(round(100 - 100 * missed / sum(map(area, parts))), 99 if missed else 100)
        return f"{owner(player)}'s policies prove {share}% of the {SET[player]} set, {claim}."

    def _names(self, sheet: Drawing, panel: Panel, shown: dict[str, Array], colour: str) -> None:
        """Put each name in the largest part that its polygon has to itself, if there is one."""
        taken: list[Point] = []
        for name, polygon in shown.items():
            own = self._without([polygon], [p for other, p in shown.items() if other != name])
            x, y = panel.pixels(max(own, key=area, default=polygon).mean(axis=0, keepdims=True))[0]
            x = min(max(x, panel.x.start + 13), panel.x.end - 13)
            y = min(max(y, panel.y.end + 13), panel.y.start - 13)
            step = 24 if x < (panel.x.start + panel.x.end) / 2 else -24
            while any(math.dist((x, y), other) < 24 for other in taken):
                x += step
            taken.append((x, y))
            sheet.circle((x, y), 12, Pen(colour, 0.8), PAPER)
            sheet.text((x, y - 1), name, 14, colour, bold=True)

    def _without(self, parts: list[Array], polygons: Collection[Array]) -> list[Array]:
        """What is left of convex parts when anticlockwise convex polygons are taken away."""
        for polygon in polygons:
            if area(polygon) <= self.speck:
                continue
            outside = []
            for a, b in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
                inward = np.array([a[1] - b[1], b[0] - a[0]])
                heights = [(part - a) @ inward for part in parts]
                pairs = list(zip(parts, heights, strict=True))
                outside += [clip(part, -h) for part, h in pairs if h.min() < -self.speck]
                parts = [clip(part, h) for part, h in pairs if h.max() > 0]
            parts = [part for part in outside if area(part) > self.speck]
        return parts
