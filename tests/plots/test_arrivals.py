import numpy as np
import pytest

import gamenet as gn

NET = gn.examples.paper_net()


def test_the_bars_are_each_players_products_of_weights():
    ax = gn.plots.arrivals(gn.ReLUNetGame(NET.exact()), [10, 10]).figure().axes[0]
    heights = np.nan_to_num([bar.get_height() for bar in ax.patches])
    assert heights.tolist() == [2 * 7 + 5 * 1, 5 * 2, 0, -2 * 8]


@pytest.mark.parametrize("tau", [0, 2])
def test_the_dots_are_the_nets_slopes(tau):
    game = gn.SoftplusNetGame(gn.examples.grid_net(), tau)
    x = np.array([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9])
    slopes = (game.net(x + 1e-6 * np.eye(15)) - game.net(x))[:, 7] / 1e-6
    dots = gn.plots.arrivals(game, x, 7).figure().axes[0].lines[-1].get_ydata()
    assert slopes.any()
    assert np.allclose(dots, slopes, atol=1e-4)


def test_a_wide_net_and_a_batch_are_refused():
    with pytest.raises(ValueError, match="at most 20 inputs"):
        gn.plots.arrivals(gn.ReLUNetGame(gn.Net([np.ones((1, 21))], [0])), np.ones(21))
    with pytest.raises(ValueError, match="not a batch"):
        gn.plots.arrivals(gn.ReLUNetGame(NET), [[1, 2], [3, 4]])
