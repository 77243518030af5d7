"""The command line. Each command is a module with ``add_arguments`` and ``run``, and a docstring that is its help."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from core import TasteWheelError, __version__
from dashboard.cli import serve
from dashboard.cli.flags import add_common_flags
from dashboard.cli.output import plain_text

COMMANDS = ("topics", "profile", "recommend", "evaluate", "match", "fetch")


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("tastewheel", description=serve.__doc__)
    parser.add_argument("--version", action="version", version=f"TasteWheel {__version__}")
    serve.add_arguments(parser)
    add_common_flags(parser)
    parser.set_defaults(run=serve.run, json=False)
    commands = parser.add_subparsers(title="commands", metavar="[COMMAND]")
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print JSON, and nothing else")
        add_common_flags(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = make_parser().parse_args(arguments)
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TasteWheelError, OSError) as error:
        print(f"tastewheel: {plain_text(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
