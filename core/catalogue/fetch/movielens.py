"""Downloading a MovieLens zip from GroupLens."""

import hashlib
import os
import re
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from core.catalogue.fetch.disk import downloads, hidden, seal, sealed, writing
from core.errors import TasteWheelError
from core.progress import Progress

if TYPE_CHECKING:
    from httpx import Client

ADDRESS = "https://files.grouplens.org/datasets/movielens"
MOST_BYTES = 2**31


def zip_path(name: str) -> Path:
    return downloads() / f"{name}.zip"


def fetch_zip(name: str, progress: Progress) -> Path:
    """The data set's zip. One that the user saved in its place is accepted if it is whole."""
    path = zip_path(name)
    if not sealed(path):
        with writing(name, progress):
            if not _is_whole(path):
                _download(path, progress)
            seal(path)
    return path


def _download(path: Path, progress: Progress) -> None:
    from core.catalogue.fetch.web import Failure, check, client, persist

    address = f"{(os.environ.get('TASTEWHEEL_MOVIELENS_URL') or ADDRESS).rstrip('/')}/{path.name}"
    part = hidden(path, "part")

    def attempt() -> None:
        progress(f"Downloading {path.stem}", None)
        published = re.search(r"\b[0-9a-f]{32}\b", check(web.get(f"{address}.md5")).text.lower())
        if not published:
            raise Failure("it sent something else for the checksum, as a network's sign-in page would", lasting=True)
        _continue(web, address, part, lambda step, share: progress(f"{step} {path.stem}", share))
        with part.open("rb") as file:
            found = hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
        if found != published[0] or not _is_whole(part):
            part.unlink()
            raise Failure("the file did not match its checksum, and was discarded")

    try:
        with client(follow_redirects=True, headers={"Accept-Encoding": "identity"}) as web:
            persist(attempt)
    except Failure as failure:
        kept = " It will resume where it stopped." if part.exists() else ""
        raise TasteWheelError(
            f"Could not download {path.stem} from GroupLens: {failure}. Try again later.{kept} "
            f"Or get {address} another way, save it as {path}, and try again."
        ) from None
    part.replace(path)


def _continue(web: "Client", address: str, part: Path, progress: Progress) -> None:
    """Add to ``part`` what it lacks. If the file has changed meanwhile, the checksum will show it."""
    from core.catalogue.fetch.web import Failure, check

    size = part.stat().st_size if part.exists() else 0
    with web.stream("GET", address, headers={"Range": f"bytes={size}-"} if size else {}) as response:
        if size and response.status_code == 416:  # there is no more
            return
        size = size if check(response).status_code == 206 else 0
        length = response.headers.get("Content-Length")
        total = length and size + int(length)
        with part.open("ab" if size else "wb") as file:
            for block in response.iter_bytes():
                size += file.write(block)
                if max(size, total or 0) > MOST_BYTES:
                    part.unlink()
                    raise Failure(f"it sent over {MOST_BYTES >> 30} GB", lasting=True)
                progress("Downloading", size / total if total else None)


def _is_whole(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return False
