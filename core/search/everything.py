"""One search for all that can steer a list: films, directors and actors, themes, topics, moods and genres."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from core.catalogue.catalogue import Catalogue, Labels
from core.recommend.credits import Credits
from core.search.films import FilmSearch
from core.search.names import INSIDE, WHOLE, WORD_START, Names, best_first, fame_bonus
from core.storage.store import Store
from core.topics.lexicon import lexicon
from core.topics.sensitive import is_sensitive
from core.topics.spelling import spelling_key
from core.topics.topics import Topics

Kind = Literal["film", "person", "theme", "topic", "mood", "genre"]

_THEME_BONUS = 0.28
_TAG_BONUS = 0.04
_FILTER_BONUS = 0.3
"""What each kind gains on films and people, so that "western" leads to the theme before a film of that name."""
_BY_CUE = 0.85
"""A theme fits this much less for a word that only speaks for it."""
_SHORTEST_STEM = 4
"""A shorter text finds only tags that have it as a word: "sad" is not the start of "sadism"."""
_MARGIN = 0.42
"""A hit that scores so much below the best is noise."""
_MOST_OF_A_KIND = {"film": 6, "person": 3, "theme": 2, "topic": 3, "mood": 2, "genre": 1}


class Hit(NamedTuple):
    kind: Kind
    name: str
    """What ``Model.recommend`` takes: as ``like``, ``person``, ``themes``, ``topics``, ``mood`` or ``genre``."""
    place: int
    """The film's position in the catalogue, a theme's or a topic's id, or a place among the others of its kind."""
    films: int
    """How many films it has."""


class Search:
    def __init__(
        self,
        catalogue: Catalogue,
        topics: Topics,
        films: FilmSearch,
        credits: Credits,
        audience: np.ndarray,
        store: Store,
    ) -> None:
        """The key of ``store`` must stand for the catalogue's items."""
        self._catalogue = catalogue
        self._topics = topics
        self._films = films
        self._credits = credits
        self._people_names = Names(_people(credits), len(credits.names), store.built_by(__name__))

        themes = topics.themes.names
        words = [(theme, word) for theme, name in enumerate(themes) for word in name.split() if len(word) > 3]
        self._theme_names = Names([*enumerate(themes), *words], len(themes))
        self._theme_cues = {
            spelling_key(cue): themes.index(entry.name)
            for entry in lexicon()
            if entry.name in themes
            for cue in (*entry.moods, *entry.sure)
        }

        self._tag_names = Names(enumerate(topics.tags.names), len(topics.tags.names))
        self._tag_keys = np.array([spelling_key(tag) for tag in topics.tags.names], object)
        moods = catalogue.moods
        self._repeats_a_mood = np.isin(topics.tags.names, moods.names)

        self._filters: dict[Kind, Labels] = {"mood": moods, "genre": catalogue.genres}
        self._filter_names = {
            kind: Names(enumerate(each.names), len(each.names)) for kind, each in self._filters.items()
        }
        self._bonuses = {
            "film": films.fame,
            "person": fame_bonus(credits.films @ audience),
            "theme": _THEME_BONUS,
            "topic": _TAG_BONUS + fame_bonus(topics.tags.counts),
            "mood": _FILTER_BONUS,
            "genre": _FILTER_BONUS - _TAG_BONUS,
        }

    def find(self, text: str, limit: int = 9) -> list[Hit]:
        """The best hits of any kind. Typos are looked for only if nothing has a word that starts with the text."""
        fits = self._fits(text, typos=False)
        if max(each.max(initial=0) for each in fits.values()) < WORD_START:
            fits = self._fits(text, typos=True)
        scored: dict[tuple[str, int], tuple[float, Hit]] = {}
        for kind, fit in fits.items():
            scores = (fit + self._bonuses[kind]) * (fit > 0)
            for place in best_first(scores, _MOST_OF_A_KIND[kind]):
                hit = self._hit(kind, place)
                scored.setdefault((kind, hit.place), (scores[place], hit))
        ranked = sorted(scored.values(), key=lambda pair: -pair[0])
        return [hit for score, hit in ranked[:limit] if score > ranked[0][0] - _MARGIN]

    def _fits(self, text: str, typos: bool) -> dict[Kind, np.ndarray]:
        """Only a title is found by a piece from the middle of a word."""
        fits: dict[Kind, np.ndarray] = {kind: names.fits(text, typos) for kind, names in self._filter_names.items()}
        fits["person"] = self._people_names.fits(text, typos)
        fits["topic"] = self._tag_fits(text, typos) * ~self._repeats_a_mood
        fits["theme"] = self._theme_names.fits(text, typos)
        for each in fits.values():
            each[each == INSIDE] = 0
        if (cued := self._theme_cues.get(spelling_key(text))) is not None:
            fits["theme"][cued] = max(fits["theme"][cued], _BY_CUE)
        return fits | {"film": self._films.fits(text, typos)}

    def _tag_fits(self, text: str, typos: bool) -> np.ndarray:
        """A sensitive tag is offered only to someone who spells out such a word."""
        fits = self._tag_names.fits(text, typos)
        word = text.strip().casefold()
        if len(word) < _SHORTEST_STEM:
            for tag in np.flatnonzero(fits):
                fits[tag] *= word in self._topics.tags.names[tag].split()
        fits[self._tag_keys == spelling_key(text)] = WHOLE
        return fits if is_sensitive(text) else fits * ~self._topics.sensitive_tags

    def _hit(self, kind: Kind, place: int) -> Hit:
        topics = self._topics
        if kind == "film":
            return Hit("film", self._catalogue.dated_title(place), place, 1)
        if kind == "person":
            return Hit("person", self._credits.names[place].as_py(), place, len(self._credits.films_of(place)))
        if kind == "theme":
            return Hit("theme", topics.themes.names[place], place, int(topics.themes.labels.counts[place]))
        if kind in self._filters:
            labels = self._filters[kind]
            return Hit(kind, labels.names[place], place, int(labels.counts[place]))
        topic = int(topics.topic_of_tag[place])
        size = int(topics.labels.counts[topic])
        return Hit("topic", topics.tags.names[place], topic, size)


def _people(credits: Credits) -> Iterator[tuple[int, str]]:
    """Each person goes by their surname too."""
    for person, name in enumerate(credits.names.to_pylist()):
        yield person, name
        yield person, name.rpartition(" ")[2]
