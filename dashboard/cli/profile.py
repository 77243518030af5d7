"""Show a person's weights on topics."""

import argparse

from core.profile.settings import ProfileSettings
from dashboard.cli.flags import add_person_flags, add_settings, find_person, given, open_model
from dashboard.cli.output import print_json, print_table, show_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_person_flags(parser)
    parser.add_argument("--all", action="store_true", help="list every topic, not only the 25 heaviest")
    add_settings(parser, "profile", ProfileSettings)


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        model = open_model(options, progress)
        person = find_person(options, model)
        wheel = model.profile(person, options.boost, options.mute, **given(options, ProfileSettings))
    if options.json:
        topics = [{"id": topic, "name": wheel.name(topic), "weight": wheel.weights[topic]} for topic in wheel.order]
        print_json({"lower": wheel.lower, "upper": wheel.upper, "topics": topics})
        return
    shown, about = wheel.order[: None if options.all else 25], model.catalogue.about
    print_table(
        [">Id", "Topic", ">Weight", f">{about.verb.capitalize()}"],
        [(t, ", ".join(wheel.label(t)), f"{wheel.weights[t]:.1%}", len(wheel.films(t))) for t in shown],
        f"{len(shown)} of {len(wheel.order)} topics, with {wheel.weights[shown].sum():.0%} of the weight. The least "
        f"covered {about.noun} gets {wheel.lower:.4g}; no profile can give it more than {wheel.upper:.4g}.",
    )
