"""Which of a diary's rows are the same film as a row that is being imported."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from xxhash import xxh64_hexdigest

from core.catalogue.titles import title_key
from core.history.document import Entry, Film, rank
from core.history.matching import Found, are_two_films

Row = tuple[Entry, Found]


def row_mark(key: str) -> str:
    """Stands for a row in the table of misses, in a form that a spreadsheet leaves alone."""
    return "row-" + xxh64_hexdigest(key.encode())


class Twins:
    """Three kinds of evidence count, in this order: the same row again, the same match, and the same name."""

    def __init__(self, rows: Mapping[str, Row]) -> None:
        self._rows = rows
        self._by_label: dict[str, str] = {}
        self._by_title: dict[Hashable, list[str]] = defaultdict(list)
        self._by_item: dict[int | None, list[str]] = defaultdict(list)
        self._by_suggestion: dict[int | None, list[str]] = defaultdict(list)
        for key, (entry, found) in rows.items():
            self._by_label |= {label: key for name in entry.names for label in _labels(name)}
            for title in _titles(entry):
                self._by_title[title].append(key)
            for item in found.candidates:
                (self._by_suggestion if found.item is None else self._by_item)[item].append(key)
        self._by_label |= {label: key for key in rows for label in (key, row_mark(key))}

    def of(self, brought: Sequence[Row]) -> list[list[str]]:
        """The keys of each brought row's twins.

        A service lists a film once, so a name alone never gives a stored row to a second brought row.
        """
        if not self._rows:
            return [[] for _ in brought]
        twins = [self._certain(*row) for row in brought]
        taken = {key for keys in twins for key in keys}
        for (entry, found), keys in zip(brought, twins, strict=True):
            if any(_is_corrected(self._rows[key][0]) for key in keys):
                continue
            for key in self._namesakes(entry, found):
                stored, stored_found = self._rows[key]
                is_open = stored_found.item is None and not _is_corrected(stored)
                if key not in taken and (is_open or not keys):
                    keys.append(key)
                    taken.add(key)
                    break
        return twins

    def _certain(self, entry: Entry, found: Found) -> list[str]:
        matched = [key for key in self._by_item.get(found.item, ()) if not are_apart(self._rows[key][0], entry)]
        same = self._same_row(entry)
        if same is None:
            return matched
        stored, stored_found = self._rows[same]
        if stored_found.item is not None:
            matched = self._by_item[stored_found.item]
        elif _is_corrected(stored) and not corrects(entry, stored):
            matched = []
        return list(dict.fromkeys([same, *matched]))

    def _same_row(self, entry: Entry) -> str | None:
        if key := self._by_label.get(entry.replaces) or self._by_label.get(entry.key):
            return key
        key = self._by_label.get(f"tmdb:{entry.tmdb}")
        return key if key and not are_apart(self._rows[key][0], entry) else None

    def _namesakes(self, entry: Entry, found: Found) -> Iterator[str]:
        """Rows with its title and year, and rows where one of the two awaits confirmation as the other's film."""
        for key in (key for title in _titles(entry) for key in self._by_title.get(title, ())):
            stored, stored_found = self._rows[key]
            other_match = None not in (found.item, stored_found.item) and found.item != stored_found.item
            if not (other_match and entry.has_ids) and not are_apart(stored, entry):
                yield key
        for key in self._by_suggestion.get(found.item, ()):
            if _awaits(self._rows[key], entry):
                yield key
        for item in found.candidates if found.item is None else ():
            yield from (key for key in self._by_item.get(item, ()) if _awaits((entry, found), self._rows[key][0]))


def are_apart(stored: Entry, brought: Entry) -> bool:
    """Whether they are two films even if both match one: their ids differ, or they have none and their years do."""
    if stored.confirmed:  # the person has overruled its own name and ids
        title = title_key(brought.title)
        return not brought.has_ids and any(
            title_key(name.title) == title and are_two_films(name, brought) for name in stored.names
        )
    # A name with only a data set's id is the catalogue's, whose year may be one off from a service's.
    return any(are_two_films(name, brought) for name in stored.names if name.has_ids or not name.id)


def corrects(brought: Entry, stored: Entry) -> bool:
    """Whether it is a row of the table of misses whose name the person has changed."""
    return bool(brought.replaces) and not stored.confirmed and brought.key not in {name.key for name in stored.names}


def _awaits(doubtful: Row, matched: Entry) -> bool:
    """Whether a row whose suggestions include another's film can be taken for it.

    Another service must have vouched for the film, and the doubtful row must not be what makes it seen.
    """
    entry, found = doubtful
    if rank(entry.state) > rank(matched.state) or entry.has_ids:
        return False
    if entry.year is None:
        return len(found.candidates) == 1
    return entry.year == matched.year and all(name.has_ids or name.id for name in matched.names)


def _is_corrected(entry: Entry) -> bool:
    return entry.confirmed or bool(entry.rejected)


def _labels(film: Film) -> list[str]:
    """What a later export may know the row by. TMDb's id comes second, as one service may give only that."""
    return [film.key, *([f"tmdb:{film.tmdb}"] if film.imdb and film.tmdb else [])]


def _titles(entry: Entry) -> Iterable[Hashable]:
    dated = [(entry.original, entry.year), *((name.title, name.year) for name in entry.names)]
    return dict.fromkeys((title_key(title), year, entry.kind == "other") for title, year in dated if title)
