"""What an experiment says about itself, in a form that means the same on another machine."""

from contextlib import suppress
from pathlib import PurePath
from typing import Any

from core.catalogue.fetch.status import as_named
from core.catalogue.source import PATHS, Source
from core.errors import TasteWheelError
from core.evaluate.sweeps import by_name


def with_named_data(about: dict[str, Any]) -> dict[str, Any]:
    """With a fetched data set's name in place of the paths of its downloads."""
    with suppress(TasteWheelError):  # a record may have flags that this version lacks
        named = as_named(Source(**about["source"]))
        return about | {"source": named.model_dump(mode="json", exclude_defaults=True)}
    return about


def without_folders(about: dict[str, Any]) -> dict[str, Any]:
    """The same, and with only the last part of any other path, because folders tell of their owner."""
    about = with_named_data(about)
    source = {name: _last_part(value) if name in PATHS else value for name, value in about["source"].items()}
    topics, settings = about["topics"], dict(about["settings"])
    if topics and _is_path(topics.get("embedding_model", "")):
        topics = topics | {"embedding_model": _last_part(topics["embedding_model"])}
    for name in settings.keys() & {"train", "test"}:
        settings[name] = _last_part(settings[name])
    if "lists" in settings:
        settings["lists"] = [f"{name}={_last_part(path)}" for name, path in by_name(settings["lists"]).items()]
    return about | {"source": source, "topics": topics, "settings": settings}


def _last_part(path: str | None) -> str | None:
    return path and (PurePath(path).name or path)


def _is_path(model: str) -> bool:
    """A sentence model's name has a slash too."""
    return PurePath(model).is_absolute() or model.startswith(("~", "."))
