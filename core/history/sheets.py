"""From a person's table or typed list to rows, with an account of how it was read."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from typing import Any

import numpy as np

from core.catalogue.titles import parse_title
from core.errors import TasteWheelError
from core.history import services, values
from core.history.columns import open_table
from core.history.document import LONGEST_TITLE, Entry, State
from core.history.reading import Layout, Reading, UnclearError
from core.history.services import Service
from core.tables.cells import whole_number
from core.tables.dates import read_dates
from core.tables.delimited import heading_key
from core.tables.scales import Scale, find_scale, out_of, parse_scale, without_scale
from core.tables.table import Table
from core.wording import named

_TOTALS = ("total", "total:", "totals", "sum", "average", "mean")
"""What a spreadsheet's last row may be called."""


def read_sheet(text: str, layout: Layout, reading: Reading, unrated: State) -> list[Entry]:
    """``unrated`` is what the file's name makes of a row without a rating. ``layout`` is filled in."""
    table = open_table(text, layout, reading)
    service = services.recognise(table.header)
    table = services.with_own_meanings(table, service, reading)
    if table.has_header:
        layout.columns = table.headings
    if service:
        layout.source = service.name
    if table.ends_short and service:
        raise table.cut_off()
    if table.ends_short:
        layout.notes.append("The last row lacks cells, so check that the file has not been cut off.")
    unrated = reading.unrated or ("saved" if services.is_wish_list(table, service) else unrated)
    try:
        return _entries(_own_rows(table, layout, reading), service, layout, reading, unrated)
    except TasteWheelError as error:
        raise UnclearError(str(error), layout) from None


def _entries(table: Table, service: Service | None, layout: Layout, reading: Reading, unrated: State) -> list[Entry]:
    titles, originals, own_ids, replaced = (table.text(role) for role in ("title", "original", "id", "replaces"))
    years = _each(table, "year", values.year, "is not a year")
    imdb_ids = _each(table, "imdb", values.film_id, "is not an id")
    tmdb_ids = _each(table, "tmdb", values.film_id, "is not an id")
    if service == services.YAMTRACK:
        tmdb_ids = services.yamtrack_tmdb_ids(table)
    kinds = _each(table, "type", values.kind)
    states = _states(table)
    ratings = _stars(table, service, layout, reading)
    watched = _dates(table, "watched", layout, reading)
    rated = _dates(table, "rated", layout, reading)

    def entry(row: int) -> Entry:
        title, year = _title_and_year(titles[row], years[row])
        kind = kinds[row] or (service.kind if service else "film")
        state = "seen" if ratings[row] else states[row] or unrated
        day = watched[row]
        return Entry(
            title,
            year,
            imdb=imdb_ids[row],
            tmdb=tmdb_ids[row] if kind != "other" else None,  # TMDb numbers series apart from films
            id=str(whole_number(own_ids[row]) or own_ids[row][:LONGEST_TITLE]) or None,
            original=originals[row][:LONGEST_TITLE] if originals[row] != titles[row] else "",
            kind=kind,
            state=state,
            rating=ratings[row],
            viewings=(day,) if day and state == "seen" else (),
            rated=(rated[row] or day) if ratings[row] else None,
            replaces=replaced[row][:LONGEST_TITLE],
        )

    entries = list(map(entry, range(len(table))))
    counts = Counter(entry.state for entry in entries)
    layout.note(counts["saved"], "Saved {} for later.")
    layout.note(counts["unwanted"], "Marked {} as not wanted.")
    return entries


def _own_rows(table: Table, layout: Layout, reading: Reading) -> Table:
    """The rows that tell of a title, and of one person where a household shares the file."""

    def leave_out(unwanted: list[bool], why: str) -> Table:
        layout.note(sum(unwanted), f"Left out {{}} {why}.")
        return table.keep(~np.array(unwanted, bool))

    if viewer := _chosen_viewer(table, layout, reading):
        table = leave_out([other != viewer for other in table.text("viewer")], f"of people other than {viewer!r}")
    table = leave_out(services.are_previews(table), "of trailers and previews")
    rows = list(zip(*map(table.text, ("title", "original", "imdb", "tmdb")), strict=True))
    nameless = [not (title or original) and all(map(values.is_blank, ids)) for title, original, *ids in rows]
    if rows and any(cell.lower() in _TOTALS for cell in rows[-1]):
        nameless[-1] = True
    return leave_out(nameless, "with no title")


