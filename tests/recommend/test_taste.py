"""Explore's method, against a slow reading of its formulas and against what it promises."""

from dataclasses import replace

import numpy as np
import pytest

import core
from core.profile.settings import ProfileSettings
from core.recommend.fitted.content import ERAS
from core.recommend.listing import make_list
from core.recommend.methods.registry import EXPLORE, METHODS, find_method
from core.recommend.ranking import relevance
from core.recommend.ranking.batch import Batch
from core.recommend.settings import ListSettings
from core.recommend.steering import Steering, steer
from tests.planted import random_aspects, top
from tests.recommend.cinema import FILMS, RATED, films_of, history, items, share
from tests.recommend.literal import listed

TASTE = METHODS[EXPLORE]


def literal_relevance(space, ratings):
    weights, unseen = TASTE.weights, ratings == 0
    likings = np.where(unseen, 0, ratings - 2.5)
    viewing = space.audience / space.audience.sum()

    def relative(scores):
        return scores / np.mean(sorted(np.maximum(scores[unseen], 0))[-20:])

    def lift(bands, given, times=1, most=np.inf):
        bands = bands.toarray()
        wanted = (np.maximum(likings, 0) + relevance.ORDINARY_LIKING * viewing) @ bands
        wanted, given = (each / each.sum() for each in (wanted, given @ bands))
        ratios = (times * wanted + relevance.LEAST_SHARE) / (given + relevance.LEAST_SHARE)
        return bands @ np.log(np.minimum(ratios, most))

    features = space.content.features.toarray()[:, :-ERAS]
    by_ratings = sum(liking * space.points @ space.points[j] for j, liking in enumerate(likings))
    by_content = sum(liking * features @ (features[j] - viewing @ features) for j, liking in enumerate(likings))
    shift = weights.shift * np.average(space.thinness, weights=np.maximum(likings, 0)) ** 2
    total = (weights.ratings - shift) * np.log(0.1 + np.maximum(relative(by_ratings), 0))
    total += (weights.content + shift) * np.arcsinh(2 * relative(by_content))
    fame = np.maximum(space.fame, np.average(space.fame, weights=np.maximum(likings, 0)) - relevance.OBSCURE)
    total += weights.quality * space.quality + weights.fame * (1 - shift / weights.ratings) * fame
    total += weights.reach * lift(space.fame_bands, viewing)
    for _ in range(relevance.BALANCING_STEPS):
        leading = np.minimum(np.exp(total - sorted(total[unseen])[-20]) ** 4, 1) * unseen
        total += weights.period * lift(space.periods, leading)
        total += weights.crowding * lift(space.content.genres, leading, relevance.CROWDED, most=1)
    return total


def literal_scores(space, ratings, aspects, k, lambda_):
    voting, unseen = TASTE.voting, np.flatnonzero(ratings == 0)
    log_chance = literal_relevance(space, ratings)
    chance = 2 ** np.exp(log_chance - log_chance[unseen].max()) - 1
    mean = (ratings.sum() + 3 * 3.5) / (np.count_nonzero(ratings) + 3)
    love = {j: np.exp(voting.love * (ratings[j] - mean)) for j in np.flatnonzero(ratings > 2.5)}
    interests = sum(love[j] * aspects[j] / max(aspects[j].sum(), 1) for j in love) ** voting.flattening
    intents = (1 - voting.least_intent) * interests / interests.sum() + voting.least_intent / len(interests)
    shares = [row / row.sum() if row.any() else np.full(len(row), 1 / len(row)) for row in aspects]
    features = space.content.features.toarray()

    def weight(i, j):
        covariances = np.cov(shares[i], shares[j], aweights=intents, bias=True)
        spread = np.sqrt(covariances[0, 0] * covariances[1, 1])
        correlation = covariances[0, 1] / spread if spread > 1e-9 else 0
        cosine = space.points[i] @ space.points[j] / np.linalg.norm(space.points[[i, j]], axis=1).prod()
        similarity = max(0, voting.by_ratings * cosine + (1 - voting.by_ratings) * features[i] @ features[j])
        expected = chance[i] * (intents @ shares[i]) * (intents @ shares[j]) * len(intents) ** 2
        return expected * (1 - lambda_ * correlation) * similarity**voting.sharpness

    scores = np.zeros(len(ratings))
    for j in love:
        weights = {i: weight(i, j) for i in unseen}
        for i in sorted(weights, key=weights.get, reverse=True)[:k]:
            scores[i] += love[j] * weights[i]
    return scores


@pytest.mark.parametrize(("user", "k", "lambda_"), [(0, 10, 0.3), (4, 3, 0.9)])
def test_scores_follow_the_formulas(cinema, user, k, lambda_):
    row, aspects = cinema.catalogue.ratings[[user]], random_aspects(user, FILMS)
    ratings = row.toarray()[0]
    expected = literal_scores(cinema.engine.space, ratings, aspects.toarray(), k, lambda_)
    ranking = find_method(EXPLORE, k=k, lambda_=lambda_).rank(Batch.plain(cinema.engine, row, aspects), 8)
    found, scores = listed(ranking, 0)
    assert found == top(expected, ratings, 8)
    np.testing.assert_allclose(scores, expected[found], rtol=2e-3)


def test_opposite_ratings_of_the_same_films_give_opposite_lists(cinema):
    horror, westerns = films_of("Horror")[:8], films_of("Western")[:8]
    one, other = (history((horror, stars), (westerns, 6 - stars)) for stars in (5, 1))
    assert share(cinema.recommend(one, browsing=True), "Horror") == 1
    assert share(cinema.recommend(other, browsing=True), "Western") == 1


