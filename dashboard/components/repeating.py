"""The shell command that repeats an experiment."""

import os
import shlex
import shutil
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.evaluate.settings import ExperimentSettings
from core.evaluate.sharing import with_named_data, without_folders
from core.recommend.methods.precomputed import Precomputed
from core.recommend.methods.registry import FILES, METHODS
from dashboard.components.run_words import own_names

_ALWAYS_SAID = ("methods", "seed")
_CHECKOUT = Path(__file__).resolve().parents[2]


def program() -> str:
    """What starts this TasteWheel from a shell. ``./run`` keeps its ``tastewheel`` off the PATH."""
    found = shutil.which("tastewheel")
    is_this_one = found and Path(found).resolve().parent == Path(sysconfig.get_path("scripts")).resolve()
    if is_this_one or not (_CHECKOUT / "run.py").is_file():
        return "tastewheel"
    return "py run.py" if os.name == "nt" else "./run"


def command(about: dict[str, Any], local: bool = True) -> str:
    """Defaults are left out. Only a ``local`` server shows where the user's own files are."""
    about = with_named_data(about) if local else without_folders(about)
    usual = ExperimentSettings().model_dump(mode="json")
    settings = {
        name: ",".join(map(str, value)) if isinstance(value, list) and name != "lists" else value
        for name, value in about["settings"].items()
        if name in _ALWAYS_SAID or value != usual.get(name)
    }
    flags = [*about["source"].items(), *(about["topics"] or {}).items(), *_added(about, local), *settings.items()]
    words = [*program().split(), "evaluate"]
    for name, value in flags:
        flag = ("-" if len(name) == 1 else "--") + name.strip("_").replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            if each is True:
                words.append(flag)
            elif each is not False and each not in (None, ""):
                words += [f"{flag}={each}"] if str(each).startswith("-") else [flag, str(each)]
    return shlex.join(words)


def missing_methods(about: dict[str, Any]) -> list[str]:
    """The run's methods for which the command lacks a flag, because this server was not given their files."""
    return [name for name in _plugged_in(about) if name not in METHODS or name not in FILES]


def _plugged_in(about: dict[str, Any]) -> list[str]:
    """The run's methods that are neither built in nor named by its own settings."""
    settings = about["settings"]
    named = dict.fromkeys([*settings["methods"], *settings.get("base", ()), settings["baseline"].lower()])
    known = {*map(str.lower, own_names(about)), *(name for name, method in METHODS.items() if method.built_in)}
    return [name for name in named if name not in known]


def _added(about: dict[str, Any], local: bool) -> Iterator[tuple[str, str]]:
    """The flags by which this server was given the run's methods."""
    for name in _plugged_in(about):
        if name in METHODS and name in FILES:
            method, file = METHODS[name], str(FILES[name]) if local else FILES[name].name
            yield ("lists", f"{method.label}={file}") if isinstance(method, Precomputed) else ("plugin", file)
