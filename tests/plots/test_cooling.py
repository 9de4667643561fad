"""The pictures of τ → 0, against the tent's formula written out by hand."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy.special import expit

import gamenet as gn

TENT = gn.ReLUNetGame(gn.examples.tent_net())
PAPER = gn.ReLUNetGame(gn.examples.paper_net())
XS = np.linspace(0, 12, 481)


def softplus(z, tau):
    return tau * np.logaddexp(0, z / tau) if tau else np.maximum(0, z)


def sums(tau):
    """What the three neurons get, output first."""
    return -1 + softplus(XS - 1, tau) - 2 * softplus(XS - 6, tau), XS - 1, XS - 6


def tent(tau):
    return softplus(sums(tau)[0], tau)


def panels(tau):
    return gn.plots.cooling(TENT, 0, 12, tau).figure().axes


@pytest.mark.parametrize("tau", [0.05, 1, 30])
def test_the_values_are_the_two_nets_and_stay_in_view(tau):
    values = panels(tau)[0]
    hard, soft = (line.get_ydata() for line in values.lines)
    assert hard == pytest.approx(tent(0))
    assert soft == pytest.approx(tent(tau))
    low, high = values.get_ylim()
    assert low < soft.min() and soft.max() < high


def test_the_band_lies_four_tau_log_2_around_the_tent():
    x, y = panels(0.5)[0].patches[0].get_xy().T
    assert abs(y - np.interp(x, XS, tent(0))) == pytest.approx(2 * np.log(2))
    assert {2, 6, 10} <= set(x.round(9))


def test_both_players_continue_with_the_logistic_of_the_neurons_sum():
    policies = panels(0.7)[1]
    floors = policies.get_yticks()[::2, None]
    step, his, hers = (line.get_ydata().reshape(3, -1)[:, :-1] - floors for line in policies.lines)
    assert his[::-1] == pytest.approx(expit(np.array(sums(0.7)) / 0.7))
    assert hers == pytest.approx(his)
    clear = abs(np.array(sums(0))) > 1e-9
    assert step[::-1][clear] == pytest.approx(1.0 * (np.array(sums(0)) > 0)[clear])
    assert [text.get_text().split()[1] for text in policies.texts] == ["(2,2)", "(2,1)", "(1,1)"]


def test_the_error_is_the_largest_gap_and_lies_under_its_bound():
    bound, error, *dots = panels([0.2, 2])[2].lines
    taus = error.get_xdata()
    assert error.get_ydata() == pytest.approx([abs(tent(tau) - tent(0)).max() for tau in taus])
    assert bound.get_ydata() == pytest.approx(4 * np.log(2) * taus)
    assert (error.get_ydata() < bound.get_ydata()).all()
    for dot, tau in zip(dots, [2, 0.2], strict=True):
        assert dot.get_xydata()[0] == pytest.approx([tau, abs(tent(tau) - tent(0)).max()])


def test_a_linear_output_gets_no_lane():
    net = gn.Net([[[1], [-1]], [[1, 1]]], [[0, 0], [0]], linear_output=True)
    policies = gn.plots.cooling(gn.ReLUNetGame(net), -1, 1, 1).figure().axes[1]
    assert [text.get_text().split()[1] for text in policies.texts] == ["(2,2)", "(2,1)"]


def test_it_draws_on_given_axes():
    axes = Figure().subplots(1, 3)
    gn.plots.cooling(TENT, 0, 12, 1, ax=axes)
    assert axes[0].lines[1].get_ydata() == pytest.approx(tent(1))


def test_the_error_at_one_input_keeps_its_sign():
    line = gn.plots.cooling_at(PAPER, [0, 16]).figure().axes[0].lines[-1]
    tau = line.get_xdata()
    hidden = [t * np.logaddexp(0, np.array([-86, 1]) / t) for t in tau]
    soft = tau * np.logaddexp(0, (7 + np.dot(hidden, [2, -5])) / tau)
    assert line.get_ydata() == pytest.approx(soft - 2, abs=1e-9)


def game_of(*weights, **options):
    return gn.ReLUNetGame(gn.Net(weights, [np.zeros(len(W)) for W in weights], **options))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((PAPER, 0, 1, 1), "2 inputs"),
        ((game_of(np.ones((2, 1))), 0, 1, 1), "2 outputs"),
        ((game_of(np.ones((9, 1)), np.ones((1, 9))), 0, 1, 1), "10 ReLUs"),
        ((game_of(np.ones((1, 1)), linear_output=True), 0, 1, 1), "changes nothing"),
        ((TENT, 3, 3, 1), "below upper"),
        ((TENT, 3, 1, 1), "swapped"),
        ((TENT, 0, 1, 0), "tau must lie"),
        ((TENT, 0, 1, [1, 2, 3, 4, 5]), "1 to 4"),
    ],
)
def test_what_does_not_fit_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        gn.plots.cooling(*arguments)


def test_a_batch_of_inputs_is_refused():
    with pytest.raises(ValueError, match="batch"):
        gn.plots.cooling_at(PAPER, [[0, 1], [2, 3]])
