"""LensKit's item neighbours, as a script for an environment of its own: RATINGS.npz WIDTH OUTPUT.npz.

It is given implicit feedback, because it would centre ratings. It prints its version and its least time.
"""

import sys
import time

import lenskit
import pandas as pd
from lenskit.data import from_interactions_df
from lenskit.knn import ItemKNNScorer
from scipy import sparse

ratings = sparse.load_npz(sys.argv[1]).tocoo()
data = from_interactions_df(pd.DataFrame({"user_id": ratings.row, "item_id": ratings.col}))
times: list[float] = []
while len(times) < 5 and sum(times) < 3:
    scorer, start = ItemKNNScorer(save_nbrs=int(sys.argv[2]), feedback="implicit"), time.perf_counter()
    scorer.train(data)
    times.append(time.perf_counter() - start)
found, films = scorer.sim_matrix.to_scipy().tocoo(), scorer.items.ids()
sparse.save_npz(sys.argv[3], sparse.coo_array((found.data, (films[found.row], films[found.col]))), compressed=False)
print(lenskit.__version__, min(times))
