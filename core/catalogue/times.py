"""When interactions happened, as whole seconds since 1970 in four bytes each, with 0 for an unknown time."""

from contextlib import suppress
from datetime import UTC

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.tables.cells import MISSING, number
from core.tables.dates import read_dates

LATEST = 2**32 - 1
"""Early in 2106."""
LAST_DAY = 21051231
LONGEST_COUNT = 10**11
"""A larger number counts milliseconds, microseconds or nanoseconds."""
SAMPLE = 100
DAY = 86_400
SPREADSHEET_1970 = 25_569
"""Spreadsheets count days, and this is their number for the first of 1970."""
_PAST_THE_HOUR = r"(?P<hour>[0-9]):(?P<minutes>[0-5][0-9])(?::(?P<seconds>[0-5][0-9])(?:\.[0-9]+)?)?"


class AmbiguousDatesError(ValueError):
    """Dates such as 01/02/2024, with none that shows whether the day or the month comes first."""


def as_seconds(cells: pa.ChunkedArray) -> np.ndarray:
    """Times given as Unix times in any unit, as days such as 20240131 or 45322, or as dates (by default in UTC)."""
    if pa.types.is_temporal(cells.type):
        with suppress(pa.ArrowNotImplementedError):
            return _in_range(cells.cast(pa.timestamp("s"), safe=False).cast(pa.int64()).fill_null(0).to_numpy())
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        return _from_numbers(cells.fill_null(0).to_numpy())
    if pa.types.is_nested(cells.type):
        return np.zeros(len(cells), np.uint32)
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    text = pc.if_else(pc.is_in(text, pa.array([*MISSING, "0"])), None, text)
    for kind in (pa.int64(), pa.float64(), pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            text[:SAMPLE].cast(kind)  # a cast is slow to fail
            return as_seconds(text.cast(kind))
    distinct = text.unique()
    seconds = _from_text(distinct.fill_null(""))
    return seconds[pc.index_in(text, distinct).to_numpy()]


def _from_numbers(values: np.ndarray) -> np.ndarray:
    if values.dtype == np.uint32 and values.max(initial=0) > LAST_DAY:  # plain Unix times, of which there are millions
        return values
    largest = np.max(values, where=np.isfinite(values), initial=0)
    least = np.min(values, where=values > 0, initial=largest)
    if SPREADSHEET_1970 < least <= largest < SPREADSHEET_1970 + LATEST / DAY:
        return _in_range((values.astype(np.float64) - SPREADSHEET_1970) * DAY)
    if 19700101 <= least <= largest <= LAST_DAY:
        days = pa.array(_in_range(values)).cast(pa.string())
        return as_seconds(pa.chunked_array([pc.strptime(days, "%Y%m%d", "s", error_is_null=True)]))
    while largest > LONGEST_COUNT:
        values = np.where(values > LONGEST_COUNT, values / 1000, values)
        largest /= 1000
    return _in_range(values)


def _from_text(cells: pa.Array) -> np.ndarray:
    sample = [cell for cell in cells[:SAMPLE].to_pylist() if cell]
    for point in ".,":
        if 2 * sum(number(cell, point) is not None for cell in sample) > len(sample):
            return _from_numbers(np.array([number(cell, point) for cell in cells.to_pylist()], np.float64))
    return _from_dates(cells)


def _from_dates(cells: pa.Array) -> np.ndarray:
    """Millions of distinct times fall in far fewer hours. So each hour is parsed once, and the rest is added to it."""
    hours = pc.replace_substring_regex(cells, _PAST_THE_HOUR, r"\1:00", max_replacements=1).dictionary_encode()
    moments, assumption = read_dates(hours.dictionary.to_pylist())
    if assumption:
        raise AmbiguousDatesError
    starts = np.array([each.replace(tzinfo=each.tzinfo or UTC).timestamp() if each else np.nan for each in moments])
    clocks = pc.extract_regex(cells, _PAST_THE_HOUR)
    minutes, seconds = (_whole_numbers(pc.struct_field(clocks, part)) for part in ("minutes", "seconds"))
    return _in_range(starts[hours.indices.to_numpy()] + 60 * minutes + seconds)


def _whole_numbers(digits: pa.Array) -> np.ndarray:
    return pc.utf8_lpad(digits.fill_null(""), 1, "0").cast(pa.int32()).to_numpy()


def _in_range(seconds: np.ndarray) -> np.ndarray:
    if seconds.dtype == np.uint32:
        return seconds
    return np.where((seconds > 0) & (seconds <= LATEST), seconds, 0).astype(np.uint32)
