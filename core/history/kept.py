"""The diaries kept on this machine: a file for each in the data folder, which only its owner can read."""

import re
import secrets
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from filelock import FileLock

from core.errors import TasteWheelError
from core.history.document import free_name
from core.storage.atomic import remove, remove_drafts, replacing
from core.storage.folders import data_folder

ID = "[0-9a-f]{32}"
_DAMAGED = "A damaged profile"


class Kept(NamedTuple):
    id: str
    content: bytes

    @property
    def value(self) -> dict[str, Any]:
        """Its JSON, unchecked. It is empty for a file that holds no named object."""
        with suppress(orjson.JSONDecodeError):
            value = orjson.loads(self.content)
            if isinstance(value, dict) and isinstance(value.get("name"), str):
                return value
        return {"name": _DAMAGED}


class Shelf:
    """Each file is what downloading the diary gives. Hold ``lock`` from reading one until it is written again."""

    def __init__(self) -> None:
        self.folder = data_folder("profiles")

    def lock(self) -> FileLock:
        return FileLock(self.folder / ".lock")

    def path(self, diary: str) -> Path:
        return self.folder / f"{diary}.json"

    def all(self) -> list[Kept]:
        """The one that was changed last comes first."""
        dated = []
        for path in self.folder.glob("*.json"):
            with suppress(FileNotFoundError):  # it has just been deleted
                if re.fullmatch(ID, path.stem):
                    dated.append((path.stat().st_mtime_ns, Kept(path.stem, path.read_bytes())))
        return [kept for _, kept in sorted(dated, reverse=True)]

    def read(self, diary: str) -> Kept | None:
        try:
            return Kept(diary, self.path(diary).read_bytes())
        except FileNotFoundError:
            return None

    def write(self, diary: str, content: bytes | None) -> None:
        """None deletes it."""
        if content is None:
            remove(self.path(diary))
        else:
            _write_privately(self.path(diary), content)
        remove_drafts(self.path(diary))

    def adopt(self, kept: Kept) -> None:
        """Take a diary over from a browser, as it is. It gets another name or id only if its own is taken."""
        with self.lock():
            others = self.all()
            if kept in others:
                return
            value, content = kept.value, kept.content
            name = free_name(value["name"], {other.value["name"] for other in others})
            if name != value["name"] and "format" in value:
                content = orjson.dumps(value | {"name": name})
            self.write(secrets.token_hex(16) if self.path(kept.id).exists() else kept.id, content)

    def secret(self) -> str:
        """What a browser shows to prove that it is the owner's. It is made once."""
        self.folder.chmod(0o700)
        path = self.folder / ".secret"
        with self.lock():
            if not path.exists() or not path.read_bytes().strip():
                _write_privately(path, secrets.token_hex(24).encode())
            return path.read_text(encoding="utf-8").strip()


def history_path(history: str | PathLike) -> Path:
    """A file or a folder or, where there is none of that name, the file of the kept diary that is so called."""
    path = Path(history)
    if path.exists() or not isinstance(history, str):
        return path
    shelf = Shelf()
    kept = shelf.all()
    named = [one for one in kept if one.value["name"] == history]
    named = named or [one for one in kept if one.value["name"].casefold() == history.casefold()]
    if len(named) > 1:
        raise TasteWheelError(f"{len(named)} profiles are called {history!r}. Rename one on My films.")
    if kept and not named:
        raise TasteWheelError(f"There is no file and no profile called {history!r}. `tastewheel profiles` lists them.")
    return shelf.path(named[0].id) if named else path


def _write_privately(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.touch(0o600)
        draft.write_bytes(content)
