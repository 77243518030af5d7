"""Build all that the pages need, and print the name of each step as it begins. Takes the command line's flags."""

import sys

from dashboard.app import prepare
from dashboard.cli import parse
from dashboard.cli.opening import open_model

if __name__ == "__main__":
    prepare(open_model(parse(sys.argv[1:]), lambda step, share: print(f"{step}\n", end="", flush=True)))
