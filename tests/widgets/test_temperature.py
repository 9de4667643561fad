"""The widgets on entropy, and what their lessons say that one sees in them."""

import numpy as np
import pytest

import gamenet as gn


def moved(widget, **values):
    for name, value in values.items():
        widget.controls[name].value = value
    return widget.readout


def test_tickets_near_exp_q_almost_match_gibbs():
    widget = gn.widgets.beat_gibbs([3, 2, 0])
    assert ": 0.0002 short" in moved(widget, tickets1=20, tickets2=7, tickets3=1)
    assert "bonus 0, score 3:" in moved(widget, tickets2=0, tickets3=0)
    assert "0.705" not in repr(widget)
    moved(widget, reveal=True)
    assert "(0.705, 0.259, 0.035)" in widget.readout


def test_an_empty_hat_counts_as_an_even_one():
    readout = moved(gn.widgets.beat_gibbs([0, 0]), tickets1=0, tickets2=0)
    assert "empty" in readout
    assert f"score {np.log(2):.4f}: 0 short" in readout


def test_the_callers_worths_are_copied():
    Q = np.array([1.0, 0.0])
    widget = gn.widgets.beat_gibbs(Q)
    Q[0] = 99
    assert moved(widget, tickets2=0).startswith("Expected worth 1,")


def test_a_cold_walker_hurries_and_a_hot_one_strolls():
    widget = gn.widgets.maze(gn.examples.maze())
    assert "18.0 steps" in widget.readout
    assert "39.6 steps" in moved(widget, tau=2)


def test_the_cold_tent_is_off_by_half_of_its_bound():
    widget = gn.widgets.cooling(gn.SoftplusNetGame(gn.examples.tent_net(), 2), 0, 12)
    slider = widget.controls["tau"]
    assert [10**slider.min, slider.value, 10**slider.max] == pytest.approx([0.05, 2, 30])
    assert moved(widget, tau=0.05).endswith("up to 0.07. The bound is 0.14.")


@pytest.mark.filterwarnings("error")
def test_a_net_that_is_flat_at_zero_can_be_cooled():
    widget = gn.widgets.cooling(gn.ReLUNetGame(gn.Net([[[1]]], [[-1e5]])), 0, 1)
    assert "up to 0.00." in moved(widget, tau=30)
