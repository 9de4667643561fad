"""Figure 2, one play at a time."""

from gamenet.games._arrays import ArrayLike
from gamenet.nets._net_games import NetGame
from gamenet.plots._path_grid import PathGrid
from gamenet.plots._picture import Picture
from gamenet.widgets._controls import counter
from gamenet.widgets._widget import Widget


def path_grid(game: NetGame, x: ArrayLike, output: int = 0) -> Widget:
    """Pick a play of Figure 2, and see its term and the running sum.

    The net has at most 6 layers of 15, the inputs included, and at most 15 plays.
    """
    grid = PathGrid(game, x, output)

    def view(play: int) -> tuple[Picture, str]:
        return grid.picture(play), grid.working(play - 1)

    return Widget(view, {"play": counter("play", 1, 1, len(grid.routes))})
