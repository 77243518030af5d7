"""What commands print: results on standard output, progress on standard error."""

import io
import re
import shutil
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import zip_longest
from typing import Any

import orjson

from core.progress import Progress

_GAP = "   "
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_WIDTH_OF_A_FILE = 160


def plain_text(text: str) -> str:
    """Text that a terminal will show and not obey."""
    return _CONTROL.sub(" ", text)


def print_any_text() -> None:
    """A file or a pipe gets UTF-8, whatever the system's code page. A terminal gets "?" for what it cannot show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")


def print_report(sentences: Iterable[str]) -> None:
    """On standard error, so that it never mixes with the results."""
    for sentence in sentences:
        print(plain_text(sentence), file=sys.stderr)


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], note: str = "") -> None:
    """A column whose name starts with ">" is aligned to the right. rich's own tables take a second for 1,500 rows."""
    from rich.cells import cell_len
    from rich.console import Console
    from rich.text import Text

    console = Console(markup=False, emoji=False, highlight=False, width=_page_width())
    table = [[column.lstrip(">") for column in columns], *([plain_text(str(cell)) for cell in row] for row in rows)]
    widths = _widths(table)
    gaps = len(_GAP) * (len(columns) - 1)
    while sum(widths) + gaps > console.width and max(widths) > 2:
        widths[widths.index(max(widths))] -= 1

    def cell_lines(cell: str, width: int) -> list[str]:
        if cell_len(cell) <= width:
            return [cell]
        return [line.plain.rstrip() for line in Text(cell).wrap(console, width, overflow="fold")]

    def padded(text: str, width: int, column: str) -> str:
        spaces = " " * (width - cell_len(text))
        return spaces + text if column.startswith(">") else text + spaces

    def row_text(row: list[str]) -> str:
        lines = zip_longest(*map(cell_lines, row, widths), fillvalue="")
        return "\n".join(_GAP.join(map(padded, line, widths, columns)).rstrip() for line in lines)

    console.print(row_text(table[0]), style="bold")
    print("\n".join(["─" * (sum(widths) + gaps), *map(row_text, table[1:])]))
    if note:
        console.print(f"\n{plain_text(note)}")


def print_figures(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Rows of a name and its figures, in as many tables as the page's width needs. A blank line follows each."""
    name_width, *widths = _widths([columns, *rows])
    room = max(_page_width() - name_width, _page_width() // 2)
    tables: list[list[int]] = [[]]
    for place in range(len(widths)):
        if tables[-1] and sum(widths[each] + len(_GAP) for each in (*tables[-1], place)) > room:
            tables.append([])
        tables[-1].append(place)
    for places in tables:
        headings = [columns[0], *(f">{columns[1 + place]}" for place in places)]
        print_table(headings, ([name, *(figures[place] for place in places)] for name, *figures in rows))
        print()


def _widths(lines: Sequence[Sequence[str]]) -> list[int]:
    from rich.cells import cell_len

    return [max(map(cell_len, column)) for column in zip(*lines, strict=True)]


def _page_width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH_OF_A_FILE


@contextmanager
def show_progress() -> Iterator[Progress]:
    """A bar on a terminal, and a line for each step elsewhere. It is silent after the block."""
    ended = threading.Event()
    with _bar() if sys.stderr.isatty() else nullcontext(_lines()) as report:
        try:
            yield lambda step, share: None if ended.is_set() else report(plain_text(step), share)
        finally:
            ended.set()


def _lines() -> Progress:
    announced: set[str] = set()
    lock = threading.Lock()

    def announce(step: str, share: float | None) -> None:
        with lock:
            if step not in announced:
                announced.add(step)
                print(f"{step}...", file=sys.stderr, flush=True)

    return announce


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    text = progress.TextColumn("{task.description}", markup=False)
    columns = progress.SpinnerColumn(), text, progress.TextColumn("{task.fields[share]}"), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Opening the model", share="")
        yield lambda step, share: bar.update(task, description=step, share="" if share is None else f"{share:.0%}")
