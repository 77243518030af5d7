"""TMDb's tables of 2017, from Kaggle's "The Movies Dataset". Their lists are Python literals."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from core.catalogue.dump import CAST
from core.catalogue.report import Report
from core.catalogue.roles import table_key
from core.tables.cells import number, whole_number
from core.tables.files import File
from core.tables.read import read_table

COLUMNS = {
    "moviesmetadata": (
        "title original_title overview genres poster_path release_date runtime imdb_id "
        "vote_count vote_average original_language production_countries status adult"
    ),
    "keywords": "keywords",
    "credits": "cast crew",
}
_LISTS = ("genres", "keywords", "production_countries")
_NUMBERS = ("runtime", "vote_count", "vote_average")
_NAME = re.compile(r"""['"]name['"]: ?('(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")""")
_DIRECTOR = re.compile(r"""job['"]: ?['"]Director['"][^{}]*""")


def table_replies(file: File, wanted: frozenset[int] | None, report: Report) -> Iterator[tuple[int, dict[str, Any]]]:
    """The rows of one of Kaggle's tables, shaped like replies."""
    names = ["id", *COLUMNS[table_key(file)].split()]
    table = read_table(file, dict.fromkeys(names, ()), names[:2])
    broken = 0
    for cells in zip(*map(table.text, names), strict=True):
        row: dict[str, Any] = dict(zip(names, cells, strict=True))
        tmdb_id = whole_number(row["id"])
        if tmdb_id is None:
            broken += 1
        elif wanted is None or tmdb_id in wanted:
            directors = _entries(" ".join(_DIRECTOR.findall(row.get("crew", ""))))
            credits = {
                "cast": list(islice(_entries(row.get("cast", "")), CAST)),
                "crew": [entry | {"job": "Director"} for entry in directors],
            }
            lists = {name: list(_entries(row.get(name, ""))) for name in _LISTS}
            numbers = {name: number(row.get(name, "").replace(",", "."), ".") for name in _NUMBERS}
            adult = row.get("adult", "").lower() == "true"
            yield tmdb_id, row | lists | numbers | {"id": tmdb_id, "credits": credits, "adult": adult}
    report.add(broken, "row", f"Dropped {{}} of {file.name} with no TMDb id.")


def _entries(literal: str) -> Iterator[dict[str, str]]:
    """The names in a Python literal of a list of dicts. Evaluating whole cells would take most of a minute."""
    for found in _NAME.finditer(literal):
        try:
            yield {"name": ast.literal_eval(found[1]).encode().decode() if "\\" in found[1] else found[1][1:-1]}
        except (SyntaxError, ValueError):
            yield {"name": found[1][1:-1]}
