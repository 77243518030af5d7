"""Bringing an export's rows into a diary: one row a film, the newer rating, and every edit left as it is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

from core.history.document import MOST_ALIASES, Entry, Patch, Removal, combined, free_key, rank
from core.history.matching import Matcher
from core.history.personal import Group, Personal, group_of
from core.history.twins import Row, Twins, are_apart, corrects

Outcome = Literal["added", "merged", "rating kept", "still removed"]
_IDENTITY = ("title", "year", "imdb", "tmdb", "id", "original", "kind", "match", "confirmed", "rejected")
"""The fields that say which film a row is."""


class Merged(NamedTuple):
    patch: Patch
    groups: list[Group]
    """How the brought rows match, each taken by itself."""
    outcomes: Counter[Outcome]
    """What became of them."""


def merge(personal: Personal, entries: Sequence[Entry], matcher: Matcher) -> Merged:
    draft = _Draft(personal, matcher)
    groups: list[Group] = []
    # One upload may hold two services' files. Rows with ids go first, and the others then meet them as stored rows.
    for with_ids in (True, False):
        if rows := [entry for entry in entries if entry.has_ids == with_ids]:
            found = matcher.find_all(rows)
            draft.bring(list(zip(rows, found, strict=True)))
            groups += map(group_of, rows, found)
    return Merged(draft.patch(), groups, draft.outcomes)


def folded(rows: Sequence[Entry], identity: Entry | None = None) -> Entry:
    """Rows of one film, oldest first, as one. It is the film that ``identity`` is or, without one, the first row."""
    names = {name.key: name for row in reversed(rows) for name in reversed(row.names)}
    aliases = tuple(sorted(names.values(), key=lambda name: name.key)[:MOST_ALIASES])
    return replace(
        reduce(combined, rows),
        **{name: getattr(identity or rows[0], name) for name in _IDENTITY},
        aliases=aliases if len(aliases) > 1 else (),
        picked=all(row.picked for row in rows),
        replaces="",
    )


class _Draft:
    """A diary's rows and removals while an import changes them."""

    def __init__(self, personal: Personal, matcher: Matcher) -> None:
        self._document = personal.document
        self._matcher = matcher
        self._rows = {key: (entry, personal.found[key]) for key, entry in personal.document.films.items()}
        self._removed = {key: (gone.row, personal.found_removed[key]) for key, gone in self._document.removed.items()}
        self._moved: dict[str, str] = {}
        """The key of the row that each folded row is now part of."""
        self.outcomes: Counter[Outcome] = Counter()

    def bring(self, brought: list[Row]) -> None:
        added: dict[int | None, str] = {}
        twins, removals = Twins(self._rows).of(brought), Twins(self._removed).of(brought)
        for (entry, found), keys, gone in zip(brought, twins, removals, strict=True):
            if not keys and found.item in added and not are_apart(self._rows[added[found.item]][0], entry):
                keys = [added[found.item]]
            keys = list(dict.fromkeys(map(self._present_key, keys)))
            gone = [key for key in gone if key in self._removed]
            if keys and any(rank(self._rows[key][0].state) >= rank(entry.state) for key in keys):
                gone = []  # the person has put it back
            if any(_holds(self._document.removed[key], entry) for key in gone):
                self.outcomes["still removed"] += 1
                continue
            revived = [key for key in gone if rank(self._removed[key][0].state) <= rank(entry.state)]
            key = self._store((entry, found), keys, revived)
            if not keys and found.item is not None and self._rows[key][1].item == found.item:
                added[found.item] = key

    def patch(self) -> Patch:
        before = self._document
        films = {key: entry for key, (entry, _) in self._rows.items() if entry != before.films.get(key)}
        return Patch(
            films=dict.fromkeys(before.films.keys() - self._rows.keys()) | films,
            removed=dict.fromkeys(before.removed.keys() - self._removed.keys()),
        )

    def _store(self, brought: Row, keys: list[str], revived: list[str]) -> str:
        """Make one row of the brought one, its twins and the removed rows that it revives. Gives its key."""
        entry, found = brought
        if found.item is not None and not entry.imdb:
            entry = replace(entry, match=self._matcher.film(found.item))
        stored = [*(self._rows.pop(key) for key in keys), *(self._removed.pop(key) for key in revived)]
        row = entry
        if stored or entry.replaces:
            identity, found = _identity(stored, (entry, found))
            row = folded([*(old for old, _ in stored), entry], identity)
        key = keys[0] if keys else free_key(entry.key, self._rows, self._moved)
        self._rows[key] = row, found
        self._moved |= dict.fromkeys(keys[1:], key)
        overruled = row.edited and entry.rating and entry.rating != row.rating
        self.outcomes["added" if not keys else "rating kept" if overruled else "merged"] += 1
        return key

    def _present_key(self, key: str) -> str:
        while key in self._moved:
            key = self._moved[key]
        return key


def _holds(removal: Removal, entry: Entry) -> bool:
    """Whether a film stays out: the import says no more of it than the person knew when they removed it."""
    return rank(entry.state) <= rank(removal.row.state) and all(day <= removal.at.date() for day in entry.days)


def _identity(stored: list[Row], brought: Row) -> Row:
    """The row that says which film it is: a corrected miss, then what the person decided, then one that matches."""

    def weight(row: Row) -> tuple[bool, bool]:
        return row[0].confirmed or bool(row[0].rejected), row[1].item is not None

    entry = brought[0]
    if stored and stored[0][1].item is None and corrects(entry, stored[0][0]):
        return max([brought, *stored[1:]], key=weight)
    best, found = max([*stored, brought], key=weight)
    if found.item is None and entry.has_ids and not best.has_ids:
        best = replace(best, imdb=entry.imdb, tmdb=entry.tmdb, original=best.original or entry.original)
    return best, found
