"""The command line. Each command is a module with ``add_arguments`` and ``run``."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from core import TasteWheelError, __version__
from core.errors import OUT_OF_MEMORY
from dashboard.cli import serve
from dashboard.cli.flags import Parser, add_common_flags, register_plugins
from dashboard.cli.opening import importing
from dashboard.cli.output import plain_text, print_any_text
from dashboard.memory import is_out_of_memory

COMMANDS = {
    "topics": "List the catalogue's topics with their tags, or its themes.",
    "profile": "Show a person's wheel: their weights on themes and topics.",
    "portrait": "Describe a person's taste in a sentence, with their directors, decades and blind spots.",
    "profiles": "List the personal profiles that are kept on this machine.",
    "recommend": "Recommend films to one person, or write every user's list to a file.",
    "search": "Search for films, people, themes, topics and moods.",
    "evaluate": "Test the methods on held-out ratings, with the metrics of Wasilewski and Hurley (2018) and others.",
    "tally": "Pool the choices of Compare's blind tests into a win rate with its interval.",
    "match": "Show which rows of a personal export match the catalogue.",
    "fetch": "Download a data set and its TMDb data, without building or serving anything.",
}


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """Only a command that is named is imported, because its flags may come from the methods, which load numba."""
    register_plugins(arguments)
    parser = Parser(description=serve.__doc__)
    parser.add_argument("--version", action="version", version=f"TasteWheel {__version__}")
    serve.add_arguments(parser)
    add_common_flags(parser)
    parser.set_defaults(run=serve.run, json=False)
    commands = parser.add_subparsers(title="commands", metavar="[COMMAND]")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in arguments:
            with importing():
                module = import_module(f"{__name__}.{name}")
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print JSON, and nothing else")
            add_common_flags(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    print_any_text()
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (TasteWheelError, OSError) as error:
        print(f"tastewheel: {plain_text(str(error))}", file=sys.stderr)
        return 1
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        print(f"tastewheel: {OUT_OF_MEMORY}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
