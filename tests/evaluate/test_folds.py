import numpy as np
import pytest

from core import TasteWheelError
from core.evaluate.folds import split, with_aspects
from tests.planted import random_aspects, random_ratings


@pytest.mark.parametrize("folds", [2, 5, 7])
def test_every_rating_is_held_out_exactly_once(folds):
    ratings = random_ratings(folds)
    parts = [split(ratings, fold, folds) for fold in range(folds)]
    assert (sum(part.test for part in parts) != ratings).nnz == 0
    assert np.ptp([part.test.nnz for part in parts]) <= 1
    for part in parts:
        assert (part.train + part.test != ratings).nnz == (part.train * part.test).nnz == 0


def test_the_seed_decides_the_split():
    first, again, other = (split(random_ratings(0), seed=seed).test for seed in (1, 1, 2))
    assert (first != again).nnz == 0 < (first != other).nnz


def test_users_have_a_test_rating_and_a_sample_is_seeded():
    fold = split(random_ratings(0, density=0.05))
    assert fold.users().tolist() == np.flatnonzero(fold.test.sum(axis=1)).tolist() == fold.users(1000).tolist()
    assert len(fold.users(5)) == 5
    assert set(fold.users(5)) < set(fold.users())
    assert fold.users(5, 1).tolist() == fold.users(5, 1).tolist() != fold.users(5, 2).tolist()


def test_films_without_aspects_are_removed():
    ratings, aspects = random_ratings(0), random_aspects(0)
    kept = with_aspects(ratings, aspects)
    assert kept.nnz < ratings.nnz
    np.testing.assert_array_equal(kept.toarray(), ratings.toarray() * aspects.toarray().any(axis=1))


def test_too_few_ratings():
    with pytest.raises(TasteWheelError, match="into 5 folds"):
        split(random_ratings(0, 2, 2))
