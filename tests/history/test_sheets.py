"""Tables and typed lists. Each file of cases/ stands for a whole kind."""

from datetime import date
from pathlib import Path

import pytest

from core import TasteWheelError
from core.history.exports import open_export
from core.history.reading import Reading, UnclearError
from tests.history.made_up import read

CASES = Path(__file__).with_name("cases")
HEAT, FARGO, ALIEN = "Heat 1995", "Fargo 1996", "Alien 1979"


def told(export):
    """Each row in words, without what is usual."""

    def words(entry):
        yield from (entry.title, entry.year, entry.rating and f"*{entry.rating:g}")
        yield from (word for word in (entry.state, entry.kind) if word not in ("seen", "film"))
        yield (entry.imdb and f"tt{entry.imdb}") or (entry.tmdb and f"tmdb{entry.tmdb}")

    return [" ".join(str(word) for word in words(entry) if word) for entry in export.entries]


EXPECTED = {
    "movielens-wishlist.csv": [f"{HEAT} saved tt113277", f"{FARGO} saved tt116282"],
    "simkl.csv": [f"{HEAT} *4 tt113277", "Fargo 2014 *4.5 other tt2802850", "The Matrix 1999 saved tt133093"],
    "yamtrack.csv": ["Heat *4 tmdb949", "Fargo saved tmdb275", "Fargo *4.5 other"],
    "tmdb-ratings.csv": [
        *(f"{HEAT} *2 tt113277", f"{FARGO} *5 tt116282", "The Matrix 1999 *1 tt133093"),
        "Breaking Bad 2008 *5 other tt903747",
    ],
    "imdb-ids.txt": ["tt113277", "tt116282", "tt133093"],
    "swedish-with-ids.csv": ["Nyckeln till frihet *5 tt111161", "Gudfadern *4 tt68646"],
    "zeros.csv": ["Toy Story 1995 *4.5", "Halloween 1978 *0.5", "Scream 1996 *0.5", "Aladdin 1992 *5"],
    "thumbs.csv": [f"{HEAT} *5", "Saw 2004 *0.5", f"{ALIEN} *5"],
    "rating-heading.csv": [f"{HEAT} *5", f"{FARGO} *1"],
    "not-rated.csv": [f"{HEAT} *4", FARGO],
    "name-and-film.csv": [f"{HEAT} *5", f"{FARGO} *4", f"{ALIEN} *3"],
    "type-is-genre.csv": ["Grease 1978 *4", f"{HEAT} *5", "Chicago 2002 *4"],
    "newest-first.csv": [f"{HEAT} *5"],
    "inline.txt": [
        *(f"{HEAT} *4.5", f"{FARGO} *4", ALIEN, "Jaws 1975", "Rocky 1976"),
        *("Inception *4", "Toy Story 3", "Saw *1", "Rocky *3"),
    ],
    "numbered.txt": [HEAT, FARGO, ALIEN, "Jaws", "Rocky", "Inception", "Toy Story", "Casino"],
    "bullets.txt": [HEAT, FARGO, ALIEN],
    "stray-word.txt": [HEAT, FARGO, ALIEN, "Movie", "Jaws"],
    "cyrillic.csv": ["Сталкер 1979 *5", "Солярис 1972 *4", f"{HEAT} *4"],
    "workbook.xlsx": [f"{HEAT} *4"],
    "workbook.xls": [f"{HEAT} *4.5", "Amélie 2001 *4", "1917 2019"],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_kind_of_file(name):
    assert told(open_export(CASES / name)) == EXPECTED[name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date,Name,Year,Letterboxd URI,Rating\n,Heat,1995,u,0\n,Up,,u,1\n", [HEAT, "Up *1"]),
        ("Date,Name,URL\n2024-01-01,My list,u\n\nPosition,Name,Year,URL\n1,Heat,1995,u\n", [HEAT]),
        ("```csv\nTitle,Rating\nHeat,4E+00\nUp,３\nTotal,7\n```\n", ["Heat *4", "Up *3"]),
        ("Title,Seen\nHeat,x\nUp,\n", ["Heat", "Up saved"]),
        ("Title,Watched\nHeat,2024-01-01\nUp,\n", ["Heat", "Up"]),
        ("Title,Status\nHeat,Dropped\nUp,want to see\nSaw,not found\n", ["Heat unwanted", "Up saved", "Saw"]),
        ("Title,Rating,IMDb,Note,Released\nHeat,PG-13,8.3,12 friends,yes\n", ["Heat"]),
        ("Title,Link\nHeat,https://www.imdb.com/de/title/tt0113277/?ref=a\n", ["Heat tt113277"]),
        ("Titre;Note /20\nHeat;9\n", ["Heat *2.25"]),
        (
            "Heat,1995,4\nFargo;1996;4,5\nAlien\t1979\t3\nUp,2\n",
            [f"{HEAT} *4", f"{FARGO} *4.5", f"{ALIEN} *3", "Up *2"],
        ),
        ("Heat (1995) 4\nFargo 1996 3.5\n", [f"{HEAT} *4", f"{FARGO} *3.5"]),
        ("Seen:\nHeat\n\nTo watch:\n- Up\n- [x] Saw\n", ["Heat", "Up saved", "Saw"]),
        ('My films\n\nTitle\n"Monsters, Inc."\n', ["Monsters, Inc."]),
    ],
)
def test_more_of_each_kind(text, expected):
    assert told(read(text)) == expected


