"""Values into Arrow and back. Arrow's own converters import pandas, which takes longer than most commands."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
import pyarrow as pa


def from_list(values: list[Any], kind: pa.DataType) -> pa.Array:
    """Numbers, text or lists of them, with None for a missing number or text."""
    present = np.packbits(np.array([value is not None for value in values], bool), bitorder="little")
    parts: list[Any]
    children = None
    if pa.types.is_list(kind):
        parts, children = [starts(values)], [from_list([part for value in values for part in value], kind.value_type)]
    elif pa.types.is_string(kind):
        encoded = [(value or "").encode() for value in values]
        parts = [starts(encoded), b"".join(encoded)]
    else:
        parts = [np.array([value or 0 for value in values], str(kind))]
    return pa.Array.from_buffers(kind, len(values), [*map(pa.py_buffer, [present, *parts])], children=children)


def from_numbers(values: np.ndarray) -> pa.Array:
    values = np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])


def to_floats(column: pa.ChunkedArray) -> np.ndarray:
    """With NaN for a missing number."""
    return np.array(column.to_pylist(), np.float64)


def find_text(texts: pa.Array, text: str) -> int:
    """Its first position, or -1."""
    return texts.index(from_list([text.encode(errors="replace").decode()], pa.string())[0]).as_py()


def starts(runs: Sequence[Sized]) -> np.ndarray:
    """Where each run starts, and the last one ends, when they are laid end to end."""
    return np.cumsum([0, *map(len, runs)], dtype=np.int32)
