"""Finding a person's row in a catalogue. A wrong match is worse than a miss, so any doubt gives suggestions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.catalogue.catalogue import Catalogue
from core.catalogue.title_index import TitleIndex
from core.catalogue.titles import parse_title, title_key, title_parts
from core.history.document import LARGEST_ID, LONGEST_TITLE, Entry, Film
from core.tables.cells import whole_number

Status = Literal["matched", "to confirm", "too new", "not a film", "not found"]
Key = TypeVar("Key")

MOST_SUGGESTIONS = 4
_MOST_REMEMBERED = 2**14
"""Names whose answers are kept in memory: an import asks for each to preview it, to merge it and to show it."""
_MOST_YEARS_APART = 2
"""A festival and a release may be this far apart. A namesake from further away is a remake."""
_NEAR = 0.83
"""A suggestion's key differs from the title's by at most one slip in six letters, and has the same numbers."""
_SUBTITLE = re.compile(r": | - |,? or[:,]? \(|, or\b")
_NUMBER = re.compile(r"[0-9]+")
_EPISODE = re.compile(
    r": (season|series|limited series|miniseries|episode|staffel|folge|saison|temporada|stagione|seizoen)\b|: .+: ",
    re.IGNORECASE,
)


class Found(NamedTuple):
    status: Status
    candidates: tuple[int, ...] = ()
    """Positions in the catalogue: of the film, or of the suggestions."""

    @property
    def item(self) -> int | None:
        return self.candidates[0] if self.status == "matched" else None


class _Displaced(Found):
    """A miss only for as long as another row has the film's exact year."""


