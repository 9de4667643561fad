"""The course's pictures. Each function returns a `Picture`, which shows itself and can be saved.

A function that takes ``ax=`` draws with matplotlib. Given your own axes, one for each
of its panels, it draws on those and returns them instead.
"""

from gamenet.plots._arrivals import arrivals
from gamenet.plots._box_bounds import box_bounds
from gamenet.plots._certificates import certificates
from gamenet.plots._cooling import cooling, cooling_at
from gamenet.plots._fitting import fitting
from gamenet.plots._game_graph import game_graph
from gamenet.plots._gibbs import beat_gibbs, gibbs_curves
from gamenet.plots._guarantees import guarantees
from gamenet.plots._maze import maze
from gamenet.plots._mixing import mixing
from gamenet.plots._net_and_game import net_and_game
from gamenet.plots._patch_map import patch_map
from gamenet.plots._path_grid import path_grid
from gamenet.plots._picture import Picture
from gamenet.plots._pixels import images, pixel_occupancy
from gamenet.plots._policy_map import policy_map
from gamenet.plots._regions import cells_and_pieces
from gamenet.plots._sampling import sampling
from gamenet.plots._value_curves import value_curves

__all__ = [
    "Picture",
    "arrivals",
    "beat_gibbs",
    "box_bounds",
    "cells_and_pieces",
    "certificates",
    "cooling",
    "cooling_at",
    "fitting",
    "game_graph",
    "gibbs_curves",
    "guarantees",
    "images",
    "maze",
    "mixing",
    "net_and_game",
    "patch_map",
    "path_grid",
    "pixel_occupancy",
    "policy_map",
    "sampling",
    "value_curves",
]
