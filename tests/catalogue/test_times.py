"""The time of each rating, from every layout that has one."""

from datetime import UTC, date, datetime

import numpy as np
import pyarrow as pa
import pytest

from core.catalogue.assemble import Interactions, assemble
from core.catalogue.catalogue import About, Catalogue
from core.catalogue.read import read_catalogue
from core.catalogue.source import Source
from core.catalogue.times import as_seconds
from core.tables import blocks

JANUARY_31, FEBRUARY_1 = 1706659200, 1706745600


def read(folder, name, text, **options):
    (folder / name).write_text(text)
    return read_catalogue(Source(data=folder, **options))


@pytest.mark.parametrize(
    "cells",
    [
        [FEBRUARY_1, JANUARY_31, None],
        [FEBRUARY_1 * 1000, JANUARY_31 * 1000, -5],
        [FEBRUARY_1 * 10**9, JANUARY_31 * 10**9, 0],
        [FEBRUARY_1 + 0.25, JANUARY_31, np.nan],
        [45323, 45322, None],
        [20240201, 20240131, 0],
        ["1706745600.0", " 1,706,659,200", "NA"],
        ["2024-02-01", "2024-01-31 00:00:00", ""],
        ["2024-02-01T01:00:00+01:00", "2024-01-31T00:00:00.5Z", "never"],
        ["01/02/2024", "31/01/2024", ""],
        ["February 1, 2024", "2024/01/31", "1 Feb"],
        ["2/1/2024", "1/31/2024", ""],
        ["1 Feb 2024", "31 Jan 2024", "-"],
        [date(2024, 2, 1), date(2024, 1, 31), date(1900, 1, 1)],
        [datetime(2024, 2, 1, tzinfo=UTC), datetime(2024, 1, 31, tzinfo=UTC), None],
    ],
)
def test_the_ways_to_write_a_time(cells):
    assert as_seconds(pa.chunked_array([cells])).tolist() == [FEBRUARY_1, JANUARY_31, 0]


def test_written_times_keep_their_clocks_and_zones():
    cells = ["01.02.2024 13:05", "1 Feb 2024 1:05:09 PM", "Thu Feb 1 12:30:09.25 AM 2024", "01.02.2024 13:05 +05:30"]
    since_midnight = [13 * 3600 + 300, 13 * 3600 + 309, 1809, 7 * 3600 + 2100]
    assert (as_seconds(pa.chunked_array([cells])) - FEBRUARY_1).tolist() == since_midnight


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ratings.csv", f"userId,movieId,rating,timestamp\n7,2,3,{FEBRUARY_1}\n,,,\n7,1,4,{JANUARY_31}\n7,3,1,\n"),
        ("ratings.dat", f"7::2::3::{FEBRUARY_1}\n7::1::4::{JANUARY_31}\n7::3::1::0\n"),
        ("u.data", f"7\t2\t3\t{FEBRUARY_1}\n7\t1\t4\t{JANUARY_31}\n7\t3\t1\t0\n"),
        ("combined_data_1.txt", "2:\n7,3,2024-02-01\n1:\n7,4,2024-01-31\n3:\n7,1,\n"),
        ("log.csv", "user,item,Date\n7,2,2024-02-01\n7,1,2024-01-31\n7,1,2023-01-01\n7,3,\n"),
    ],
)
def test_times_reach_a_history_from_every_layout_and_are_stored(name, text, tmp_path):
    catalogue = Catalogue.from_stored(read(tmp_path, name, text).to_stored())
    np.testing.assert_array_equal(catalogue.history(7).times, [JANUARY_31, FEBRUARY_1, np.nan])
    assert "Kept 1 interaction with no time that could be read." in catalogue.about.report


def test_zeros_and_doubtful_dates_are_no_times(tmp_path):
    catalogue = read(tmp_path, "ratings.csv", "user,item,rating,timestamp\n7,1,4,0\n7,2,3,0\n")
    assert (catalogue.times, catalogue.history(7).times) == (None, None)
    catalogue = read(tmp_path, "ratings.csv", "user,item,rating,Tag\n7,1,4,01/02/2024\n", column=["timestamp=Tag"])
    assert catalogue.times is None
    assert "day and month cannot be told apart" in " ".join(catalogue.about.report)


def test_a_streamed_file_has_the_same_times_when_one_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 2**15)
    rows = "".join(f"7,{item},4,{JANUARY_31 + item}\n" for item in range(8000))
    for ending in ("", ",,,\n7,9000,4,\n"):
        catalogue = read(tmp_path, "ratings.csv", "user,item,rating,timestamp\n" + rows + ending)
        assert catalogue.times.data[:8000].tolist() == list(range(JANUARY_31, JANUARY_31 + 8000))


@pytest.mark.parametrize("seed", range(3))
def test_the_latest_of_repeated_ratings_wins_and_then_the_last(seed):
    users, items, values, times = np.random.default_rng(seed).integers(1, [5, 9, 6, 4], (90, 4)).T
    expected = np.zeros((2, 4, 8))
    for user, item, value, time in zip(users - 1, items - 1, values, times, strict=True):
        if time >= expected[1, user, item]:
            expected[:, user, item] = value, time
    catalogue = assemble(About("x"), {"id": range(1, 9)}, Interactions(users, items, values, times=times))
    np.testing.assert_array_equal([catalogue.ratings.toarray(), catalogue.times.toarray()], expected)
