"""How accurate lists are when one topic is selected."""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

import core
from benchmarks.list_trials import LENGTH, ndcg, split
from core.catalogue.catalogue import History
from core.profile.settings import ProfileSettings
from core.recommend.fitted.calibration import RELEVANT
from core.recommend.fitted.engine import Engine
from core.recommend.listing import arrange
from core.recommend.methods.registry import DEFAULT, find_method
from core.recommend.settings import ListSettings
from core.recommend.steering import Steering

FEWEST_CANDIDATES = 20


def steered_ndcg(
    model: core.Model, methods: list[str], whole_history: bool = False, every: int = 1
) -> dict[str, float]:
    """Mean binary nDCG@10, unfilled, with a random fifth of the ratings held out.

    One in ``every`` users draws 3 of their 12 most frequent topics. A pair with fewer than 20 unseen films, or with no
    relevant held-out film, is skipped.
    """
    random, topics = np.random.default_rng(1), model.topics.labels.matrix
    train, test = split(model.catalogue.ratings, 0)
    engine, results = Engine(train), defaultdict(list)
    for user in range(0, train.shape[0], every):
        row = train[[user]]
        history = History(row.indices, row.data)
        frequent = np.argsort(-topics[history.items].sum(axis=0), kind="stable")[:12]
        for topic in random.choice(frequent, 3, replace=False):
            steered = model.steer(history, Steering((int(topic),)), ListSettings(), ProfileSettings(), engine)
            candidates = steered.candidates()
            held_out = test[[user]].toarray()[0] * candidates
            if candidates.sum() < FEWEST_CANDIDATES or held_out.max() < RELEVANT:
                continue
            person = steered.unseeded() if whole_history else steered
            for method in methods:
                entries = arrange(person, find_method(method), LENGTH, fill=False)
                results[method].append(ndcg([entry.item for entry in entries], held_out))
    return {method: float(np.mean(values)) for method, values in results.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    data = parser.parse_args().shared / "data"
    keywords, names = data / "tmdb/movies.jsonl.gz", ("ml-latest-small", "ml-1m")
    small, ml1m = (core.load(data / name, keywords, tag_similarity="cooccurrence") for name in names)
    methods: list[str] = ["popular", "ib", DEFAULT, "ease", "balanced"]
    columns = [steered_ndcg(model, methods, whole) for model in (small, ml1m) for whole in (False, True)]
    for method in methods:
        print(f"| `{method}` |", *(f"{column[method]:.3f} |" for column in columns))


if __name__ == "__main__":
    main()
