"""From a source's files to a catalogue, whatever their layout."""

from dataclasses import replace
from typing import Any

from core.catalogue import join, netflix, starter
from core.catalogue.assemble import assemble
from core.catalogue.catalogue import DETAILS, About, Catalogue
from core.catalogue.headings import KINDS, holds_titles, read_columns
from core.catalogue.identity import remakes_apart
from core.catalogue.interactions import interactions_of, read_interactions
from core.catalogue.items import DETAIL_COLUMNS, Film, add_links, films_of, is_movielens
from core.catalogue.ratings import Interactions, as_column
from core.catalogue.report import Report, columns_used, unused_headings
from core.catalogue.roles import table_key
from core.catalogue.source import Source
from core.catalogue.tags import add_movielens_tags, read_taggings, read_tags
from core.errors import TasteWheelError
from core.progress import Progress, silent
from core.tables.delimited import heading_key
from core.tables.files import File
from core.tables.table import Table

MOVIELENS = (
    "Ratings, titles and genres: MovieLens, by GroupLens Research at the University of Minnesota "
    "(Harper and Konstan 2015), for non-commercial use."
)
OWN = "Your own tables"
LASTFM = "Listening counts and tags: Last.fm (last.fm), from the HetRec 2011 data set, for non-commercial use."


def read_catalogue(
    source: Source, progress: Progress = silent, roles: dict[str, list[File]] | None = None
) -> Catalogue:
    """Read a data set and join it to its TMDb data. ``about.report`` says what was dropped or converted.

    ``roles`` stands in for the source's own files.
    """
    roles = roles or source.roles()
    files = {role: found[0] for role, found in roles.items()}
    report = Report()

    progress("Reading the ratings", None)
    rated = listed = None
    if "ratings" in files and "netflix" not in files:
        rated = read_interactions(files["ratings"], source, not files.keys() & {"items", "links"}, report)
    if "items" in files and "netflix" not in files:
        listed = read_columns(files["items"], source, ["id"], DETAIL_COLUMNS)
    about = _about(source, files, rated, listed)
    own = about.sources[0].startswith(OWN)
    rated, listed = remakes_apart(rated, listed, report)
    tables = [table for table in (rated, listed) if table is not None]
    _check_headings(source, tables)
    if own or (MOVIELENS in about.sources and any(map(unused_headings, tables))):
        report[:0] = map(columns_used, tables)
    ratings = netflix.read_ratings(roles["netflix"]) if "netflix" in roles else None
    if rated is not None:
        ratings = interactions_of(rated, source, own, report)

    progress("Reading the titles", None)
    films: list[Film] | None = None
    if listed is not None:
        films = films_of(listed, "id", report)
        if "title" not in listed and not holds_titles(listed.headings["id"]):
            report.append(f"Found no column of titles in {listed.name}.")
    elif "items" in files:
        films = netflix.read_titles(files["items"])
    if "links" in files:
        films = add_links(films, files["links"], source, report)
    if films is None:
        films = _unlisted_films(rated, ratings, files, source, report)
    if "labels" in files:
        starter.add_labels(films, roles["labels"])

    tag_source: Any = "starter" if "labels" in files else "table"
    tags_file = files.get("tags")
    users_tags = MOVIELENS in about.sources and not source.tags_file
    if "tags" in files and not (users_tags and table_key(files["tags"]) == "tags"):
        progress("Reading the tags", None)
        ids = [film["id"] for film in films]
        found = read_tags(files.pop("tags"), files.get("tag_names"), source, ids, report)
        for film, tags in zip(films, found, strict=True):
            film["tags"] = [*film.get("tags", ()), *tags]
    if source.more_films and "tmdb" not in roles:
        raise TasteWheelError("--more-films adds films from TMDb's data. Give that with --tmdb, or use --data current.")
    if "tmdb" in roles:
        progress("Reading TMDb's data", None)
        records = join.add_tmdb(films, roles["tmdb"], source.more_films or 0, "labels" in files, report)
        if any(records):
            about = replace(about, sources=(*about.sources, join.CREDIT))
        tag_source = "tmdb" if any("tags" in record for record in records) else tag_source
    if MOVIELENS in about.sources and not any(film.get("tags") for film in films):
        progress("Reading the tags", None)
        tag_source = add_movielens_tags(films, files, source, ratings, report)
    if "extra_films" in roles:
        join.add_extra(films, roles["extra_films"], report)
        about = replace(about, sources=tuple(dict.fromkeys((*about.sources, join.CREDIT))))

    progress("Arranging the catalogue", None)
    columns = {name: [film.get(name) for film in films] for name in ("id", "tags", *DETAILS.names)}
    catalogue = assemble(replace(about, tag_source=tag_source, report=tuple(report)), columns, ratings)
    if tags_file is None or ("tags" in files and tag_source != "movielens"):  # there is none, or it was passed over
        return catalogue
    return replace(catalogue, taggings=read_taggings(tags_file, files.get("tag_names"), source, catalogue))


def _unlisted_films(
    rated: Table | None, ratings: Interactions | None, files: dict[str, File], source: Source, report: Report
) -> list[Film]:
    """The items of a data set that has no table of them."""
    if rated is not None:
        return films_of(rated, "item", report)
    if ratings is not None:
        return [{"id": item} for item in set(as_column(ratings.items).values)]
    return films_of(read_columns(files["tags"], source, ["id"]), "id", Report())


def _check_headings(source: Source, tables: list[Table]) -> None:
    """Refuse a mistyped heading, which would otherwise pass for an optional column that is not there."""
    for column in ("user", "item", "rating", "count", "timestamp", *DETAIL_COLUMNS):
        heading = source.headings.get(column)
        found = [heading_key(table.headings[column]) for table in tables if column in table.headings]
        if heading and column != "tags" and heading_key(heading) not in found:
            names = " or ".join(table.name for table in tables) or source.name
            raise TasteWheelError(f"There is no column headed {heading!r} in {names}.")


def _about(source: Source, files: dict[str, File], rated: Table | None, listed: Table | None) -> About:
    hints = [rated.headings["item"]] if rated is not None else []
    hints += [table_key(files["items"])] if "items" in files else []
    kinds = [words for hint in hints for kind, words in KINDS.items() if heading_key(hint).startswith(kind)]
    noun, verb = kinds[0] if kinds else KINDS["film"]
    noun = source.noun or (source.nouns or "").removesuffix("s") or noun
    credits = {
        MOVIELENS: (listed is not None and is_movielens(listed)) or ("links" in files and "items" not in files),
        netflix.CREDIT: "netflix" in files,
        LASTFM: "tags" in files and table_key(files["tags"]) == "usertaggedartists",
        starter.CREDIT: "labels" in files,
    }
    sources = tuple(credit for credit, due in credits.items() if due) or (f"{OWN}, from {source.name}.",)
    feedback = source.feedback or ("counts" if rated is not None and "count" in rated else "ratings")
    return About(source.name, noun, source.nouns or f"{noun}s", source.verb or verb, feedback, sources=sources)
