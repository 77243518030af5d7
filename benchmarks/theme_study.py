"""The measurements of themes and wheels in docs/topics.md: ``python -m benchmarks.theme_study --shared ../shared``.

People and films are split once, at random, into two halves. Settings were chosen on one (``--split validation``), and
the docs report the other.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, diags_array

from benchmarks.study_tables import Table, arguments, print_table, read
from core.catalogue.catalogue import Catalogue, History, Labels
from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.profile.game import play
from core.profile.settings import ProfileSettings
from core.profile.smooth import play_smoothly
from core.profile.wheel import Wheel, make_wheel
from core.topics import lexicon
from core.topics.build import build_topics
from core.topics.settings import TopicSettings
from core.topics.topics import Topics

SPLITS = ("validation", "test")
SETS = ("ml-latest-small", "ml-1m")
WEDGES = 12
FEWEST_FILMS = 100
HALVINGS = 500
"""Each person's history is halved as often as it takes to reach this many pairs of wheels."""


def halves(shared: Path, split: str) -> Table:
    """Wheels from two random halves of each history of 100 or more films: how many of their top 12 wedges agree."""
    yield "Data", "Wheel", "People", "Halves", "Strangers", "Difference", "Weight in the top 12", "Liked above disliked"
    for name in SETS:
        catalogue = read(shared, name)
        pairs, people = halved(catalogue, split)
        for label, weigh, films in _wheels(catalogue):
            weights = np.array([[weigh(history) for history in pair] for pair in pairs])
            own, strangers, error = agreement(weights, people)
            top = np.sort(weights)[..., -WEDGES:].sum(axis=-1).mean()
            difference = f"{100 * (own - strangers):.1f} ± {196 * error:.1f}"
            auc = liked_above_disliked(weights, pairs, films)
            yield name, label, people, f"{own:.0%}", f"{strangers:.0%}", difference, f"{top:.0%}", f"{auc:.3f}"


def opposites(shared: Path, split: str) -> Table:
    """Each person's wheel against that of someone who saw the same films and rated them the other way round."""
    yield "Data", "Top 6 shared", "Top 12 shared", "Top wedge is the same", "Top 6 wedges with a lift over 1"
    for name in SETS:
        catalogue = read(shared, name)
        topics, rows = build_topics(catalogue, TopicSettings()), []
        for history in histories(catalogue, split):
            own, other = (wheel(topics, replace(history, ratings=stars)) for stars in (history.ratings, _flip(history)))
            tops = [[wedge.id for wedge in each.themes] for each in (own, other)]
            shares = [len({*tops[0][:count]} & {*tops[1][:count]}) / count for count in (6, WEDGES, 1)]
            rows.append([*shares, float(np.mean([wedge.lift > 1 for wedge in own.themes[:6]]))])
        yield name, *(f"{mean:.0%}" for mean in np.mean(rows, axis=0))


def names(shared: Path, split: str) -> Table:
    """Of the films that TMDb's data puts in a theme, the share that the starter's own labels put there too."""
    catalogues = read(shared, SETS[0]), read_catalogue(Source())
    ids = sorted(set.intersection(*({each.ids[film] for film in _well_tagged(each)} for each in catalogues)))
    ids = [film for film in ids if film % 2 == SPLITS.index(split)]
    members = []
    for catalogue in catalogues:
        themes = build_topics(catalogue, TopicSettings()).themes
        has = themes.labels.matrix[np.searchsorted(catalogue.ids, ids)].toarray() > 0
        members.append(dict(zip(themes.names, has.T, strict=True)))
    tmdb, starter = members
    agreed = {name: starter[name][tmdb[name]] for name in tmdb if name in starter and tmdb[name].sum() >= 10}
    least = sorted(agreed, key=lambda name: agreed[name].mean())
    yield "Films", "Themes with 10 of them", "Agreed", "Themes with over half agreed", "The least agreed"
    worst = ", ".join(f"{name} ({agreed[name].mean():.0%})" for name in least[:3])
    overall = np.concatenate(list(agreed.values())).mean()
    yield len(ids), len(agreed), f"{overall:.0%}", sum(films.mean() > 0.5 for films in agreed.values()), worst


def inference(shared: Path, split: str) -> Table:
    """Themes inferred for a tenth of the well-tagged films, with keywords and ratings hidden, against their own."""
    yield "Data", "Themes", "From", "Films", "Given a theme", "First theme is right", "Precision", "Recall"
    by_kind = {entry.name for entry in lexicon.lexicon() if entry.kinds}
    for name in SETS:
        catalogue = read(shared, name)
        whole = build_topics(catalogue, TopicSettings())
        tagged = np.random.default_rng(0).permutation(_well_tagged(catalogue))
        hidden = tagged[SPLITS.index(split) :: 10]
        kept = diags_array(~np.isin(np.arange(catalogue.size), hidden), dtype=np.float32)
        bare = replace(
            catalogue,
            tags=Labels(catalogue.tags.names, _tidy(kept @ catalogue.tags.matrix)),
            ratings=_tidy(catalogue.ratings @ kept),
        )
        for source, known in (("Synopsis, genres and credits", bare), ("Title and genres", _without_text(bare))):
            themes = build_topics(known, TopicSettings()).themes
            for label, left_out in (("All", set()), ("Those that no genre or year gives", by_kind)):
                judged = {*whole.themes.names} - left_out
                truths = [{whole.themes.names[theme] for theme in whole.themes.of(film)} & judged for film in hidden]
                guesses = [[themes.names[t] for t in themes.of(film) if themes.names[t] in judged] for film in hidden]
                both = list(zip(guesses, truths, strict=True))
                right = sum(len(truth & {*guess}) for guess, truth in both)
                first = np.mean([guess[0] in truth for guess, truth in both if guess])
                given = np.mean([bool(guess) for guess in guesses])
                figures = given, first, right / sum(map(len, guesses)), right / sum(map(len, truths))
                yield name, label, source, len(hidden), *(f"{figure:.0%}" for figure in figures)


