"""List the catalogue's topics and their tags."""

import argparse

from dashboard.cli.flags import open_model
from dashboard.cli.output import print_json, print_table, show_progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--search", metavar="TEXT", help="only topics with a tag that contains this text")


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        model = open_model(options, progress)
        topics = model.topics
    shown = [topic for topic, _ in topics.search(options.search, topics.size)] if options.search else range(topics.size)
    tags = {topic: [topics.tags.names[tag] for tag in topics.tags_of(topic)] for topic in shown}
    counts, about = topics.labels.counts, model.catalogue.about
    if options.json:
        rows = [
            {"id": topic, "name": topics.handle(topic), "tags": tags[topic], "items": counts[topic]} for topic in tags
        ]
        print_json({"topics": rows, "report": about.report})
    else:
        lines = [(topic, topics.handle(topic), counts[topic], ", ".join(tags[topic])) for topic in tags]
        print_table([">Id", "Topic", f">{about.nouns.capitalize()}", "Tags"], lines, "\n".join(about.report))
