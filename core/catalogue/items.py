"""Reading the tables that describe items: titles and details, and links to IMDb and TMDb."""

import re
from typing import Any

import numpy as np

from core.catalogue.headings import GENRES_100K, read_columns
from core.catalogue.lists import split_lists
from core.catalogue.report import Report
from core.catalogue.source import Source
from core.catalogue.titles import parse_title
from core.tables.cells import MISSING, Column, as_ids, locate, whole_number
from core.tables.files import File
from core.tables.table import Table

Film = dict[str, Any]
"""An item while it is being read: its ``id``, and any of the catalogue's details and ``tags``."""

DETAIL_COLUMNS = ("title", "year", "genres", "tags", "synopsis", "director", "cast", "runtime", "imdb_id", "tmdb_id")
_NO_GENRE = {"(no genres listed)", "unknown"}


def films_of(table: Table, column: str, report: Report) -> list[Film]:
    """A film for each id in ``column``, described by the first row that has it."""
    cells = table.ids(column)
    ids = as_ids(cells.values)
    if column == "id" and len(table) > 1 and not any(table.text(name)[-1] for name in ("title", "genres")):
        without_footer = as_ids([None if code == cells.codes[-1] else cell for code, cell in enumerate(cells.values)])
        if isinstance(ids[cells.codes[-1]], str) and not any(isinstance(item, str) for item in without_footer):
            ids = without_footer  # a last row such as "Total" must not turn the other ids into text
    first_rows = np.full(len(ids), len(table))
    np.minimum.at(first_rows, cells.codes, np.arange(len(table)))
    rows: dict[Any, int] = {}
    for code in np.argsort(first_rows).tolist():
        if ids[code] is not None and first_rows[code] < len(table):
            rows.setdefault(ids[code], int(first_rows[code]))
    if column == "id":
        report.add(len(table) - len(rows), "row", f"Dropped {{}} of {table.name} with no id or an earlier row's id.")
    alike = len(rows) - len({str(item).casefold() for item in rows})
    report.add(alike, "item id", "Kept {} apart from others that differ only in letter case.")

    films: list[Film] = [{"id": item} for item in rows]
    chosen = list(rows.values())
    for name in DETAIL_COLUMNS:
        if name in table:
            details = Column(_details(table, name, report), table.columns[name].codes[chosen])
            for film, value in zip(films, details.tolist(), strict=True):
                film[name] = value
    for genre in GENRES_100K[1:]:
        if genre in table:
            flags = table.numbers(genre)[chosen].tolist()
            for film, flag in zip(films, flags, strict=True):
                film.setdefault("genres", []).extend([genre] if flag == 1 else [])
    _parse_titles(films, always=is_movielens(table))
    return films


def is_movielens(table: Table) -> bool:
    """Whether a table of items has exactly the columns of one of MovieLens's."""
    headings = [heading.casefold() for heading in table.headings.values()]
    return "Film-Noir" in table or set(headings) == {"movieid", "title", "genres"} or not table.has_header


def add_links(films: list[Film] | None, file: File, source: Source, report: Report) -> list[Film]:
    """The films with their IMDb and TMDb ids, or the linked films alone if there are no others."""
    links = films_of(read_columns(file, source, ["id"], ["imdb_id", "tmdb_id"]), "id", report)
    if films is None:
        return links
    for link, place in zip(links, locate([link["id"] for link in links], [film["id"] for film in films]), strict=True):
        if place >= 0:
            films[place] |= {name: link[name] for name in ("imdb_id", "tmdb_id") if link.get(name)}
    return films


def year_in(text: str) -> int | None:
    """The year of "1995", "1995.0", "1995-10-30" or "30 Oct 1995"."""
    found = re.search(r"(?<![0-9])[12][0-9]{3}(?![0-9])", str(whole_number(text) or text))
    return int(found[0]) if found else None


def _details(table: Table, name: str, report: Report) -> list[Any]:
    """What each distinct cell of a column says. A detail that cannot be read is left blank, and reported."""
    cells = table.columns[name].values
    if name in ("genres", "tags", "cast"):
        unwanted = _NO_GENRE if name == "genres" else set()
        return [[label for label in labels if label.casefold() not in unwanted] for labels in split_lists(cells)]
    if name == "title":
        return cells
    if name in ("synopsis", "director"):
        return [None if cell in MISSING else cell for cell in cells]
    if name == "year":
        values = [year_in(cell) for cell in cells]
    else:
        numbers = (whole_number(cell.removeprefix("tt").removesuffix("min").strip()) for cell in cells)
        values = [value if value and 0 < value < 2**31 else None for value in numbers]
    unread = [value is None and cell not in MISSING and cell != "0" for cell, value in zip(cells, values, strict=True)]
    if any(unread):
        where = f"{table.headings[name]!r} in {table.name}, such as {cells[unread.index(True)]!r:.40}"
        report.add(table.columns[name].rows_with(unread).sum(), "cell", f"Could not read {{}} of {where}.")
    return values


def _parse_titles(films: list[Film], always: bool) -> None:
    """Read titles in MovieLens's way if most end in a year, and leave names such as "Sunn O)))" alone."""
    if not any(film.get("title") or isinstance(film["id"], str) for film in films):
        return
    titles = [parse_title(film.get("title") or str(film["id"])) for film in films]
    if always or 2 * sum(title.year is not None for title in titles) > len(titles):
        for film, title in zip(films, titles, strict=True):
            film |= {"title": title.spoken, "other_titles": title.others, "year": film.get("year") or title.year}