def test_reasons_are_liked_films_that_add_to_the_score_and_say_what_they_share(cinema):
    for user in range(6):
        person = cinema.history(user)
        liked = set(person.items[person.ratings > 2.5].tolist())
        for film in cinema.recommend(person, browsing=True):
            amounts = dict(zip(film.evidence.seen.tolist(), film.evidence.amounts, strict=True))
            assert sum(amounts.values()) == pytest.approx(film.score, rel=1e-4)
            assert set(amounts) <= liked
            passed_over = [amount for seed, amount in amounts.items() if seed not in film.reasons]
            assert 2 * min(amounts[seed] for seed in film.reasons) >= max(passed_over, default=0)
            for seed, shared in zip(film.reasons, film.shared, strict=True):
                assert shared.directors == (f"Régisseur {seed % 15}",) * (seed % 15 == film.item % 15)
                assert set(shared.themes) == set(cinema.themes.labels.of(seed)) & set(film.themes)


def test_the_control_goes_from_familiar_to_obscure(cinema):
    audience = cinema.engine.space.audience
    lists = [cinema.recommend(history(([0, 3, 60, 90], 5)), obscurity=value) for value in (0, 0.5, 1)]
    familiar, usual, obscure = (np.median(audience[items(found)]) for found in lists)
    assert familiar > usual > obscure
    assert familiar > 2 * obscure


def test_the_wheel_s_weights_move_the_list(cinema):
    person = history((films_of("Horror")[:8], 5), (films_of("Western")[:8], 5))
    viewer = cinema.steer(person, Steering(), ListSettings(), ProfileSettings()).viewer

    def horror_under(tag):
        weights = np.eye(cinema.themes.size)[cinema.find_themes(tag)[0]]
        return share(make_list(steer(replace(viewer, theme_weights=lambda: weights), Steering()), TASTE, 10), "Horror")

    assert horror_under("ghost") > horror_under("sheriff")


@pytest.mark.parametrize("method", [EXPLORE, "ib", "ia-ib-wb", "xquad", "ease", "balanced"])
def test_unrated_films_seed_lists_and_are_listed_with_reasons(cinema, method):
    new, old = films_of("Western", new=True)[:4], films_of("Western")[:8]
    for seen, years in ((new, {"to_year": 2010}), (old, {"from_year": 2020})):
        found = cinema.recommend(history((seen, 5)), method=method, n=3, browsing=True, **years)
        assert share(found, "Western") == 1
        assert all(film.reasons and set(film.reasons) <= set(seen) for film in found)


def test_a_list_is_as_recent_as_the_person(cinema):
    def new_share(*seen):
        found = cinema.recommend(history(*((films, 5) for films in seen)), browsing=True, n=6)
        return np.mean(np.array(items(found)) >= RATED)

    new, old = films_of("Horror", new=True)[:5], films_of("Horror")[:8]
    assert new_share(new, old[:1]) > new_share(old)
    assert new_share(new, old[:1]) >= 0.5


def test_a_small_part_of_a_taste_does_not_take_the_list(starter, shared):
    """A seventh of this person's films are animated."""
    person = starter.read_history(shared / "cases/people/young.csv")
    genres = starter.catalogue.items["genres"].take(items(starter.recommend(person, browsing=True, n=20)))
    assert 1 <= sum("Animation" in own for own in genres.to_pylist()) <= 6


def test_films_that_were_only_seen_count_although_the_few_ratings_are_low(cinema):
    found = cinema.recommend(history((films_of("Horror")[:8], np.nan), ([1], 1)), browsing=True)
    assert share(found, "Horror") == 1
    assert not any(film.filled for film in found)


def test_someone_who_liked_nothing_gets_other_films_and_no_reasons(cinema):
    found = cinema.recommend(history((films_of("Horror")[:8], 1)), browsing=True)
    assert len(found) == 10
    assert share(found, "Horror") == 0
    assert all(film.filled and not film.because for film in found)


def test_one_director_does_not_fill_the_list_unless_asked_for(cinema):
    person = history(([0, 15, 30], 5))
    batch = cinema.steer(person, Steering(), ListSettings(), ProfileSettings()).batch
    assert np.count_nonzero(TASTE.rank(batch, 10).items % 15 == 0) > 3
    assert sum(film.item % 15 == 0 for film in cinema.recommend(person, browsing=True)) == 3
    assert len(cinema.recommend(person, person="Régisseur 0")) == 7


def test_films_made_with_others_count_as_the_director_s(cinema):
    credits = [f"{name}, Guest {film}" for film, name in enumerate(cinema.catalogue.items["director"].to_pylist())]
    table = cinema.catalogue.items
    table = table.set_column(table.column_names.index("director"), "director", [credits])
    found = core.load(replace(cinema.catalogue, items=table)).recommend(history(([0, 15, 30], 5)), browsing=True)
    assert sum(film.item % 15 == 0 for film in found) == 3


def test_films_can_be_named_by_numpy_s_numbers_and_arrays(cinema):
    assert cinema.recommend(0, like=np.int64(7)) == cinema.recommend(0, like=7)
    assert cinema.recommend(0, like=np.array([7, 8])) == cinema.recommend(0, like=[7, 8])
    assert cinema.recommend(0, like=None, obscurity=None) == cinema.recommend(0)
