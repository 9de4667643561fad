"""The course's pictures with controls. Each function returns a `Widget`."""

from gamenet.widgets._backward import backward_steps, horizon
from gamenet.widgets._box_bounds import box_bounds, lifted_game
from gamenet.widgets._certificates import certificates, guarantees
from gamenet.widgets._choose_policy import choose_policy
from gamenet.widgets._cooling import cooling
from gamenet.widgets._fitting import fitting
from gamenet.widgets._gibbs import beat_gibbs
from gamenet.widgets._maze import maze
from gamenet.widgets._mixing import mixing
from gamenet.widgets._net_and_game import net_and_game
from gamenet.widgets._path_grid import path_grid
from gamenet.widgets._pixels import patch_map, pixel_occupancy
from gamenet.widgets._play import play
from gamenet.widgets._policy_map import policy_map
from gamenet.widgets._value_curves import value_curves
from gamenet.widgets._widget import Widget

__all__ = [
    "Widget",
    "backward_steps",
    "beat_gibbs",
    "box_bounds",
    "certificates",
    "choose_policy",
    "cooling",
    "fitting",
    "guarantees",
    "horizon",
    "lifted_game",
    "maze",
    "mixing",
    "net_and_game",
    "patch_map",
    "path_grid",
    "pixel_occupancy",
    "play",
    "policy_map",
    "value_curves",
]
