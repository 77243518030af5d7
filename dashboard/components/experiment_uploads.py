"""The copies of the files that came with a run, which are kept so that it can be resumed and repeated."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

from xxhash import xxh3_128_hexdigest

from core.evaluate.runs import list_runs
from core.evaluate.sweeps import by_name
from core.storage.atomic import write_whole
from core.storage.folders import data_folder, writable_data_folder
from core.storage.keys import fingerprint

_FOLDER = "experiment-files"
_LONGEST_NAME = 60


@contextmanager
def keeping(names: Sequence[str], contents: Sequence[bytes]) -> Iterator[list[Path]]:
    """Yields the paths of the copies. Those that are new are deleted again if the block fails."""
    paths = [_place(name, data) for name, data in zip(names, contents, strict=True)]
    new = {path.parent for path in paths if not path.exists()}
    try:
        for path, data in zip(paths, contents, strict=True):
            (writable_data_folder(_FOLDER) / path.parent.name).mkdir(exist_ok=True)
            write_whole(path, data)
        yield paths
    except BaseException:
        for folder in new:
            shutil.rmtree(folder, ignore_errors=True)
        raise


def forget_uploads(about: dict[str, Any]) -> None:
    """Delete those of a deleted run, unless another run has them too."""
    kept = {folder for run in list_runs() for folder in _folders_of(run.about)}
    for folder in _folders_of(about) - kept:
        shutil.rmtree(folder, ignore_errors=True)


def _place(name: str, data: bytes) -> Path:
    """The same file has the same place, so that the same experiment has the same record."""
    safe = re.sub(r"[^\w.-]+", "-", PurePosixPath(name).name)[-_LONGEST_NAME:].lstrip(".-") or "file.csv"
    return (data_folder(_FOLDER) / fingerprint(safe, xxh3_128_hexdigest(data))[:16] / safe).resolve()


def _folders_of(about: dict[str, Any]) -> set[Path]:
    settings, home = about["settings"], data_folder(_FOLDER).resolve()
    paths = [settings["train"], settings["test"], *by_name(settings.get("lists", ())).values()]
    return {folder for path in paths if path and (folder := Path(path).resolve().parent).parent == home}
