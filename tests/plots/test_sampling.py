import numpy as np
import pytest

import gamenet as gn

SOLUTION = gn.ReLUNetGame(gn.examples.paper_net()).at([10, 10])


def test_the_curve_is_the_running_average_on_a_log_axis():
    ax = gn.plots.sampling(SOLUTION, 5000, seed=4).figure().axes[0]
    payoffs, (k, average) = gn.simulate(SOLUTION, 5000, seed=4), ax.lines[0].get_data()
    assert (ax.get_xscale(), k[0], k[-1]) == ("log", 1, 5000)
    assert np.allclose(average, [payoffs[:n].mean() for n in k])


def test_the_band_is_two_standard_errors_around_the_value():
    ax = gn.plots.sampling(SOLUTION, 10**5, start="(1,1,-)").figure().axes[0]
    k, edge = ax.collections[0].get_paths()[0].vertices.T
    assert np.allclose(abs(edge + 56), 2 * np.sqrt(325850 / k), rtol=0.02)


def test_a_game_without_chance_has_a_flat_curve():
    stops = gn.ReLUNetGame(gn.examples.paper_net()).at([0, 0])
    assert not gn.plots.sampling(stops, 10).figure().axes[0].lines[0].get_ydata().any()


@pytest.mark.parametrize("n", [9, 10**7 + 1])
def test_too_few_or_too_many_plays_are_refused(n):
    with pytest.raises(ValueError, match=r"\bn\b"):
        gn.plots.sampling(SOLUTION, n)
