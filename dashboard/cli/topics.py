"""List the catalogue's themes, with their topics and tags."""

import argparse
from typing import TYPE_CHECKING, Any

from dashboard.cli.opening import open_model
from dashboard.cli.output import print_json, print_table, show_progress

if TYPE_CHECKING:
    from core.model import Model

MOST_TOPICS = 5
MOST_FILMS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--search", metavar="TEXT", help="only topics with a tag that contains this text")
    parser.add_argument("--themes", action="store_true", help="a row for each theme, not for each topic")


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        model = open_model(options, progress)
        topics = model.topics
    topic_ids, theme_ids = list(range(topics.size)), list(range(topics.themes.size))
    if options.search:
        topic_ids = [topic for topic, _ in topics.search(options.search, topics.size)]
        theme_ids = topics.search_themes(options.search)
    topic_rows = [_topic(model, topic) for topic in topic_ids]
    theme_rows = [_theme(model, theme) for theme in theme_ids]
    about = model.catalogue.about
    count = f">{about.nouns.capitalize()}"
    note = "" if (theme_rows if options.themes else topic_rows) else "No tag contains this text."
    if options.json:
        print_json({"themes": theme_rows, "topics": topic_rows, "report": about.report})
    elif options.themes:
        lines = [(row["id"], row["name"], row["items"], *_examples(model, row["id"])) for row in theme_rows]
        print_table([">Id", "Theme", count, "First topics", "Most central"], lines, note)
    else:
        names = topics.themes.names
        rows = [
            (row["id"], row["name"], row["items"], names[row["theme"]], ", ".join(row["tags"])) for row in topic_rows
        ]
        print_table([">Id", "Topic", count, "Theme", "Tags"], rows, note)


def _topic(model: "Model", topic: int) -> dict[str, Any]:
    topics = model.topics
    return {
        "id": topic,
        "name": topics.handle(topic),
        "tags": [topics.tags.names[tag] for tag in topics.tags_of(topic)],
        "items": topics.labels.counts[topic],
        "theme": topics.theme_of_topic[topic],
    }


def _theme(model: "Model", theme: int) -> dict[str, Any]:
    themes = model.themes
    return {
        "id": theme,
        "name": themes.names[theme],
        "colour": themes.colours[theme],
        "topics": model.topics.in_theme(theme).tolist(),
        "items": themes.labels.counts[theme],
    }


def _examples(model: "Model", theme: int) -> tuple[str, str]:
    topics = [topic for topic in model.topics.in_theme(theme)[:MOST_TOPICS] if model.topics.fit[topic]]
    films = model.themes.films(theme)[:MOST_FILMS]
    return ", ".join(map(model.topics.name, topics)), "; ".join(model.catalogue.titles[film] for film in films)
