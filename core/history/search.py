"""Searching a catalogue as someone types a title, and its well-known films."""

import re

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from core.catalogue.catalogue import Catalogue
from core.catalogue.titles import title_key

_DATED = re.compile(r"(.*\S) +\(?((?:18|19|20)[0-9]{2})\)?")
_SEQUEL = re.compile(r"(: | and the ).*| (Part )?([2-9]|II|III|IV)$")
_LONGEST_QUERY = 60


class FilmSearch:
    """Forgives case, accents, punctuation, articles and typos. A year after the title narrows it."""

    def __init__(self, catalogue: Catalogue) -> None:
        others = catalogue.items["other_titles"].to_pylist()
        names = [(item, name) for item, title in enumerate(catalogue.titles) for name in (title, *others[item])]
        self._items = np.array([item for item, _ in names], np.int32)
        self._keys = [title_key(name) for _, name in names]
        self._plain = [name.casefold() for _, name in names]
        self._lengths = np.array([len(key) for key in self._keys])
        self._years = catalogue.years[self._items]
        self._fame = np.log1p(catalogue.popularity)[self._items] / np.log1p(catalogue.popularity.max(initial=1))

    def find(self, text: str, limit: int = 8) -> list[int]:
        """Positions in the catalogue. Among titles that fit about as well, the better known comes first."""
        text = text.strip()[:_LONGEST_QUERY]
        if not text:
            return []
        fits = self._fits(text)
        if dated := _DATED.fullmatch(text):
            fits = np.maximum(fits, 1.2 * self._fits(dated[1]) * (np.abs(self._years - int(dated[2])) <= 1))
        places = np.flatnonzero(fits)
        places = places[np.argsort(-(fits + 0.2 * self._fame)[places], kind="stable")]
        return list(dict.fromkeys(self._items[places[: 10 * limit]].tolist()))[:limit]

    def _fits(self, text: str) -> np.ndarray:
        """1 for the very title, less for its start, a part and a misspelling, and 0 for the rest."""
        key, plain = title_key(text), text.casefold()
        fits = np.zeros(len(self._keys))
        if len(key) > 3:
            for choices, worth in ((self._keys, 0.85), ([other[: len(key)] for other in self._keys], 0.75)):
                scores = process.cdist([key], choices, scorer=OSA.normalized_similarity, score_cutoff=0.7)[0]
                fits = np.maximum(fits, worth * scores)
        if len(key) > 6:
            scores = process.cdist([key], self._keys, scorer=fuzz.partial_ratio, score_cutoff=82)[0]
            fits = np.maximum(fits, 0.007 * scores * (self._lengths > len(key)))
        for place, (other, written) in enumerate(zip(self._keys, self._plain, strict=True)):
            if key in other or plain in written:
                starts = other.startswith(key) or written.startswith(plain)
                fits[place] = 1 if key == other else 0.92 if starts else 0.85 if f" {plain}" in written else 0.7
        return fits


def well_known(catalogue: Catalogue, count: int) -> list[int]:
    """Much-seen films, one for each series, with the decades taking turns, so that everyone knows a few."""
    firsts: dict[str, int] = {}
    for item in np.argsort(-catalogue.popularity, kind="stable")[: 4 * count].tolist():
        firsts.setdefault(title_key(_SEQUEL.sub("", catalogue.titles[item])), item)
    famous = np.array(list(firsts.values()))
    decades = np.nan_to_num(catalogue.years[famous]).clip(1960) // 10
    turns = np.zeros(len(famous))
    for decade in np.unique(decades):
        size = np.count_nonzero(decades == decade)
        turns[decades == decade] = np.arange(size) / size**0.3
    return famous[np.argsort(turns, kind="stable")[:count]].tolist()
