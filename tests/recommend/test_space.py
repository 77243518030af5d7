"""What is learnt for Explore's method, against dense readings of the formulas."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from core.recommend.fitted import factors, ridge, stand_ins
from core.recommend.fitted.audience import expected_audience
from core.recommend.fitted.content import ERAS, Content, bands
from core.recommend.fitted.ease import suited_penalty
from core.recommend.fitted.engine import Engine
from tests.planted import random_ratings
from tests.recommend.cinema import FILMS, RATED, films_of


@pytest.mark.parametrize("shape", [(80, 50), (30, 90)])
def test_with_every_direction_the_factors_are_ease_on_centred_ratings(shape):
    ratings = random_ratings(1, *shape)
    dense = ratings.toarray().astype(float)
    counts = (dense > 0).sum(axis=1, keepdims=True)
    centred = np.where(dense > 0, dense - 2.5, 0) * (counts / counts.mean()) ** -0.25
    penalty = factors.PENALTY * suited_penalty(csr_array(centred))
    inverse = np.linalg.inv(centred.T @ centred + penalty * np.eye(shape[1]))
    weights = -inverse / np.sqrt(np.outer(inverse.diagonal(), inverse.diagonal()))
    found = factors.fit_factors(ratings, "ratings", 0)
    apart = ~np.eye(shape[1], dtype=bool)
    np.testing.assert_allclose((found @ found.T)[apart], weights[apart], atol=1e-4)


def test_a_sample_of_users_finds_the_strongest_directions(cinema, monkeypatch):
    ratings = cinema.catalogue.ratings
    monkeypatch.setattr(factors, "RANK", 3)
    whole = factors.fit_factors(ratings, "ratings", 0)
    monkeypatch.setattr(factors, "_SAMPLED_RATINGS", ratings.nnz // 2)
    sampled = factors.fit_factors(ratings, "ratings", 0)
    assert sampled.shape == (FILMS, 3)
    assert np.corrcoef((whole @ whole.T).ravel(), (sampled @ sampled.T).ravel())[0, 1] > 0.95


def test_ridge_predicts_each_film_from_the_other_anchors():
    random = np.random.default_rng(0)
    features = (random.random((12, 9)) * (random.random((12, 9)) < 0.5)).astype(np.float32)
    anchors, targets, penalties = np.arange(0, 12, 2), random.normal(size=(6, 2)), random.uniform(0.5, 2, 6)
    predicted = ridge.predict(csr_array(features), anchors, targets, penalties)
    for film in range(12):
        used = anchors != film
        known = features[anchors[used]]
        blend = np.linalg.solve(known @ known.T + np.diag(penalties[used]), known @ features[film])
        np.testing.assert_allclose(predicted[film], blend @ targets[used], atol=1e-5)


def test_anchors_are_bounded_and_are_the_most_rated_films_with_content(monkeypatch):
    monkeypatch.setattr(ridge, "MOST_ANCHORS", 2)
    assert ridge.anchors_of(np.array([1, 5, 0, 9, 7]), np.array([1, 1, 1, 0, 1], bool)).tolist() == [1, 4]


def test_a_new_film_has_the_audience_of_its_rank_in_a_covered_year():
    viewers = np.array([9000, 3000, 1000, 0, 0, 0])
    years = np.array([2000.0] * 3 + [2020.0] * 3)
    guess = np.array([0, 0, 0, 1, 2, 3.0])
    by_votes = expected_audience(viewers, years, np.array([9, 8, 7, 2, 3, 1.0]), guess)
    np.testing.assert_allclose(by_votes, [9000, 3000, 1000, 3000, 9000, 1000], rtol=0.01)
    np.testing.assert_allclose(expected_audience(viewers, years, np.full(6, np.nan), guess)[3:], [1000, 3000, 9000])


def test_a_half_covered_year_gets_the_other_half():
    viewers = np.array([8000, 2000] * 3 + [4000, 1000])
    audience = expected_audience(viewers, np.repeat([2000.0, 2001, 2002, 2003], 2), viewers * 1.0, np.zeros(8))
    np.testing.assert_allclose(audience[-2:], [8000, 2000], rtol=0.02)


def test_a_film_without_a_year_is_not_the_hit_of_one():
    audience = expected_audience(np.array([900, 300, 1]), np.array([2000, 2000, np.nan]), np.ones(3), np.zeros(3))
    assert audience[2] < 3


def test_bands_share_out_each_known_value():
    shares = bands(np.array([-5, 0.5, np.nan, 9]), 0, 1, 7).toarray()
    np.testing.assert_allclose(shares.sum(axis=1), [1, 1, 0, 1], rtol=1e-6)
    assert shares.argmax(axis=1)[[0, 1, 3]].tolist() == [0, 3, 6]


def test_an_unrated_film_lies_among_its_kind(cinema):
    space = cinema.engine.space
    directions = space.points / space.lengths[:, None]
    nearest = (directions[RATED:] @ directions[:RATED].T).argmax(axis=1)
    assert (nearest % 3 == np.arange(RATED, FILMS) % 3).all()


def test_ratings_outweigh_content_as_they_grow(cinema):
    """A new horror film, which ever more fans of westerns love."""
    film, leanings = films_of("Horror", new=True)[0], []
    for count in (0, 4, 28):
        ratings = cinema.catalogue.ratings.toarray()
        ratings[np.arange(1, 90, 3)[:count], film] = 5
        points = Engine(csr_array(ratings), content=cinema.engine.content).space.points
        horror, western = ((points[films_of(kind)] @ points[film]).sum() for kind in ("Horror", "Western"))
        leanings.append((western - horror) / (abs(western) + abs(horror)))
    assert leanings[0] < leanings[1] < leanings[2]
    assert leanings[0] < 0 < leanings[2]


def test_stand_ins_leave_real_ratings_and_their_similarities_alone(cinema):
    rated = np.arange(FILMS) < RATED
    plain = Engine(cinema.catalogue.ratings, content=cinema.engine.content)
    assert not len(plain.stood_in)
    assert cinema.engine.stood_in.tolist() == list(range(RATED, FILMS))
    rows = [engine.similarity.rows(np.arange(RATED, dtype=np.int32), rated) for engine in (plain, cinema.engine)]
    np.testing.assert_allclose(rows[0].similarity, rows[1].similarity, rtol=1e-5)


@pytest.mark.parametrize("method", ["ease", "ia-ib-wb"])
def test_the_heaviest_users_do_not_get_their_own_stand_ins_back(starter, method):
    catalogue = starter.catalogue
    heaviest = catalogue.user_ids.take(np.argsort(np.diff(catalogue.ratings.indptr))[-15:]).to_pylist()
    listed = [film.item for user in heaviest for film in starter.recommend(user, method=method)]
    assert np.mean(catalogue.popularity[listed] == 0) < 0.15


def test_the_leftovers_of_a_published_data_set_get_no_stand_ins():
    viewers = np.arange(2000) >= 50
    content = Content.blank(csr_array(viewers[None].astype(np.float32)))
    content = content._replace(features=csr_array(np.ones((2000, ERAS + 1))), years=np.full(2000, 1990.0))
    assert not len(stand_ins.wanting(viewers, content))
    content.years[0] = 2020
    assert len(stand_ins.wanting(viewers, content)) == 50


@pytest.mark.parametrize("ratings", [[[2.5]], [[2.5, 2.5], [2.5, 0]], [[5, 0, 0]], [[1, 2], [0, 0]]])
def test_the_smallest_data_has_a_finite_space(ratings):
    space = Engine(csr_array(np.array(ratings, np.float32))).space
    assert all(np.isfinite(values).all() for values in (space.points, space.quality, space.fame))
