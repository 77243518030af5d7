"""The usual headings of each column, and reading a data set's table by them or by the user's own."""

from collections.abc import Sequence

from core.catalogue.roles import table_key
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.tables.delimited import MissingColumnError, heading_key
from core.tables.files import File
from core.tables.read import read_table
from core.tables.table import Table

KINDS = {
    "movie": ("film", "seen"),
    "film": ("film", "seen"),
    "artist": ("artist", "heard"),
    "album": ("album", "heard"),
    "song": ("song", "heard"),
    "track": ("track", "heard"),
    "book": ("book", "read"),
    "game": ("game", "played"),
    "product": ("product", "bought"),
}
"""For each word that may head the item column, what pages call an item and what users did to it."""

_ITEM_IDS = [*(f"{kind}_id" for kind in ("item", *KINDS)), "iid", "isbn", "asin", "sku"]
_ITEM_NAMES = ["item", *KINDS]
_FILM_TITLES = ["movie_title", "movie_name", "film_title", "film_name", "item_title", "item_name", "movie", "film"]
_TITLES = ["title", *_FILM_TITLES, "name", *(f"{kind}_{word}" for kind in KINDS for word in ("title", "name"))]
"""A bare "name" may be a user's, so a film's own heading comes first. Beside it, an artist is not a track's title."""
HEADINGS = {
    "user": [
        "user_id",
        "user",
        "uid",
        "customer_id",
        "customer",
        "member_id",
        "member",
        "person_id",
        "person",
        "user_name",
        "visitor_id",
        "viewer_id",
        "viewer",
        "reviewer_id",
        "reviewer",
    ],
    "item": [*_ITEM_IDS, *_ITEM_NAMES, *_TITLES],
    "rating": ["rating", "user_rating", "book_rating", "movie_rating", "my_rating", "star_rating", "stars", "score"],
    "count": ["count", "plays", "play_count", "listens", "listen_count", "weight", "clicks", "views", "quantity"],
    "timestamp": [
        *("timestamp", "time", "datetime", "unix_time", "ts", "event_time", "unix_review_time"),
        *("rated_at", "date_rated", "rating_date", "watched_at", "watched_date", "played_at", "created_at", "date"),
    ],
    "id": [*_ITEM_IDS, "id", *_ITEM_NAMES, *_TITLES],
    "title": [*_TITLES, *_ITEM_NAMES],
    "year": [
        "year",
        "release_year",
        "release_date",
        "released",
        "year_of_publication",
        "year_of_release",
        "movie_year",
    ],
    "genres": ["genres", "genre", "categories", "category"],
    "tags": ["tags", "keywords"],
    "tag": ["tag", "tag_name", "tag_value", "keyword", "label"],
    "tag_id": ["tag_id"],
    "synopsis": ["synopsis", "overview", "description", "plot", "summary"],
    "director": ["director", "directors"],
    "cast": ["cast", "actors"],
    "runtime": ["runtime", "minutes"],
    "imdb_id": ["imdb_id", "imdb", "tconst"],
    "tmdb_id": ["tmdb_id", "tmdb"],
    "relevance": ["relevance"],
}

GENRES_100K = (
    *("unknown", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama"),
    *("Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western"),
)
_ORDERS = {
    "udata": ("user", "item", "rating", "timestamp"),
    "uitem": ("id", "title", "", "", "", *GENRES_100K),
    "ratings": ("user", "item", "rating", "timestamp"),
    "movies": ("id", "title", "genres"),
    "tags": ("user", "id", "tag"),
}
"""The columns of the MovieLens files that have no header."""


def holds_titles(heading: str) -> bool:
    """Whether a column of items with this heading may name them, where ids would tell namesakes apart."""
    return not heading_key(heading).endswith(("id", "isbn", "asin", "sku"))


def read_columns(
    file: File, source: Source, required: Sequence[str], optional: Sequence[str] = (), ignored: str = ""
) -> Table:
    """A table of the data set. A heading that the user gave comes before the usual ones, less the ``ignored`` one."""
    given = source.headings
    columns = {}
    for column in sorted([*required, *optional], key=lambda column: column not in given):
        own = [given[name] for name in ([column, "item"] if column == "id" else [column]) if name in given]
        columns[column] = [*own, *(usual for usual in HEADINGS[column] if heading_key(usual) != heading_key(ignored))]
    headless = ".dat" in file.name.lower() or table_key(file) == "uitem"
    try:
        return read_table(file, columns, required, _ORDERS.get(table_key(file), ()) if headless else ())
    except MissingColumnError as error:
        raise TasteWheelError(f"{error} Name its heading with --column {error.column}=HEADING.") from None
