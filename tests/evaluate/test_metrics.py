from math import log2, sqrt

import numpy as np
import pyndeval
import pytest
import pytrec_eval
from scipy.sparse import csr_array
from scipy.stats import entropy
from sklearn.metrics import ndcg_score

from core.evaluate.metrics import METRICS, WITHOUT_RATINGS, Judge, gini
from core.recommend.fitted.engine import Engine
from core.recommend.ranking.batch import Batch
from tests.planted import random_aspects, random_ratings
from tests.recommend.literal import distance, greedy, planted_batch

# Films 0 to 4 have the aspects {a}, {a, b}, {c}, {b} and none. Nothing has d.
ASPECTS = csr_array(np.array([[1, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]], np.float32))
INTENTS = np.array([[0.5, 0.3, 0.2, 0]], np.float32)
SURPRISE = np.array([1.0, 2, 3, 4, 5])
HELD_OUT = csr_array(np.array([[4, 5, 3, 5, 0]], np.float32))
D2, APART = 1 / log2(3), 1 - 1 / sqrt(2)


def test_a_list_worked_by_hand():
    found = Judge(ASPECTS, INTENTS, SURPRISE, 3, HELD_OUT).one([0, 2, 1])
    assert found == pytest.approx(
        {
            "precision": 2 / 3,
            "ndcg": (1 + 3 / 2) / (3 + 3 * D2 + 1 / 2),
            "alpha_ndcg": (1 + 1.5 / 2) / (2 + 0.5 * D2 + 0.5 / 2),
            "err_ia": 0.5 * (15 / 32 + 17 / 32 * 31 / 32 / 3) + 0.3 * 31 / 32 / 3,
            "s_recall": 3 / 4,
            "dng": 1 + 1 / 4,
            "eild": ((1 + D2 * APART) / (1 + D2) + D2 * 1 + (APART + 1) / 2 / 2) / (1.5 + D2),
            "eild_rel": (APART + APART / 2) / (1.5 + D2),
            "novelty": 2,
            "recall": 2 / 3,
            "mrr": 1,
        }
    )


def test_short_and_empty_lists():
    judge = Judge(ASPECTS, INTENTS, SURPRISE, 10, HELD_OUT)
    assert judge.one([]) == dict.fromkeys(METRICS[:-2], 0)
    assert judge.one([1])["precision"] == 0.1
    assert judge.one([0, 2])["eild"] == 1
    assert judge.one([0, 4])["eild"] == 0


def test_without_held_out_ratings_only_the_other_metrics_are_given():
    everything = Judge(ASPECTS, INTENTS, SURPRISE, 3, HELD_OUT).one([0, 2, 1])
    assert Judge(ASPECTS, INTENTS, SURPRISE, 3).one([0, 2, 1]) == {
        name: everything[name] for name in WITHOUT_RATINGS[:3]
    }


def test_binary_feedback_makes_every_held_out_film_relevant():
    held_out = csr_array(np.array([[0, 0, 1, 1, 0]], np.float32))
    found = Judge(ASPECTS, INTENTS, SURPRISE, 2, held_out, binary=True).one([0, 2])
    assert (found["precision"], found["ndcg"], found["err_ia"]) == pytest.approx((0.5, D2 / (1 + D2), 0.2 * 0.5 / 2))
    assert held_out.data.tolist() == [1, 1]


def test_novelty_comes_from_the_training_ratings():
    batch = planted_batch(0, people=1)
    shares = (batch.engine.ratings.toarray() > 0).mean(axis=0)
    assert Judge.of(batch, 5).one([3, 9])["novelty"] == pytest.approx(-np.log2(shares[[3, 9]]).mean())


def literal(items, ratings, aspects, intents, n):
    def d(k):
        return 1 / log2(k + 1)

    def alpha_gains(remaining, chosen):
        return [
            (ratings[i] >= 4) * aspects[i] @ 0.5 ** sum(aspects[j] * (ratings[j] >= 4) for j in [i, *chosen]) * 2
            for i in remaining
        ]

    def eild(weight):
        total = 0
        for k, i in ranked:
            pairs = [(d(max(1, m - k)) * weight(j), distance(aspects[i], aspects[j])) for m, j in ranked if m != k]
            total += d(k) * weight(i) * sum(w * apart for w, apart in pairs) / (sum(w for w, _ in pairs) or 1)
        return total / sum(d(k) for k, _ in ranked)

    ranked, hits = list(enumerate(items, 1)), [(k, i) for k, i in enumerate(items, 1) if ratings[i] >= 4]
    ideal = sum(d(k) * gain for k, gain in enumerate(greedy(np.flatnonzero(ratings >= 4), alpha_gains, n)[1], 1))
    stop = {i: aspects[i] * (2 ** ratings[i] - 1) / 32 for _, i in hits}
    return {
        "precision": len(hits) / n,
        "alpha_ndcg": sum(d(k) * alpha_gains([i], items[: k - 1])[0] for k, i in ranked) / (ideal or 1),
        "err_ia": sum(
            intents @ (stop[i] * np.prod([1 - stop[j] for m, j in hits if m < k], axis=0)) / k for k, i in hits
        ),
        "s_recall": aspects[items].any(axis=0).mean(),
        "dng": sum(aspects[i] @ ~aspects[[j for m, j in hits if m < k]].any(axis=0) / 2 ** (k - 1) for k, i in hits),
        "eild": eild(lambda i: 1),
        "eild_rel": eild(lambda i: ratings[i] >= 4),
    }