def test_numbers_and_marks_that_belong_to_a_title_stay():
    titles = ["2001: A Space Odyssey", "(500) Days of Summer", "3:10 to Yuma", "12 Angry Men", "13 Assassins", "1917"]
    titles += ["Fahrenheit 9/11", "50/50", "Blade Runner 2049", "M*A*S*H", "*batteries not included", "10,000 BC"]
    titles += ["Apollo 13", "8½", "Mission: Impossible 2", "Kill Bill: Vol. 1", "Mr. Smith Goes to Washington"]
    assert told(read("\n".join(titles))) == titles
    assert told(read("".join(f"{place} {title}\n" for place, title in enumerate(titles, 1)))) == titles


@pytest.mark.parametrize(
    ("name", "viewings", "rated"),
    [
        ("simkl.csv", (date(2020, 1, 2),), date(2020, 1, 2)),
        ("yamtrack.csv", (date(2020, 1, 2),), date(2020, 1, 2)),
        ("tmdb-ratings.csv", (), date(2021, 3, 8)),
        ("swedish-with-ids.csv", (), date(2009, 4, 2)),
    ],
)
def test_dates_of_each_layout(name, viewings, rated):
    first = open_export(CASES / name).entries[0]
    assert (first.viewings, first.rated) == (viewings, rated)


def test_imdb_dates_old_and_new():
    old = "position,const,created,You rated\n1,tt1,Mon Jan  2 00:00:00 2017,8\n"
    new = "Const,Your Rating,Date Rated\ntt1,8,2017-01-02\n"
    assert read(old).entries[0].rated == read(new).entries[0].rated == date(2017, 1, 2)


def test_a_household_is_asked_whose_rows_to_take():
    with pytest.raises(UnclearError, match=r"'Viewer 1', 'Kids'\. Whose") as asked:
        open_export(CASES / "ViewingActivity.csv")
    assert asked.value.layout.viewers == ["Viewer 1", "Kids"]
    export = open_export(CASES / "ViewingActivity.csv", Reading(viewer="viewer 1"))
    assert told(export) == ["Inception unsure"]
    assert export.report[0].endswith("1 row of people other than 'Viewer 1'. Left out 1 row of trailers and previews.")


def test_a_column_that_is_left_is_named_and_can_be_chosen():
    text = "Name,Flick,Made,Verdict,Date\nAnn,Heat,1995,4,01/02/2024\n"
    assert "Not used: 'Flick', 'Made', 'Verdict'. No column was read as years or ratings." in read(text).report[0]
    columns = {"title": "flick", "year": "Made", "rating": "Verdict"}
    export = read(text, columns=columns, scale=10, dates="day-first")
    assert (told(export), export.entries[0].rated) == ([f"{HEAT} *2"], date(2024, 2, 1))
    assert told(read(text, columns=columns | {"rating": ""}, unrated="saved")) == [f"{HEAT} saved"]


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        ({"columns": {"rating": "Verdikt"}}, "no free column headed 'Verdikt'.*'Title', 'Rating'"),
        ({"columns": {"stars": "Rating"}}, "columns are title"),
        ({"scale": "many"}, "give the top rating"),
        ({"scale": "5"}, "line 2.*'8' is not a rating out of 5"),
    ],
)
def test_a_wrong_correction_is_refused(corrections, message):
    with pytest.raises(TasteWheelError, match=message):
        read("Title,Rating\nHeat,8\n", **corrections)


def test_a_remake_is_a_miss_not_a_question(small):
    found = small.matcher.find_all(open_export(CASES / "remakes.csv").entries)
    assert [match.status for match in found] == ["not found"] * 3 + ["to confirm", "matched"]
