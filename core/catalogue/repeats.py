"""Putting rows into the cells of a matrix, where several rows may name one cell."""

import numpy as np
from scipy.sparse import csr_array

from core.catalogue.catalogue import Feedback, laid_out_like
from core.catalogue.report import Report


def to_matrices(
    cells: tuple[np.ndarray, np.ndarray],
    values: np.ndarray,
    seconds: np.ndarray | None,
    shape: tuple[int, int],
    feedback: Feedback,
    report: Report,
) -> tuple[csr_array, csr_array | None]:
    """The ratings and their times. A cell that several rows fill has the time of the latest."""
    rows, columns = cells
    if np.all(rows[:-1] <= rows[1:]):  # most files are sorted, and so have the matrix's layout already
        starts = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=rows.dtype)).astype(np.int32)
        matrix = csr_array((values.copy(), columns, starts), shape=shape)
        if matrix.has_canonical_format:
            return matrix, None if seconds is None else laid_out_like(matrix, seconds)
    matrix = csr_array((values, cells), shape=shape)  # adds up repeats, and sorts
    repeats = len(values) - matrix.nnz
    if feedback == "counts":
        report.add(repeats, "repeated interaction", "Added {} to the earlier count.")
    elif feedback == "binary":
        matrix.data[:] = 1
        report.add(repeats, "repeated interaction", "Dropped {}.")
    else:
        kept = "the last in the file" if seconds is None else "the latest"
        report.add(repeats, "repeated rating", f"Dropped {{}}, keeping {kept}.")
    if seconds is None and not (repeats and feedback == "ratings"):
        return matrix, None
    if seconds is not None and not repeats:
        return matrix, laid_out_like(matrix, csr_array((seconds, cells), shape=shape).data)
    latest = _latest_rows(np.ravel_multi_index(cells, shape), seconds)
    if feedback == "ratings":
        matrix.data = values[latest]
    return matrix, None if seconds is None else laid_out_like(matrix, seconds[latest])


def _latest_rows(cells: np.ndarray, seconds: np.ndarray | None) -> np.ndarray:
    """For each cell in ascending order, its latest row. Of equally late ones, it is the last."""
    order = np.argsort(cells, kind="stable") if seconds is None else np.lexsort((seconds, cells))
    return order[np.append(np.diff(cells[order]) != 0, True)]
