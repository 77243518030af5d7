import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array

from core.errors import TasteWheelError
from core.profile import exact
from core.profile.game import Solution, play, solve
from core.profile.settings import ProfileSettings
from core.topics.build import build_topics
from core.topics.settings import TopicSettings
from tests.topics.made_up import catalogue, planted, seen

SOLVERS = ["fictitious-play", "exact"]


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(
    arrays(np.int64, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.integers(0, 3)).filter(np.any),
    st.sampled_from([0.5, 0.05, 0.001]),
)
def test_the_bounds_are_those_of_the_strategies_and_enclose_the_value(counts, gap):
    tagged = counts.any(axis=1)
    payoff = counts / counts.sum(axis=1, keepdims=True).clip(1)
    played, optimum = (solve(csr_array(payoff), solver, gap) for solver in SOLVERS)
    for solution in (played, optimum):
        for weights in (solution.topic_weights, solution.film_weights):
            assert weights.min() >= 0
            assert weights.sum() == pytest.approx(1)
        assert not solution.film_weights[~tagged].any()
        assert solution.lower == pytest.approx((payoff @ solution.topic_weights)[tagged].min())
        assert solution.upper == pytest.approx((solution.film_weights @ payoff).max())
    assert optimum.lower == pytest.approx(optimum.upper)
    assert (1 - gap) * played.upper <= played.lower <= optimum.upper + 1e-9 <= played.upper + 2e-9


@pytest.mark.parametrize("solver", SOLVERS)
def test_one_niche_film_counts_as_much_as_many_alike(solver):
    payoff = csr_array(np.array([[1, 0]] * 30 + [[0, 1]], np.float32))
    for array in (payoff.data, payoff.indices, payoff.indptr):
        array.flags.writeable = False
    assert solve(payoff, solver).topic_weights == pytest.approx([0.5, 0.5], abs=0.03)


def test_of_equally_good_topics_the_more_watched_is_played():
    payoff = csr_array(np.array([[0.5, 0.5, 0], [0, 0.5, 0.5]]))
    assert solve(payoff).topic_weights.tolist() == [0, 1, 0]


def long_history(size):
    rng = np.random.default_rng(0)
    films = np.repeat(np.arange(size), rng.integers(1, 12, size=size))
    return csr_array((1 / np.bincount(films)[films], (films, (1000 * rng.random(len(films)) ** 3).astype(int))))


def test_a_history_of_20000_films_reaches_the_gap():
    solution = solve(long_history(20_000))
    assert solution.lower >= 0.95 * solution.upper


def test_the_exact_solver_names_its_limits(monkeypatch):
    with pytest.raises(TasteWheelError, match="up to 5,000 tagged titles, and this history has 5,001"):
        solve(long_history(5_001), "exact")
    monkeypatch.setattr(exact, "MOST_SECONDS", 0)
    with pytest.raises(TasteWheelError, match="did not finish"):
        solve(long_history(1_000), "exact")


def test_a_solution_survives_as_bytes():
    solution = solve(csr_array(np.array([[0.25, 0.75], [1, 0], [0, 0]])))
    for name, value in vars(Solution.from_bytes(solution.to_bytes())).items():
        np.testing.assert_array_equal(value, getattr(solution, name))


@pytest.mark.parametrize(("history", "message"), [(seen(), "is empty"), (seen(0), "Nothing in this history has a tag")])
def test_a_history_without_topics_gets_a_message(history, message):
    topics = build_topics(catalogue([[], *planted()]), TopicSettings())
    with pytest.raises(TasteWheelError, match=message):
        play(topics, history, ProfileSettings())


def test_real_users_are_covered_within_5_percent_of_the_optimum(small):
    """Every tenth by the length of their history, from the longest. ``benchmarks.topic_study`` runs them all."""
    catalogue, topics = small.catalogue, small.topics
    for user in catalogue.user_ids.take(np.argsort(-np.diff(catalogue.ratings.indptr))[::10]).to_pylist():
        history = catalogue.history(user)
        played, optimum = (play(topics, history, ProfileSettings(solver=solver)) for solver in SOLVERS)
        payoff = topics.shares[history.items]
        assert (payoff @ played.topic_weights)[payoff.sum(axis=1) > 0].min() >= 0.95 * optimum.upper
