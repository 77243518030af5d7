"""What neighbourhoods are made of (Wasilewski and Hurley 2018, sections 3.2 and 5.4.1)."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array

from core.errors import TasteWheelError
from core.evaluate.protocol import Protocol
from core.evaluate.settings import ExperimentSettings
from core.evaluate.variants import Plan, describe
from core.model import Model
from core.recommend.fitted.engine import Engine
from core.recommend.methods.method import NeighbourhoodMethod
from core.recommend.methods.registry import BASELINE
from core.recommend.ranking.batch import Batch
from core.settings import share_out

QUALITIES = ("novelty", "richness", "diversity")
PEOPLE = 100
MOST_FILMS = 5_000


def analyse_neighbourhoods(model: Model, **settings: Any) -> list[dict[str, Any]]:
    """A row of ``QUALITIES`` for each method that has neighbourhoods. ``settings`` are as for ``evaluate``.

    Means are over the rated films (a seeded sample, beyond ``MOST_FILMS``) and, where neighbourhoods are personal, over
    ``sample`` random users: 100 by default, as in the paper. Nothing is held out.
    """
    (checked,) = share_out(settings, ExperimentSettings)
    plan = Plan(checked.replace(tune=(), at_least=(), baseline=BASELINE, base=()))
    chosen = list(dict.fromkeys(row.method for row in plan.rows if isinstance(row.method, NeighbourhoodMethod)))
    if not chosen:
        raise TasteWheelError("None of these methods has neighbourhoods.")
    protocol = Protocol.of(model, checked)
    ratings, aspects = protocol.catalogue.ratings, model.aspects(protocol.aspects).matrix
    engine = Engine(ratings, progress=model.progress, seed=checked.seed)
    random = np.random.default_rng(checked.seed)
    films = np.sort(random.permutation(np.flatnonzero(engine.popularity))[:MOST_FILMS]).astype(np.int32)
    users = random.permutation(np.flatnonzero(np.diff(ratings.indptr)))[: checked.sample or PEOPLE]
    pointers = np.array([0, len(films)], np.int32)
    seeds = csr_array((np.ones(len(films), np.float32), films, pointers), shape=(1, engine.size))
    found: list[list[np.ndarray]] = [[] for _ in chosen]
    for done, user in enumerate(users):
        model.progress("Measuring neighbourhoods", done / len(users))
        batch = Batch(engine, ratings[user : user + 1], seeds, aspects)
        for method, means in zip(chosen, found, strict=True):
            is_personal = "relevance" in method.parameters
            if is_personal or not means:
                around = method.neighbourhoods(batch)
                means.append(qualities(films, around.items[around.rows, : around.k], aspects))
    return [
        describe(method) | dict(zip(QUALITIES, np.mean(means, axis=0).tolist(), strict=True))
        for method, means in zip(chosen, found, strict=True)
    ]


def qualities(films: np.ndarray, neighbours: np.ndarray, aspects: csr_array) -> np.ndarray:
    """Three means over the films that have neighbours (films x k; -1 pads).

    Novelty is the share of neighbours that have none of the film's aspects, richness the number of aspects among them,
    and diversity the mean cosine distance between two of them.
    """
    rows, places = np.nonzero(neighbours >= 0)
    own = aspects[neighbours[rows, places]]
    gather = csr_array((np.ones(len(rows)), (rows, np.arange(len(rows)))), shape=(len(films), len(rows)))
    sizes, lengths = np.bincount(rows, minlength=len(films)), np.diff(own.indptr)
    novelty = gather @ ((own * aspects[films[rows]]).sum(axis=1) == 0) / np.maximum(sizes, 1)
    # The squared length of the summed unit vectors is the sum of the cosines of all ordered pairs.
    summed = gather @ (diags_array(np.maximum(lengths, 1) ** -0.5) @ own)
    distances = np.square(gather @ (lengths > 0)) - summed.power(2).sum(axis=1)
    totals = novelty.sum(), summed.nnz, (distances / np.maximum(sizes * (sizes - 1), 1)).sum()
    return np.array(totals) / max(1, np.count_nonzero(sizes))
