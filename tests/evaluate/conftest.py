import pytest

import core
from tests.planted import random_ratings


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """60 users and 50 films, of which the first has no genre."""
    folder, ratings = tmp_path_factory.mktemp("tiny"), random_ratings(0, 60, 50, 0.4, stars=True).tocoo()
    lines = (
        f"{user + 1},{film + 1},{rating},0" for user, film, rating in zip(*ratings.coords, ratings.data, strict=True)
    )
    (folder / "ratings.csv").write_text("\n".join(["userId,movieId,rating,timestamp", *lines]))
    genres = ["Drama", "Comedy|Drama", "Horror", "War|Comedy", "Western"]
    films = (f"{id_},Film {id_} (2000),{genres[id_ % 5] if id_ > 1 else '(no genres listed)'}" for id_ in range(1, 51))
    (folder / "movies.csv").write_text("\n".join(["movieId,title,genres", *films]))
    return folder


@pytest.fixture
def tiny(tiny_folder, empty_home):
    return core.load(tiny_folder)
