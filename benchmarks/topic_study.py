"""The measurements of topics in docs/topics.md: ``python -m benchmarks.topic_study --shared ../shared``."""

import time
import tracemalloc
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.study_tables import Table, arguments, print_table, read
from core.catalogue.assemble import assemble
from core.catalogue.catalogue import About, Labels
from core.profile.game import solve
from core.topics.build import build_topics
from core.topics.settings import TopicSettings
from core.topics.topics import Topics

SIMILARITIES = ("themes", "semantic", "cooccurrence", "paper")
BY_COOCCURRENCE = TopicSettings(tag_similarity="cooccurrence")
AS_IN_THE_PAPER = BY_COOCCURRENCE.replace(n_topics=1000, keep_notes=True)


def similarities(shared: Path) -> Table:
    """Topic sizes on ml-latest-small, and agreement with the paper's examples on its own catalogue."""
    small, large = read(shared, "ml-latest-small"), read(shared, "ml-20m-catalogue")
    yield "Similarity", "Topics", "Size deviation", "Largest", "One-tag topics", "Table 2 pairs kept"
    for similarity in SIMILARITIES:
        sizes = np.bincount(build_topics(small, TopicSettings().replace(tag_similarity=similarity)).topic_of_tag)
        kept = _pairs_kept(shared, build_topics(large, AS_IN_THE_PAPER.replace(tag_similarity=similarity)))
        yield similarity, len(sizes), f"{sizes.std():.2f}", sizes.max(), f"{np.mean(sizes == 1):.0%}", f"{kept:.0%}"


def linkages(shared: Path) -> Table:
    """The profiling paper's Table 1: tags in a topic under each linkage, with 1,000 topics of the ML-20M catalogue."""
    catalogue = read(shared, "ml-20m-catalogue")
    yield "Linkage", "Size deviation", "Smallest", "Largest"
    for linkage in ("complete", "average", "single"):
        sizes = np.bincount(build_topics(catalogue, AS_IN_THE_PAPER.replace(linkage=linkage)).topic_of_tag)
        yield linkage, f"{sizes.std():.2f}", sizes.min(), sizes.max()


def solvers(shared: Path) -> Table:
    """The worst coverage under fictitious play, as a share of the optimum, for every user of ml-latest-small."""
    catalogue = read(shared, "ml-latest-small")
    topics = build_topics(catalogue, BY_COOCCURRENCE)
    payoffs = [topics.shares[catalogue.history(user).items] for user in catalogue.user_ids.to_pylist()]
    shares = [solve(payoff).lower / solve(payoff, "exact").upper for payoff in payoffs]
    yield "Users", "Least share of the optimum"
    yield len(shares), f"{min(shares):.1%}"


def shortcut(shared: Path) -> Table:
    """What clustering only the commonest tags costs on the ML-20M catalogue, where all of them can be clustered."""
    catalogue = read(shared, "ml-20m-catalogue")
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
    yield "Synthetic catalogue", "Grouping", "Kept tags", "Themes", "Topics", "CPU seconds", "Peak MB"
    for name, films, tags, uses in (("ML-32M", 87_585, 20_000, 1_000_000), ("Tag genome", 13_816, 1_128, 700_000)):
        rng = np.random.default_rng(0)
        odds = (1 / np.arange(50, count + 50) for count in (films, tags))
        pairs = tuple(rng.choice(len(odd), uses, p=odd / odd.sum()).astype(np.int32) for odd in odds)
        matrix = csr_array((np.ones(uses, np.float32), pairs), shape=(films, tags)).sign()
        bare = assemble(About(name), {"id": list(range(films))})
        catalogue = replace(bare, tags=Labels([f"{tag:05}" for tag in range(tags)], matrix))
        for similarity in ("themes", "cooccurrence"):
            tracemalloc.start()
            start = time.process_time()
            topics = build_topics(catalogue, TopicSettings().replace(tag_similarity=similarity))
            seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            counts = (f"{count:,}" for count in (len(topics.tags.names), topics.themes.size, topics.size))
            yield f"{name} size", similarity, *counts, f"{seconds:.0f}", f"{peak / 1e6:,.0f}"


def _pairs_kept(shared: Path, topics: Topics) -> float:
    """Of the pairs of known tags that share a cluster in the paper's Table 2, the share that share a topic."""
    paper = (shared / "papers/tag-based-profiling.txt").read_text(encoding="utf-8")
    lines = paper.partition("\ncluster tags\n")[2].partition("\n\n")[0].splitlines()
    # A line of over 100 characters runs on to the next.
    text = "".join(line[:-1] if line.endswith("-") else line + (" " if len(line) > 100 else "\n") for line in lines)
    clusters = [[topics.find(tag) for tag in line.split(", ") if topics.knows(tag)] for line in text.splitlines()]
    return float(np.mean([first == second for cluster in clusters for first, second in combinations(cluster, 2)]))


def main() -> None:
    parts = {part.__name__: part for part in (similarities, linkages, solvers, shortcut, scale)}
    parser = arguments("Measure topics, and print Markdown tables.", parts)
    chosen = parser.parse_args()
    for name in chosen.only or parts:
        print_table(parts[name].__doc__, parts[name](chosen.shared))


if __name__ == "__main__":
    main()
