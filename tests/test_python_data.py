"""Data and people that are given in Python."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import core
from core.catalogue.assemble import Interactions, assemble
from core.catalogue.catalogue import About
from core.evaluate import evaluate


@pytest.fixture(scope="module")
def ratings():
    """Even users rate films 0 to 8, and odd users films 9 to 17."""
    random = np.random.default_rng(0)
    rows = [
        (user, 9 * (user % 2) + film, random.integers(2, 11), pd.Timestamp("2024-01-31") + pd.Timedelta(days=film))
        for user in range(40)
        for film in random.permutation(9)[:6]
    ]
    return pd.DataFrame(rows, columns=["userId", "movieId", "Score", "timestamp"])


@pytest.fixture(scope="module")
def films():
    titles = [1917, *(f"Film {letter}" for letter in "qponmlkjihgfedcba")]
    genres = [["Crime", "Drama"]] * 9 + [["Comedy"]] * 9
    frame = pd.DataFrame({"id": range(18), "Name": titles, "year": [np.nan, *range(1990, 2007)], "genres": genres})
    return frame.sort_values("Name", key=lambda names: names.astype(str))


def test_frames_are_read_as_files_are(ratings, films, tmp_path):
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    films.to_csv(tmp_path / "items.csv", index=False)
    expected = core.load(tmp_path).catalogue
    assert (expected.titles[:2], expected.genres.names) == (["1917", "Film q"], ["Comedy", "Crime", "Drama"])
    renamed = ratings.rename(columns={"userId": "wer"})
    for model in (
        core.load(ratings, items=films),
        core.load(pa.table(ratings), items=films.set_index("id")),
        core.load(renamed.to_dict("list"), items=tmp_path / "items.csv", column=["user=wer"]),
    ):
        found = model.catalogue
        assert (found.items, found.users) == (expected.items, expected.users)
        assert (found.ratings != expected.ratings).nnz == (found.times != expected.times).nnz == 0


def test_a_person_is_a_mapping_of_ids_to_ratings(ratings, films):
    model = core.load(ratings, items=films)
    own = ratings[ratings.userId == 3].set_index("movieId").Score / 2
    expected = [film.id for film in model.recommend(3, method="ib", n=3)]
    for person in (own, own.to_dict(), {str(film): stars for film, stars in own.items()}):
        assert [film.id for film in model.recommend(person, method="ib", n=3)] == expected
    np.testing.assert_array_equal(model.history({5: None, 2: 4}).ratings, [4, np.nan])
    for person, message in (({99: 4}, "no film with the id 99"), ({1: 8}, "at most 5"), ({1: 2, "1": 3}, "twice")):
        with pytest.raises(core.TasteWheelError, match=message):
            model.recommend(person)


def test_without_tags_or_genres_topics_are_made_from_who_shares_items(ratings, films):
    model = core.load(ratings, items=films.drop(columns="genres"), n_topics=2)
    groups = sorted(sorted(model.themes.films(theme).tolist()) for theme in range(model.themes.size))
    assert groups == [list(range(9)), list(range(9, 18))]
    for theme, name in enumerate(model.themes.names):
        named = name.removeprefix("Like ").split(" & ")
        assert {model.catalogue.titles.index(title) for title in named} < set(model.themes.films(theme))
        assert model.topics.find_theme(name) == theme
    assert all(film.id >= 9 for film in model.recommend({9: 5, 10: 4}, n=3))


def test_any_catalogue_makes_a_model_that_can_be_evaluated(ratings):
    catalogue = assemble(About("mine"), None, Interactions(ratings.userId, ratings.movieId, ratings.Score))
    model = core.load(catalogue)
    results = evaluate(model, methods="ib,popular", folds=2, n=3)
    assert results.row("ib")["ndcg"] > results.row("popular")["ndcg"]
    assert core.load(replace(catalogue, ratings=catalogue.ratings / 2)).fingerprint != model.fingerprint


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        (5, {}, "Cannot read the table of ratings"),
        (pd.DataFrame({"wer": [1], "item": [2]}), {}, "has no user column"),
        (pd.DataFrame({"user": [], "item": []}), {}, "no rows"),
        (pd.DataFrame([[1, 2, 3]], columns=["user", "item", "user"]), {}, "two columns are headed 'user'"),
        (assemble(About("x"), {"id": [1]}), {"feedback": "counts"}, "only the settings of topics"),
    ],
)
def test_messages(data, settings, message):
    with pytest.raises(core.TasteWheelError, match=message):
        core.load(data, **settings)


def test_extra_films_are_added_to_a_frame_too(ratings, tmp_path):
    (tmp_path / "extra.json").write_text('{"id": 949, "title": "Heat", "release_date": "1995-12-15"}')
    assert core.load(ratings, extra_films=tmp_path / "extra.json").catalogue.ids[-1] == "tmdb:949"
