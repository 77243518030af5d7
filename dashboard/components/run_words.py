"""The words that tell runs apart on Experiments."""

import time
from typing import Any

from core.evaluate.runs import Run
from core.evaluate.settings import ExperimentSettings, protocol_in_words
from core.evaluate.sharing import without_folders
from core.evaluate.sweeps import by_name
from core.figures.experiments import sign
from core.recommend.methods.registry import METHODS

_NAMED_METHODS = 3
_SAID_ELSEWHERE = {"methods", "aspects", "split", "folds", "first_folds", "test_share", "latest", "seed", "sample", "n"}


def own_names(about: dict[str, Any]) -> list[str]:
    """The methods that a run brought along: its files of lists, and its recommenders from Python."""
    return [*by_name(about["settings"].get("lists", ())), *about["recommenders"]]


def date(run: Run) -> str:
    return time.strftime("%d %b %Y, %H:%M", time.localtime(run.started)).lstrip("0")


def protocol(run: Run) -> str:
    return protocol_in_words(run.about["settings"])


def title(run: Run) -> str:
    """Its name, or else its methods."""
    own = own_names(run.about)
    others = [name for name in run.about["settings"]["methods"] if name not in map(str.lower, own)]
    labels = list(dict.fromkeys([*own, *(METHODS[name].label if name in METHODS else name for name in others)]))
    more = len(labels) - _NAMED_METHODS
    return run.name or ", ".join(labels[:_NAMED_METHODS]) + (f" and {more} more" if more > 0 else "")


def departures(run: Run) -> dict[str, str]:
    """The settings that are not the usual ones, other than the methods and those that its protocol's words have."""
    usual, found = ExperimentSettings().model_dump(mode="json"), {}
    for name, value in without_folders(run.about)["settings"].items():
        if name not in _SAID_ELSEWHERE and value not in (usual.get(name), []):
            words = ", ".join(map(str, value)) if isinstance(value, list) else "yes" if value is True else str(value)
            found[sign(name.strip("_")).replace("_", " ")] = words
    return found
