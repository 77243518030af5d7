import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.sparse import csr_array

from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.errors import TasteWheelError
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
    played, exact = (solve(csr_array(payoff), solver, gap) for solver in SOLVERS)
    for solution in (played, exact):
        for weights in (solution.topic_weights, solution.film_weights):
            assert weights.min() >= 0
            assert weights.sum() == pytest.approx(1)
        assert not solution.film_weights[~tagged].any()
        assert solution.lower == pytest.approx((payoff @ solution.topic_weights)[tagged].min())
        assert solution.upper == pytest.approx((solution.film_weights @ payoff).max())
    assert exact.lower == pytest.approx(exact.upper)
    assert (1 - gap) * played.upper <= played.lower <= exact.upper + 1e-9 <= played.upper + 2e-9


@pytest.mark.parametrize("solver", SOLVERS)
def test_one_niche_film_counts_as_much_as_many_alike(solver):
    payoff = csr_array(np.array([[1, 0]] * 30 + [[0, 1]], np.float32))
    for array in (payoff.data, payoff.indices, payoff.indptr):
        array.flags.writeable = False
    assert solve(payoff, solver).topic_weights == pytest.approx([0.5, 0.5], abs=0.03)


def test_of_equally_good_topics_the_more_watched_is_played():
    payoff = csr_array(np.array([[0.5, 0.5, 0], [0, 0.5, 0.5]]))
    assert solve(payoff).topic_weights.tolist() == [0, 1, 0]


def test_a_history_of_20000_films_reaches_the_gap():
    rng = np.random.default_rng(0)
    films = np.repeat(np.arange(20_000), rng.integers(1, 12, size=20_000))
    payoff = csr_array((1 / np.bincount(films)[films], (films, (1000 * rng.random(len(films)) ** 3).astype(int))))
    solution = solve(payoff)
    assert solution.lower >= 0.95 * solution.upper


def test_a_solution_survives_as_bytes():
    solution = solve(csr_array(np.array([[0.25, 0.75], [1, 0], [0, 0]])))
    for name, value in vars(Solution.from_bytes(solution.to_bytes())).items():
        np.testing.assert_array_equal(value, getattr(solution, name))


@pytest.mark.parametrize(("history", "message"), [(seen(), "is empty"), (seen(0), "Nothing in this history has a tag")])
def test_a_history_without_topics_gets_a_message(history, message):
    topics = build_topics(catalogue([[], *planted()]), TopicSettings())
    with pytest.raises(TasteWheelError, match=message):
        play(topics, history, ProfileSettings())


def test_every_movielens_user_is_covered_within_5_percent_of_the_optimum(shared):
    films = read_catalogue(Source(data=shared / "data/ml-latest-small", tmdb=shared / "data/tmdb/movies.jsonl.gz"))
    topics = build_topics(films, TopicSettings())
    ratios = []
    for user in films.user_ids.to_pylist():
        history = films.history(user)
        played, exact = (play(topics, history, ProfileSettings(solver=solver)) for solver in SOLVERS)
        payoff = topics.shares[history.items]
        ratios.append((payoff @ played.topic_weights)[payoff.sum(axis=1) > 0].min() / exact.upper)
    assert len(ratios) == 610
    assert min(ratios) >= 0.95
