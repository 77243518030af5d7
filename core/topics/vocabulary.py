"""Which of a catalogue's tags are worth grouping."""

import numpy as np
from scipy.sparse import hstack

from core.catalogue.catalogue import Catalogue, Labels
from core.topics.lexicon import cues
from core.topics.spelling import fold_spellings, spelling_key

FEWEST_FILMS = 5
SMALL_CATALOGUE = 200
"""With fewer tagged films than this, rarer tags are kept if most films would otherwise have none."""

NOTES = frozenset(
    {
        # How a film was made, shown or sold
        "3d",
        "aftercreditsstinger",
        "based on novel",
        "based on novel or book",
        "directorial debut",
        "duringcreditsstinger",
        "female director",
        "imax",
        "independent film",
        "made for cable tv",
        "no opening credits",
        "number in title",
        "prequel",
        "reboot",
        "remake",
        "sequel",
        "short",
        "short film",
        "trans director",
        "tv movie",
        "woman director",
        # What a tagger did with it
        "albums i own",
        "bd-r",
        "clv",
        "dvd",
        "dvd-video",
        "favorite",
        "favorites",
        "favourite",
        "favourites",
        "imdb top 250",
        "in netflix queue",
        "seen live",
        "skab under tv",
        "to see",
    }
)
"""Tags that say nothing about a subject."""


def kept_tags(tags: Labels, keep_notes: bool) -> Labels:
    """The tags on at least five films, without production notes."""
    counts = _subject_counts(tags, keep_notes)
    tagged = _films_with(tags, counts > 0)
    wanted = tagged / 2 if tagged < SMALL_CATALOGUE else 1
    fewest = FEWEST_FILMS
    while fewest > 1 and _films_with(tags, counts >= fewest) < wanted:
        fewest -= 1
    return _select(tags, np.flatnonzero(counts >= fewest))


def folded_tags(catalogue: Catalogue, keep_notes: bool) -> Labels:
    """``kept_tags``, after the plurals and spellings of each tag have become one.

    Moods and styles that are cues of a named theme count as tags.
    """
    tags = fold_spellings(_with_moods(catalogue))
    notes = set() if keep_notes else set(map(spelling_key, NOTES))
    return kept_tags(_select(tags, np.flatnonzero([spelling_key(name) not in notes for name in tags.names])), True)


def genres_as_tags(genres: Labels, keep_notes: bool) -> Labels:
    """Every genre in use, case-folded like a tag. MovieLens's genre IMAX is a production note."""
    tags = Labels([name.casefold() for name in genres.names], genres.matrix)
    return _select(tags, np.flatnonzero(_subject_counts(tags, keep_notes)))


def _with_moods(catalogue: Catalogue) -> Labels:
    moods = _select(catalogue.moods, np.flatnonzero(cues(catalogue.moods.names).any(axis=1)))
    return Labels(catalogue.tags.names + moods.names, hstack([catalogue.tags.matrix, moods.matrix], format="csr"))


def _subject_counts(tags: Labels, keep_notes: bool) -> np.ndarray:
    return tags.counts * np.array([keep_notes or name not in NOTES for name in tags.names], dtype=bool)


def _select(labels: Labels, positions: np.ndarray) -> Labels:
    return Labels([labels.names[position] for position in positions], labels.matrix[:, positions].sorted_indices())


def _films_with(tags: Labels, chosen: np.ndarray) -> int:
    return int(np.count_nonzero(tags.matrix @ chosen.astype(np.float32)))
