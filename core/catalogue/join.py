"""Joining TMDb's records to a data set's films."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from core.catalogue.dump import Wanted
from core.catalogue.ids import added_id
from core.catalogue.items import Film
from core.catalogue.lists import comma_separated
from core.catalogue.report import Report
from core.catalogue.title_index import TitleIndex
from core.catalogue.titles import title_key, title_parts
from core.catalogue.tmdb import read_tmdb
from core.tables.files import File

NOTICE = "This product uses TMDB and the TMDB APIs but is not endorsed, certified, or otherwise approved by TMDB."
CREDIT = f"Keywords, synopses, credits and posters: TMDb (themoviedb.org). {NOTICE}"
SEARCHED = 100_000
"""A data set without links is looked for among this many of a dump's films, those with the most votes."""
CLEAR_LEAD = 10
"""Of namesakes from one year, the film with this many times the votes of any other is the one that is meant."""
_STALE_LINKS = 5_000
_MOVIELENS_GENRES = {"Science Fiction": "Sci-Fi"}
_NAMES = ("tmdb_id", "imdb_id", "title", "other_titles")
_ALWAYS_TMDBS = ("tags", "tmdb_id", "votes", "regard")


def add_tmdb(films: list[Film], files: list[File], more_films: int, overrule: bool, report: Report) -> list[Film]:
    """Give the films their TMDb data, and add the best-known films that they lack. Returns the records used."""
    records = read_tmdb(files, _wanted(films, more_films), report)
    found = [records.get(film.get("tmdb_id", 0), {}) for film in films]
    _find_unlinked(films, found, _unused(records.values(), found), report)

    unmatched = [film for film, record in zip(films, found, strict=True) if not record]
    lacking = _lacking(_unused(records.values(), found), unmatched) if more_films else []
    added = sorted(lacking, key=lambda record: (-record.get("votes", 0), record["tmdb_id"]))[:more_films]
    report.add(len(added), "film", "Added {} that the data set lacks, with no ratings, from TMDb.")
    genres = _genres(films)
    for film, record in zip(films, found, strict=True):
        _merge(film, record, genres, overrule)
    _append(films, added, genres)
    return found + added


def add_extra(films: list[Film], files: list[File], report: Report) -> None:
    """Add every film of the files that the data set lacks. One that it has gains only TMDb's titles and ids."""
    records = read_tmdb(files, Wanted(best_known=SEARCHED), report)
    found = [records.get(film.get("tmdb_id", 0), {}) for film in films]
    _find_unlinked(films, found, _unused(records.values(), found), Report())
    for film, record in zip(films, found, strict=True):
        if record:
            _merge(film, {name: record[name] for name in _NAMES if name in record}, set(), overrule=False)

    added = [record for record in _unused(records.values(), found) if "title" in record]
    report.add(len(added), "film", "Added {} by looking up a history's misses on TMDb.")
    if not any(film.get("tags") for film in films):  # or the tags of a few films would replace the genres as topics
        added = [record | {"tags": []} for record in added]
    _append(films, added, _genres(films))


def _wanted(films: list[Film], more_films: int) -> Wanted:
    tmdb_ids = frozenset(film["tmdb_id"] for film in films if film.get("tmdb_id"))
    imdb_ids = frozenset(film["imdb_id"] for film in films if film.get("imdb_id"))
    # Some will turn out to be the data set's own: those that it has no link for, or a link that TMDb has since changed.
    own = len(films) - len(tmdb_ids) + min(len(films), _STALE_LINKS)
    best_known = more_films + own if more_films else 0
    return Wanted(tmdb_ids, imdb_ids, best_known if tmdb_ids else max(best_known, SEARCHED))


def _lacking(records: list[Film], unmatched: list[Film]) -> list[Film]:
    """The records that may be added: listed, and unlike every unmatched film of their year, which they might double."""
    doubtful = defaultdict(list)
    for film in unmatched:
        doubtful[film.get("year")].append((film, _words(film)))

    def may_double(record: Film) -> bool:
        words = _words(record)
        alike = (film for film, others in doubtful[record.get("year")] if words <= others or others <= words)
        return any(not _differ_on_imdb(film, record) for film in alike)

    return [record for record in records if "title" in record and "unlisted" not in record and not may_double(record)]


def _words(film: Film) -> set[str]:
    return set(re.findall(r"\w+", (film.get("title") or str(film["id"])).casefold()))


def _unused(records: Iterable[Film], found: list[Film]) -> list[Film]:
    taken = {record.get("tmdb_id") for record in found}
    return [record for record in records if "tmdb_id" in record and record["tmdb_id"] not in taken]


