"""Describe a person's taste in a sentence, with their directors, decades and blind spots."""

import argparse
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from dashboard.cli.opening import open_model
from dashboard.cli.output import print_json, print_table, show_progress
from dashboard.cli.person import add_person_flags, find_person

if TYPE_CHECKING:
    from core.portrait.facets import Part
    from core.portrait.portrait import Portrait
    from core.portrait.ratings import Dissent
    from core.profile.wedges import Wedge

MOST_LISTED = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_person_flags(parser)


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        model = open_model(options, progress)
        portrait = model.portrait(find_person(options, model), options.boost, options.mute)
        result = _as_json(portrait)
    if options.json:
        print_json(result)
    else:
        print_table(["Part", "Portrait"], [row for row in _rows(result) if row[1]], portrait.sentence)


def _as_json(portrait: "Portrait") -> dict[str, Any]:
    catalogue, ratings = portrait.model.catalogue, portrait.ratings

    def film(item: int) -> dict[str, Any]:
        return {"id": catalogue.ids[item], "title": catalogue.titles[item]}

    def themes(wedges: Iterable["Wedge"]) -> list[dict[str, Any]]:
        return [{"id": wedge.id, "name": wedge.name, "weight": wedge.weight} for wedge in wedges]

    def parts(found: Iterable["Part"]) -> list[dict[str, Any]]:
        return [
            {"name": part.name, "films": [catalogue.ids[item] for item in part.films], "mean_rating": part.mean_rating}
            for part in found
        ]

    def dissents(found: Iterable["Dissent"]) -> list[dict[str, Any]]:
        return [film(item) | {"rating": rating, "usual": usual} for item, rating, usual in found]

    return {
        "sentence": portrait.sentence,
        "emblems": [film(item) for item in portrait.emblems],
        "themes": themes(portrait.wheel.themes),
        "directors": parts(portrait.directors),
        "decades": parts(portrait.decades),
        "countries": parts(portrait.countries),
        "ratings": ratings
        and vars(ratings) | {"champions": dissents(ratings.champions), "doubts": dissents(ratings.doubts)},
        "blind_spots": [
            {"id": theme.id, "name": theme.name, "seen": len(theme.seen), "start": film(start.item)}
            for theme, start in portrait.blind_spots
        ],
        "years": [
            {"year": year, "seen": len(wheel.history.items), "themes": themes(wheel.themes)}
            for year, wheel in portrait.years
        ],
    }


def _rows(result: dict[str, Any]) -> list[tuple[str, str]]:
    def counts(parts: list[dict[str, Any]]) -> str:
        return ", ".join(f"{part['name']} ({len(part['films'])})" for part in parts if part["films"])

    ratings = result["ratings"]
    compared = ratings and ratings["generosity"] is not None and f", {ratings['generosity']:+.1f} against other users"
    return [
        ("Themes", "; ".join(theme["name"] for theme in result["themes"][:MOST_LISTED])),
        ("Such as", "; ".join(film["title"] for film in result["emblems"])),
        ("Directors", counts(result["directors"])),
        ("Decades", counts(result["decades"])),
        ("Countries", counts(result["countries"][:MOST_LISTED])),
        ("Ratings", f"{ratings['mean']:.1f} on average{compared or ''}" if ratings else ""),
        *(("Blind spot", f"{spot['name']}: start with {spot['start']['title']}") for spot in result["blind_spots"]),
        *((str(year["year"]), "; ".join(theme["name"] for theme in year["themes"][:3])) for year in result["years"]),
    ]
