"""Building a catalogue from plain columns. Every layout ends here, and so can data made in Python."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from core.catalogue.catalogue import DETAILS, About, Catalogue, Labels, laid_out_like
from core.catalogue.ids import film_ids, id_order
from core.catalogue.lists import split_lists
from core.catalogue.ratings import Interactions, as_column, as_list, quintiles, rating_matrix
from core.catalogue.report import Report
from core.errors import TasteWheelError

__all__ = ["Interactions", "assemble"]


def assemble(about: About, items: Mapping[str, Any] | None = None, ratings: Interactions | None = None) -> Catalogue:
    """A catalogue, sorted by id, with what was dropped or converted added to ``about.report``.

    ``items`` has the column ``id`` and any of ``DETAILS`` and ``tags`` (a list for each film), all read by position.
    Without it, the items are those of the ratings. An item without a title goes by its id. ``about.feedback`` says how
    to read the ratings::

        assemble(
            About("planted"),
            {"id": [1, 2], "title": ["Heat", "Up"], "genres": [["Crime"], []], "tags": [["heist"], ["balloon"]]},
            Interactions(users=[7, 7, 8], items=[1, 2, 1], values=[4.5, 3, 5]),
        )
    """
    ratings = ratings or Interactions([], [], [])
    if items is None:
        items = {"id": list(set(film_ids(as_column(ratings.items).values)) - {None})}
    if "id" not in items:
        raise TasteWheelError(f"The {about.nouns} in {about.name} need a column called 'id'.")
    ids = film_ids(as_list(items["id"]))
    if not ids:
        raise TasteWheelError(f"There are no {about.nouns} in {about.name}.")
    if None in ids or len(set(ids)) < len(ids):
        raise TasteWheelError(f"Each of the {about.nouns} in {about.name} needs an id of its own.")
    order = sorted(range(len(ids)), key=lambda row: id_order(ids[row]))
    ids = [ids[row] for row in order]

    def column(name: str) -> list[Any]:
        cells = as_list(items[name]) if name in items else [None] * len(ids)
        if len(cells) != len(ids):
            raise TasteWheelError(f"The column {name!r} has {len(cells):,} values for {len(ids):,} ids.")
        return [cells[row] for row in order]

    details = {name: column(name) for name in DETAILS.names}
    details["title"] = [str(title or item) for item, title in zip(ids, details["title"], strict=True)]
    for name in ("other_titles", "genres", "cast", "moods"):
        details[name] = [list(dict.fromkeys(names)) for names in _as_lists(details[name])]
    tags = Labels.from_lists(map(fold_tag, names) for names in _as_lists(column("tags"))).alphabetical()
    genres = Labels.from_lists(details["genres"]).alphabetical()

    report = Report(about.report)
    users, matrix, times, feedback = rating_matrix(ratings, ids, about.feedback, report)
    counts = matrix if feedback == "counts" else None
    if counts is not None:
        matrix = laid_out_like(counts, quintiles(counts))
        report.add(matrix.nnz, "count", "Turned {} into each user's quintiles, 1 to 5.")
    tag_source = "none" if not tags.names else "table" if about.tag_source == "none" else about.tag_source
    about = replace(about, feedback=feedback if users else about.feedback, tag_source=tag_source, report=tuple(report))
    films = _table({"id": ids, **details}, DETAILS)
    people = _table({"id": users}, pa.schema([]))
    return Catalogue(about, films, people, matrix, tags, genres, times, counts)


def fold_tag(tag: str) -> str:
    return " ".join(tag.split()).casefold()


def _as_lists(cells: list[Any]) -> list[Iterable[str]]:
    """Text such as "Crime|Drama" is split as it would be in a file."""
    texts = list(dict.fromkeys(cell for cell in cells if isinstance(cell, str)))
    split = dict(zip(texts, split_lists(texts), strict=True))
    return [() if cell is None else split[cell] if isinstance(cell, str) else cell for cell in cells]


def _table(columns: dict[str, list[Any]], details: pa.Schema) -> pa.Table:
    is_text = any(isinstance(value, str) for value in columns["id"][-1:])
    ids = pa.array(map(str, columns["id"]), pa.string()) if is_text else pa.array(columns["id"], pa.int64())
    try:
        return pa.Table.from_pydict(columns | {"id": ids}, details.insert(0, pa.field("id", ids.type)))
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError) as error:
        raise TasteWheelError(f"A detail of the items is of the wrong type: {error}") from None
