"""The measurements in docs/topics.md: ``python -m benchmarks.topic_study --shared ../shared``."""

import argparse
import time
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import Catalogue, History, Labels
from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.profile.game import play, solve
from core.profile.settings import ProfileSettings
from core.profile.wheel import make_wheel
from core.topics.build import build_topics
from core.topics.settings import TopicSettings
from core.topics.topics import Topics

SIMILARITIES = ("cooccurrence", "paper", "semantic")
DIAL = (0.0, 0.5, 1.0)
WEDGES = 12
AS_IN_THE_PAPER = TopicSettings(n_topics=1000, keep_notes=True)

Table = Iterator[tuple[object, ...]]
"""A header, then rows."""


def similarities(shared: Path) -> Table:
    """Topic sizes on ml-latest-small, and agreement with the paper's examples on its own catalogue."""
    small, large = _read(shared, "ml-latest-small"), _read(shared, "ml-20m-catalogue")
    yield "Similarity", "Topics", "Size deviation", "Largest", "One-tag topics", "Table 2 pairs kept"
    for similarity in SIMILARITIES:
        sizes = np.bincount(build_topics(small, TopicSettings().replace(tag_similarity=similarity)).topic_of_tag)
        kept = _pairs_kept(shared, build_topics(large, AS_IN_THE_PAPER.replace(tag_similarity=similarity)))
        yield similarity, len(sizes), f"{sizes.std():.2f}", sizes.max(), f"{np.mean(sizes == 1):.0%}", f"{kept:.0%}"


def dial(shared: Path) -> Table:
    """Means over the users of ml-latest-small, with a random tenth of each history held out."""
    catalogue = _read(shared, "ml-latest-small")
    yield "Similarity", "Dial", "Worst seen film", "Held out: on the wheel", "In the top 12", "By chance", "Top 12 kept"
    for similarity in SIMILARITIES:
        topics = build_topics(catalogue, TopicSettings().replace(tag_similarity=similarity))
        rng = np.random.default_rng(0)
        users = [_hold_out(topics, catalogue.history(user), rng) for user in catalogue.user_ids.to_pylist()]
        for specificity, means in zip(DIAL, np.nanmean(users, axis=0), strict=True):
            yield similarity, specificity, *(f"{mean:.0%}" for mean in means)


def solvers(shared: Path) -> Table:
    """Both solvers on every user of ml-latest-small: the best of three runs, and medians within each band."""
    catalogue = _read(shared, "ml-latest-small")
    topics = build_topics(catalogue, TopicSettings())
    payoffs = [topics.shares[catalogue.history(user).items] for user in catalogue.user_ids.to_pylist()]
    yield "Films seen", "Users", "Fictitious play, ms", "HiGHS, ms", "Least speed-up", "Least share of the optimum"
    for fewest, most in ((20, 49), (50, 199), (200, 799), (800, 1999), (2000, 2999)):
        played, exact, shares = np.transpose([_race(game) for game in payoffs if fewest <= game.shape[0] <= most])
        medians = (f"{1000 * np.median(seconds):.1f}" for seconds in (played, exact))
        yield f"{fewest:,} to {most:,}", len(played), *medians, f"{min(exact / played):.1f}x", f"{min(shares):.1%}"


def shortcut(shared: Path) -> Table:
    """What clustering only the commonest tags costs on the ML-20M catalogue, where all of them can be clustered."""
    catalogue = _read(shared, "ml-20m-catalogue")
    yield "Tags clustered", "Size deviation", "Largest", "Table 2 pairs kept", "Pairs of the full clustering kept"
    full = build_topics(catalogue, AS_IN_THE_PAPER)
    tags = len(full.topic_of_tag)
    pairs = np.array([pair for topic in range(full.size) for pair in combinations(full.tags_of(topic), 2)])
    for share in (1, 0.7, 0.4):
        topics = build_topics(catalogue, AS_IN_THE_PAPER, most_clustered=round(share * tags))
        sizes, same = np.bincount(topics.topic_of_tag), np.equal(*topics.topic_of_tag[pairs].T).mean()
        yield f"{share:.0%}", f"{sizes.std():.2f}", sizes.max(), f"{_pairs_kept(shared, topics):.0%}", f"{same:.0%}"


