"""From a catalogue's tags to its topics (Faggioli, Polato and Aiolli 2019, section 2.2)."""

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import Catalogue, Labels
from core.errors import TasteWheelError
from core.progress import Progress, silent
from core.topics.clustering import cluster
from core.topics.settings import MOST_CLUSTERED, TopicSettings
from core.topics.similarity import TagVectors, unit_rows
from core.topics.topics import Topics
from core.topics.vocabulary import genres_as_tags, kept_tags

TAGS_A_TOPIC = 4.5
FEWEST_TOPICS = 8
NEIGHBOURS = 32
"""How many of its nearest topics each topic remembers."""
BLOCK = 1_000


def build_topics(
    catalogue: Catalogue, settings: TopicSettings, progress: Progress = silent, most_clustered: int = MOST_CLUSTERED
) -> Topics:
    """Group the catalogue's tags into topics, or make each genre a topic when it has no tags.

    Only the ``most_clustered`` commonest tags are clustered. Each rarer one joins the topic that it is most like.
    """
    progress("Grouping tags into topics", None)
    tags = kept_tags(catalogue.tags, settings.keep_notes)
    by_genre = not tags.names
    if by_genre:
        tags = genres_as_tags(catalogue.genres, settings.keep_notes)
    if not tags.names:
        raise TasteWheelError(
            f"{catalogue.about.name} has neither tags nor genres to make topics from. "
            "Add a table of tags to it, or name TMDb data with --tmdb."
        )
    by_count = np.argsort(-tags.counts, kind="stable")
    common, rare = np.sort(by_count[:most_clustered]), by_count[most_clustered:]
    size = len(common) if by_genre else _topic_count(settings.n_topics, len(by_count), len(common))

    embeddings = None
    if settings.tag_similarity == "semantic" and not by_genre:
        from core.topics.embeddings import embed

        embeddings = embed(tags.names, settings.embedding_model, progress)
        progress("Grouping tags into topics", None)
    describe = TagVectors(tags, common, settings.tag_similarity == "paper", embeddings)
    vectors = describe.of(common)
    groups = np.empty(len(by_count), np.int32)
    groups[common] = cluster(vectors, size, settings.linkage)
    centres = unit_rows(_members(groups[common], size).T @ vectors)
    for start in range(0, len(rare), BLOCK):
        progress("Placing rare tags", start / len(rare))
        block = rare[start : start + BLOCK]
        groups[block] = (describe.of(block) @ centres.T).argmax(axis=1)

    # Topics are numbered by how common their commonest tag is.
    ranked = np.argsort(np.unique(groups[by_count], return_index=True)[1])
    topic_of_tag = np.argsort(ranked).astype(np.int32)[groups]
    return Topics(tags, topic_of_tag, _shares(tags, topic_of_tag, size), *_neighbours(centres[ranked]))


def _topic_count(wanted: int | None, tags: int, clustered: int) -> int:
    if wanted is None:
        in_proportion = min(round(tags / TAGS_A_TOPIC), clustered // 2)
        return max(in_proportion, min(clustered, FEWEST_TOPICS))
    if wanted > clustered:
        raise TasteWheelError(f"Cannot make {wanted:,} topics from {clustered:,} tags. Ask for fewer topics.")
    return wanted


def _members(groups: np.ndarray, size: int) -> csr_array:
    """Tags x groups, with a one where the tag belongs."""
    rows = np.arange(len(groups) + 1, dtype=np.int32)
    return csr_array((np.ones(len(groups), np.float32), groups, rows), shape=(len(groups), size))


def _shares(tags: Labels, topic_of_tag: np.ndarray, size: int) -> csr_array:
    counts = (tags.matrix @ _members(topic_of_tag, size)).sorted_indices()
    totals = np.repeat(np.diff(tags.matrix.indptr), np.diff(counts.indptr))
    return csr_array((counts.data / totals.astype(np.float64), counts.indices, counts.indptr), shape=counts.shape)


def _neighbours(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's nearest other topics, and the cosines of their centres."""
    closeness = centres @ centres.T
    np.fill_diagonal(closeness, -np.inf)
    nearest = np.argsort(-closeness, axis=1, kind="stable")[:, : min(NEIGHBOURS, len(centres) - 1)]
    return nearest.astype(np.int32), np.take_along_axis(closeness, nearest, axis=1)
