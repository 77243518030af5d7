"""The flags that name a person and correct how their file is read, and the reading of it."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from core.errors import TasteWheelError
from core.history.reading import ROLES, UnclearError
from dashboard.cli.output import print_report

if TYPE_CHECKING:
    from core.history.personal import Personal
    from core.model import Model, Who


def add_person_flags(parser: argparse.ArgumentParser) -> Any:
    """Whose films, and their edits. Returns the group of which exactly one flag is needed."""
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--user", metavar="ID", help="one of the data set's users")
    who.add_argument(
        "--history", metavar="FILE", help="a personal export, a table of titles, or a profile's name or backup"
    )
    for flag, effect in (("--boost", "give more weight to"), ("--mute", "leave out")):
        parser.add_argument(flag, metavar="TAG", action="append", default=[], help=f"{effect} the topic with this tag")
    add_reading_flags(parser)
    return who


def add_reading_flags(parser: argparse.ArgumentParser) -> None:
    flags = parser.add_argument_group("correcting how the person's file is read")
    flags.add_argument(
        "--history-column",
        metavar="NAME=HEADING",
        action="append",
        help=f"NAME is one of {', '.join(ROLES)}; without a heading, no column is used",
    )
    flags.add_argument("--history-scale", metavar="SCALE", help="the top rating (10), both ends (0..10), or thumbs")
    flags.add_argument("--viewer", metavar="NAME", help="whose profile to take from Netflix's full export")
    flags.add_argument("--unrated", choices=["seen", "saved"], help="what a row without a rating or a status is")
    flags.add_argument("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")


def corrections(options: argparse.Namespace) -> dict[str, Any]:
    """The fields of ``Reading`` that the flags give."""
    columns = {}
    for pair in options.history_column or ():
        role, equals, heading = pair.partition("=")
        if not equals:
            raise TasteWheelError(f"Write --history-column as NAME=HEADING, such as title={pair}.")
        columns[role.strip().lower()] = heading.strip()
    others = {name: getattr(options, name) for name in ("viewer", "unrated", "dates")}
    return {"columns": columns, "scale": options.history_scale, **others}


@contextmanager
def naming_flags() -> Iterator[None]:
    """A fault that a flag may mend says which."""
    try:
        yield
    except UnclearError as error:
        is_shared = len(error.layout.viewers) > 1
        flags = "--viewer NAME" if is_shared else "--history-column NAME=HEADING or --history-scale"
        raise TasteWheelError(f"{error} Say how to read it with {flags}.") from None


def find_person(options: argparse.Namespace, model: "Model") -> "Who":
    return options.user if options.history is None else read_history(model, options.history, **corrections(options))


def read_history(model: "Model", file: str, **corrections: Any) -> "Personal":
    """With lines on standard error that say how it was read, and account for its rows."""
    from core.history.personal import MISSES, account

    with naming_flags():
        personal = model.read_history(file, **corrections)
    groups = list(personal.groups().values())
    missed = sum(group in MISSES for group in groups)
    advice = " `tastewheel match FILE` lists them." if missed else ""
    print_report([*personal.report, f"{missed:,} of {len(groups):,} rows did not match ({account(groups)}).{advice}"])
    return personal
