"""See your taste in films as a wheel of topics, and steer it. With no command, serve the app."""

import argparse

from dashboard.cli.flags import open_model
from dashboard.cli.output import show_progress

DEFAULT_PORT = 8050


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help=f"the port; 0 is any free one (default: {DEFAULT_PORT})")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")


def run(options: argparse.Namespace) -> None:
    with show_progress() as progress:
        open_model(options, progress)