def _find_unlinked(films: list[Film], found: list[Film], free: list[Film], report: Report) -> None:
    """Fill the gaps in ``found`` by IMDb id, then by title and year, then by a part of the title, then by credits."""
    gaps = [place for place, record in enumerate(found) if not record]
    by_imdb = {record["imdb_id"]: record for record in free if record.get("imdb_id")}
    titles, years = [record.get("title", "") for record in free], [record.get("year") for record in free]
    index = TitleIndex(titles, years, [record.get("other_titles", ()) for record in free])
    tied = set()
    for place in gaps:
        film = films[place]
        match = index.find(film.get("title") or "", film.get("year"), film.get("other_titles", ()))
        fits = [free[fit] for fit in match.candidates if match.status in ("matched", "tie")]
        fits = [record for record in fits if not _differ_on_imdb(film, record)]
        found[place] = by_imdb.get(film.get("imdb_id")) or meant(film, fits)
        if fits and not found[place]:
            tied.add(place)
    for pair in (_pair_by_parts, _pair_by_credits):
        unknown = {place: films[place] for place in gaps if not found[place] and place not in tied}
        for place, record in pair(unknown, _unused(free, found)):
            found[place] = {} if _differ_on_imdb(films[place], record) else record
    left = found.count({})
    report.add(len(gaps) - left, "film", "Matched {} to TMDb without a table of links.")
    report.add(len(tied), "film", "Left {} without TMDb data, because several there have that title and year.")
    report.add(left - len(tied), "film", "Found no TMDb data for {}.")


def _differ_on_imdb(film: Film, record: Film) -> bool:
    return bool(film.get("imdb_id") and record.get("imdb_id") and film["imdb_id"] != record["imdb_id"])


def meant(film: Film, namesakes: list[Film]) -> Film:
    """The only record, the only one by the film's director, or one far better known than the rest. Else none."""
    same_director = [record for record in namesakes if _directors(film) & _directors(record)]
    ranked = sorted(same_director or namesakes, key=lambda record: -record.get("votes", 0))
    if len(ranked) > 1 and ranked[0].get("votes", 0) < CLEAR_LEAD * ranked[1].get("votes", 1):
        return {}
    return ranked[0] if ranked else {}


def _directors(film: Film) -> set[str]:
    return {title_key(name) for name in comma_separated(film.get("director") or "")}


def _pair_by_credits(films: dict[int, Film], records: list[Film]) -> Iterator[tuple[int, Film]]:
    """Films and records of one year, with one director and two of the same actors, that fit only each other."""
    index = defaultdict(list)
    for position, record in enumerate(records):
        index[record.get("year"), record.get("director")].append(position)
    fits = {
        place: {
            fit
            for fit in index[film.get("year"), film["director"]]
            if len(set(film.get("cast") or ()) & set(records[fit].get("cast", ()))) > 1
        }
        for place, film in films.items()
        if film.get("director")
    }
    return _sole_pairs(fits, records)


def _pair_by_parts(films: dict[int, Film], records: list[Film]) -> Iterator[tuple[int, Film]]:
    """Films and records of one year that fit only each other, one's title being a part of the other's.

    MovieLens's "Star Wars: Episode IV - A New Hope" is TMDb's "Star Wars".
    """

    def keys(film: Film, is_record: bool) -> Iterator[tuple[int, str, bool]]:
        if film.get("year") and film.get("title"):
            yield film["year"], title_key(film["title"]), is_record
            yield from ((film["year"], title_key(part), not is_record) for part in title_parts(film["title"]))

    years = {film.get("year") for film in films.values()}
    index = defaultdict(list)
    for position, record in enumerate(records):
        for key in keys(record, True) if record.get("year") in years else ():
            index[key].append(position)
    fits = {place: {fit for key in keys(film, False) for fit in index[key]} for place, film in films.items()}
    return _sole_pairs(fits, records)


def _sole_pairs(fits: dict[int, set[int]], records: list[Film]) -> Iterator[tuple[int, Film]]:
    claims = Counter(fit for found in fits.values() for fit in found)
    for place, found in fits.items():
        if len(found) == 1 and claims[position := found.pop()] == 1:
            yield place, records[position]


def _genres(films: list[Film]) -> set[str]:
    return {genre for film in films for genre in film.get("genres", ())}


def _append(films: list[Film], records: list[Film], genres: set[str]) -> None:
    """A new film for each record. TMDb's "Family" goes by the data set's name for it."""
    family = next((name for name in ("Children", "Children's") if name in genres), "Family")
    for record in records:
        spelt = [family if genre == "Family" else genre for genre in record.get("genres", ())]
        films.append({"id": added_id(record["tmdb_id"]), "genres": spelt})
        _merge(films[-1], record, genres, overrule=False)


def _merge(film: Film, record: Film, genres: set[str], overrule: bool) -> None:
    """TMDb gives the tags and votes and fills the gaps, and may ``overrule`` the synopsis and credits.

    A data set that has ``genres`` gains no new ones, so that "Science Fiction" never stands beside "Sci-Fi".
    """
    for name, value in record.items():
        if name in _ALWAYS_TMDBS or not film.get(name) or (overrule and name in ("synopsis", "director", "cast")):
            film[name] = value
    if genres:
        spelt = (genre if genre in genres else _MOVIELENS_GENRES.get(genre) for genre in film.get("genres", ()))
        film["genres"] = [genre for genre in spelt if genre in genres]
    titles = [*film.get("other_titles", ()), record.get("title"), *record.get("other_titles", ())]
    film["other_titles"] = [title for title in titles if title and title != film.get("title")]
