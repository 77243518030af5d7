"""Flags that commands share, most of them made from the fields of the settings that check them."""

import argparse
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NoReturn, get_args, get_origin

from core.catalogue.source import Source
from core.settings import Settings
from core.topics.settings import TopicSettings
from dashboard.cli.output import plain_text

_METAVARS = {
    **dict.fromkeys(("more_films", "n_topics", "first_folds", "latest", "sample", "budget"), "N"),
    **dict.fromkeys(("extra_films", "train", "test"), "FILE"),
    **dict.fromkeys(("base", "baseline"), "METHOD"),
    "at_least": "METRIC=VALUE",
    "max_runtime": "MINUTES",
    "tune": "METRIC",
}
"""For the flags whose last word does not say what they take."""


class Parser(argparse.ArgumentParser):
    """Takes whole flags only. Plug-ins add flags, and a command's ``--n`` is also the start of several common ones."""

    def __init__(self, prog: str = "tastewheel", **options: Any) -> None:
        super().__init__(prog, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        """The cause alone, since the usage fills a screen."""
        self.exit(2, f"{self.prog}: {plain_text(message)}. --help lists the flags.\n")


def add_settings(
    parser: argparse.ArgumentParser, title: str, *groups: type[Settings], skip: Iterable[str] = ()
) -> None:
    """A flag for each field. An absent flag sets nothing, so that it may stand before or after the command's name."""
    section = parser.add_argument_group(title)
    for name, field in (pair for group in groups for pair in group.fields().items() if pair[0] not in skip):
        options: dict[str, Any] = {"metavar": _METAVARS.get(name) or name.strip("_").split("_")[-1].upper()}
        kinds = [field.annotation, *get_args(field.annotation)]
        if choices := [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]:
            options = {"choices": choices}
        if field.annotation is bool:
            options = {"action": "store_true"}
        elif get_origin(field.annotation) is tuple:
            options["action"] = "append"
        text = re.sub(r"^[A-Z](?![A-Z])", lambda first: first[0].lower(), field.description or "").removesuffix(".")
        text += f" (default: {field.default})" if field.default else ""
        flag = "--" + name.strip("_").replace("_", "-")
        flags = [flag[1:], flag] if len(name) == 1 else [flag]
        section.add_argument(*flags, dest=name, default=argparse.SUPPRESS, help=text.replace("%", "%%"), **options)


def add_common_flags(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, "data", Source)
    add_settings(parser, "topics", TopicSettings)
    _add_plugin_flags(parser)


def _add_plugin_flags(parser: argparse.ArgumentParser) -> None:
    for flag, metavar, text in (
        ("--plugin", "FILE", "a Python file that defines a METHOD, or a function called recommender"),
        ("--lists", "NAME=FILE", "your own table of user, item and rank, as the method NAME"),
    ):
        parser.add_argument(flag, metavar=metavar, action="append", default=argparse.SUPPRESS, help=text)


def register_plugins(arguments: Sequence[str]) -> None:
    """Before the other flags are read, because a method brings flags of its own."""
    parser = Parser(add_help=False)
    _add_plugin_flags(parser)
    if named := vars(parser.parse_known_args(arguments)[0]):
        from core.recommend.methods.registry import register_file, register_lists

        for file in named.get("plugin", ()):
            register_file(file)
        for pair in named.get("lists", ()):
            register_lists(pair)


def given(options: argparse.Namespace, *groups: type[Settings]) -> dict[str, Any]:
    """The values that were given for these groups' fields."""
    return {name: getattr(options, name) for group in groups for name in group.fields() if name in options}