def _chosen_viewer(table: Table, layout: Layout, reading: Reading) -> str | None:
    layout.viewers = [viewer for viewer, _ in Counter(filter(None, table.text("viewer"))).most_common()]
    if not layout.viewers or (len(layout.viewers) == 1 and reading.viewer is None):
        return None
    for viewer in layout.viewers:
        if viewer.casefold() == (reading.viewer or "").strip().casefold():
            return viewer
    raise TasteWheelError(f"{table.name} holds the viewings of {named(map(repr, layout.viewers))}. Whose are yours?")


def _states(table: Table) -> list[State | None]:
    """From statuses such as "plan to watch", or from ticks under a heading such as "Seen"."""
    cells = [cell.lower() for cell in table.text("status")]
    heading = heading_key(table.headings.get("status", ""))
    meanings = {cell: values.state(cell) for cell in set(cells)}
    if heading in ("watched", "seen"):
        meanings |= dict.fromkeys(values.YES, "seen")
        meanings |= dict.fromkeys(values.NO, "saved")
        if values.YES.intersection(cells):
            meanings[""] = "saved"
    elif heading == "watchlist":
        meanings |= dict.fromkeys(values.YES, "saved")
    return [meanings[cell] for cell in cells]


def _stars(table: Table, service: Service | None, layout: Layout, reading: Reading) -> list[float | None]:
    """A cell's own scale comes first, then the person's, the heading's, the service's and a guess."""
    ratings = _each(table, "rating", values.rating, "is not a rating")
    heading = table.headings.get("rating", "")
    stated = parse_scale(reading.scale) if reading.scale else None
    if stated is None and service and service.top and without_scale(heading) == heading:
        stated = out_of(service.top)

    def refuse(bad: np.ndarray, cause: str) -> None:
        raise table.fault(int(bad.argmax()), "rating", cause)

    bare = np.array([rating.value if rating and rating.top is None else np.nan for rating in ratings])
    scale = find_scale(bare, heading, refuse, stated)
    stars = scale.stars(bare)
    if not np.isnan(bare).all():
        layout.scale = scale
    if scale.low > 0:
        layout.note(int(np.count_nonzero(bare == 0)), "Read {} of 0 as not rated.", "rating")
    own = {row: rating for row, rating in enumerate(ratings) if rating and rating.top}
    for row, (value, top) in own.items():
        stars[row] = Scale(0, top).stars(np.array(value))
    layout.note(len(own), "Read {} by the scale in the cell, as in 7/10.", "rating")
    return [None if np.isnan(value) else round(value, 2) for value in stars.tolist()]


def _dates(table: Table, role: str, layout: Layout, reading: Reading) -> list[date | None]:
    cells = table.text(role)
    moments, assumption = read_dates(cells, reading.dates == "day-first" if reading.dates else None)
    if assumption and assumption not in layout.notes:
        layout.notes.append(assumption)
    unread = Counter(cell for cell, moment in zip(cells, moments, strict=True) if moment is None)
    if bad := [cell for cell in unread if not values.is_blank(cell)]:
        layout.note(sum(unread[cell] for cell in bad), f"Could not read {{}}, such as {bad[0][:40]!r}.", "date")
    return [moment.date() if moment else None for moment in moments]


def _each(table: Table, role: str, read: Callable[[str], Any], cause: str = "") -> list[Any]:
    """Each row's value, or None where it is blank. ``cause`` follows a cell that ``read`` refuses."""
    cells = table.text(role)
    meanings = {}
    for cell in dict.fromkeys(cells):
        try:
            meanings[cell] = None if values.is_blank(cell) else read(cell)
        except ValueError:
            raise table.fault(cells.index(cell), role, cause) from None
    return [meanings[cell] for cell in cells]


def _title_and_year(title: str, year: int | None) -> tuple[str, int | None]:
    """A year in brackets leaves the title."""
    title = " ".join(title[:LONGEST_TITLE].split())
    if title.endswith(")") and (written := parse_title(title).year):
        return title.rpartition(f"({written}")[0].strip() or title, year or written
    return title, year
