import pytest

from core.history.document import Entry
from core.history.search import well_known
from tests.history.made_up import read


@pytest.mark.parametrize(
    ("entry", "status", "ids"),
    [
        (Entry("the matrix", 2000), "matched", [1]),
        (Entry("Le Fabuleux Destin d'Amelie Poulain", 2001), "matched", [2]),
        (Entry("Matrix, The (Matrix)"), "matched", [1]),
        (Entry("2012.0", 2009), "matched", [9]),
        (Entry("Anything", imdb=116282), "matched", [3]),
        (Entry("Emma", 1996, tmdb=12254), "matched", [7]),
        (Entry("Emma", 1996, id="6"), "matched", [6]),
        (Entry("Heat", 1995, id="6"), "matched", [11]),
        (Entry("Emma", 1996), "to confirm", [6, 7]),
        (Entry("Sabrina"), "to confirm", [4, 5]),
        (Entry("Heat", 1986), "to confirm", [11]),
        (Entry("The Matirx Reloaded", 2003), "not found", []),
        (Entry("Seven Samuray", 1954), "to confirm", [10]),
        (Entry("Star Wars", 1977), "to confirm", [8]),
        (Entry("Fargo", 1996, imdb=999), "to confirm", [3]),
        (Entry("Fargo", 1997, imdb=999), "not found", []),
        (Entry("Fargo", 1996, imdb=999, kind="other"), "not a film", []),
        (Entry("Heat", 2022), "too new", []),
    ],
)
def test_rows_against_a_catalogue_with_ids(linked, entry, status, ids):
    found = linked.matcher.find(entry)
    assert (found.status, sorted(linked.catalogue.ids[item] for item in found.candidates)) == (status, ids)


def test_without_ids_only_known_films_match_by_title(unlinked):
    rows = "tt1,Oben,Up,Film,2009\ntt2,Fargo,Fargo,Fernsehepisode,1996\ntt3,Heat,Heat,映画,1995\n"
    entries = read("Const,Title,Original Title,Title Type,Year\n" + rows).entries
    assert [unlinked.matcher.find(entry).status for entry in entries] == ["matched", "not a film", "to confirm"]


def test_netflix_rows_are_only_ever_suggestions(linked):
    export = read("Title,Date\nHeat,1/2/24\nFargo: Season 1: Pilot,1/2/24\n,1/2/24\nRoma,1/2/24\n")
    statuses = [linked.matcher.find(entry).status for entry in export.entries]
    assert (export.sources, statuses) == (["Netflix"], ["to confirm", "not a film", "not found", "not found"])


@pytest.mark.parametrize(
    ("text", "first"),
    [("amélie", 2), ("AMELI", 2), ("the matirx", 1), ("seve", 10), ("7 samurai", 10), ("a new hpoe", 8),
     ("sabrina 1954", 4), ("sabrina (1995)", 5), ("2012", 9), ("shichinin", 10)],
)  # fmt: skip
def test_search_forgives(linked, text, first):
    assert linked.catalogue.ids[linked.film_search.find(text)[0]] == first


def test_search_finds_nothing_for_nonsense(linked):
    assert linked.film_search.find("zzzqqq") == linked.film_search.find("  ") == []


def test_well_known_films_span_the_decades(starter):
    items = well_known(starter.catalogue, 24)
    assert len(set(items)) == 24
    assert len(set(starter.catalogue.years[items] // 10)) >= 4
