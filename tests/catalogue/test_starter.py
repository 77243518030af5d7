from importlib import resources

import numpy as np
import pytest

from core import TasteWheelError
from core.catalogue.lists import comma_separated
from core.catalogue.roles import starter_files
from core.catalogue.starter import FIRST_OWN_ID, Line, add_labels, read_lines
from core.tables.files import File
from scripts.check_starter import matched_dump, shares_of_most_voted

DATA = resources.files("core.data")


def line(id, title, **fields):
    return " | ".join((dict.fromkeys(Line._fields, "") | {"id": str(id), "title": title} | fields).values())


def labelled(*lines):
    films = [{"id": 1, "title": "The Heist", "other_titles": []}, {"id": 2, "title": "Up", "other_titles": []}]
    add_labels(films, [File("1999.txt", "\n".join(["# A comment", "", *lines]).encode())])
    return films


def test_labels():
    heist, up = labelled(line(1, "Heist, The (1999)", actors="Ann A, Jr., Bo B", tags="vault,  night,"))
    assert (heist["director"], heist["cast"], heist["tags"]) == (None, ["Ann A, Jr.", "Bo B"], ["vault", "night"])
    assert "tags" not in up


def test_a_film_that_movielens_lacks_is_added():
    own = line(
        FIRST_OWN_ID,
        "Birds (of Prey) (2020)",
        genres="Drama, War",
        original_title="Oiseaux",
        other_titles="B; C",
        seen="3",
    )
    film = labelled(own)[-1]
    assert (film["title"], film["year"], film["genres"]) == ("Birds (of Prey)", 2020, ["Drama", "War"])
    assert (film["other_titles"], film["votes"], film["regard"]) == (["Oiseaux", "B", "C"], 1_800, None)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["1 | The Heist | Di"], "line 3: there are 3 fields"),
        ([line("x", "The Heist")], "line 3: there is no film with the id 'x'"),
        ([line(3, "Down (2001)")], "line 3: there is no film with the id '3'"),
        ([line(2, "The Heist")], "line 3: film 2 is 'Up'"),
        ([line(2, "Up"), line(2, "Up")], "line 4: film 2 is already in 1999.txt, line 3"),
        ([line(2, "Up", regard="9")], "line 3: a grade is a number from 1 to 5"),
        ([line(FIRST_OWN_ID, "Down")], "line 3: 'Down' must end in its year"),
    ],
)
def test_a_slip_in_the_labels_names_its_line(lines, message):
    with pytest.raises(TasteWheelError, match=message):
        labelled(*lines)


def test_the_starter_has_all_of_its_source_and_stays_small(starter):
    catalogue = starter.catalogue
    assert (catalogue.ratings.nnz, np.count_nonzero(catalogue.popularity)) == (100_004, 9_066)
    assert "model-labelled" in " ".join(catalogue.about.sources)
    assert sum(file.origin.stat().st_size for files in starter_files().values() for file in files) < 8e6


def test_the_labels_keep_to_their_vocabularies(starter):
    lines = [each for _, each in read_lines(starter_files()["labels"])]
    assert len(lines) >= 1_950 + 3_500
    for field, file in (("tags", "vocabulary.txt"), ("moods", "moods.txt")):
        used = {name for each in lines for name in comma_separated(getattr(each, field))}
        assert used <= set((DATA / file).read_text(encoding="utf-8").splitlines())
    assert all(each.moods and each.country and each.seen and each.regard for each in lines)
    assert np.mean([len(comma_separated(each.tags)) >= 6 for each in lines]) > 0.99
    assert len({each.synopsis for each in lines}) == len(lines)
    genres = {genre for each in lines for genre in comma_separated(each.genres)}
    assert all(genre in (DATA / "movies.csv").read_text(encoding="utf-8") for genre in genres)


def test_it_has_the_most_voted_films_of_each_year(shared):
    dump = matched_dump(shared / "data/tmdb-dump/TMDB_all_movies.csv.gz")
    assert shares_of_most_voted(dump).min() >= 0.9
