"""Convex polygons, cut by lines. Written out here because they must work in Fractions too."""

from typing import Any

import numpy as np

from gamenet.games._arrays import Array, cast
from gamenet.games._stage import Stage

ROUNDING = 1e-12  # relative to the numbers that a float was summed from


def rectangle(lower: Array, upper: Array) -> Array:
    """The corners of a box, anticlockwise. A flat box has two, and a point has one."""
    (x0, y0), (x1, y1) = lower.tolist(), upper.tolist()
    return np.array(list(dict.fromkeys([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])), lower.dtype)


def magnitude(stage: Stage, V: Array) -> Array:
    """Per state, the size of the terms that Q is summed from, given V at a polygon's vertices."""
    r, gamma_P = stage._terms(exact=False)
    return abs(r) + gamma_P @ abs(cast(V, exact=False)).max(axis=0)


def snapped(heights: Array, scale: Any) -> Array:
    """Heights with mere rounding noise set to 0, so that no cut leaves a sliver."""
    if heights.dtype == object:
        return heights
    return np.where(abs(heights) <= ROUNDING * scale, 0, heights)


def clip(vertices: Array, heights: Array) -> Array:
    """The part of a polygon where an affine function, given at the vertices, is 0 or more.

    Columns after the first two are further affine functions, which are carried along.
    """
    if (heights >= 0).all():
        return vertices
    kept = []
    for i, (here, height) in enumerate(zip(vertices, heights, strict=True)):
        if height >= 0:
            kept.append(here)
        j = (i + 1) % len(vertices)
        crosses = height < 0 < heights[j] or heights[j] < 0 < height
        if crosses and (j or len(vertices) > 2):  # a segment has one edge, not two
            kept.append(here + height / (height - heights[j]) * (vertices[j] - here))
    return np.array(kept, vertices.dtype).reshape(-1, vertices.shape[1])


def area(vertices: Array) -> Any:
    """The shoelace formula, for vertices in anticlockwise order."""
    x, y = (vertices - vertices[:1]).T
    return sum((x * np.roll(y, -1) - y * np.roll(x, -1)).tolist()) / 2
