"""Downloading the TMDb tables of Kaggle's "The Movies Dataset" through kagglehub.

kagglehub runs in a process of its own. It prints to standard output, takes its folder from the environment and sets no
time limit on its first request, and only a process contains all three.
"""

import os
import re
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from threading import Timer
from typing import Any

import orjson

from core.catalogue.fetch.disk import downloads, seal, sealed, writing
from core.errors import TasteWheelError
from core.progress import Progress

DATA_SET = "rounakbanik/the-movies-dataset"
VERSION = 7
LAST_YEAR = 2017
MEGABYTES = 230
TABLES = {"keywords.csv": "keywords", "movies_metadata.csv": "synopses", "credits.csv": "credits"}
LONGEST_SILENCE = 120
"""Seconds without another megabyte, after which an attempt has failed."""


def tables() -> list[Path]:
    return [downloads() / "kaggle" / name for name in TABLES]


def has_tables() -> bool:
    return all(map(sealed, tables()))


def fetch_tables(progress: Progress) -> Path:
    """The folder of the tables."""
    folder = tables()[0].parent
    if has_tables():
        return folder
    from core.catalogue.fetch.web import Failure, persist

    cache = folder.with_name(".kagglehub")
    with writing("kaggle", progress):
        folder.mkdir(exist_ok=True)
        for path in tables():
            if sealed(path):
                continue
            try:
                persist(partial(_download, path.name, cache, progress)).replace(path)
            except Failure as failure:
                refused = failure.status in (401, 403)
                advice = "If this computer has Kaggle credentials, renew or remove them" if refused else "Try again"
                raise TasteWheelError(
                    f"Could not download {path.name} from Kaggle: {failure}. {advice}; what was fetched is kept. "
                    f"Or download kaggle.com/datasets/{DATA_SET} in a browser, and give its zip as --tmdb."
                ) from None
            seal(path)
            shutil.rmtree(cache, ignore_errors=True)
    return folder


def _download(name: str, cache: Path, progress: Progress) -> Path:
    """One attempt, which continues what earlier ones left in ``cache``."""
    from core.catalogue.fetch.web import Failure, broken_connection

    step = f"Downloading TMDb's {TABLES[name]} from Kaggle"
    progress(step, None)
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("TMDB_", "TQDM_"))}
    environment |= {"KAGGLEHUB_CACHE": str(cache), "DISABLE_KAGGLE_CACHE": "1", "DISABLE_COLAB_CACHE": "1"}
    script = Path(__file__).with_name("kaggle_process.py")
    command = [sys.executable, "-P", str(script), f"{DATA_SET}/versions/{VERSION}", name]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    outcome: dict[str, Any] = {"cause": "it stalled, or kagglehub stopped"}
    with subprocess.Popen(command, env=environment, encoding="utf-8", errors="replace", **pipes) as process:
        while line := _next_line(process):
            if line.startswith("outcome "):
                outcome = orjson.loads(line.removeprefix("outcome "))
            elif percent := re.match(r" *(\d+)%\|", line):
                progress(step, int(percent[1]) / 100)
    if "path" in outcome:
        return Path(outcome["path"])
    if "errno" in outcome:
        raise OSError(outcome["errno"], os.strerror(outcome["errno"]))
    if "status" in outcome:
        raise Failure(f"it answered {outcome['status']}", outcome["status"])
    if "damaged" in outcome:
        raise Failure("the file did not match its checksum, and was discarded")
    raise broken_connection(outcome["cause"])


def _next_line(process: Any) -> str:
    watch = Timer(LONGEST_SILENCE, process.kill)
    watch.start()
    try:
        return process.stdout.readline()
    finally:
        watch.cancel()
