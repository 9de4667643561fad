"""The pictures of one choice with entropy, against scipy."""

import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import entropy

import gamenet as gn

Q = np.array([1, -2, 0.5])


def test_the_bars_are_the_policy_and_the_parts_of_its_score():
    p = np.array([0.25, 0.75, 0])
    left, right = gn.plots.beat_gibbs(Q, 2, p).figure().axes
    assert np.array(left.collections[0].get_segments())[:, 1, 1] == pytest.approx(p)
    assert left.lines[0].get_ydata() == pytest.approx(softmax(Q / 2))
    score = p @ Q + 2 * entropy(p)
    spans = np.array(right.collections[0].get_segments())[..., 1]
    assert spans == pytest.approx(np.array([[0, p @ Q], [p @ Q, score], [0, score]]))
    assert right.lines[1].get_ydata()[0] == pytest.approx(2 * logsumexp(Q / 2))


def test_the_curves_are_log_sum_exp_and_softmax():
    left, right = gn.plots.gibbs_curves(Q).figure().axes
    tau = left.lines[0].get_xdata()
    scaled = Q[:, None] / tau
    assert left.lines[0].get_ydata() == pytest.approx(tau * logsumexp(scaled, axis=0))
    assert left.lines[1].get_ydata() == pytest.approx(-tau * logsumexp(-scaled, axis=0))
    assert np.array([line.get_ydata() for line in right.lines]) == pytest.approx(softmax(scaled, 0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1], 1, [1]), "2 to 4"),
        (([1, np.nan], 1, [1, 0]), "Q"),
        ((Q, -1, [1, 0, 0]), "tau"),
        ((Q, 1, [1, 1, 0]), "add up to 1"),
        ((Q, 1, [1, 0]), "3 probabilities"),
    ],
)
def test_what_does_not_fit_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        gn.plots.beat_gibbs(*arguments)
