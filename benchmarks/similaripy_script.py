"""Every user's IB list with pandas and similaripy, as one would write it without TasteWheel: RATINGS OUTPUT THREADS."""

import sys

import pandas as pd
import similaripy
from scipy.sparse import csr_array

options = {"verbose": False, "num_threads": int(sys.argv[3])}
table = pd.read_csv(sys.argv[1], usecols=["userId", "movieId", "rating"])
(rows, users), (columns, films) = (pd.factorize(table[name], sort=True) for name in ("userId", "movieId"))
ratings = csr_array((table["rating"].to_numpy("float32"), (rows, columns)))
similar = similaripy.cosine(ratings.T, k=11, format_output="csr", **options)
similar.setdiag(0)
scores = similaripy.dot_product(ratings, similar, k=10, filter_cols=ratings, **options)
lists = pd.DataFrame({"user": users[scores.row], "item": films[scores.col], "score": scores.data})
lists = lists[lists["score"] > 0].sort_values(["user", "score"], ascending=[True, False])
lists.insert(2, "rank", lists.groupby("user").cumcount() + 1)
lists.to_csv(sys.argv[2], index=False)