@pytest.fixture(params=range(3))
def case(request):
    """Held-out ratings, aspects, intents and full lists for 25 people and 30 films."""
    random = np.random.default_rng(request.param)
    held_out, aspects = random_ratings(request.param, 25, 30, 0.7, stars=True), random_aspects(request.param, 30)
    intents = random.dirichlet(np.ones(7), 25).astype(np.float32)
    items = np.array([random.permutation(30)[:10] for _ in range(25)])
    judge = Judge(aspects, intents, np.zeros(30), 10, held_out)
    return judge, items, held_out.toarray().astype(float), aspects.toarray().astype(float), intents


def test_follows_the_formulas(case):
    judge, items, ratings, aspects, intents = case
    items[::2, 6:] = -1
    found = judge(items)
    for person, row in enumerate(items):
        expected = literal(row[row >= 0].tolist(), ratings[person], aspects, intents[person], 10)
        assert {name: found[name][person] for name in expected} == pytest.approx(expected)


def test_ndcg_agrees_with_scikit_learn(case):
    judge, items, ratings, *_ = case
    scores = np.zeros(ratings.shape)
    np.put_along_axis(scores, items, np.arange(10, 0, -1), axis=1)
    gains = (2 ** (ratings - 3) - 1) * (ratings >= 4)
    assert judge(items)["ndcg"] == pytest.approx(
        [ndcg_score([g], [s], k=10) for g, s in zip(gains, scores, strict=True)]
    )


def test_alpha_ndcg_agrees_with_trec_ndeval(case):
    judge, items, ratings, aspects, _ = case
    name = [f"{99 - film}" for film in range(30)]  # ndeval's greedy ideal breaks ties towards the later name
    judged = [(str(p), str(a), name[i], 1) for p, i in np.argwhere(ratings >= 4) for a in np.flatnonzero(aspects[i])]
    run = [(str(person), name[i], 10.0 - k) for person, row in enumerate(items) for k, i in enumerate(row)]
    theirs, ours = pyndeval.ndeval(judged, run, ["alpha-nDCG@10"]), judge(items)["alpha_ndcg"]
    assert len(theirs) > 20
    assert {person: value["alpha-nDCG@10"] for person, value in theirs.items()} == pytest.approx(
        {person: ours[int(person)] for person in theirs}
    )


def test_precision_recall_and_mrr_agree_with_trec_eval(case):
    judge, items, ratings, *_ = case
    judged = {str(person): {str(i): int(r >= 4) for i, r in enumerate(row)} for person, row in enumerate(ratings)}
    run = {str(person): {str(i): 10.0 - k for k, i in enumerate(row)} for person, row in enumerate(items)}
    theirs = pytrec_eval.RelevanceEvaluator(judged, {"P_10", "recall_10", "recip_rank"}).evaluate(run)
    for ours, name in (("precision", "P_10"), ("recall", "recall_10"), ("mrr", "recip_rank")):
        assert judge(items)[ours] == pytest.approx([theirs[str(person)][name] for person in range(25)])


def test_miscalibration_agrees_with_scipy():
    batch = planted_batch(1, people=1)
    aspects = batch.aspects.toarray()
    shares = aspects / np.maximum(aspects.sum(axis=1, keepdims=True), 1)
    items = np.flatnonzero(aspects.any(axis=1))[:10]
    wanted = shares[batch.histories.indices].sum(axis=0)
    given = 0.99 * shares[items].mean(axis=0) + 0.01 * wanted / wanted.sum()
    judge = Judge.of(batch, 10)
    assert judge.one(items)["miscalibration"] == pytest.approx(entropy(wanted, given), rel=1e-4)
    assert judge.one([])["miscalibration"] == pytest.approx(np.log(100))


def judged_by_viewers(viewers):
    """A judge of lists of four, for films with these numbers of training users."""
    ratings = csr_array((np.arange(max(viewers))[:, None] < viewers).astype(np.float32))
    aspects = csr_array(np.ones((len(viewers), 1), np.float32))
    return Judge.of(Batch.plain(Engine(ratings), ratings[[0]], aspects), 4)


def test_the_long_tail_worked_by_hand():
    """As RecBole's TailPercentage with a tail_ratio of 0.8: of ten rated films, all but films 3 and 7."""
    judge = judged_by_viewers([5, 1, 8, 10, 2, 7, 3, 9, 4, 6, 0, 0, 0, 0, 0])
    lists = [3, 7, 2, 1], [3, 7], [7, 2, 0], [3, 14], []
    assert [judge.one(films)["long_tail"] for films in lists] == pytest.approx([2 / 4, 0, 2 / 3, 1 / 2, 0])


def test_a_film_that_ties_with_the_head_is_not_in_the_long_tail():
    assert judged_by_viewers([9, 7, 7, 6, 5, 4, 3, 2, 1, 1]).one([0, 1, 2, 3])["long_tail"] == 1 / 4


def test_gini_worked_by_hand():
    """RecBole's GiniIndex: the sum of (2i - n - 1) times the i-th lowest count, over n times the sum of the counts."""
    assert gini(np.array([3, 0, 1, 0, 2])) == pytest.approx((0 * 1 + 2 * 2 + 4 * 3) / (5 * 6))


def test_gini_is_half_the_relative_mean_difference():
    places = np.random.default_rng(0).poisson(2, 50)
    assert gini(places) == pytest.approx(np.abs(places - places[:, None]).mean() / places.mean() / 2)
    assert (gini(np.ones(4)), gini(np.array([0, 0, 0, 9])), gini(np.zeros(3))) == (0, 0.75, 0)
