"""IB, plain item-based recommendation (Wasilewski and Hurley 2018, equation 1).

s(u, i) = the sum, over the seen films j that have i among their k most similar films, of r(u, j) sim(i, j).
"""

import numpy as np

from core.recommend.methods.method import NeighbourhoodMethod, Wording
from core.recommend.ranking.batch import Batch
from core.recommend.ranking.neighbourhoods import Neighbourhoods, pool_cost


class ItemBased(NeighbourhoodMethod):
    place = 1
    uses_aspects = False
    is_sparse = True
    wording = Wording(
        each_adds="rating × similarity",
        shows_weight=False,
        unranked="no seed has it among its {k} nearest neighbours",
    )

    def neighbourhoods(self, batch: Batch) -> Neighbourhoods:
        similarity = batch.engine.similarity
        seeds = batch.seeds.indices
        if batch.allowed is None:
            pool = similarity.table(self.k)
            rows = seeds
        else:
            pool = similarity.nearest(seeds, self.k, batch.allowed)
            rows = np.arange(len(seeds), dtype=np.int32)
        return Neighbourhoods(rows, self.k, pool.items, pool.similarity, weights=pool.similarity)

    def ranking_cost(self, batch: Batch, n: int) -> float:
        return pool_cost(batch, self.k)


METHOD = ItemBased(name="ib", label="IB")
