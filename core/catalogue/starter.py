"""The bundled starter's labels: text files that people can correct. data/README.md explains their form."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.catalogue.items import Film
from core.catalogue.lists import comma_separated
from core.catalogue.titles import parse_title, title_key
from core.errors import TasteWheelError
from core.tables.cells import whole_number
from core.tables.files import File, decode

CREDIT = "The starter's tags, synopses and credits are model-labelled. They are not TMDb's, and may hold mistakes."
FIRST_OWN_ID = 1_000_001
"""Films that MovieLens lacks have ids from here on."""

_VOTES = {"1": 60, "2": 400, "3": 1_800, "4": 6_500, "5": 18_000}
"""For each grade of how widely seen a film is, a number of votes of the size that TMDb's counts have."""
_REGARD = {"1": 4.0, "2": 5.4, "3": 6.4, "4": 7.3, "5": 8.1}


class Line(NamedTuple):
    id: str
    title: str
    original_title: str
    other_titles: str
    genres: str
    director: str
    actors: str
    country: str
    language: str
    tags: str
    moods: str
    seen: str
    regard: str
    synopsis: str


def add_labels(films: list[Film], files: Iterable[File]) -> None:
    """Label the films, and add those that MovieLens lacks. The title on each line guards against a mistyped id."""
    by_id = {film["id"]: film for film in films}
    labelled: dict[int, str] = {}
    for where, line in read_lines(files):
        item = whole_number(line.id)
        if item is None or (item not in by_id and item < FIRST_OWN_ID):
            raise TasteWheelError(f"{where}: there is no film with the id {line.id[:40]!r}.")
        if labelled.setdefault(item, where) != where:
            raise TasteWheelError(f"{where}: film {item} is already in {labelled[item]}.")
        if item in by_id:
            film = by_id[item]
            _check_title(film, line, where)
        else:
            film = _own_film(item, line, where)
            films.append(film)
        film |= _labels(line, where)
        titles = [*film["other_titles"], line.original_title, *line.other_titles.split(";")]
        film["other_titles"] = [title.strip() for title in titles if title.strip()]


def read_lines(files: Iterable[File]) -> Iterator[tuple[str, Line]]:
    """Each film's line, after the words that say where it is."""
    for file in files:
        for count, text in enumerate(decode(file.read(), file.name).splitlines(), 1):
            if not text.strip() or text.lstrip().startswith("#"):
                continue
            where = f"{file.name}, line {count}"
            fields = [field.strip() for field in text.split("|")]
            if len(fields) != len(Line._fields):
                form = " | ".join(Line._fields)
                raise TasteWheelError(f"{where}: there are {len(fields)} fields, not those of {form}.")
            yield where, Line(*fields)


def _check_title(film: Film, line: Line, where: str) -> None:
    if title_key(parse_title(line.title).spoken) not in map(title_key, [film["title"], *film["other_titles"]]):
        raise TasteWheelError(f"{where}: film {line.id} is {film['title']!r}, not {line.title[:60]!r}.")


def _own_film(item: int, line: Line, where: str) -> Film:
    dated = re.fullmatch(r"(.+) \((\d{4})\)", line.title)
    if not dated:
        raise TasteWheelError(f"{where}: {line.title[:60]!r} must end in its year, as in 'Heat (1995)'.")
    return {
        "id": item,
        "title": dated[1],
        "year": int(dated[2]),
        "other_titles": [],
        "genres": comma_separated(line.genres),
    }


def _labels(line: Line, where: str) -> Film:
    for grade in (line.seen, line.regard):
        if grade and grade not in _VOTES:
            raise TasteWheelError(f"{where}: a grade is a number from 1 to 5, not {grade[:40]!r}.")
    return {
        "original_title": line.original_title or None,
        "director": line.director or None,
        "cast": comma_separated(line.actors),
        "country": line.country.upper() or None,
        "language": line.language.lower() or None,
        "tags": comma_separated(line.tags),
        "moods": comma_separated(line.moods),
        "votes": _VOTES.get(line.seen),
        "regard": _REGARD.get(line.regard),
        "synopsis": line.synopsis or None,
    }
