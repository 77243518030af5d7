"""Reading TMDb data, from API replies, a daily dump or the tables of 2017."""

import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from core.catalogue import tmdb_2017
from core.catalogue.countries import main_country
from core.catalogue.dump import CAST, Wanted, dump_replies
from core.catalogue.items import Film, year_in
from core.catalogue.moods import split_moods
from core.catalogue.report import Report
from core.catalogue.roles import table_key
from core.errors import TasteWheelError
from core.tables.cells import tidy, whole_number
from core.tables.files import File

MAX_REPLY = 2**25
FEWEST_VOTES = 10
"""An average of fewer votes says too little about how well a film is regarded."""
_LANGUAGES = {"cn": "zh", "xx": ""}
"""TMDb's own codes, for Cantonese and for no language."""
_LEADING_ID = re.compile(rb'\{"id": ?([0-9]{1,18}),')


def read_tmdb(files: list[File], wanted: Wanted, report: Report) -> dict[int, Film]:
    """The details and ``tags`` of at least the wanted films, by TMDb id. A later file replaces an earlier one's film.

    A film that is adult or not released has the key ``unlisted``.
    """
    records: dict[int, Film] = {}
    only = None if wanted.best_known else wanted.tmdb_ids
    for file in files:
        if table_key(file) in tmdb_2017.COLUMNS:
            for tmdb_id, reply in tmdb_2017.table_replies(file, only, report):
                records[tmdb_id] = _record(reply) | records.get(tmdb_id, {})
            continue
        if table_key(file):
            records |= {reply["id"]: _with_moods(_record(reply)) for reply in dump_replies(file, wanted, report)}
            continue
        for where, reply in _replies(file, only, report):
            try:
                if reply.get("success") is False:
                    report.append(f"Passed over an error reply in {where}.")
                elif type(reply["id"]) is not int:
                    raise TypeError
                elif reply.get("missing"):
                    records.pop(reply["id"], None)
                elif only is None or reply["id"] in only:
                    record = _record(reply)
                    records[reply["id"]] = _with_moods(record) if "fetched" in reply else record
            except (AttributeError, KeyError, TypeError):
                raise TasteWheelError(f"{where}: this is not shaped like TMDb's reply for a film.") from None
    return records


def _record(reply: dict[str, Any]) -> Film:
    """What the catalogue needs of a reply, without the values that it lacks."""

    def text(name: str) -> str:
        return tidy(reply.get(name) or "")

    def names(entries: Iterable[dict[str, Any]] | None) -> list[str]:
        return [sys.intern(name) for entry in entries or () if (name := tidy(entry.get("name") or ""))]

    keywords, credits = reply.get("keywords") or [], reply.get("credits") or {}
    original_title = text("original_title") if text("original_title") != text("title") else ""
    language = _LANGUAGES.get(text("original_language"), text("original_language"))
    votes = _positive(reply.get("vote_count"))
    average = reply.get("vote_average") or 0
    record = {
        "tmdb_id": _positive(reply["id"]),
        "imdb_id": _positive(whole_number(text("imdb_id").removeprefix("tt"))),
        "title": text("title"),
        "other_titles": [original_title] if original_title else [],
        "original_title": original_title,
        "year": year_in(text("release_date")[:10]),
        "genres": names(reply.get("genres")),
        "synopsis": text("overview"),
        "director": ", ".join(names(one for one in credits.get("crew") or () if one.get("job") == "Director")[:3]),
        "cast": names((credits.get("cast") or [])[:CAST]),
        "runtime": _positive(reply.get("runtime")),
        "language": language,
        "country": main_country(names(reply.get("production_countries")), language),
        "votes": votes,
        "regard": average if votes and votes >= FEWEST_VOTES and 0 < average <= 10 else None,
        "unlisted": reply.get("adult") is True or text("status") not in ("", "Released"),
        "poster": text("poster_path") if re.fullmatch(r"/[\w-]+\.\w+", text("poster_path"), re.ASCII) else None,
        "tags": names(keywords.get("keywords") if isinstance(keywords, dict) else keywords),
    }
    return {name: value for name, value in record.items() if value}


def _with_moods(record: Film) -> Film:
    """Today's keywords hold mood words, which would otherwise become topics. Users' own replies are left as given."""
    subjects, moods = split_moods(record.pop("tags", []))
    return record | {name: words for name, words in (("tags", subjects), ("moods", moods)) if words}


def _positive(value: float | None) -> int | None:
    return int(value) if value and 0 < value < 2**31 else None


def _replies(file: File, wanted: frozenset[int] | None, report: Report) -> Iterator[tuple[str, Any]]:
    """Each reply, with its place for messages. A .json file holds one reply or a list of them."""
    if file.name.lower().removesuffix(".gz").endswith(".json"):
        parsed = _parse(file.read(), file.name)
        yield from ((file.name, reply) for reply in (parsed if isinstance(parsed, list) else [parsed]))
        return
    with file.open() as stream:
        for count, line in enumerate(iter(lambda: stream.readline(MAX_REPLY), b""), 1):
            if wanted and (leading := _LEADING_ID.match(line)) and int(leading[1]) not in wanted:
                continue
            where = f"{file.name}, line {count}"
            try:
                if line.strip():
                    yield where, _parse(line, where)
            except TasteWheelError:
                if line.endswith(b"\n") or count == 1 or len(line) == MAX_REPLY:
                    raise
                report.append(f"Dropped the last line of {file.name}, which is cut off.")


def _parse(data: bytes, where: str) -> Any:
    try:
        return orjson.loads(data.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise TasteWheelError(f"{where}: this is not JSON in UTF-8 ({error.msg}).") from None
