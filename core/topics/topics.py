"""A catalogue's topics: groups of tags, and the films that have them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import Labels
from core.errors import TasteWheelError
from core.topics.sensitive import STAND_IN, is_sensitive
from core.topics.spelling import spelling_key
from core.topics.themes import Themes

_ARRAYS = ("topic_of_tag", "neighbours", "closeness", "theme_of_topic", "tag_fit")
ROUNDING = 1e-5
LONGEST = 200
"""No more of a text than this is read as a tag."""
OFF_THEME = 0.1
"""What keeps a topic's films in order where none of them has its theme."""


@dataclass(frozen=True, eq=False)
class Topics:
    """Topics are numbered from 0, in order of how common their commonest tag is."""

    tags: Labels
    """The tags that were kept."""
    topic_of_tag: np.ndarray
    shares: csr_array
    """Films x topics: the share of a film's kept tags that lie in the topic. These are the rows of the payoff M."""
    neighbours: np.ndarray
    """For each topic, the topics most like it, nearest first."""
    closeness: np.ndarray
    """The cosine between a topic's centre and that of each of its ``neighbours``."""
    themes: Themes
    theme_of_topic: np.ndarray
    """Every topic lies in one theme, and every theme has a topic."""
    tag_fit: np.ndarray
    """How well each tag speaks for its topic's theme, up to 1. It is 0 for a sensitive tag, and for a loose one, such
    as a city or a decade, which is in that theme only because no other is nearer."""

    @property
    def size(self) -> int:
        return self.shares.shape[1]

    @cached_property
    def labels(self) -> Labels:
        """Which films have which topics. A topic's name is its commonest tag."""
        ones = np.ones(self.shares.nnz, np.float32)
        matrix = csr_array((ones, self.shares.indices, self.shares.indptr), shape=self.shares.shape)
        return Labels([self.handle(topic) for topic in range(self.size)], matrix)

    @cached_property
    def sensitive_tags(self) -> np.ndarray:
        """A mask of the tags that may be searched for and muted, but never name a wedge, lead a card or are offered."""
        return np.array([is_sensitive(name) for name in self.tags.names], np.bool_)

    @cached_property
    def sensitive(self) -> np.ndarray:
        """A mask of the topics whose commonest tag is sensitive."""
        return self.sensitive_tags[[tags[0] for tags in self._tags_by_topic]]

    @cached_property
    def fit(self) -> np.ndarray:
        """The mean ``tag_fit`` of each topic, over the uses of its tags."""
        uses = self.tags.counts
        return np.bincount(self.topic_of_tag, uses * self.tag_fit) / np.bincount(self.topic_of_tag, uses)

    def in_theme(self, theme: int) -> np.ndarray:
        """A theme's topics. Those that account for most of it come first, and loose and sensitive ones last."""
        return self._topics_by_theme[theme]

    @cached_property
    def leads(self) -> np.ndarray:
        """A mask of the topics that come first in their theme."""
        return np.isin(np.arange(self.size), [topics[0] for topics in self._topics_by_theme])

    def films(self, topic: int) -> np.ndarray:
        """The topic's films, the most central first: much of the film is the topic, and it has the topic's theme."""
        column = self.shares[:, [topic]].tocoo()
        films = column.row
        # Two tags of six say more than one tag of one.
        tags = np.diff(self.tags.matrix.indptr)[films]
        centrality = np.sqrt(column.data * tags / (tags + 6)) * self.themes.familiarity[films]
        if self.fit[topic]:
            centrality *= OFF_THEME + self.themes.strength(self.theme_of_topic[topic], films)
        return films[np.argsort(-centrality, kind="stable")]

    def tags_of(self, topic: int) -> np.ndarray:
        """The positions in ``tags`` of a topic's tags, commonest first."""
        return self._tags_by_topic[topic]

    def handle(self, topic: int) -> str:
        """The topic's commonest tag, which stands for it in addresses and stored profiles."""
        return self.tags.names[self.tags_of(topic)[0]]

    def name(self, topic: int) -> str:
        """What to call the topic where nobody has asked for it: its commonest tag that is not sensitive."""
        return next((self.tags.names[tag] for tag in self.tags_of(topic) if not self.sensitive_tags[tag]), STAND_IN)

    def knows(self, tag: str) -> bool:
        """Whether ``find`` finds this tag."""
        return self._topic_with(tag) is not None

    def knows_theme(self, name: str) -> bool:
        """Whether a theme has this name."""
        return spelling_key(name[:LONGEST]) in self._theme_by_key

    def find(self, tag: str) -> int:
        """The topic that has this tag, in any letter case or spelling, singular or plural."""
        if (topic := self._topic_with(tag)) is None:
            raise TasteWheelError(f"No topic has the tag {tag[:60]!r}.{self._hint(tag)}")
        return topic

    def find_theme(self, text: str) -> int:
        """The theme that has this name, or else this tag."""
        if (theme := self._theme_by_key.get(spelling_key(text[:LONGEST]))) is not None:
            return theme
        if (topic := self._topic_with(text)) is None:
            hint = self._hint(text, [self.themes.names[theme] for theme in self.search_themes(text) if text.strip()])
            raise TasteWheelError(f"No theme has the name or tag {text[:60]!r}.{hint}")
        return int(self.theme_of_topic[topic])

    def search(self, text: str, limit: int = 20) -> list[tuple[int, str]]:
        """Topics with a tag that contains the text, or starts with another spelling of it, each with its best such tag.

        The very tag comes first, then tags with a word that starts so, then the rest; commoner tags lead within each.
        """
        found: dict[int, str] = {}
        for name in _matches(text, self._keys):
            found.setdefault(self._topic_by_name[name], name)
        return list(found.items())[:limit]

    def search_themes(self, text: str) -> list[int]:
        """Themes with the text in their name, and then those with it in a tag that speaks for them."""
        names = {_plain(name): theme for theme, name in enumerate(self.themes.names)}
        named = [names[name] for name in _matches(text, {name: spelling_key(name) for name in names})]
        tagged = [int(self.theme_of_topic[topic]) for topic, _ in self.search(text, self.size) if self.fit[topic]]
        return list(dict.fromkeys(named + tagged))

    def nearest(self, topic: int, n: int) -> np.ndarray:
        """Up to ``n`` other topics that have something in common with this one, nearest first. At most 32."""
        return self.neighbours[topic, :n][self.closeness[topic, :n] > ROUNDING]

    def to_stored(self) -> dict[str, Any]:
        """The values that ``core.storage.store`` saves."""
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        tags = {"tags": self.tags.matrix, "tags_names": self.tags.names}
        return {**tags, "shares": self.shares, **arrays, **self.themes.to_stored()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        arrays = {name: np.asarray(stored[name]) for name in _ARRAYS}
        tags = Labels(stored["tags_names"], stored["tags"])
        return cls(tags=tags, shares=stored["shares"], themes=Themes.from_stored(stored), **arrays)

    def _topic_with(self, tag: str) -> int | None:
        if (topic := self._topic_by_name.get(_plain(tag))) is not None:
            return topic
        return self._topic_by_key.get(spelling_key(tag[:LONGEST]))

    def _hint(self, text: str, first: Sequence[str] = ()) -> str:
        from rapidfuzz import fuzz, process

        wanted = _plain(text)[:100]
        near = process.extract(wanted, list(self._topic_by_name), scorer=fuzz.ratio, limit=3, score_cutoff=70)
        tags = [name for name, _, _ in near] + [name for _, name in self.search(wanted, 3) if wanted]
        names = [name for name in dict.fromkeys([*first, *tags]) if not is_sensitive(name)][:3]
        return f" Did you mean {' or '.join(map(repr, names))}?" if names else ""

    @cached_property
    def _tags_by_topic(self) -> list[np.ndarray]:
        ranked = np.lexsort((-self.tags.counts, self.topic_of_tag))
        return np.split(ranked, np.cumsum(np.bincount(self.topic_of_tag))[:-1])

    @cached_property
    def _topics_by_theme(self) -> list[np.ndarray]:
        ranked = np.lexsort((-(self.fit**2) * self.labels.counts, self.sensitive, self.theme_of_topic))
        return np.split(ranked, np.cumsum(np.bincount(self.theme_of_topic))[:-1])

    @cached_property
    def _topic_by_name(self) -> dict[str, int]:
        """Commonest tag first."""
        topics = self.topic_of_tag.tolist()
        return {self.tags.names[tag]: topics[tag] for tag in np.argsort(-self.tags.counts, kind="stable").tolist()}

    @cached_property
    def _keys(self) -> dict[str, str]:
        """Each tag's spelling key, commonest tag first."""
        return {name: spelling_key(name) for name in self._topic_by_name}

    @cached_property
    def _topic_by_key(self) -> dict[str, int]:
        return {key: self._topic_by_name[name] for name, key in reversed(self._keys.items())}

    @cached_property
    def _theme_by_key(self) -> dict[str, int]:
        return {spelling_key(name): theme for theme, name in enumerate(self.themes.names)}


def _matches(text: str, keys: dict[str, str]) -> list[str]:
    """The names that contain the text or whose key starts with its key, in the order that ``search`` gives."""
    wanted, key = _plain(text), spelling_key(text[:LONGEST])
    names = [name for name, other in keys.items() if wanted in name or other.startswith(key)]
    return sorted(names, key=lambda name: (name != wanted, keys[name] != key, f" {wanted}" not in f" {name}"))


def _plain(tag: str) -> str:
    return tag.strip().casefold()
