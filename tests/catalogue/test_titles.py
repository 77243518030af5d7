import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.catalogue.assemble import assemble
from core.catalogue.catalogue import About
from core.catalogue.title_index import TitleIndex
from core.catalogue.titles import parse_title, title_key, title_parts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Matrix, The (1999)", ("The Matrix", [], 1999)),
        ("Postman, The (Postino, Il) (1994) ", ("The Postman", ["Il Postino"], 1994)),
        ("Avventura, L' (a.k.a. Adventure, The) (X)(1960)", ("L'Avventura", ["The Adventure", "X"], 1960)),
        ("(500) Days of Summer (2009)", ("(500) Days of Summer", [], 2009)),
        ("(Untitled) (2009)", ("(Untitled)", [], 2009)),
        ("Errors ((Ent) Fehler) (1988)", ("Errors", ["(Ent) Fehler"], 1988)),
        ("A Series (2007-2013)", ("A Series", [], 2007)),
        ("Birdman: Or (The Virtue) (2014)", ("Birdman: Or (The Virtue)", ["Birdman"], 2014)),
        ("Birdman or (The Virtue) (Hombre pájaro)", ("Birdman or (The Virtue)", ["Birdman", "Hombre pájaro"], None)),
        ("Trip, The (and Don't Come Back!) (1980)", ("The Trip (and Don't Come Back!)", ["The Trip"], 1980)),
        ("Black Gold (Or noir) (2011)", ("Black Gold", ["Or noir"], 2011)),
        ("Casque d'or (Golden Helmet) (1952)", ("Casque d'or", ["Golden Helmet"], 1952)),
        ("I Hate Mondays, (Nie lubie) (1971)", ("I Hate Mondays", ["Nie lubie"], 1971)),
        ("Monsters, Inc.", ("Monsters, Inc.", [], None)),
        ("1984 (1956)", ("1984", [], 1956)),
        ("Et Dieu&#8230; R&notes (1956)", ("Et Dieu… R&notes", [], 1956)),
        ("The Good, the Bad and the Ugly", ("The Good, the Bad and the Ugly", [], None)),
    ],
)
def test_parsing(text, expected):
    assert parse_title(text) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Matrix, The", " the  MATRIX"),
        ("Amélie", "Amelie"),
        ("Fast & Furious", "Fast and Furious"),
        ("Spider-Man II", "Spiderman 2"),
        ("Ocean’s Eleven", "Oceans 11"),
        ("L'Avventura", "Avventura"),
        ("Alien³", "Alien 3"),
    ],
)
def test_spellings_of_one_title_share_a_key(first, second):
    assert title_key(first) == title_key(second)


def test_short_and_foreign_titles_keep_keys_of_their_own():
    titles = ["The", "A", "$", "?", "A.I.", "I", "七人の侍", "羅生門", "Alien", "Aliens"]
    assert len({title_key(title) for title in titles} - {""}) == len(titles)


def test_parts():
    assert title_parts("Monty Python's Life of Brian") == ["Life of Brian"]
    assert title_parts("Father's Day") == []
    assert {"Star Wars", "A New Hope"} < set(title_parts("Star Wars: Episode IV - A New Hope"))


TITLES = ["Heat", "Heat", "Emma", "Emma", "Seven", "Se7en", "Fear", "The Fear", "Undated", "Ran"]
YEARS = [1995, 1986, 1996, 1996, 1995, 1995, 1996, 1996, None, 1985]
OTHERS = [[], [], [], [], ["Se7en"], [], [], [], [], ["Chaos"]]


@pytest.mark.parametrize(
    ("query", "status", "candidates"),
    [
        (("heat", 1995), "matched", (0,)),
        (("Heat", 1987), "matched", (1,)),
        (("Heat", None), "tie", (0, 1)),
        (("Heat", 2013), "other year", (0, 1)),
        (("Emma", 1996), "tie", (2, 3)),
        (("Se7en", 1995), "matched", (5,)),
        (("The Fear", 1996), "matched", (7,)),
        (("Fear", None), "tie", (6, 7)),
        (("Undated", 2000), "matched", (8,)),
        (("Chaos", None), "matched", (9,)),
        (("Revolt", 1985, ["Ran"]), "matched", (9,)),
        (("", None), "unknown", ()),
    ],
)
def test_finding(query, status, candidates):
    match = TitleIndex(TITLES, YEARS, OTHERS).find(*query)
    assert (match.status, match.candidates) == (status, candidates)
    assert match.item == (candidates[0] if status == "matched" else None)


def test_a_catalogue_s_index_answers_with_positions():
    catalogue = assemble(About("two"), {"id": [9, 4], "title": ["Heat", "Up"], "year": [1995, None]})
    assert TitleIndex.of(catalogue).find("Heat", 1995).item == 1


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(["(", ")", " ", ", The", "(1999)", "a.k.a. ", "é", "x", "&amp;", "L'"])).map("".join))
def test_any_title_finds_itself(text):
    title = parse_title(f"x{text}")
    assert TitleIndex([title.spoken], [title.year], [title.others]).find(title.spoken, title.year).item == 0
