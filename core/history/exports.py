"""Reading what a person brings, in memory and within limits. Each file is recognised by its content."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import orjson

from core.errors import TasteWheelError
from core.history.bundles import choose_files, is_sheet_of_notes, names_wishes, precedence
from core.history.document import Document, Entry, State, combined, read_document
from core.history.reading import Layout, Reading, UnclearError
from core.history.sheets import read_sheet
from core.history.trakt import read_trakt
from core.tables.delimited import heading_key
from core.tables.files import File, NotATableError, decode, list_files
from core.tables.workbooks import is_workbook, read_sheets
from core.wording import named

MOST_UPLOAD_BYTES = 25 * 2**20
MOST_UNPACKED_BYTES = 64 * 2**20
MOST_ROWS = 150_000
"""Over all files: an export lists a film as watched, as rated and in the diary."""
_CODE_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
"""Around a table that was copied from a chat."""


@dataclass(frozen=True)
class Export:
    sources: list[str]
    """What the files were recognised as."""
    entries: list[Entry]
    """One for each title."""
    document: Document | None = None
    """Set when it is a downloaded diary."""
    layouts: list[Layout] = field(default_factory=list)
    """How each file was read."""
    report: tuple[str, ...] = ()
    """Sentences that say which columns and scales were used, and what was left out."""


def read_export(files: Sequence[File], reading: Reading | None = None) -> Export:
    """One file of any kind, or several from one export, loose or zipped."""
    reading = reading or Reading()
    chosen, unopened = choose_files(files)
    texts = list(_texts(chosen))
    if lists := [(name, text) for name, text in texts if not is_sheet_of_notes(name)]:
        unopened += [name for name, _ in texts if is_sheet_of_notes(name)]
        texts = lists
    layouts: list[Layout] = []
    by_precedence: dict[int, list[Entry]] = defaultdict(list)
    strays: list[TasteWheelError] = []
    for name, text in texts:
        layout = Layout(name)
        try:
            found = _read(text, layout, reading)
        except TasteWheelError as error:
            if not _is_stray(error, layout):
                raise
            strays.append(error)
            continue
        if isinstance(found, Document):
            if len(texts) > 1:
                raise TasteWheelError(f"{name} is a TasteWheel profile. Restore it by itself.")
            return Export(["a TasteWheel profile"], list(found.films.values()), found)
        layouts.append(layout)
        by_precedence[precedence(name)] += found
        _limit_rows(sum(map(len, by_precedence.values())))
    if not any(by_precedence.values()):
        where = files[0].name if len(files) == 1 else "these files"
        message = f"There are no titles in {where}."
        if layouts and layouts[-1].header:
            raise UnclearError(message, layouts[-1])
        raise strays[0] if strays else TasteWheelError(message)
    _check_choices(reading, layouts)

    entries = _without_repeats([by_precedence[rank] for rank in sorted(by_precedence)])
    report = _describe(layouts) + [f"Left out a file: {error}" for error in strays]
    if unopened:
        report.append(f"Not read: {named(unopened)}.")
    if repeats := sum(map(len, by_precedence.values())) - len(entries):
        report.append(f"Rows joined to another of the same title: {repeats:,}. The latest rating counts.")
    sources = list(dict.fromkeys(layout.source for layout in layouts))
    return Export(sources, entries, layouts=layouts, report=tuple(report))


def open_export(path: Path, reading: Reading | None = None) -> Export:
    """A file, or the folder of an unpacked export."""
    return read_export(list_files(path) if path.is_dir() else [File(path.name, path)], reading)


def _texts(files: list[File]) -> Iterator[tuple[str, str]]:
    """The name and text of each file and sheet, so that everything is measured before anything is parsed."""
    room = MOST_UNPACKED_BYTES
    rows = 0
    for file in files:
        for part in read_sheets(file, MOST_UNPACKED_BYTES) if is_workbook(file) else [file]:
            with part.open() as stream:
                data = stream.read(room + 1)
            if (room := room - len(data)) < 0:
                raise TasteWheelError(f"This history is over the limit of {MOST_UNPACKED_BYTES >> 20} MB unpacked.")
            text = _CODE_FENCE.sub("", decode(data, part.name).removeprefix("\ufeff"))
            # A record of JSON has under 30 values.
            rows += text.count(",") // 30 if _is_json(text) else max(text.count("\n"), text.count("\r")) - 1
            _limit_rows(rows)
            yield part.name, text


def _is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{(?!\\rtf)|\[\s*([\[{"]|\]\s*$|$))', text))


def _read(text: str, layout: Layout, reading: Reading) -> Document | list[Entry]:
    unrated: State = "saved" if names_wishes(layout.name) else "seen"
    if not _is_json(text):
        return read_sheet(text, layout, reading, unrated)
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise TasteWheelError(f"{layout.name} is damaged: its JSON breaks off at line {error.lineno}.") from None
    if isinstance(value, dict):
        return read_document(value, layout.name)
    _limit_rows(len(value))
    return read_trakt(value, layout, reading.unrated or unrated)


def _is_stray(error: TasteWheelError, layout: Layout) -> bool:
    """Whether the file is no list of films at all, like a README beside one. A damaged list stops the import."""
    has_no_titles = isinstance(error, UnclearError) and layout.header and not layout.columns
    return precedence(layout.name) < 0 and bool(has_no_titles or isinstance(error, NotATableError))


def _check_choices(reading: Reading, layouts: list[Layout]) -> None:
    """A mistyped heading must not pass for a column that the file lacks."""
    for role, heading in reading.columns.items():
        used = {heading_key(layout.columns.get(role, "")) for layout in layouts}
        if heading and heading_key(heading) not in used:
            headings = named(dict.fromkeys(repr(heading) for layout in layouts for heading in layout.header), 40)
            message = f"There is no free column headed {heading!r} for {role}. The headings are: {headings or 'none'}."
            raise UnclearError(message, layouts[-1])


def _without_repeats(groups: list[list[Entry]]) -> list[Entry]:
    """Within a group of files the later date decides. A later group overrules an earlier one."""
    settled: dict[tuple, Entry] = {}
    for group in groups:
        joined: dict[tuple, Entry] = {}
        for entry in group:
            key = entry.key, entry.kind == "other", entry.replaces
            joined[key] = combined(joined[key], entry) if key in joined else entry
        for key, entry in joined.items():
            settled[key] = _overruled(settled[key], entry) if key in settled else entry
    return list(settled.values())


def _overruled(old: Entry, new: Entry) -> Entry:
    """Letterboxd's ratings.csv is current whatever its dates, and its diary has the real days of viewing."""
    return replace(combined(old, new), rating=new.rating or old.rating, viewings=new.viewings or old.viewings)


def _describe(layouts: list[Layout]) -> list[str]:
    """A sentence for all the files that were read in one way."""
    names = defaultdict(list)
    for layout in layouts:
        names[layout.describe()].append(layout.name)
    return [f"{named(files)}: {description}" for description, files in names.items()]


def _limit_rows(rows: int) -> None:
    if rows > MOST_ROWS:
        raise TasteWheelError(f"This history is over the limit of {MOST_ROWS:,} rows.")
