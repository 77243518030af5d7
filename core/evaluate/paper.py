"""The ML-1M rows of Table 1 of Wasilewski and Hurley (2018), with genres as aspects."""

from core.evaluate.metrics import PAPER_METRICS

_ROWS = {
    "ib": (0.2425, 0.2450, 0.2885, 0.1826, 0.5292, 1.6129, 0.6399, 0.1499),
    "xquad": (0.2278, 0.2295, 0.3058, 0.1964, 0.6651, 1.7631, 0.7189, 0.1530),
    "mmr": (0.2296, 0.2348, 0.2827, 0.1786, 0.6246, 1.6306, 0.7688, 0.1625),
    "divib": (0.2342, 0.2361, 0.2918, 0.1731, 0.5925, 1.6420, 0.7021, 0.1535),
    "ia-ib-w": (0.2561, 0.2570, 0.3521, 0.1876, 0.6295, 1.9428, 0.6960, 0.1691),
    "ia-ib-b": (0.2525, 0.2491, 0.3372, 0.1775, 0.6468, 1.8632, 0.7065, 0.1675),
    "ia-ib-wb": (0.2584, 0.2595, 0.3510, 0.1901, 0.6381, 1.9557, 0.6977, 0.1714),
}

TABLE = {method: dict(zip(PAPER_METRICS, row, strict=True)) for method, row in _ROWS.items()}
"""Each method's figure for each metric."""
BEST = {metric: max(row[metric] for row in TABLE.values()) for metric in PAPER_METRICS}
"""The best figure of any method in each column."""
B_VALUES = (1, 2, 5, 10, 20)
"""The values of b in Figures 1 and 2."""
