"""Reading a data set's own tags: a table of them, or MovieLens's tag genome."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from core.catalogue.assemble import fold_tag
from core.catalogue.catalogue import Catalogue
from core.catalogue.headings import HEADINGS, read_columns
from core.catalogue.items import Film
from core.catalogue.lists import split_lists
from core.catalogue.ratings import Interactions, as_column
from core.catalogue.report import Report
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.tables.cells import Column, locate
from core.tables.files import File
from core.tables.read import read_table
from core.tables.table import Table

GENOME_RELEVANCE = 0.5
GENOME_TAGS = 20
"""A film gets its most relevant genome tags, up to this many, from those with at least ``GENOME_RELEVANCE``."""
USEFUL_FILMS = 5
"""Topics are made from tags on at least this many films."""


def read_tags(file: File, names: File | None, source: Source, ids: Sequence[Any], report: Report) -> list[list[str]]:
    """Each item's tags, from rows that hold a tag, a list of tags, or the id of a tag in the table of ``names``."""
    table = read_columns(file, source, ["id"], ["tag", "tags", "tag_id"])
    tags = _tags_of(table, names, source)
    items = _places(table, ids)
    named = tags.spread([bool(labels) for labels in tags.values], bool)
    report.add(np.count_nonzero(~named), "row", f"Dropped {{}} of {file.name} with a blank or unknown tag.")
    unknown = np.count_nonzero(named & (items < 0))
    report.add(unknown, "row", f"Dropped {{}} of {file.name} with items that the catalogue lacks.")
    return _gather(items, tags, np.flatnonzero(items >= 0), len(ids))


def read_taggings(file: File, names: File | None, source: Source, catalogue: Catalogue) -> pa.Table | None:
    """``Catalogue.taggings``, if the table of tags says which of the catalogue's users gave each."""
    table = read_columns(file, source, ["id"], ["user", "tag", "tags", "tag_id"])
    if "user" not in table:
        return None
    users = table.columns["user"]
    rows = users.spread(locate(users.values, catalogue.user_ids.to_pylist()), np.int32)
    items, tags = _places(table, catalogue.ids), _tags_of(table, names, source)
    places = {name: place for place, name in enumerate(catalogue.tags.names)}
    known = [[places[name] for name in map(fold_tag, labels) if name in places] for labels in tags.values]
    given = pa.array(known, pa.list_(pa.int32())).take(pa.array(tags.codes, mask=items < 0))
    each = given.value_parent_indices().to_numpy()
    taggers = catalogue.user_ids.take(pa.array(rows[each], mask=rows[each] < 0))
    return pa.table({"user": taggers, "item": items[each], "tag": given.flatten()})


def _tags_of(table: Table, names: File | None, source: Source) -> Column:
    """Each row's list of tags."""
    if "tag_id" in table and names is not None:
        return _named(table, names, source)
    if "tag" in table:
        return Column([[tag] if tag else [] for tag in table.columns["tag"].values], table.columns["tag"].codes)
    if "tags" in table:
        return Column(split_lists(table.columns["tags"].values), table.columns["tags"].codes)
    if "tag_id" in table:
        raise TasteWheelError(f"{table.name} has tag ids. Give the table that names them with --tag-names-file.")
    raise TasteWheelError(f"{table.name} has no tag column. Name its heading with --column tag=HEADING.")


def add_movielens_tags(
    films: list[Film], files: dict[str, File], source: Source, ratings: Interactions | None, report: Report
) -> str:
    """Tag films from the genome or else from users' tags, if they beat the genres, and say which was used."""
    ids, genres = [film["id"] for film in films], [film.get("genres") or [] for film in films]
    popularity = np.zeros(len(films) + 1)
    if ratings is not None and files.keys() & {"genome", "tags"}:
        items = as_column(ratings.items)
        np.add.at(popularity, locate(items.values, ids), np.bincount(items.codes, minlength=len(items.values)))
    for role, name in (("genome", "genome"), ("tags", "movielens")):
        if role not in files or (role == "genome" and "genome_names" not in files):
            continue
        if role == "genome":
            tags = _read_genome(files[role], files["genome_names"], source, ids)
        else:
            tags = read_tags(files[role], None, source, ids, report)
        if _beat_genres(tags, genres, popularity[:-1]):
            for film, labels in zip(films, tags, strict=True):
                film["tags"] = labels
            return name
        report.append(f"Left out {files[role].name}, whose tags cover the catalogue less well than its genres.")
    return "none"


def _read_genome(file: File, names: File, source: Source, ids: Sequence[Any]) -> list[list[str]]:
    table = read_columns(file, source, ["id", "tag_id", "relevance"])
    items, relevance = _places(table, ids), table.numbers("relevance", np.float32)
    rows = np.flatnonzero((relevance >= GENOME_RELEVANCE) & (items >= 0))
    rows = rows[np.lexsort((-relevance[rows], items[rows]))]
    rank = np.arange(len(rows)) - np.searchsorted(items[rows], items[rows])
    return _gather(items, _named(table, names, source), rows[rank < GENOME_TAGS], len(ids))


def _beat_genres(tags: list[list[str]], genres: list[list[str]], popularity: np.ndarray) -> bool:
    """Whether tags that can form topics outnumber the genres and reach half of the ratings that genres reach."""
    folded = [set(map(fold_tag, labels)) for labels in tags]
    useful = {
        tag for tag, films in Counter(tag for labels in folded for tag in labels).items() if films >= USEFUL_FILMS
    }
    weights = popularity if popularity.any() else np.ones(len(tags))
    reach = weights[[not useful.isdisjoint(labels) for labels in folded]].sum()
    outnumber = len(useful) > len({genre for labels in genres for genre in labels})
    return outnumber and 2 * reach >= weights[[bool(labels) for labels in genres]].sum()


def _places(table: Table, ids: Sequence[Any]) -> np.ndarray:
    cells = table.ids("id")
    return cells.spread(locate(cells.values, ids), np.int32)


def _named(table: Table, file: File, source: Source) -> Column:
    """The table's tag ids as lists of one name, or of none for an unknown id."""
    more = {"tag_id": "id", "tag": "name"}
    columns = {name: [source.headings.get(name, name), *HEADINGS[name], other] for name, other in more.items()}
    known = read_table(file, columns, list(columns))
    names, cells = known.text("tag"), table.columns["tag_id"]
    places = locate(cells.values, known.text("tag_id"))
    return Column([[names[place]] if place >= 0 and names[place] else [] for place in places], cells.codes)


def _gather(items: np.ndarray, tags: Column, rows: np.ndarray, size: int) -> list[list[str]]:
    gathered: list[list[str]] = [[] for _ in range(size)]
    for item, code in zip(items[rows].tolist(), tags.codes[rows].tolist(), strict=True):
        gathered[item] += tags.values[code]
    return gathered
