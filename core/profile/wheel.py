"""A profile as a person sees it: weighted themes and topics, their personal names, and why each is there."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from core.catalogue.catalogue import History
from core.errors import TasteWheelError
from core.profile.game import Solution
from core.profile.record import Record
from core.profile.wedges import Wedge, make_wedge
from core.topics.sensitive import STAND_IN
from core.topics.topics import Topics

BOOST = 1.25
MOST_DISLIKED = 5


@dataclass(frozen=True, eq=False)
class Wheel:
    """One person's weights. The look-ups work for any theme or topic, and give films as positions in the catalogue."""

    topics: Topics
    history: History
    marks: Solution | None
    """The smooth game over themes, which finds what marks the person out. It is not played at a ``coverage`` of 1."""
    covers: Solution | None
    """The paper's game over topics, which covers every film. It is not played at a ``coverage`` of 0."""
    coverage: float
    payoff: csr_array
    """The rows of ``topics.shares`` for the seen films."""
    tag_counts: np.ndarray
    """How many seen films have each tag."""
    weights: np.ndarray
    """Over all topics, with sum 1."""
    order: np.ndarray
    """The topics with weight, heaviest first."""

    @cached_property
    def theme_weights(self) -> np.ndarray:
        """Over all themes, with sum 1. A theme weighs as much as its topics together."""
        return np.bincount(self.topics.theme_of_topic, self.weights, self.topics.themes.size)

    @cached_property
    def themes(self) -> tuple[Wedge, ...]:
        """The themes with weight, heaviest first."""
        order = np.argsort(-self.theme_weights, kind="stable")
        return tuple(map(self.theme, order[: np.count_nonzero(self.theme_weights)].tolist()))

    @cached_property
    def not_for_you(self) -> tuple[Wedge, ...]:
        """Up to five themes that the person sees and rates low, the clearest case first."""
        return tuple(map(self.theme, self._record.disliked[:MOST_DISLIKED].tolist()))

    def theme(self, theme: int) -> Wedge:
        """Any theme as this person has met it, whether or not it is on the wheel."""
        own = self.topics.in_theme(theme)
        topics = own[np.argsort(-self.weights[own], kind="stable")]
        return make_wedge(self._record, theme, float(self.theme_weights[theme]), topics[self.weights[topics] > 0])

    @cached_property
    def least_covered(self) -> float:
        """How well these weights cover the least covered tagged film."""
        covered = (self.payoff @ self.weights)[np.diff(self.payoff.indptr) > 0]
        return float(covered.min()) if len(covered) else 0.0

    @property
    def lower(self) -> float:
        """The value of the game is at least this. For the paper's game alone, it is that of the weights shown."""
        if self.marks is None:
            return min(self.least_covered, self.upper)
        return sum(share * game.lower for share, game in self._games)

    @property
    def upper(self) -> float:
        """The value of the game is at most this. Between the dial's ends, the game is the weighted sum of the two."""
        return sum(share * game.upper for share, game in self._games)

    def met(self, topic: int) -> dict[int, int]:
        """The topic's tags that the person has met, with their numbers of seen films, most met first."""
        tags = self.topics.tags_of(topic)
        pairs = zip(tags.tolist(), self.tag_counts[tags].tolist(), strict=True)
        return dict(sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1]))

    def name(self, topic: int) -> str:
        """The topic's tag that is commonest in the seen films, and is not sensitive.

        Ties go to the tag that is commoner in the catalogue.
        """
        tags = self._presentable(topic)
        return self.topics.tags.names[tags[self.tag_counts[tags].argmax()]] if len(tags) else STAND_IN

    def label(self, topic: int) -> tuple[str, ...]:
        """The name, and up to two more tags where the name alone would mislead. None is sensitive.

        The next most met tag is added when the name is on half of the topic's seen films or fewer. Then the commonest
        other tag is added when those are used on under half as many films as the topic has in the whole catalogue.
        """
        tags = self._presentable(topic).tolist()
        if not tags:
            return (STAND_IN,)
        met = [tag for tag in self.met(topic) if tag in tags]
        shown = (met or tags)[:1]
        if met and 2 * self.tag_counts[shown[0]] <= len(self.films(topic)):
            shown = met[:2]
        if 2 * self.topics.tags.counts[shown].sum() < self.topics.labels.counts[topic]:
            shown += [tag for tag in tags if tag not in shown][:1]
        return tuple(self.topics.tags.names[tag] for tag in shown)

    def films(self, topic: int) -> np.ndarray:
        """The seen films that the topic covers, in the catalogue's order."""
        return self.history.items[self._by_topic.indices[slice(*self._by_topic.indptr[topic : topic + 2])]]

    def unexplored(self, n: int) -> list[tuple[int, int]]:
        """Topics that no seen film has, each with the topic on the wheel that it is next to. None is sensitive.

        Pairs are ranked by closeness times the own topic's weight, and each own topic leads to one suggestion.
        """
        neighbours = self.topics.neighbours[self.order]
        strange = (np.diff(self._by_topic.indptr) == 0) & (self.weights == 0) & ~self.topics.sensitive
        pulls = self.topics.closeness[self.order] * strange[neighbours] * self.weights[self.order, None]
        pulls[self.topics.sensitive[self.order]] = 0
        found: dict[int, int] = {}
        for row in np.argsort(-pulls.max(axis=1, initial=0), kind="stable"):
            if len(found) >= n or pulls[row].max(initial=0) <= 0:
                break
            found.setdefault(int(neighbours[row, pulls[row].argmax()]), int(self.order[row]))
        return list(found.items())

    def _presentable(self, topic: int) -> np.ndarray:
        tags = self.topics.tags_of(topic)
        return tags[~self.topics.sensitive_tags[tags]]

    @cached_property
    def _by_topic(self) -> csc_array:
        return self.payoff.tocsc()

    @cached_property
    def _record(self) -> Record:
        return Record(self.topics.themes, self.history)

    @property
    def _games(self) -> list[tuple[float, Solution]]:
        games = (1 - self.coverage, self.marks), (self.coverage, self.covers)
        return [(share, game) for share, game in games if game is not None]


