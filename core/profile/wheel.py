"""A profile as a person sees it: weighted topics, their personal names, and why each is there."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from core.catalogue.catalogue import History
from core.errors import TasteWheelError
from core.profile.game import Solution
from core.topics.topics import Topics

BOOST = 1.25


@dataclass(frozen=True, eq=False)
class Wheel:
    """One person's weights. The look-ups work for any topic, and give films as positions in the catalogue."""

    topics: Topics
    history: History
    solution: Solution
    payoff: csr_array
    """The rows of ``topics.shares`` for the seen films."""
    tag_counts: np.ndarray
    """How many seen films have each tag."""
    weights: np.ndarray
    """Over all topics, with sum 1."""
    order: np.ndarray
    """The topics with weight, heaviest first."""

    @cached_property
    def lower(self) -> float:
        """How well these weights cover the least covered tagged film."""
        return min(float((self.payoff @ self.weights)[np.diff(self.payoff.indptr) > 0].min()), self.upper)

    @property
    def upper(self) -> float:
        """No weights cover every tagged film better than this."""
        return self.solution.upper

    def met(self, topic: int) -> dict[int, int]:
        """The topic's tags that the person has met, with their numbers of seen films, most met first."""
        tags = self.topics.tags_of(topic)
        pairs = zip(tags.tolist(), self.tag_counts[tags].tolist(), strict=True)
        return dict(sorted((pair for pair in pairs if pair[1]), key=lambda pair: -pair[1]))

    def name(self, topic: int) -> str:
        """The topic's tag that is commonest in the seen films. Ties go to the tag commoner in the catalogue."""
        tags = self.topics.tags_of(topic)
        return self.topics.tags.names[tags[self.tag_counts[tags].argmax()]]

    def label(self, topic: int) -> tuple[str, ...]:
        """The name, and up to two more tags where the name alone would mislead.

        The next most met tag is added when the name is on half of the topic's seen films or fewer. Then the commonest
        other tag is added when those are used on under half as many films as the topic has in the whole catalogue.
        """
        met = self.met(topic)
        tags = self.topics.tags_of(topic).tolist()
        shown = list(met or tags)[:1]
        if met and 2 * met[shown[0]] <= len(self.films(topic)):
            shown = list(met)[:2]
        if 2 * self.topics.tags.counts[shown].sum() < self.topics.labels.counts[topic]:
            shown.append(next(tag for tag in tags if tag not in shown))
        return tuple(self.topics.tags.names[tag] for tag in shown)

    def films(self, topic: int) -> np.ndarray:
        """The seen films that the topic covers, in the catalogue's order."""
        return self.history.items[self._column(topic)[0]]

    def dependants(self, topic: int) -> np.ndarray:
        """The niche films that hold the topic in the game's profile, most dependent first.

        These are the films that the film player picks and that would fall below the game's lower bound without the
        topic. They are ranked by their part in the topic's payoff, p[film] M[film, topic].
        """
        rows, shares = self._column(topic)
        stakes = self.solution.film_weights[rows] * shares
        without = self._game_coverage[rows] - self.solution.topic_weights[topic] * shares
        needy = (stakes > 0) & (without < self.solution.lower * (1 - 1e-9))
        return self.history.items[rows[needy][np.argsort(-stakes[needy], kind="stable")]]

    def unexplored(self, n: int) -> list[tuple[int, int]]:
        """Topics that no seen film has, each with the topic on the wheel that it is next to.

        Pairs are ranked by closeness times the own topic's weight, and each own topic leads to one suggestion.
        """
        neighbours = self.topics.neighbours[self.order]
        strange = (np.diff(self._by_topic.indptr) == 0) & (self.weights == 0)
        pulls = self.topics.closeness[self.order] * strange[neighbours] * self.weights[self.order, None]
        found: dict[int, int] = {}
        for row in np.argsort(-pulls.max(axis=1, initial=0), kind="stable"):
            if len(found) >= n or pulls[row].max(initial=0) <= 0:
                break
            found.setdefault(int(neighbours[row, pulls[row].argmax()]), int(self.order[row]))
        return list(found.items())

    def _column(self, topic: int) -> tuple[np.ndarray, np.ndarray]:
        """The payoff's rows that have this topic, and their shares."""
        start, stop = self._by_topic.indptr[topic : topic + 2]
        return self._by_topic.indices[start:stop], self._by_topic.data[start:stop]

    @cached_property
    def _by_topic(self) -> csc_array:
        return self.payoff.tocsc()

    @cached_property
    def _game_coverage(self) -> np.ndarray:
        return self.payoff @ self.solution.topic_weights


def make_wheel(
    topics: Topics,
    history: History,
    solution: Solution,
    specificity: float = 1.0,
    boosted: Iterable[int] = (),
    muted: Iterable[int] = (),
) -> Wheel:
    """Blend tag frequency (``specificity`` 0) with the game's profile (1), then apply the person's edits.

    A muted topic loses its weight. A boosted one gains ``BOOST`` times that of the heaviest topic, and so leads.
    """
    tag_counts = np.bincount(topics.tags.matrix[history.items].indices, minlength=len(topics.topic_of_tag))
    frequency = np.bincount(topics.topic_of_tag, tag_counts) / tag_counts.sum()
    allowed = np.ones(topics.size, dtype=bool)
    allowed[list(muted)] = False
    weights = ((1 - specificity) * frequency + specificity * solution.topic_weights) * allowed
    if not weights.any():
        weights = frequency * allowed
    weights[[topic for topic in boosted if allowed[topic]]] += BOOST * (weights.max() or 1)
    if not weights.any():
        raise TasteWheelError("Every topic of this profile is muted. Bring one back to see the wheel.")
    weights /= weights.sum()
    weighted = np.flatnonzero(weights)
    order = weighted[np.lexsort((-frequency[weighted], -weights[weighted]))]
    return Wheel(topics, history, solution, topics.shares[history.items], tag_counts, weights, order)
