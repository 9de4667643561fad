"""Plays, sampled plays and the occupancy, against the backward recursion."""

from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamenet as gn
from tests.by_hand import assert_close, only_fractions
from tests.strategies import CLASSES, TAKING_TURNS, games, generators, random_policy, temperatures


@st.composite
def solutions(draw, kind):
    """A game of that class, with or without entropy, played well or at random."""
    (game, terminal), rng = draw(games(kind)), draw(generators)
    policy = random_policy(rng, game)
    if kind in TAKING_TURNS and draw(st.booleans()):
        game = gn.EntropicGame(game, draw(temperatures))
    return game.solve(terminal) if draw(st.booleans()) else game.evaluate(policy, terminal)


def coin_tosses(horizon):
    toss = gn.Stage([[[0.5, 0.5]]] * 2, [[0], [1]], states=["tails", "heads"])
    return gn.MDP([toss] * horizon).solve()


@pytest.mark.parametrize("kind", CLASSES)
@given(data=st.data())
def test_the_sum_over_plays_is_the_value(kind, data):
    solution = data.draw(solutions(kind))
    for start, value in enumerate(solution.values[0]):
        plays = gn.plays(solution, start)
        assert len({(play.states, play.actions) for play in plays}) == len(plays)
        assert all(play.probability > 0 and play.states[0] == start for play in plays)
        assert_close(sum(play.probability for play in plays), 1)
        assert_close(sum(play.probability * play.payoff for play in plays), value)


@pytest.mark.parametrize("kind", TAKING_TURNS)
@given(data=st.data(), rng=generators)
def test_the_sum_over_plays_is_exact_in_fractions(kind, data, rng):
    game, terminal = data.draw(games(kind, exact=True))
    solution = game.evaluate(random_policy(rng, game, exact=True), terminal)
    terms = np.array([(play.probability, play.payoff) for play in gn.plays(solution)])
    assert only_fractions(terms, *gn.occupancy(solution))
    assert terms[:, 0].sum() == 1 and terms[:, 0] @ terms[:, 1] == solution.values[0][0]


def test_a_play_ends_at_its_stopping_or_terminal_state():
    first = gn.Stage([[F(1, 4), F(3, 4)]], 1, gamma=2)
    second = gn.Stage([[1], [1]], [-9, 3], gamma=5)
    assert gn.plays(gn.StoppingGame([first, second]).solve(1)) == [
        gn.Play((0, 0), (gn.CONTINUE, gn.STOP), F(1, 4), 1),
        gn.Play((0, 1, 0), (gn.CONTINUE, gn.CONTINUE), F(3, 4), 1 + 2 * 3 + 2 * 5 * 1),
    ]


def test_a_concurrent_play_lists_pairs_of_actions():
    game = gn.ConcurrentGame([gn.Stage(np.ones((1, 2, 3, 1)), [[[1, 2, 3], [4, 5, 6]]])])
    assert gn.plays(game.evaluate([([1], [2])])) == [gn.Play((0, 0), ((1, 2),), 1, 6)]


def test_stopping_earns_entropy_too_and_min_pays_for_hers():
    stage = gn.Stage([[1], [1]], 10, player=[gn.MAX, gn.MIN])
    solution = gn.EntropicGame(gn.StoppingGame([stage]), 2).evaluate([[[0.25, 0.75]] * 2])
    for start, sign in enumerate([1, -1]):
        payoffs = [play.payoff for play in gn.plays(solution, start)]
        assert_close(payoffs, [0, 10] - sign * 2 * np.log([0.25, 0.75]))


def test_plays_past_the_limit_are_refused_with_their_number():
    assert len(gn.plays(coin_tosses(4), limit=16)) == 16
    with pytest.raises(ValueError, match=r"16 plays.*simulate"):
        gn.plays(coin_tosses(4), limit=15)
    with pytest.raises(ValueError, match=r"at least 1\.0e\+300 plays"):
        gn.plays(coin_tosses(1100))


@pytest.mark.parametrize("kind", CLASSES)
@given(data=st.data())
def test_sampled_payoffs_follow_the_law_of_the_listed_plays(kind, data):
    solution, n = data.draw(solutions(kind)), 4000
    start = len(solution.values[0]) - 1
    chance, payoff = np.transpose([(p.probability, p.payoff) for p in gn.plays(solution, start)])
    sample, cuts = np.sort(gn.simulate(solution, n, start, seed=0)), np.sort(payoff) + 1e-7
    assert (np.searchsorted(cuts, sample) < np.searchsorted(cuts, sample + 2e-7)).all()
    law = [chance[payoff <= cut].sum() for cut in cuts]
    assert abs(np.searchsorted(sample, cuts) / n - law).max() < 2.5 / n**0.5  # Kolmogorov–Smirnov


def test_simulate_gives_n_payoffs_which_a_seed_repeats():
    solution = coin_tosses(21)
    assert gn.simulate(solution, 0).shape == (0,)
    assert np.array_equal(gn.simulate(solution, 50, seed=1), gn.simulate(solution, 50, seed=1))
    assert not np.array_equal(gn.simulate(solution, 50), gn.simulate(solution, 50))
    payoffs = gn.simulate(solution, 1.5e5, start="heads", seed=np.random.default_rng(0))
    assert payoffs.shape == (150_000,) and payoffs.min() >= 1
    assert_close([payoffs.mean(), payoffs.var()], [11, 5], 0.01)


@pytest.mark.parametrize("kind", CLASSES)
@given(data=st.data())
def test_the_occupancy_adds_up_the_stakes_of_the_plays_that_arrive(kind, data):
    solution = data.draw(solutions(kind))
    start, gammas = len(solution.values[0]) - 1, [stage.gamma for stage in solution.game.stages]
    expected = [np.zeros(len(V)) for V in solution.values]
    for play in gn.plays(solution, start):
        for t, s in enumerate(play.states):
            stake = np.prod([gammas[k][play.states[k]] for k in range(t)])
            expected[t][s] += play.probability * stake
    for d, d_expected in zip(gn.occupancy(solution, start), expected, strict=True):
        assert_close(d, d_expected)


@pytest.mark.parametrize("forward", [gn.plays, gn.occupancy, lambda *a: gn.simulate(a[0], 1, a[1])])
def test_a_start_that_is_no_state_is_refused(forward):
    for start in (2, -1, 0.5, "edge", None):
        with pytest.raises(ValueError, match="start"):
            forward(coin_tosses(1), start)
    with pytest.raises(TypeError, match=r"game\.solve"):
        forward(coin_tosses(1).game, 0)


@pytest.mark.parametrize("n", [-1, 2.5, 10**12, "10", np.nan])
def test_a_bad_number_of_samples_is_refused(n):
    with pytest.raises(ValueError, match="n must be a whole number"):
        gn.simulate(coin_tosses(1), n)


def test_a_batch_has_no_plays():
    batch = coin_tosses(1).game.solve(np.eye(2))
    for forward in (gn.plays, lambda solution: gn.simulate(solution, 5)):
        with pytest.raises(ValueError, match="batch"):
            forward(batch)
