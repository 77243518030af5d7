"""A recommended film with its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from core.recommend.fitted.content import directors
from core.recommend.ranking.batch import Evidence, Ranking
from core.recommend.steering import Steered, Viewer
from core.topics.sensitive import is_sensitive

MOST_REASONS = 3
KINSHIP = 2
"""Under Explore's method, a reason that shares a theme or a director goes before one that adds up to twice as much."""

_CONSIDERED = 8
_MOST_SHARED = 3


class Entry(NamedTuple):
    """A listed film, before its reasons are found."""

    item: int
    source: tuple[Ranking, int] | None
    """Its ranking and its place there, or None if it only fills a list."""


class Shared(NamedTuple):
    """What a reason has in common with the recommended film. Themes are ids, the most central to both first."""

    directors: tuple[str, ...]
    actors: tuple[str, ...]
    themes: tuple[int, ...]
    tags: tuple[str, ...]
    """The rarest first."""


@dataclass(frozen=True)
class Recommendation:
    """``id`` and ``because`` hold the data set's own ids; ``item``, ``reasons`` and ``evidence`` hold positions."""

    item: int
    id: Any
    title: str
    score: float
    filled: bool
    """The method did not score it: it only fills a short list, and its score is 0."""
    selected: tuple[int, ...]
    """The selected topics that it has."""
    topics: tuple[int, ...]
    """Those, and then its other topics that the person has met."""
    because: tuple[Any, ...]
    """The seeds that added most to its score."""
    evidence: Evidence | None = field(repr=False, compare=False)
    """Every seed's part in the score, largest first."""
    terms: dict[str, float] = field(repr=False, compare=False)
    """A re-ranker's terms."""
    reasons: list[int] = field(default_factory=list, repr=False, compare=False)
    """``because``, as positions."""
    shared: tuple[Shared, ...] = field(default=(), repr=False)
    """One for each reason."""
    selected_themes: tuple[int, ...] = ()
    themes: tuple[int, ...] = ()
    """Those, and then its other themes, the most central first."""
    seen: bool = False
    """This person has seen it, which only a list for two with rewatches allows."""
    partner: "Recommendation | None" = field(default=None, repr=False)
    """In a list for two, the same film with the second person's reasons."""


def explain(steered: Steered, met: set[int], item: int, source: tuple[Ranking, int] | None) -> Recommendation:
    """The film at a place of a ranking or, without one, a film that fills the list. ``met`` are the person's topics."""
    return explain_all(steered, [Entry(item, source)], met)[0]


def explain_all(steered: Steered, entries: Sequence[Entry], met: set[int] | None = None) -> list[Recommendation]:
    viewer, steering, catalogue = steered.viewer, steered.steering, steered.catalogue
    met = set(viewer.topics[viewer.history.items].indices.tolist()) if met is None else met
    evidences = [_evidence(item, source) for item, source in entries]
    givers = [_givers(evidence) for evidence in evidences]
    films = _Films(viewer, list({*(item for item, _ in entries), *(seed for own in givers for seed in own)}))

    found = []
    for (item, source), evidence, amounts in zip(entries, evidences, givers, strict=True):
        ranking, place = source or (None, 0)
        kinship = KINSHIP if ranking and ranking.prefers_kin else 1
        worth = {seed: amount * (kinship if films.are_kin(seed, item) else 1) for seed, amount in amounts.items()}
        reasons = sorted(worth, key=worth.__getitem__, reverse=True)[:MOST_REASONS]
        topics, themes = _entries(viewer.topics, item), films.themes[item]
        selected = tuple(topic for topic in steering.selected if topic in topics)
        selected_themes = tuple(theme for theme in steering.themes if theme in themes)
        found.append(
            Recommendation(
                item=item,
                id=catalogue.ids[item],
                title=catalogue.titles[item],
                score=float(ranking.scores[0, place]) if ranking else 0.0,
                filled=ranking is None,
                selected=selected,
                topics=(*selected, *(topic for topic in topics if topic in met and topic not in selected)),
                because=tuple(catalogue.ids[seed] for seed in reasons),
                evidence=evidence,
                terms={name: float(values[0, place]) for name, values in ranking.terms.items()} if ranking else {},
                reasons=reasons,
                shared=tuple(films.shared(seed, item) for seed in reasons),
                seen=not steered.batch.unseen[0, item],
                selected_themes=selected_themes,
                themes=tuple(dict.fromkeys([*selected_themes, *sorted(themes, key=themes.__getitem__, reverse=True)])),
            )
        )
    return found


class _Films:
    """The credits, themes and tags of a list's films and of their reasons."""

    def __init__(self, viewer: Viewer, items: list[int]) -> None:
        self.tags = viewer.catalogue.tags
        credited = viewer.catalogue.items.select(["director", "cast"]).take(np.array(items, np.int32)).to_pydict()
        self.directors = dict(zip(items, map(directors, credited["director"]), strict=True))
        self.actors = dict(zip(items, credited["cast"], strict=True))
        self.themes = {item: _entries(viewer.themes, item) for item in items}

    def are_kin(self, seed: int, item: int) -> bool:
        same_theme = not self.themes[seed].keys().isdisjoint(self.themes[item])
        return same_theme or not set(self.directors[seed]).isdisjoint(self.directors[item])

    def shared(self, seed: int, item: int) -> Shared:
        ours, theirs = self.themes[item], self.themes[seed]
        themes = sorted(ours.keys() & theirs.keys(), key=lambda theme: -ours[theme] * theirs[theme])
        tags = set(self.tags.of(item).tolist()).intersection(self.tags.of(seed).tolist())
        tags = {tag for tag in tags if not is_sensitive(self.tags.names[tag])}
        rarest = sorted(tags, key=lambda tag: (self.tags.counts[tag], tag))[:_MOST_SHARED]
        return Shared(
            tuple(name for name in self.directors[item] if name in self.directors[seed]),
            tuple(name for name in self.actors[item] if name in self.actors[seed])[:_MOST_SHARED],
            tuple(themes[:_MOST_SHARED]),
            tuple(self.tags.names[tag] for tag in rarest),
        )


def _evidence(item: int, source: tuple[Ranking, int] | None) -> Evidence | None:
    return source[0].evidence(0, item).largest_first() if source and source[0].evidence else None


def _givers(evidence: Evidence | None) -> dict[int, float]:
    """The few seeds that add most, with what they add."""
    if evidence is None:
        return {}
    pairs = zip(evidence.seen[:_CONSIDERED].tolist(), evidence.amounts[:_CONSIDERED].tolist(), strict=True)
    return {seed: amount for seed, amount in pairs if amount > 0}


def _entries(matrix: csr_array, row: int) -> dict[int, float]:
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return dict(zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True))
