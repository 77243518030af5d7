"""The data sets that can be fetched by name."""

from dataclasses import dataclass

from core.errors import TasteWheelError


@dataclass(frozen=True)
class DataSet:
    """One of GroupLens's MovieLens sets. The figures are for choosing between them, and some are rounded."""

    name: str
    ratings: int
    films: int
    last_year: int
    megabytes: int
    linked: bool = True
    """Whether its ``links.csv`` gives each film's TMDb id."""


DATA_SETS = {
    data_set.name: data_set
    for data_set in (
        DataSet("ml-latest-small", 100_000, 9_742, 2018, 1),
        DataSet("ml-100k", 100_000, 1_682, 1998, 5, linked=False),
        DataSet("ml-1m", 1_000_000, 3_883, 2000, 6, linked=False),
        DataSet("ml-10m", 10_000_000, 10_681, 2008, 63, linked=False),
        DataSet("ml-20m", 20_000_000, 27_278, 2015, 190),
        DataSet("ml-25m", 25_000_000, 62_423, 2019, 250),
        DataSet("ml-32m", 32_000_000, 87_585, 2023, 239),
    )
}


def find_data_set(name: str) -> DataSet:
    if (found := DATA_SETS.get(name.strip().lower())) is None:
        raise TasteWheelError(f"There is no data set called {name!r:.40}. The names are: {', '.join(DATA_SETS)}.")
    return found
