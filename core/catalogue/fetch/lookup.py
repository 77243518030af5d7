"""Looking up, on TMDb, the films of a person's history that a catalogue lacks."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel

from core.catalogue.fetch import replies
from core.catalogue.fetch.disk import writing
from core.catalogue.fetch.status import as_named
from core.catalogue.items import Film, year_in
from core.catalogue.join import meant
from core.catalogue.source import Source
from core.catalogue.title_index import TitleIndex
from core.progress import Progress
from core.storage.keys import fingerprint

MOST_MISSES = 5_000
"""So many are looked up at a time, which takes about five minutes at TMDb's rate."""


class Miss(NamedTuple):
    """All that is sent to TMDb about a film."""

    title: str
    year: int | None = None
    imdb_id: int | None = None
    tmdb_id: int | None = None


class _Result(BaseModel):
    id: int
    title: str = ""
    original_title: str = ""
    release_date: str | None = None
    vote_count: int = 0


class _Results(BaseModel):
    results: list[_Result]


class _Finds(BaseModel):
    movie_results: list[_Result]


def with_found(source: Source) -> Source:
    """The source with the films that have been looked up for its data set, unless it names others."""
    path = _found_path(source)
    if source.extra_films not in (None, str(path)):
        return source
    return source.replace(extra_films=path if path.exists() else None)


def without_found(source: Source) -> Source:
    return source.replace(extra_films=None) if source.extra_films == str(_found_path(source)) else source


def look_up(misses: Sequence[Miss], source: Source, token: str, progress: Progress) -> int:
    """Save TMDb's record of each miss that it knows beyond doubt, for ``with_found``. Returns how many it knew."""
    from core.catalogue.fetch.api import Api, explain

    path = _found_path(source)
    found: set[Miss] = set()

    def identify(miss: Miss) -> int | None:
        if miss.tmdb_id:
            return miss.tmdb_id
        if miss.imdb_id:  # which may be an episode's, so its title is never tried
            finds = api.get(f"/find/tt{miss.imdb_id:07}", _Finds, external_source="imdb_id")
            return finds.movie_results[0].id if finds and finds.movie_results else None
        if not miss.year:
            return search(miss)
        return search(miss, primary_release_year=miss.year) or search(miss)  # services may be a year apart

    def search(miss: Miss, **narrower: int) -> int | None:
        answer = api.get("/search/movie", _Results, query=miss.title, **narrower)
        return _choose(miss, answer.results if answer else [])

    def save(miss: Miss) -> None:
        film = identify(miss)
        if film and (film in saved or api.save(film, file)):
            found.add(miss)

    with writing("api", progress), Api(token) as api:
        path.parent.mkdir(exist_ok=True)
        try:
            saved = _tidy(path)
            with path.open("ab") as file:
                failures = api.each(misses[:MOST_MISSES], save, "Asking TMDb for each film", progress)
        finally:
            _tidy(path)
    if failures and not found:
        raise explain(failures[-1], token)
    return len(found)


def _choose(miss: Miss, results: list[_Result]) -> int | None:
    """TMDb's search is loose, so a result counts only if its title and year are those of the miss."""
    titles = [result.title for result in results]
    years = [year_in(result.release_date or "") for result in results]
    match = TitleIndex(titles, years, [[result.original_title] for result in results]).find(miss.title, miss.year)
    fits = [results[place] for place in match.candidates if match.status != "other year"]
    namesakes: list[Film] = [{"tmdb_id": fit.id, "votes": max(fit.vote_count, 1)} for fit in fits]
    return meant({}, namesakes).get("tmdb_id")


def _tidy(path: Path) -> replies.Lines:
    """Keep only whole lines about films, so that the file exists only when it adds something."""
    lines = {film: line for film, line in replies.read(path).items() if not replies.is_missing(line[1])}
    replies.write(path, lines)
    return lines


def _found_path(source: Source) -> Path:
    """Each data set has its own, because what it lacks differs."""
    return replies.replies_path(f"found-{fingerprint(as_named(source).name.strip().lower())[:12]}")
