"""What lesson 07 says that its widgets will show."""

import numpy as np
import pytest

import gamenet as gn

GAME = gn.ReLUNetGame(gn.examples.paper_net())


def test_raising_the_rewards_one_by_one_climbs_to_the_upper_bound():
    widget = gn.widgets.lifted_game(GAME, [10, 10], 0, 20)
    assert "worth 56. The rewards have the form (x, −x)" in widget.readout
    for reward, value in ((1, 75), (4, 91), (2, 101), (3, 101)):
        widget.controls[f"reward{reward}"].value += 1
        assert f"worth {value}. No input" in widget.readout
    assert "x₁" not in widget.picture.svg


@pytest.mark.parametrize(
    ("centre", "radius", "bounds", "true", "ratio"),
    [
        ((10, 10), 0.5, "[33.5, 78.5]", "[43.5, 68.5]", "× 1.8"),
        ((10, 10), 0, "[56, 56]", "[56, 56]", "exact"),
        ((10, 10), 10, "[0, 371]", "[0, 306]", "× 1.21"),
        ((15, 12), 1, "[79, 139]", "[79, 139]", "exact"),
        ((20, 20), 1, "[37, 67]", "[37, 67]", "exact"),  # cut off at the edge
    ],
)
def test_the_box_follows_the_sliders(centre, radius, bounds, true, ratio):
    widget = gn.widgets.box_bounds(GAME, 0, 20, box=(9, 11))
    for name, value in zip(("x1", "x2", "radius"), (*centre, radius), strict=True):
        widget.controls[name].value = value
    assert f"gives {bounds}, and the true range is {true}." in widget.readout
    assert f'"bold">{ratio}<' in widget.picture.svg


def test_the_box_keeps_its_shape_and_its_own_copy_of_the_window():
    upper = np.array([20.0, 20.0])
    widget = gn.widgets.box_bounds(GAME, 0, upper, box=([8, 9], [12, 11]))
    upper[:] = 11
    widget.controls["radius"].value = 4
    assert "[6, 14] × [8, 12]" in widget.picture.alt


def test_the_deep_net_is_loose_even_on_a_small_box():
    mixed = [[1, 1, 1], [-1, 1, 1], [1, 1, -1]], [[1, 1, 1], [1, 1, -1], [-1, 1, 1]]
    weights = [[[1, -2], [1, 2], [2, 2]], *mixed, [[-1, 1, 1]]]
    deep = gn.Net(weights, [[0, 2, 1], [0, 1, 2], [0, 1, 2], [0]], linear_output=True)
    widget = gn.widgets.box_bounds(gn.ReLUNetGame(deep), -2, 2, box=(-0.5, 0.5))
    assert ">× 12.1<" in widget.picture.svg
    widget.controls["radius"].value = 0.1
    assert ">× 17<" in widget.picture.svg


def test_the_lifted_game_refuses_a_softplus_net():
    with pytest.raises(ValueError, match="ReLU net"):
        gn.widgets.lifted_game(gn.SoftplusNetGame(GAME.net, 1), [10, 10], 0, 20)
