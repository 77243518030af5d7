"""Show a person's wheel: their weights on themes and topics."""

import argparse
from typing import TYPE_CHECKING, Any

from core.profile.settings import ProfileSettings
from dashboard.cli.flags import add_settings, given
from dashboard.cli.opening import open_model
from dashboard.cli.output import print_json, print_table, show_progress
from dashboard.cli.person import add_person_flags, find_person

if TYPE_CHECKING:
    from core.catalogue.catalogue import Catalogue
    from core.profile.wedges import Wedge
    from core.profile.wheel import Wheel

MOST_THEMES = 12
MOST_TOPICS = 25
MOST_FILMS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_person_flags(parser)
    parser.add_argument("--all", action="store_true", help="list every theme or topic, not only the heaviest")
    parser.add_argument("--topics", action="store_true", help="a row for each topic, not for each theme")
    add_settings(parser, "profile", ProfileSettings)


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        model = open_model(options, progress)
        person = find_person(options, model)
        wheel = model.profile(person, options.boost, options.mute, **given(options, ProfileSettings))
    if options.json:
        print_json(_as_json(wheel, model.catalogue))
    elif options.topics:
        _print_topics(wheel, model.catalogue, None if options.all else MOST_TOPICS)
    else:
        _print_themes(wheel, model.catalogue, None if options.all else MOST_THEMES)


def _as_json(wheel: "Wheel", catalogue: "Catalogue") -> dict[str, Any]:
    def row(wedge: "Wedge") -> dict[str, Any]:
        films = {name: [catalogue.ids[film] for film in getattr(wedge, name)] for name in ("films", "seen")}
        return {**vars(wedge), **films, "topics": wedge.topics.tolist(), "why": wedge.why}

    return {
        "lower": wheel.lower,
        "upper": wheel.upper,
        "themes": [row(wedge) for wedge in wheel.themes],
        "not_for_you": [row(wedge) for wedge in wheel.not_for_you],
        "topics": [{"id": topic, "name": wheel.name(topic), "weight": wheel.weights[topic]} for topic in wheel.order],
    }


def _print_themes(wheel: "Wheel", catalogue: "Catalogue", most: int | None) -> None:
    def row(wedge: "Wedge") -> tuple[object, ...]:
        rating = "" if wedge.mean_rating is None else f"{wedge.mean_rating:.1f}"
        films = "; ".join(catalogue.titles[film] for film in wedge.films[:MOST_FILMS])
        return wedge.name, f"{wedge.weight:.1%}", f"{wedge.lift:.1f}x", rating, len(wedge.seen), films

    shown = wheel.themes[:most]
    notes = [
        f"{len(shown)} of {len(wheel.themes)} themes, with {sum(wedge.weight for wedge in shown):.0%} of the weight. "
        f"The value of the game lies between {wheel.lower:.4g} and {wheel.upper:.4g}."
    ]
    if wheel.not_for_you:
        low = (f"{wedge.name} ({wedge.mean_rating:.1f})" for wedge in wheel.not_for_you[:most])
        notes.insert(0, f"Not for you: {', '.join(low)}.")
    headings = ["Theme", ">Weight", ">Lift", ">Rating", f">{catalogue.about.verb.capitalize()}", "Such as"]
    print_table(headings, [row(wedge) for wedge in shown], "\n".join(notes))


def _print_topics(wheel: "Wheel", catalogue: "Catalogue", most: int | None) -> None:
    shown, about = wheel.order[:most], catalogue.about
    limit = "" if wheel.marks else f"; no profile can give it more than {wheel.upper:.4g}"
    print_table(
        [">Id", "Topic", ">Weight", f">{about.verb.capitalize()}"],
        [(t, ", ".join(wheel.label(t)), f"{wheel.weights[t]:.1%}", len(wheel.films(t))) for t in shown],
        f"{len(shown)} of {len(wheel.order)} topics, with {wheel.weights[shown].sum():.0%} of the weight. The least "
        f"covered {about.noun} gets {wheel.least_covered:.4g}{limit}.",
    )
