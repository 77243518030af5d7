"""Finding the columns of a person's table: by their usual headings, by what they hold, or as the person says."""

import re
from collections.abc import Callable
from dataclasses import replace

from core.history import values
from core.history.reading import Layout, Reading, UnclearError
from core.history.typed import read_list
from core.tables.delimited import MissingColumnError, heading_key
from core.tables.files import NotATableError
from core.tables.read import read_text
from core.tables.table import Table
from core.wording import named

HEADINGS = {
    "title": (
        *("film title", "movie title", "film name", "movie name", "title", "film", "movie", "films", "movies"),
        *("titel", "filmtitel", "titre", "título", "titulo", "titolo", "tytuł", "название", "фильм", "película"),
        *("name", "titles", "original title"),
    ),
    "original": ("original title", "originaltitel", "titre original", "título original", "tytuł oryginalny"),
    "year": (
        *("year", "release year", "year released", "year of release", "film year", "movie year"),
        *("jahr", "année", "año", "anno", "ano", "jaar", "år", "rok", "год", "release date", "released"),
    ),
    "rating": (
        *("your rating", "you rated", "my rating", "user rating", "personal rating", "my score", "your score"),
        *("rating", "ratings", "star rating", "score", "stars", "thumbs", "grade", "vote"),
        *("bewertung", "nota", "puntuación", "voto", "betyg", "ocena", "оценка", "note"),
    ),
    "watched": (
        *("watched date", "date watched", "watched at", "watched on", "last watched", "date seen", "seen on"),
        *("viewing date", "end date", "start time", "date", "datum", "fecha"),
    ),
    "rated": ("date rated", "rated date", "rating date", "rated at", "vote date", "created"),
    "imdb": ("const", "imdb id", "tconst", "imdb", "imdb url", "imdb link", "url", "link"),
    "tmdb": ("tmdb id", "tmdb"),
    "type": ("title type", "media type", "type"),
    "status": ("status", "watch status", "watchlist", "watched", "seen", "list", "shelf"),
    "viewer": ("profile name", "viewer"),
    "id": ("movie id",),
    "replaces": ("tastewheel row",),
    "position": (),  # tells the header of a Letterboxd list's films from that of the list itself
    "media id": (),
    "source": (),
    "supplemental video type": (),
    "duration": (),
}
"""The likeliest first: "Name" is a person's where there is also a "Film"."""

_MAY_BE_SOMETHING_ELSE = {"releasedate", "released", "note", "url", "link", "imdb", "tmdb"}
_READERS: dict[str, Callable[[str], object]] = {
    "year": values.year,
    "rating": values.rating,
    "imdb": values.film_id,
    "tmdb": values.film_id,
}
_OTHER_TABLES = {
    "a bank statement": re.compile(r"amount|balance|debit|^iban|payee|moneyout|paidout|betrag|saldo|montant|importe"),
    "a list of contacts": re.compile(r"^email|^phone|^telephone"),
}
_AVERAGE_RATING = re.compile(r"10|[0-9]([.,][0-9]+)?")


def open_table(text: str, layout: Layout, reading: Reading) -> Table:
    """The table, or the typed list as one, with only the columns that hold what their headings promise."""
    try:
        table = read_text(text, layout.name, _aliases(reading))
        header = list(table.header)
    except MissingColumnError as error:
        table, header = None, error.header
    if "title" not in reading.columns:
        _refuse_other_tables(layout.name, header, table)
        if (typed := _as_list(text, layout.name, table)) is not None:
            layout.source = "a list of titles"
            layout.note(max(typed.skipped - 1, 0), "Left out {} above the heading.", "line")
            return typed
    layout.header = header
    if table is not None:
        table = _with_fitting_columns(table, reading)
        layout.note(table.skipped - 1, "Left out {} above the headings.", "line")
    if table is None or not table.columns.keys() & {"title", "imdb", "tmdb"}:
        headings = named(map(repr, header))
        raise UnclearError(f"{layout.name} has no title column. Its headings seem to be {headings}.", layout)
    return table


def move_column(table: Table, old: str, new: str | None) -> Table:
    """The table with one column in another role, or in none."""

    def moved(by_role: dict) -> dict:
        kept = {role: value for role, value in by_role.items() if role != old}
        return kept | {new: by_role[old]} if new else kept

    return replace(table, columns=moved(table.columns), headings=moved(table.headings))


def _aliases(reading: Reading) -> dict[str, tuple[str, ...]]:
    """The person's choices are placed first. The usual headings still serve the other files of an export."""
    chosen = {role: (heading, *HEADINGS[role]) for role, heading in reading.columns.items() if heading}
    return chosen | {role: usual for role, usual in HEADINGS.items() if role not in reading.columns}


def _refuse_other_tables(name: str, header: list[str], table: Table | None) -> None:
    if table is not None and table.columns.keys() & {"year", "rating", "imdb", "tmdb"}:
        return
    keys = [heading_key(heading) for heading in header]
    if len(keys) < 3 or any(word in key for key in keys for word in ("title", "film", "movie")):
        return
    for what, telltale in _OTHER_TABLES.items():
        if any(map(telltale.search, keys)):
            raise NotATableError(f"{name} seems to be {what}: its headings are {named(map(repr, header))}.")


def _as_list(text: str, name: str, table: Table | None) -> Table | None:
    """A lone word such as "Movie" is a heading only at the top. Lower down, it is a line of the list."""
    if table is None:
        return read_list(text, name)
    if len(table.columns) > 1:
        return None
    [(role, heading)] = table.headings.items()
    above = sum(bool(line.strip(",;\t ")) for line in text.splitlines()[: table.skipped - 1])
    is_heading = above <= (3 if heading_key(heading) in ("title", "const", "imdbid", "tmdbid") else 0)
    if not is_heading or role not in ("title", "imdb", "tmdb"):
        return read_list(text, name)
    is_alone = sum(map(bool, table.header)) == 1
    return read_list(text, name, table.skipped) if role == "title" and is_alone else None


def _with_fitting_columns(table: Table, reading: Reading) -> Table:
    for role, heading in table.headings.items():
        if role in reading.columns:
            continue
        cells = [cell for cell in table.text(role) if not values.is_blank(cell)]
        if role in _READERS and not _fits(role, heading_key(heading), cells):
            table = move_column(table, role, None)
        elif role == "status" and _most(cells, lambda cell: len(re.findall("[0-9]", cell)) >= 4):  # "Watched: 1/2/24"
            table = move_column(table, role, None if "watched" in reading.columns else "watched")
    return table


def _fits(role: str, heading: str, cells: list[str]) -> bool:
    """A "Rating" may be PG-13, "Stars" may be actors, and "IMDb" may be IMDb's own rating."""
    if heading in ("imdb", "tmdb") and _most(cells, _AVERAGE_RATING.fullmatch):
        return False

    def is_foreign(cell: str) -> bool:
        try:
            _READERS[role](cell)
        except ValueError:
            return heading in _MAY_BE_SOMETHING_ELSE or cell[0].isalpha()
        return False

    return not _most(cells, is_foreign) and bool(cells or heading not in ("url", "link"))


def _most(cells: list[str], test: Callable[[str], object]) -> bool:
    passing = {cell for cell in set(cells) if test(cell)}
    return 2 * sum(cell in passing for cell in cells) > len(cells)
