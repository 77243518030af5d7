"""Writing a file or a folder whole, or not at all."""

import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

_IN_USE_ON_WINDOWS = (5, 32)
"""Its errors "access is denied" and "used by another process"."""
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden draft beside ``path``, which takes its place if the block succeeds and is removed otherwise."""
    draft = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.draft")
    try:
        yield draft
        if draft.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
        _once_closed(lambda: draft.replace(path))
    finally:
        _discard(draft)


def write_whole(path: Path, content: bytes) -> None:
    """After a kill or a full disk, the file holds either its old content or the new."""
    with replacing(path) as draft:
        draft.write_bytes(content)


def remove(path: Path) -> None:
    """Delete a file, if it is there, that others may be reading."""
    _once_closed(lambda: path.unlink(missing_ok=True))


def _once_closed(change: Callable[[], object]) -> object:
    """Windows neither replaces nor deletes a file while another request, or a virus scanner, is reading it."""
    for pause in _PAUSES:
        try:
            return change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE_ON_WINDOWS:
                raise
        time.sleep(pause)
    return change()


def remove_drafts(path: Path) -> None:
    """Remove what killed writers of ``path`` left behind. Call it only while holding the lock on ``path``."""
    for draft in path.parent.glob(f".{path.name[:100]}.*.draft"):
        _discard(draft)


def _discard(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)
