"""Cells that hold several names, such as genres, tags or a cast."""

import ast
import re
from contextlib import suppress
from typing import Any

import orjson

from core.tables.cells import MISSING, tidy

_COMMA = re.compile(r",(?! ?[JS]r\b)")
_QUOTED = re.compile(r"""(['"])((?:\\.|(?!\1)[^\\])*+)\1""")


def split_lists(cells: list[str]) -> list[list[str]]:
    """The names in each cell: a list in JSON's or Python's form, or names parted by "|", ";" or ",".

    A comma may be part of a name, and so may a semicolon where there are bars. Such a mark parts names only if no
    stronger one is in more cells, or if all that it parts are names in other cells.
    """
    written = [_written_list(cell) for cell in cells]
    plain = [cell for cell, names in zip(cells, written, strict=True) if names is None]
    bars, semicolons, commas = (sum(mark in cell for cell in plain) for mark in "|;,")
    marks = [r"\|"]
    if semicolons > bars or not bars:
        marks.append(";")
    if commas > max(bars, semicolons):
        marks.append(_COMMA.pattern)
    separator = re.compile("|".join(marks))
    lists = [
        _names(separator.split(cell) if names is None else names) for cell, names in zip(cells, written, strict=True)
    ]
    known = {name for names in lists for name in names}

    def parted(name: str) -> list[str]:
        parts = _names(re.split("[;,]", name))
        return parts if known.issuperset(parts) else [name]

    return [[part for name in names for part in parted(name)] for names in lists]


def comma_separated(text: str) -> list[str]:
    """The names between commas. "Jr." stays with the name before it."""
    return _names(_COMMA.split(text))


def _names(texts: list[str]) -> list[str]:
    return [name for name in map(tidy, texts) if name not in MISSING]


def _written_list(cell: str) -> list[str] | None:
    """The names in ``["a", "b"]``, ``{a,b}`` or ``[{'id': 1, 'name': 'a'}]``, or None for any other kind of cell."""
    if cell[:1] + cell[-1:] not in ("[]", "{}") and not cell.startswith(("('", '("')):
        return None
    with suppress(orjson.JSONDecodeError):
        return _names_in(orjson.loads(cell))
    if re.search(r"""\{ *['"]\w+['"] *:""", cell):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return _names_in(ast.literal_eval(cell))
    if cell[1:].lstrip().startswith(("'", '"')) and cell[0] != "{":
        return [re.sub(r"\\(['\"])", r"\1", name) for _, name in _QUOTED.findall(cell)]
    return [name.strip().strip("'\"") for name in cell[1:-1].split(",")]


def _names_in(value: Any) -> list[str]:
    """An object stands for its name. One without a name, such as ``{"/m/07s9rl0": "Drama"}``, lists its texts."""
    names = []
    for entry in value if isinstance(value, list | set) else [value]:
        if not isinstance(entry, dict):
            names.append(str(entry))
        elif key := next((key for key in ("name", "Name", "title", "label", "tag") if key in entry), None):
            names.append(str(entry[key]))
        else:
            names += [text for text in entry.values() if isinstance(text, str)]
    return names