def make_wheel(
    topics: Topics,
    history: History,
    marks: Solution | None,
    covers: Solution | None = None,
    coverage: float = 0.0,
    boosted: Iterable[int] = (),
    muted: Iterable[int] = (),
    boosted_themes: Iterable[int] = (),
    muted_themes: Iterable[int] = (),
) -> Wheel:
    """Blend the smooth game's profile (``coverage`` 0) with the paper's (1), then apply the person's edits.

    A muted topic or theme loses its weight. A boosted topic gains ``BOOST`` times that of the heaviest topic, and a
    boosted theme as much of the heaviest theme's, so each leads its kind.
    """
    tag_counts = np.bincount(topics.tags.matrix[history.items].indices, minlength=len(topics.topic_of_tag))
    frequency = np.bincount(topics.topic_of_tag, tag_counts) / max(tag_counts.sum(), 1)
    payoff = topics.shares[history.items]
    parts = _parts_of_themes(topics, history, np.ones(len(history.items)) if marks is None else marks.film_weights)
    weights = np.zeros(topics.size)
    if marks is not None:
        weights += (1 - coverage) * marks.topic_weights[topics.theme_of_topic] * parts
    if covers is not None:
        weights += coverage * covers.topic_weights

    allowed = ~np.isin(topics.theme_of_topic, list(muted_themes))
    allowed[list(muted)] = False
    weights *= allowed
    if not weights.any():
        weights = frequency * allowed
    weights[[topic for topic in boosted if allowed[topic]]] += BOOST * (weights.max() or 1)
    heaviest = np.bincount(topics.theme_of_topic, weights).max() or 1
    for theme in boosted_themes:
        own = parts * allowed * (topics.theme_of_topic == theme)
        weights += BOOST * heaviest * own / (own.sum() or 1)
    if not weights.any():
        raise TasteWheelError("Every topic of this profile is muted. Bring one back to see the wheel.")
    weights /= weights.sum()
    weighted = np.flatnonzero(weights)
    order = weighted[np.lexsort((-frequency[weighted], -weights[weighted]))]
    return Wheel(topics, history, marks, covers, coverage, payoff, tag_counts, weights, order)


def _parts_of_themes(topics: Topics, history: History, film_weights: np.ndarray) -> np.ndarray:
    """Each topic's part of its theme, by the seen films that have both, and by how well their tags speak for the theme.

    A theme that was met through no such tag goes to its first topic.
    """
    uses = topics.tags.matrix[history.items].tocoo()
    topic_of_use = topics.topic_of_tag[uses.col]
    has_theme = topics.themes.labels.matrix[history.items].toarray()[uses.row, topics.theme_of_topic[topic_of_use]]
    parts = np.bincount(topic_of_use, film_weights[uses.row] * has_theme * topics.tag_fit[uses.col], topics.size)
    totals = np.bincount(topics.theme_of_topic, parts)[topics.theme_of_topic]
    return np.divide(parts, totals, out=topics.leads.astype(np.float64), where=totals > 0)
