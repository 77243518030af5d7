from dataclasses import replace

import numpy as np
import pytest

from benchmarks.steering import steered_ndcg
from core import TasteWheelError
from core.catalogue.catalogue import History
from core.profile.settings import ProfileSettings
from core.recommend.listing import make_list
from core.recommend.methods.registry import find_method
from core.recommend.settings import ListSettings
from core.recommend.steering import Steering


def steered(model, history, **steering):
    return model.steer(history, Steering(**steering), ListSettings(), ProfileSettings())


def films_of(model, topic):
    return set(model.topics.labels.matrix[:, [topic]].nonzero()[0].tolist())


def first(history, count):
    return History(history.items[:count], history.ratings[:count])


@pytest.fixture(params=["starter", "small"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("count", [5, None])
def test_lists_are_full_while_the_topic_has_unseen_films(model, count):
    resting_on_one = 0
    for user in range(1, 60, 12):
        history = first(model.history(user), count)
        wheel = model.profile(history)
        assert len(model.recommend(history, n=30, browsing=True)) == 30
        for topic in wheel.order[:8]:
            unseen = films_of(model, topic) - set(history.items.tolist())
            found = model.recommend(history, [model.topics.handle(topic)], n=30, browsing=True)
            assert len({film.item for film in found} & unseen) == len(found) == min(30, len(unseen))
            resting_on_one += len(wheel.films(topic)) == 1
    assert resting_on_one


@pytest.mark.parametrize("n", [6, 30])
def test_every_selected_topic_appears_and_fuller_matches_lead(model, n):
    random = np.random.default_rng(0)
    for user in range(1, 40, 3):
        seen = set(model.history(user).items.tolist())
        chosen = [0, 1, 2, *random.choice(model.profile(user).order[:12], 3).tolist()]
        found = model.recommend(user, map(model.topics.handle, chosen), n=n)
        counts = [len(film.selected) for film in found]
        assert len(found) == n
        assert counts == sorted(counts, reverse=True)
        assert {t for film in found for t in film.selected} == {t for t in chosen if films_of(model, t) - seen}


def test_a_large_topic_does_not_crowd_out_a_small_one(starter):
    sizes = starter.topics.labels.counts
    large, little = int(sizes.argmax()), int(np.flatnonzero(sizes >= 15)[-1])
    found = starter.recommend(1, map(starter.topics.handle, (large, little)), n=20)
    alone = [film.selected for film in found if len(film.selected) == 1]
    assert abs(alone.count((large,)) - alone.count((little,))) <= 1


def test_reasons_are_the_largest_contributions_from_seen_films_of_the_topic(starter):
    topic = int(starter.profile(15).order[0])
    seeds = set(starter.profile(15).films(topic).tolist())
    scored = [film for film in starter.recommend(15, [starter.topics.handle(topic)]) if not film.filled]
    assert scored
    for film in scored:
        amounts = dict(zip(film.evidence.seen.tolist(), film.evidence.amounts, strict=True))
        assert sum(amounts.values()) == pytest.approx(film.score, rel=1e-3)
        assert film.reasons == sorted((seen for seen in amounts if amounts[seen] > 0), key=lambda s: -amounts[s])[:3]
        assert set(film.reasons) <= seeds


def test_the_fill_is_marked_and_follows_relevance(starter):
    history = first(starter.history(2), 1)
    found = starter.recommend(history, n=20, k=3, method="ib")
    assert [film.filled for film in found] == [False] * 3 + [True] * 17
    assert all(film.score == 0 and not film.because for film in found[3:])
    relevance = steered(starter, history).batch.relevance("ease")[0, [film.item for film in found[3:]]]
    assert relevance.tolist() == sorted(relevance, reverse=True)
    assert not any(film.filled for film in starter.recommend(history, n=20, k=3, method="ib", browsing=True))


def test_browsing_never_gives_a_disliked_film_as_a_reason(starter):
    history = starter.history(15)
    history = replace(history, ratings=np.where(history.items % 2, 2, 2.5).astype(np.float32))

    def disliked_reasons(**settings):
        return [seen for film in starter.recommend(history, **settings) for seen in film.reasons if seen % 2]

    assert disliked_reasons()
    assert not disliked_reasons(browsing=True)


def test_an_unrated_film_weighs_the_mean_of_the_person_or_else_the_catalogue(starter):
    def weights(*ratings):
        history = History(np.arange(3, dtype=np.int32), np.array(ratings, np.float32))
        return steered(starter, history).batch.histories.data.tolist()

    assert weights(2, np.nan, 5) == [2, 3.5, 5]
    assert weights(np.nan, np.nan, np.nan) == pytest.approx([starter.catalogue.ratings.data.mean()] * 3)


def test_selected_and_muted_topics_leave_the_intents(starter):
    history = starter.history(15)
    plain = steered(starter, history).batch.intents[0]
    changed = steered(starter, history, selected=(0,), muted=(1,), boosted=(40,)).batch.intents[0]
    assert changed[:2].tolist() == [0, 0]
    assert changed.sum() == pytest.approx(1)
    assert changed.argmax() == 40
    assert changed[2] / changed[3] == pytest.approx(plain[2] / plain[3])


def test_boosted_films_rise_and_muted_or_hidden_ones_go(starter):
    history = starter.history(4)

    def items(**steering):
        return [film.item for film in make_list(steered(starter, history, **steering), find_method("ia-ib-wb"), 30)]

    plain = items()
    absent = next(topic for topic in range(60, 200) if not films_of(starter, topic) & set(plain))
    assert set(items(boosted=(absent,))[:7:3]) <= films_of(starter, absent)
    present = int(starter.topics.labels.of(plain[0])[0])
    without = items(muted=(present,), hidden=tuple(plain[:5]))
    assert len(without) == 30
    assert not set(without) & (films_of(starter, present) | set(plain[:5]))


def test_filters_apply_before_ranking(starter):
    catalogue = starter.catalogue
    found = starter.recommend(4, n=15, genre=["horror", "Western"], from_year=1970, to_year=1999, lesser_known=True)
    assert len(found) == 15
    for film in found:
        assert {"Horror", "Western"} & set(catalogue.items["genres"][film.item].as_py())
        assert 1970 <= catalogue.years[film.item] <= 1999
        audience = starter.engine.audience
        assert audience[audience > audience[film.item]].sum() >= 0.499 * audience.sum()


def test_the_runtime_filter(small):
    found = small.recommend(1, max_runtime=85)
    assert len(found) == 10
    assert max(small.catalogue.items["runtime"][film.item].as_py() for film in found) <= 85


def test_the_dial_changes_lists_only_when_the_wheel_gives_the_intents(starter):
    assert starter.recommend(4, specificity=0) == starter.recommend(4, specificity=1)
    assert starter.recommend(4, specificity=1, intents="profile") != starter.recommend(4, intents="profile")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"topics": ["no such tag"]}, "No topic has the tag"),
        ({"genre": ["Opera"]}, "no genre 'Opera'"),
        ({"from_year": 2000, "to_year": 1990}, "comes after"),
        ({"k": 10**9}, "for k"),
        ({"n": 0}, "for n"),
        ({"colour": "red"}, "no setting 'colour'"),
        ({"intents": "profile", "aspects": "genres"}, "over genres"),
    ],
)
def test_bad_settings_are_named(starter, settings, message):
    with pytest.raises(TasteWheelError, match=message):
        starter.recommend(1, **settings)


def test_an_empty_history_is_named(starter):
    with pytest.raises(TasteWheelError, match="empty"):
        starter.recommend(first(starter.history(1), 0))


def test_under_steering_ia_ib_is_a_tenth_more_accurate_than_ib(small):
    ndcg = steered_ndcg(small, ["ib", "ia-ib-wb", "balanced"], every=6)
    assert min(ndcg["ia-ib-wb"], ndcg["balanced"]) >= 1.1 * ndcg["ib"]