def histories(catalogue: Catalogue, split: str) -> list[History]:
    """Those of up to ``HALVINGS`` of the split's people."""
    rows = np.random.default_rng(0).permutation(np.flatnonzero(np.diff(catalogue.ratings.indptr) >= FEWEST_FILMS))
    return [catalogue.history(catalogue.user_ids[row].as_py()) for row in rows[SPLITS.index(split) :: 2][:HALVINGS]]


def halved(catalogue: Catalogue, split: str) -> tuple[list[list[History]], int]:
    """Pairs of halves, in rounds of one for each person, and the number of people."""
    random, people, pairs = np.random.default_rng(1), histories(catalogue, split), []
    for history in people * max(HALVINGS // len(people), 1):
        first = random.permutation(len(history.items)) < len(history.items) // 2
        pairs.append([History(history.items[part], history.ratings[part]) for part in (first, ~first)])
    return pairs, len(people)


def wheel(topics: Topics, history: History, coverage: float = 0.0) -> Wheel:
    marks = play_smoothly(topics.themes, history, ProfileSettings()) if coverage < 1 else None
    return make_wheel(topics, history, marks, play(topics, history, ProfileSettings()) if coverage else None, coverage)


def agreement(weights: np.ndarray, people: int) -> tuple[float, float, float]:
    """The top wedges shared by a person's halves, and by strangers' halves, and the difference's standard error.

    Both are shares of 12, even where a wheel has fewer wedges.
    """
    tops = (np.argsort(np.argsort(-weights, kind="stable")) < WEDGES) & (weights > 0)
    rounds = tops.reshape(-1, people, 2, weights.shape[-1]).astype(np.float32)
    shared = (rounds[:, :, 0] @ rounds[:, :, 1].transpose(0, 2, 1)).mean(axis=0) / WEDGES
    own = shared.diagonal()
    strangers = (shared.sum(axis=1) - own) / (people - 1)
    return own.mean(), strangers.mean(), (own - strangers).std() / people**0.5


def liked_above_disliked(weights: np.ndarray, pairs: list[list[History]], films: csr_array) -> float:
    """The chance that one half's wheel covers a liked film of the other half (4 or more) better than a disliked one."""
    chances = []
    for (first, _), (_, other) in zip(weights, pairs, strict=True):
        covered = films[other.items] @ first
        liked, disliked = covered[other.ratings >= 4], covered[other.ratings <= 2.5]
        if len(liked) and len(disliked):
            chances.append((1 + np.sign(liked[:, None] - disliked).mean()) / 2)
    return float(np.mean(chances))


def _wheels(catalogue: Catalogue) -> Iterator[tuple[str, Callable[[History], np.ndarray], csr_array]]:
    """Each kind of wheel: its name, its weights for a history, and films x its wedges."""
    topics, papers = (build_topics(catalogue, TopicSettings(tag_similarity=way)) for way in ("themes", "cooccurrence"))
    shares = topics.themes.shares

    def frequency(history: History) -> np.ndarray:
        counts = topics.themes.labels.matrix[history.items].sum(axis=0)
        return counts / counts.sum()

    yield "The default", lambda history: wheel(topics, history).theme_weights, shares
    yield "Coverage 0.5", lambda history: wheel(topics, history, 0.5).theme_weights, shares
    yield "Coverage 1", lambda history: wheel(topics, history, 1).theme_weights, shares
    yield "The themes seen most", frequency, shares
    yield "The paper's game and topics", lambda history: wheel(papers, history, 1).weights, papers.shares


def _well_tagged(catalogue: Catalogue) -> np.ndarray:
    return np.flatnonzero(np.diff(catalogue.tags.matrix.indptr) >= 5)


def _flip(history: History) -> np.ndarray:
    """The same ratings, given out in the opposite order."""
    ranks = np.argsort(np.lexsort((np.random.default_rng(0).random(len(history.items)), history.ratings)))
    return np.sort(history.ratings)[::-1][ranks]


def _tidy(matrix: csr_array) -> csr_array:
    matrix = csr_array(matrix)
    matrix.eliminate_zeros()
    return matrix.sorted_indices()


def _without_text(catalogue: Catalogue) -> Catalogue:
    items = catalogue.items
    for name, blank in (("synopsis", None), ("director", None), ("cast", [])):
        column = pa.array([blank] * catalogue.size, items[name].type)
        items = items.set_column(items.column_names.index(name), name, column)
    return replace(catalogue, items=items)


def main() -> None:
    parts = {part.__name__: part for part in (halves, opposites, names, inference)}
    parser = arguments("Measure themes and wheels, and print Markdown tables.", parts)
    parser.add_argument("--split", choices=SPLITS, default="test", help="choose settings on validation only")
    chosen = parser.parse_args()
    for name in chosen.only or parts:
        print_table(parts[name].__doc__, parts[name](chosen.shared, chosen.split))


if __name__ == "__main__":
    main()
