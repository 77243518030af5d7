"""Downloading one large zip, so that whatever stops it, the next attempt continues from where it stopped."""

import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from httpx import Client

from core.catalogue.fetch.web import Failure, check, client
from core.storage.atomic import replacing

MOST_BYTES = 2**31


def file_client() -> Client:
    """Byte ranges count the stored bytes, so the service must not compress them."""
    return client(follow_redirects=True, headers={"Accept-Encoding": "identity"})


def complete(web: Client, address: str, part: Path, report: Callable[[float | None], None]) -> None:
    """Add to ``part`` what it lacks. If the file has changed meanwhile, its checksum will show it."""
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
                file.flush()  # Cancel kills the process, and what it has reported must be there to resume from
                if max(size, total or 0) > MOST_BYTES:
                    break
                report(size / total if total else None)
            else:
                return
    part.unlink()  # only now that it is closed, or Windows would refuse
    raise Failure(f"it sent over {MOST_BYTES >> 30} GB", lasting=True)


def is_whole(path: Path) -> bool:
    """Whether it is a zip whose files all match their checksums."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return False


def keep(part: Path, path: Path) -> None:
    """Put a whole download in its place, so that a crash leaves either it or what was there."""
    with replacing(path) as draft:
        part.replace(draft)


def discard(part: Path, why: str = "the file did not match its checksum", lasting: bool = False) -> Failure:
    part.unlink()
    return Failure(f"{why}, and was discarded", lasting=lasting)
