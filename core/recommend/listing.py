"""One person's list: tiers of the selected themes and topics, turns between them, boosts, and the fill."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, zip_longest

import numpy as np
from scipy.sparse import csr_array, hstack

from core.recommend.budget import Budget
from core.recommend.fitted.content import directors
from core.recommend.methods.method import Method
from core.recommend.recommendation import Entry, Recommendation, explain_all
from core.recommend.steering import Steered
from core.recommend.tiers import selected_counts, tiers

OWN_RANKINGS = 3
"""Up to this many boosts each get a ranking of their own. More share one."""
SAME_DIRECTOR = 3
"""Explore's method lists at most this many films of one director in any ten, while it has others."""


def make_list(
    steered: Steered, method: Method, n: int, fill: bool = True, budget: Budget | None = None
) -> list[Recommendation]:
    """Films with all selected topics, then those with one fewer, and so on; in the last tier the topics take turns.

    Each tier has its own neighbourhoods and, with ``fill``, is topped up by relevance before the next one starts.
    A list that would take too long raises ``TooCostlyError``.
    """
    budget = budget or Budget()
    budget.allow_reasons(method, steered.batch, min(n, steered.batch.allowed_count))
    return explain_all(steered, arrange(steered, method, n, fill, budget))


def arrange(steered: Steered, method: Method, n: int, fill: bool = True, budget: Budget | None = None) -> list[Entry]:
    """The same films without their reasons, which cost more than a long list does."""
    lister = _Lister(steered, method, fill, budget or Budget())
    return lister.tiers(n) if steered.matches.shape[1] > 1 else lister.best(steered.batch.allowed, n)


class _Lister:
    def __init__(self, steered: Steered, method: Method, fill: bool, budget: Budget) -> None:
        self.steered = steered
        self.method = method
        self.fill = fill
        self.budget = budget
        self.boosted = _boosted(steered)
        self.counts = selected_counts(steered)

    def tiers(self, n: int) -> list[Entry]:
        entries: list[Entry] = []
        for groups in tiers(self.steered):
            if room := n - len(entries):
                entries += _take_turns([self.best(group, room) for group in groups])[:room]
        return self._with_every_topic(entries, n)

    def best(self, allowed: np.ndarray | None, n: int) -> list[Entry]:
        """The best ``n`` allowed films. Films of boosted topics take the first place and every third after it."""
        plain = self._ranked(allowed, n)
        lifted = [] if self.boosted is None else self._lifted(self.boosted, allowed, n)
        return _take_turns([lifted, plain[::2], plain[1::2]])[:n]

    def _lifted(self, boosted: csr_array, allowed: np.ndarray | None, n: int) -> list[Entry]:
        """The boosts take turns with their best films."""
        within = True if allowed is None else allowed
        if boosted.shape[1] <= OWN_RANKINGS:
            masks = (boosted.toarray().T > 0) & within
            return _take_turns([self._ranked(mask, n // 3 + 1) for mask in masks if mask.any()])
        by_boost: dict[int, list[Entry]] = {}
        for entry in self._ranked((np.diff(boosted.indptr) > 0) & within, n):
            for boost in boosted.indices[boosted.indptr[entry.item] : boosted.indptr[entry.item + 1]].tolist():
                by_boost.setdefault(boost, []).append(entry)
        return _take_turns(by_boost.values())

    def _ranked(self, allowed: np.ndarray | None, n: int) -> list[Entry]:
        batch = self.steered.batch.among(allowed)
        method = self.method
        candidates = np.flatnonzero(batch.candidates[0])
        wanted = min(n, len(candidates))
        spaced = method.browses and self.steered.steering.person is None
        depth = 2 * n if spaced else n
        ranking = self.budget.rank(method, batch, depth)
        k = method.parameters.get("k", wanted) if self.steered.steering.browsing or method.browses else wanted
        while k < wanted and ranking.items[0, wanted - 1] < 0:
            k = min(2 * k, wanted)
            ranking = self.budget.rank(method.model_copy(update={"k": k}), batch, depth)
        listed = ranking.items[0][ranking.items[0] >= 0]
        entries = [Entry(item, (ranking, place)) for place, item in enumerate(listed.tolist())]
        if spaced:
            entries = _spaced(entries, self.steered.catalogue.items["director"].take(listed).to_pylist())[:n]
        if self.fill and len(entries) < wanted:
            rest = np.setdiff1d(candidates, listed, assume_unique=True)
            order = np.lexsort((-batch.engine.popularity[rest], -method.fallback(batch)[0, rest]))
            entries += [Entry(item, None) for item in rest[order[: wanted - len(entries)]].tolist()]
        return entries

    def _with_every_topic(self, entries: list[Entry], n: int) -> list[Entry]:
        """Give each topic that higher tiers crowded out its best film, in place of the last one that can be spared."""
        matches = self.steered.matches
        for topic in matches.T:
            counts = self.counts * topic
            if not counts.any() or topic[[entry.item for entry in entries]].any():
                continue
            longer = entries + self._ranked(counts == counts.max(), 1)
            uses = Counter(chain.from_iterable(np.flatnonzero(matches[entry.item]) for entry in longer))
            spare = [entry for entry in entries if all(uses[own] > 1 for own in np.flatnonzero(matches[entry.item]))]
            if len(longer) <= n:
                entries = longer
            elif spare:
                entries = [entry for entry in longer if entry.item != spare[-1].item]
        return sorted(entries, key=lambda entry: -self.counts[entry.item])


def _boosted(steered: Steered) -> csr_array | None:
    """Films x the boosted themes and topics."""
    viewer, steering = steered.viewer, steered.steering
    if not steering.boosted and not steering.boosted_themes:
        return None
    return hstack([viewer.themes[:, list(steering.boosted_themes)], viewer.topics[:, list(steering.boosted)]], "csr")


def _spaced(entries: list[Entry], credits: list[str | None]) -> list[Entry]:
    """The same order, but a film waits while one of its directors has ``SAME_DIRECTOR`` of the last nine."""
    names = [directors(credit) for credit in credits]
    waiting, order = list(range(len(entries))), list[int]()
    while waiting:
        recent = Counter(name for at in order[-9:] for name in names[at])
        crowding = {name for name, count in recent.items() if count >= SAME_DIRECTOR}
        order.append(next((at for at in waiting if crowding.isdisjoint(names[at])), waiting[0]))
        waiting.remove(order[-1])
    return [entries[at] for at in order]


def _take_turns(lists: Iterable[list[Entry]]) -> list[Entry]:
    """The first of each list, then the second of each, and so on, without repeats."""
    entries: dict[int, Entry] = {}
    for entry in chain.from_iterable(zip_longest(*lists)):
        if entry:
            entries.setdefault(entry.item, entry)
    return list(entries.values())
