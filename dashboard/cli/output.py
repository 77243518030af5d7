"""What commands print: results on standard output, progress on standard error."""

import re
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import orjson

from core.progress import Progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def plain_text(text: str) -> str:
    """Text that a terminal will show and not obey."""
    return _CONTROL.sub(" ", text)


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], note: str = "") -> None:
    """A column whose name starts with ">" is aligned to the right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(column.lstrip(">"), justify="right" if column.startswith(">") else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain_text(str(cell)) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 160)
    console.print(table)
    if note:
        console.print(f"\n{plain_text(note)}")


@contextmanager
def show_progress() -> Iterator[Progress]:
    """A bar on a terminal, and a line for each step elsewhere. It is silent after the block."""
    lock, steps, bars, ended = threading.Lock(), set(), [], threading.Event()

    def report(step: str, share: float | None) -> None:
        step = plain_text(step)
        with lock:
            if ended.is_set():
                return
            if sys.stderr.isatty():
                if not bars:
                    bars.append(stack.enter_context(_bar()))
                if step not in steps:
                    for task in bars[0].task_ids:
                        bars[0].remove_task(task)
                    bars[0].add_task(step, total=None)
                    steps.clear()
                bars[0].update(bars[0].task_ids[0], completed=share, total=None if share is None else 1)
            elif step not in steps:
                print(f"{step}...", file=sys.stderr, flush=True)
            steps.add(step)

    with ExitStack() as stack:
        stack.callback(ended.set)
        yield report


def _bar() -> Any:
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    return progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
