"""What has been downloaded so far, found without any request."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from core.catalogue.fetch import kaggle, replies
from core.catalogue.fetch.disk import downloads, sealed
from core.catalogue.fetch.movielens import zip_path
from core.catalogue.source import Source


@dataclass(frozen=True)
class Status:
    ratings: bool
    kaggle: bool
    api: Literal["none", "partly", "all"]
    unanswered: int
    """For how many films the API kept failing."""
    expires: date | None
    """When the API's replies will be refreshed or dropped."""

    def is_ready(self, api: bool) -> bool:
        """Whether it opens with no download, with a token or without."""
        return self.ratings and (self.api == "all" or (self.kaggle and not api))


def status(name: str) -> Status:
    path = replies.replies_path(name)
    oldest, left = replies.oldest(path), replies.unanswered(path)
    expires = None if oldest is None else date.fromtimestamp(oldest + replies.KEPT_DAYS * replies.DAY)
    api: Literal["none", "partly", "all"] = "none"
    if expires and expires >= date.today():
        api = "partly" if left is None else "all"
    return Status(bool(sealed(zip_path(name))), kaggle.has_tables(), api, left or 0, expires)


def is_fetched(source: Source) -> bool:
    """Whether the source is a named data set with the TMDb data that was fetched for it."""
    folders = (kaggle.tables()[0].parent, replies.replies_path(source.name).parent)
    return source.data == str(zip_path(source.name)) and source.tmdb in [*map(str, folders)]


def bytes_on_disk() -> int:
    """The size of all downloads. Linked files count once."""
    sizes = {}
    for path in downloads().rglob("*"):
        try:
            found = path.stat()
        except OSError:  # a fetch has just renamed it
            continue
        sizes[found.st_ino] = found.st_size if path.is_file() else 0
    return sum(sizes.values())
