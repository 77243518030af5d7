"""Recommend films to one person, or write every user's list to a file."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.errors import TasteWheelError
from core.profile.settings import ProfileSettings
from core.recommend.filters import Filters
from core.recommend.methods.registry import MethodSettings
from core.recommend.settings import SAVED, ListSettings
from dashboard.cli.flags import add_settings, given
from dashboard.cli.opening import open_model
from dashboard.cli.output import print_json, print_table, show_progress
from dashboard.cli.person import add_person_flags, find_person, read_history

if TYPE_CHECKING:
    from core.model import Model
    from core.recommend.recommendation import Recommendation

_JSON_KEYS = ("id", "title", "score", "topics", "themes", "because", "selected", "filled")
_REQUEST = ("themes", "like", "person", "among", "hide_saved", "browsing", "rewatch")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_person_flags(parser).add_argument("--all-users", action="store_true", help="every user; needs --output")
    parser.add_argument("--output", metavar="FILE", type=Path, help="the .csv or .parquet file for --all-users")
    parser.add_argument("--browsing", action="store_true", help="make the list as Explore does")

    steering = parser.add_argument_group("steering")
    for flag, name, value, effect in (
        ("--theme", "themes", "TAG", "steer by the theme with this name or tag"),
        ("--topic", "topic", "TAG", "steer by the topic with this tag"),
        ("--like", "like", "FILM", 'more like this film: its id, or "Title (year)"'),
    ):
        steering.add_argument(flag, dest=name, metavar=value, action="append", default=[], help=effect)
    steering.add_argument("--person", metavar="NAME", help="only this director's or actor's films")
    steering.add_argument("--among", metavar="saved|FILE", help="only the watchlist, or the films of any list")
    steering.add_argument("--hide-saved", action="store_true", help="leave out the watchlist")

    together = parser.add_argument_group("picks for two")
    partner = together.add_mutually_exclusive_group()
    partner.add_argument("--with", dest="with_", metavar="FILE", help="the second person, as for --history")
    partner.add_argument("--with-user", metavar="ID", help="the second person, as for --user")
    together.add_argument("--rewatch", action="store_true", help="allow films that one of the two saw and liked")

    add_settings(parser, "method", MethodSettings, ListSettings)
    add_settings(parser, "filters", Filters)
    add_settings(parser, "profile, which gives the intents", ProfileSettings)


def run(options: argparse.Namespace) -> None:
    if options.all_users or options.output:
        _write_all(options)
        return
    settings = given(options, MethodSettings, ListSettings, Filters, ProfileSettings)
    with show_progress() as progress:
        model = open_model(options, progress)
        person = find_person(options, model)
        partner = options.with_user if options.with_ is None else read_history(model, options.with_)
        request: dict[str, Any] = {name: getattr(options, name) for name in _REQUEST}
        request.update(with_=partner, like=tuple(options.like))
        if options.among not in (None, SAVED):
            request["among"] = read_history(model, options.among)
        found = model.recommend(person, options.topic, options.boost, options.mute, **request, **settings)
    if options.json:
        print_json({"items": [_as_json(film) for film in found]})
    else:
        _print(model, found)


def _as_json(film: "Recommendation") -> dict[str, Any]:
    values = {key: getattr(film, key) for key in _JSON_KEYS} | {"shared": [each._asdict() for each in film.shared]}
    return values | ({"partner": _as_json(film.partner)} if film.partner else {})


def _print(model: "Model", found: list["Recommendation"]) -> None:
    for_two = any(film.partner for film in found)
    rows = []
    for place, film in enumerate(found, 1):
        names = [model.themes.names[theme] for theme in film.selected_themes]
        names += [model.topics.name(topic) for topic in film.selected]
        about = ", ".join(names or [model.themes.names[theme] for theme in film.themes[:2]])
        score = "" if film.filled else f"{film.score:.4g}"
        reasons = [_reasons(model, each) for each in (film, film.partner) if each]
        rows.append((place, film.id, model.catalogue.dated_title(film.item), score, about, *reasons))
    headings = [">Rank", ">Id", "Title", ">Score", "About", "Because of", *["And, for the other, of"] * for_two]
    print_table(headings, rows, "" if rows else "Nothing is left to recommend with these topics and filters.")


def _reasons(model: "Model", film: "Recommendation") -> str:
    if film.filled:
        return "(seen)" if film.seen else "(fills the list)"
    reasons = []
    for seed, shared in zip(film.reasons, film.shared, strict=True):
        common = [*shared.directors, *(model.themes.names[theme] for theme in shared.themes), *shared.actors]
        reasons.append(model.catalogue.titles[seed] + (f" ({common[0]})" if common else ""))
    return "; ".join(reasons)


def _write_all(options: argparse.Namespace) -> None:
    from core.tables.export import table_writer

    if not (options.all_users and options.output):
        raise TasteWheelError("--all-users and --output go together.")
    settings = given(options, MethodSettings, ListSettings)
    steered = any(getattr(options, name) for name in ("topic", "boost", "mute", "with_", "with_user", *_REQUEST))
    if steered or given(options, Filters, ProfileSettings) or settings.pop("intents", "counts") != "counts":
        raise TasteWheelError("--all-users writes plain lists. Topics, filters and the wheel's weights need --user.")
    write = table_writer(options.output)
    with show_progress() as progress:
        table = open_model(options, progress).recommend_all(**settings)
        write(table)
    if options.json:
        print_json({"output": str(options.output), "rows": table.num_rows})
    else:
        print(f"Wrote {table.num_rows:,} rows to {options.output}.")
