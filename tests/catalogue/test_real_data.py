"""The real data sets, against the figures in their own notes."""

import pytest

from core.catalogue.dump import Wanted
from core.catalogue.read import read_catalogue
from core.catalogue.report import Report
from core.catalogue.source import Source
from core.catalogue.tmdb import read_tmdb


def film(catalogue, item):
    return catalogue.items.slice(catalogue.ids.index(item), 1).to_pylist()[0]


def test_the_starter(starter):
    catalogue = starter.catalogue
    assert (catalogue.about.name, catalogue.about.tag_source, catalogue.about.report) == ("starter", "starter", ())
    assert "GroupLens" in catalogue.about.sources[0]
    assert "model-labelled" in catalogue.about.sources[1]
    assert film(catalogue, 296)["director"] == "Quentin Tarantino"


def test_the_starter_joins_tmdb_by_title(shared):
    catalogue = read_catalogue(Source(tmdb=shared / "data/tmdb/movies.jsonl.gz"))
    assert (catalogue.about.tag_source, film(catalogue, 296)["tmdb_id"]) == ("tmdb", 680)
    joined = catalogue.items["tmdb_id"].is_valid().to_numpy()
    assert joined[catalogue.popularity >= 12].mean() > 0.97


@pytest.mark.parametrize("tmdb", ["replies", "tables of 2017"])
def test_ml_latest_small(shared, small, tmdb):
    with_tables = small.source.replace(tmdb=shared / "data/kaggle-movies")
    catalogue = small.catalogue if tmdb == "replies" else read_catalogue(with_tables)
    assert (catalogue.ratings.shape, catalogue.ratings.nnz) == ((610, 9742), 100_836)
    assert (film(catalogue, 296)["title"], film(catalogue, 296)["tmdb_id"]) == ("Pulp Fiction", 680)
    assert catalogue.popularity[catalogue.tags.matrix.sum(axis=1) > 0].sum() > 0.97 * 100_836
    assert len(catalogue.genres.names) == 19


def test_ml_1m_is_joined_by_title_as_ml_20m_s_links_would_join_it(shared):
    catalogue = read_catalogue(Source(data=shared / "data/ml-1m", tmdb=shared / "data/tmdb/movies.jsonl.gz"))
    assert (catalogue.ratings.shape, catalogue.ratings.nnz) == ((6040, 3883), 1_000_209)
    assert film(catalogue, 3845)["other_titles"][0] == "Et Dieu…Créa la Femme"
    later = read_catalogue(Source(data=shared / "data/ml-20m-catalogue"))
    assert later.ratings.shape == (0, 27_278)
    links = dict(zip(later.ids, later.items["tmdb_id"].to_pylist(), strict=True))
    found = dict(zip(catalogue.ids, catalogue.items["tmdb_id"].to_pylist(), strict=True))
    agreed = [found[item] == links[item] for item in found if found[item] and links.get(item)]
    assert sum(agreed) > max(3100, 0.998 * len(agreed))
    assert found[260] == links[260]


def test_ml_100k(shared):
    catalogue = read_catalogue(Source(data=shared / "data/ml-100k"))
    assert (catalogue.ratings.shape, catalogue.ratings.nnz) == ((943, 1682), 100_000)
    assert film(catalogue, 1)["genres"] == ["Animation", "Children's", "Comedy"]
    assert film(catalogue, 543)["title"] == "Les Misérables"


def test_a_whole_reply_and_error_bodies(shared):
    report = Report()
    (record,) = read_tmdb(
        Source(tmdb=shared / "data/tmdb-replies").roles()["tmdb"], Wanted(best_known=1), report
    ).values()
    assert {"title", "year", "tags", "director", "cast", "poster", "imdb_id", "runtime"} <= record.keys()
    assert len(report) == 2


def test_lastfm_needs_no_flags_and_the_recipe_gives_the_same(shared):
    source = Source(data=shared / "data/lastfm-2k")
    catalogue = read_catalogue(source)
    assert (catalogue.ratings.shape, catalogue.ratings.nnz) == ((1892, 17_632), 92_834)
    assert (catalogue.about.nouns, catalogue.about.verb, catalogue.about.feedback) == ("artists", "heard", "counts")
    assert film(catalogue, 1686)["title"] == '"Weird Al" Yankovic'
    assert "rock" in catalogue.tags.names
    recipe = source.replace(
        ratings_file="user_artists.dat",
        items_file="artists.dat",
        tags_file="user_taggedartists.dat",
        tag_names_file="tags.dat",
        column=("user=userID", "item=artistID", "count=weight", "title=name", "tag_id=tagID", "tag=tagValue"),
        noun="artist",
        verb="heard",
    )
    spelt_out = read_catalogue(recipe)
    assert (spelt_out.about, spelt_out.items, spelt_out.tags.names) == (
        catalogue.about,
        catalogue.items,
        catalogue.tags.names,
    )
    assert (spelt_out.ratings != catalogue.ratings).nnz == 0
