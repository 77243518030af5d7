"""The form on Experiments: its fields and files as settings."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal
from urllib.parse import parse_qs, urlencode

from pydantic import Field

from core.errors import TasteWheelError
from core.evaluate.settings import ExperimentSettings
from core.evaluate.sweeps import by_name
from core.recommend.methods.registry import METHODS, owner_of, parameter_fields
from core.settings import Settings
from dashboard.components.experiment_uploads import keeping
from dashboard.web.address import Address
from dashboard.web.uploads import Uploaded, decoded

OWN = "own"
"""The form's split for one's own files."""
OWN_LISTS = "@lists"
"""The form's baseline or base for the first file of lists."""

_OF_SPLIT = {"random": {"folds", "first-folds"}, "time": {"test-share"}, "last": {"test-share", "latest"}}
_OF_TUNING = {"at-least", "budget"}


class _File(Uploaded):
    field: Literal["train", "test", "lists"]


class _Sent(Settings):
    form: str = ""
    files: list[_File] = Field(default=[], max_length=12)


def sweeps() -> dict[str, dict[str, Any]]:
    """By its field's name, the schema of each parameter that any method has, but for the two that have ticks."""
    names = (name for name in parameter_fields() if name not in ("relevance", "base"))
    return {name.strip("_").replace("_", "-"): _schema(name) for name in names}


def _schema(name: str) -> dict[str, Any]:
    having = [method.label for method in METHODS.values() if name in method.parameters]
    about = f"{parameter_fields()[name].description}: {', '.join(having)}"
    return owner_of(name).schemas[name] | {"about": about}


def wants_the_split(values: dict[str, Any]) -> bool:
    return Address(_Sent.pick(values).form).get("only") == "split"


def read_split_settings(values: dict[str, Any]) -> ExperimentSettings:
    """The settings without any file, for exporting a split of the catalogue's ratings."""
    split, fields = _shown_fields(_Sent.pick(values))
    if split == OWN:
        raise TasteWheelError("Your own files are a split already. Choose another to export.")
    return Address(urlencode(fields, doseq=True)).settings(ExperimentSettings, split=split)


def _shown_fields(sent: _Sent) -> tuple[str, dict[str, list[str]]]:
    """The split, and the other fields, less those that the form hides. A file is never named by a field."""
    fields = parse_qs(sent.form)
    split = fields.pop("split", ["random"])[-1]
    hidden = set().union(*_OF_SPLIT.values()) - _OF_SPLIT.get(split, set())
    hidden |= {"train", "test", "lists"} | (set() if "tune" in fields else _OF_TUNING)
    return split, {name: given for name, given in fields.items() if name not in hidden}


@contextmanager
def read_form(values: dict[str, Any]) -> Iterator[ExperimentSettings]:
    """The form's files are kept, unless the block fails."""
    sent = _Sent.pick(values)
    split, fields = _shown_fields(sent)
    files = [file for file in sent.files if file.field == "lists" or split == OWN]
    if split != OWN:
        fields["split"] = [split]
    elif not {"train", "test"} <= {file.field for file in files}:
        raise TasteWheelError("Your own split needs two files. Choose one of training ratings and one of test ratings.")
    with keeping([file.name for file in files], decoded(files)) as paths:
        for file, path in zip(files, paths, strict=True):
            value = f"{_method_name(path)}={path}" if file.field == "lists" else str(path)
            fields.setdefault(file.field, []).append(value)
        yield _settings(fields)


def _method_name(path: Path) -> str:
    stem = Path(path.name.removesuffix(".gz")).stem
    name = re.sub("[^A-Za-z0-9]+", "-", stem).strip("-") or "lists"
    return f"my-{name}" if name.lower() in METHODS else name


def _settings(fields: dict[str, list[str]]) -> ExperimentSettings:
    own = list(by_name(fields.get("lists", ())))
    for name in fields.keys() & {"baseline", "base"}:
        if OWN_LISTS in fields[name] and not own:
            raise TasteWheelError(f"To have your own lists as the {name}, choose a file of them.")
        fields[name] = [own[0] if value == OWN_LISTS else value for value in fields[name]]
    settings = Address(urlencode(fields, doseq=True)).settings(ExperimentSettings, methods=())
    for method in filter(None, map(METHODS.get, settings.methods)):
        if "relevance" in method.parameters and not settings.relevance:
            raise TasteWheelError(f"{method.label} needs a source of relevance. Tick at least one.")
    return settings