class Matcher:
    """Each of its indexes is built when a row first needs it."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._years, self._imdb, self._tmdb = (catalogue.items[c].to_pylist() for c in ("year", "imdb_id", "tmdb_id"))
        self._by_imdb, self._by_tmdb = _grouped(self._imdb), _grouped(self._tmdb)
        self._by_id = {str(own): item for item, own in enumerate(catalogue.ids)}
        self._find_name = lru_cache(_MOST_REMEMBERED)(lambda *name: self._look_up(Entry(*name)))

    def film(self, item: int) -> Film:
        """One of the catalogue's films, named so that another catalogue can find it."""
        year, title, own = self._years[item], self.catalogue.titles[item], str(self.catalogue.ids[item])
        imdb, tmdb = (v if v and 0 < v < LARGEST_ID else None for v in (self._imdb[item], self._tmdb[item]))
        return Film(
            title[:LONGEST_TITLE], year if year and 0 < year < 10_000 else None, imdb, tmdb, own[:LONGEST_TITLE]
        )

    def item(self, own_id: Any) -> int | None:
        """The position of the film with this id of the catalogue's own."""
        return self._by_id.get(str(own_id))

    def find(self, entry: Entry) -> Found:
        """The person's choice comes first. Otherwise the row is matched afresh, and its last match is the fallback."""
        if entry.confirmed and entry.match:
            return self._find(entry.match)
        found = self._find(entry)
        if found.item is None and entry.match and (earlier := self._find(entry.match)).item is not None:
            found = earlier
        if entry.rejected:
            refused = {self._find(film).item for film in entry.rejected}
            left = tuple(item for item in found.candidates if item not in refused)
            return Found(found.status, left) if left else self._miss(entry)
        return found

    def find_all(self, entries: Sequence[Entry]) -> list[Found]:
        """The rows of one export."""
        films = dict(enumerate(entries))
        return list(self.settle(films, {place: self.find(entry) for place, entry in films.items()}).values())

    def settle(self, films: Mapping[Key, Entry], found: Mapping[Key, Found]) -> dict[Key, Found]:
        """Where two films of one title match the same film, the exact year keeps the match and the other misses."""
        settled = dict(found)
        settled |= {key: self.find(films[key]) for key, match in found.items() if isinstance(match, _Displaced)}
        matched = {key: match.candidates[0] for key, match in settled.items() if match.status == "matched"}
        exact = {item for key, item in matched.items() if films[key].year == self._years[item]}
        for key, item in matched.items():
            entry = films[key]
            is_off = entry.year and self._years[item] and entry.year != self._years[item]
            if is_off and item in exact and not entry.confirmed and not self._with_ids(entry):
                settled[key] = _Displaced(self._miss(entry).status)
        return settled

    def _find(self, film: Film) -> Found:
        details = (film.original, film.kind) if isinstance(film, Entry) else ()
        return self._find_name(film.title, film.year, film.imdb, film.tmdb, film.id, *details)

    def _look_up(self, film: Entry) -> Found:
        kind, original = film.kind, film.original
        if by_id := self._with_ids(film):
            return Found("matched" if len(by_id) == 1 else "to confirm", by_id[:MOST_SUGGESTIONS])
        if kind == "other" or not (film.title or original):
            return self._miss(film)
        names = _names(film.title, original)
        match = self._titles.find(names[0], film.year, names[1:])
        same = tuple(item for item in match.candidates if not self._has_other_id(film, item))
        if match.status in ("matched", "tie") and len(same) == 1 and kind == "film":
            return Found("matched", same)
        if match.status not in ("matched", "tie") and kind == "film" and len(others := self._also_called(film)) == 1:
            return Found("matched", others)
        if match.status in ("matched", "tie"):
            # With another id it is a remake or an episode, unless everything else agrees: ids are sometimes merged.
            near = same or [item for item in match.candidates if kind == "film" and self._years[item] == film.year]
        elif (miss := self._miss(film)).status != "not found" or kind == "unsure":
            return miss
        else:
            namesakes = [item for item in same if abs(self._years[item] - (film.year or 0)) <= _MOST_YEARS_APART]
            near = [item for item in self._near(names, film.year) if not self._has_other_id(film, item)] + namesakes
        return Found("to confirm", self._likeliest(near, film.year)) if near else self._miss(film)

    def _also_called(self, film: Film) -> tuple[int, ...]:
        """The films that this is without its subtitle (Birdman), or whose title ends in its "year" (Airport 1975)."""
        if not film.year:
            return ()
        shortened = self._by_short_title.get((title_key(film.title), film.year), ())
        whole = self._titles.find(f"{film.title} {film.year}").candidates
        return tuple(item for item in shortened or whole if not self._has_other_id(film, item))

    def _with_ids(self, film: Film) -> tuple[int, ...]:
        own = self.item(film.id) if film.id else None
        if own is not None and self._is_called(own, film) and not self._has_other_id(film, own):
            return (own,)
        if film.imdb in self._by_imdb:
            return tuple(self._by_imdb[film.imdb])
        items = [item for item in self._by_tmdb.get(film.tmdb, ()) if not self._has_other_id(film, item)]
        named = [item for item in items if self._is_called(item, film)]
        return tuple(named if len(named) == 1 else items)

    def _is_called(self, item: int, film: Film) -> bool:
        title, year = self.catalogue.titles[item][:LONGEST_TITLE], self._years[item]
        if year and film.year and abs(year - film.year) > 1:
            return False
        return title == film.title or title_key(title) in map(title_key, _names(film.title, ""))

    def _has_other_id(self, film: Film, item: int) -> bool:
        """IMDb's id decides, because MovieLens has some wrong links to TMDb."""
        if film.imdb and self._imdb[item]:
            return film.imdb != self._imdb[item]
        return bool(film.tmdb and self._tmdb[item] and film.tmdb != self._tmdb[item])

    def _miss(self, film: Entry) -> Found:
        if film.kind == "other" or (film.kind == "unsure" and _EPISODE.search(film.title)):
            return Found("not a film")
        last = self.catalogue.last_year
        return Found("too new" if film.year and last and film.year > last else "not found")

    def _near(self, names: list[str], year: int | None) -> Iterable[int]:
        """Films of about that year whose title is spelt nearly so, or is a part of this one, or has it as a part."""
        for name in names:
            key = title_key(name)
            for shelf in [None] if year is None else [year, year - 1, year + 1]:
                keys, items = self._shelves.get((shelf, key[: 1 if shelf else 2]), ((), ()))
                alike = process.extract(key, keys, scorer=OSA.normalized_similarity, score_cutoff=_NEAR, limit=3)
                yield from (items[place] for other, _, place in alike if _NUMBER.findall(other) == _NUMBER.findall(key))
            for part in title_parts(name) if year else ():
                yield from (item for item in self._titles.find(part, year).candidates if self._years[item] == year)

    def _likeliest(self, items: Iterable[int], year: int | None) -> tuple[int, ...]:
        def rank(item: int) -> tuple[int, int]:
            return abs(year - (self._years[item] or 0)) if year else 0, -self.catalogue.popularity[item]

        return tuple(sorted(dict.fromkeys(items), key=rank)[:MOST_SUGGESTIONS])

    @cached_property
    def _titles(self) -> TitleIndex:
        return TitleIndex.of(self.catalogue)

    @cached_property
    def _by_short_title(self) -> dict[tuple[str, int | None], list[int]]:
        """The films with a subtitle, by the key of what comes before it and their year."""
        found = defaultdict(list)
        for item, title in enumerate(self.catalogue.titles):
            if cut := _SUBTITLE.search(title):
                found[title_key(title[: cut.start()]), self._years[item]].append(item)
        return dict(found)

    @cached_property
    def _shelves(self) -> dict[tuple[int | None, str], tuple[list[str], list[int]]]:
        """Keys and their films, by year and first letter and by two first letters, so that a row meets only a few."""
        shelves: dict[tuple[int | None, str], tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
        for item, (title, year) in enumerate(zip(self.catalogue.titles, self._years, strict=True)):
            for key in map(title_key, [title, *title_parts(title)]):
                for shelf in [(None, key[:2]), (year, key[:1])][: 2 if year else 1]:
                    shelves[shelf][0].append(key)
                    shelves[shelf][1].append(item)
        return dict(shelves)


def are_two_films(one: Film, other: Film) -> bool:
    """Whether two rows are different films, even if both match one. Years count only where neither has an id."""
    if one.imdb and other.imdb:
        return one.imdb != other.imdb
    if one.tmdb and other.tmdb:
        return one.tmdb != other.tmdb
    has_ids = any(film.imdb or film.tmdb or film.id for film in (one, other))
    return bool(not has_ids and one.year and other.year and one.year != other.year)


def _names(title: str, original: str) -> list[str]:
    """The title, and the other ways to read it: without brackets, or as a number that a spreadsheet has formatted."""
    names = [original, title]
    if title.endswith(")"):
        parsed = parse_title(title)
        names += [parsed.spoken, *(parsed.others if len(parsed.others) < 4 else ())]
    elif title[-1:] == "0":
        names.append(str(whole_number(title) or ""))
    return list(dict.fromkeys(filter(None, names)))


def _grouped(ids: list[int | None]) -> dict[int | None, list[int]]:
    groups: dict[int | None, list[int]] = {}
    for item, value in enumerate(ids):
        if value:
            groups.setdefault(value, []).append(item)
    return groups
