"""What lesson 08 says that its widgets will show."""

import pytest

import gamenet as gn


@pytest.fixture
def widget():
    game = gn.ReLUNetGame(gn.examples.paper_net())
    return gn.widgets.certificates(game, 0, 20, at_least=5, at_most=1)


@pytest.mark.parametrize(
    ("control", "index", "says"),
    [
        ("pi", 0, "π₁ is optimal from 2 to 10."),
        ("pi", 1, "π₂ is optimal nowhere."),
        ("pi", 2, "π₃ is optimal from 0 to 2 and from 10 to 12."),
        ("sigma", 0, "σ₁ is optimal from 6 to 12."),
        ("sigma", 1, "σ₂ is optimal from 0 to 6."),
    ],
)
def test_each_policy_touches_the_tent_where_it_is_optimal(control, index, says):
    widget = gn.widgets.guarantees(gn.ReLUNetGame(gn.examples.tent_net()), 0, 12)
    widget.controls[control].index = index
    assert says in widget.readout


def test_max_needs_two_policies_until_the_second_runs_out(widget):
    assert "74% of the accepted" in widget.readout
    widget.controls["pi2"].value = True
    assert "100% of the accepted" in widget.readout
    for alpha, is_empty in ((7, False), (8, True)):
        widget.controls["alpha"].value = alpha
        assert ("stop at (2,1,+) (empty)" in widget.picture.svg) == is_empty


def test_min_needs_both_policies_at_a_threshold_of_20(widget):
    widget.controls["beta"].value = 20
    assert "in both sets" in widget.readout
    widget.controls["alpha"].value = 40
    assert "in both sets" not in widget.readout
    for first, second in ((True, False), (False, True), (True, True)):
        widget.controls["sigma1"].value, widget.controls["sigma2"].value = first, second
        assert ("100% of the rejected" in widget.readout) == (first and second)
