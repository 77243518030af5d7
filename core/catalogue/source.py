"""Where a catalogue's files are, and how to read tables that are not in a known layout."""

import os
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator

from core.catalogue.roles import find_roles, starter_files, tmdb_files
from core.settings import Settings
from core.tables.files import File
from core.tables.scales import Scale, parse_scale

COLUMNS = (
    *("user", "item", "rating", "count", "timestamp", "id", "title", "year", "genres", "tags", "tag", "tag_id"),
    *("synopsis", "director", "cast", "runtime", "imdb_id", "tmdb_id"),
)
PATHS = ("data", "tmdb", "extra_films", "ratings_file", "items_file", "tags_file", "tag_names_file")


class Source(Settings):
    """The files of a catalogue. With no values it is the starter."""

    data: str | None = Field(
        default=None, description="A data set's name, or a folder, zip or table. Default: the starter."
    )
    tmdb: str | None = Field(default=None, description="A file, folder or zip of TMDb data.")
    more_films: int | None = Field(
        default=None, ge=0, le=200_000, description="Add this many of TMDb's best-known films that the data set lacks."
    )
    extra_films: str | None = Field(default=None, description="A file of TMDb's replies, whose films are all added.")
    label: str | None = Field(default=None, max_length=60, description="What to call the catalogue.")
    ratings_file: str | None = Field(default=None, description="The table in --data that says who saw or rated what.")
    items_file: str | None = Field(default=None, description="The table in --data that has a row for each item.")
    tags_file: str | None = Field(default=None, description="The table in --data that gives items their tags.")
    tag_names_file: str | None = Field(default=None, description="The table in --data that names each tag id.")
    column: tuple[str, ...] = Field(default=(), description=f"NAME=HEADING, where NAME is one of {', '.join(COLUMNS)}.")
    feedback: Literal["ratings", "counts", "binary"] | None = Field(
        default=None, description="What the interactions are. Default: told from the columns."
    )
    rating_scale: str | None = Field(default=None, description="The scale of the ratings, such as 10, 0..10 or thumbs.")
    noun: str | None = Field(default=None, max_length=30, description="What one item is called, such as artist.")
    nouns: str | None = Field(default=None, max_length=30, description="What items are called, such as artists.")
    verb: str | None = Field(default=None, max_length=30, description="What users have done to items, such as heard.")

    @field_validator(*PATHS, mode="before")
    @classmethod
    def _path_as_text(cls, value: Any) -> Any:
        if isinstance(value, str) and not value.strip():
            raise ValueError("It is blank")
        return os.fspath(value) if isinstance(value, os.PathLike) else value

    @field_validator("column")
    @classmethod
    def _known_columns(cls, pairs: tuple[str, ...]) -> tuple[str, ...]:
        if any(name not in COLUMNS or not heading for name, heading in map(_split, pairs)):
            raise ValueError(f"Write NAME=HEADING, where NAME is one of {', '.join(COLUMNS)}")
        return pairs

    @field_validator("rating_scale")
    @classmethod
    def _rising_scale(cls, text: str | None) -> str | None:
        if text is not None:
            parse_scale(text)
        return text

    @property
    def headings(self) -> dict[str, str]:
        """The heading that the user gave for each column."""
        return dict(map(_split, self.column))

    @property
    def scale(self) -> Scale | None:
        return None if self.rating_scale is None else parse_scale(self.rating_scale)

    @property
    def name(self) -> str:
        """The label, or the name of the folder, zip or table."""
        if self.label or self.data is None:
            return self.label or "starter"
        path = _path(self.data).resolve()
        return path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem

    def roles(self) -> dict[str, list[File]]:
        """The files of the data set, by what they hold. TMDb's are under "tmdb"."""
        if self.data is None:
            roles = starter_files()
        else:
            chosen = {role: getattr(self, f"{role}_file") for role in ("ratings", "items", "tags", "tag_names")}
            roles = find_roles(_path(self.data), {role: name for role, name in chosen.items() if name})
        return self.with_tmdb(roles)

    def with_tmdb(self, own: dict[str, list[File]]) -> dict[str, list[File]]:
        """A data set's own files, and those of TMDb that this source names."""
        roles = dict(own)
        if self.tmdb is not None:
            roles["tmdb"] = [*roles.get("tmdb", []), *tmdb_files(_path(self.tmdb))]
        if self.extra_films is not None:
            roles["extra_films"] = tmdb_files(_path(self.extra_films))
        return roles

    def tmdb_paths(self) -> list[Path]:
        return [_path(text) for text in (self.tmdb, self.extra_films) if text is not None]

    def files(self) -> list[Path]:
        """The files whose bytes decide the catalogue, found without reading them.

        Too many ratings are refused here, since merely hashing them would take seconds.
        """
        from core.tables.read import checked_head

        roles = self.roles()
        for file in roles.get("ratings", ()):
            checked_head(file)
        origins = (file.origin for files in roles.values() for file in files)
        return list(dict.fromkeys(origin for origin in origins if isinstance(origin, Path)))


def _path(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for an unknown user)


def _split(pair: str) -> tuple[str, str]:
    name, _, heading = pair.partition("=")
    return name.strip().lower().replace("-", "_"), heading.strip()