def scale(shared: Path) -> Table:
    """Builds on synthetic tags with a long tail."""
    base = _read(shared, "ml-latest-small")
    yield "Synthetic catalogue", "Kept tags", "Topics", "CPU seconds", "Peak MB"
    for name, films, tags, uses in (("ML-32M", 87_585, 20_000, 1_000_000), ("Tag genome", 13_816, 1_128, 700_000)):
        rng = np.random.default_rng(0)
        odds = (1 / np.arange(50, count + 50) for count in (films, tags))
        pairs = tuple(rng.choice(len(odd), uses, p=odd / odd.sum()).astype(np.int32) for odd in odds)
        matrix = csr_array((np.ones(uses, np.float32), pairs), shape=(films, tags)).sign()
        tracemalloc.start()
        start = time.process_time()
        topics = build_topics(replace(base, tags=Labels([f"{tag:05}" for tag in range(tags)], matrix)), TopicSettings())
        seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield f"{name} size", f"{len(topics.tags.names):,}", f"{topics.size:,}", f"{seconds:.0f}", f"{peak / 1e6:,.0f}"


def _read(shared: Path, name: str) -> Catalogue:
    return read_catalogue(Source.pick({"data": shared / "data" / name, "tmdb": shared / "data/tmdb/movies.jsonl.gz"}))


def _pairs_kept(shared: Path, topics: Topics) -> float:
    """Of the pairs of known tags that share a cluster in the paper's Table 2, the share that share a topic."""
    paper = (shared / "papers/tag-based-profiling.txt").read_text(encoding="utf-8")
    lines = paper.partition("\ncluster tags\n")[2].partition("\n\n")[0].splitlines()
    # A line of over 100 characters runs on to the next.
    text = "".join(line[:-1] if line.endswith("-") else line + (" " if len(line) > 100 else "\n") for line in lines)
    known = set(topics.tags.names)
    clusters = [[topics.find(tag) for tag in line.split(", ") if tag in known] for line in text.splitlines()]
    return float(np.mean([first == second for cluster in clusters for first, second in combinations(cluster, 2)]))


def _hold_out(topics: Topics, whole: History, rng: np.random.Generator) -> list[list[float]]:
    """One user's row of the dial's table, for each position of the dial."""
    hidden = rng.permutation(len(whole.items)) < round(len(whole.items) / 10)
    known = History(whole.items[~hidden], whole.ratings[~hidden])
    games = [(history, play(topics, history, ProfileSettings())) for history in (known, whole)]
    tagged = np.setdiff1d(np.flatnonzero(np.diff(topics.shares.indptr)), known.items)
    held_out = np.intersect1d(tagged, whole.items)
    rows = []
    for specificity in DIAL:
        wheel, whole_wheel = (make_wheel(topics, history, solution, specificity) for history, solution in games)
        top = wheel.order[:WEDGES]
        reached = [_reached(topics, *case) for case in ((wheel.order, held_out), (top, held_out), (top, tagged))]
        rows.append([wheel.lower / wheel.upper, *reached, np.isin(whole_wheel.order[:WEDGES], top).mean()])
    return rows


def _reached(topics: Topics, chosen: np.ndarray, films: np.ndarray) -> float:
    """The share of the films that have one of the chosen topics."""
    hits = topics.shares @ np.bincount(chosen, minlength=topics.size) > 0
    return hits[films].mean() if len(films) else np.nan


def _race(payoff: csr_array) -> tuple[float, ...]:
    """Each solver's seconds, and the worst coverage under fictitious play as a share of the optimum."""
    runs = []
    for _ in range(3):
        start = time.thread_time()
        played = solve(payoff, "fictitious-play")
        middle = time.thread_time()
        exact = solve(payoff, "exact")
        runs.append((middle - start, time.thread_time() - middle))
    return *np.min(runs, axis=0), played.lower / exact.upper


def main() -> None:
    parts = {part.__name__: part for part in (similarities, dial, solvers, shortcut, scale)}
    parser = argparse.ArgumentParser(description="Measure topics and profiles, and print Markdown tables.")
    parser.add_argument("--shared", type=Path, required=True, help="the folder that holds data/ and papers/")
    parser.add_argument("--only", choices=list(parts), action="append", help="a part to run; by default, all")
    arguments = parser.parse_args()
    for name in arguments.only or parts:
        header, *rows = parts[name](arguments.shared)
        print(f"\n{parts[name].__doc__}\n")
        for row in (header, ["---"] * len(header), *rows):
            print("|", " | ".join(map(str, row)), "|", flush=True)


if __name__ == "__main__":
    main()
