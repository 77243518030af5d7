"""The entry point for a WSGI server: ``dashboard.wsgi:application``. docs/serving.md shows how to use it.

``TASTEWHEEL_OPTIONS`` holds the command line's flags for data and topics.
"""

import os
import shlex

from core.compiled import serial_blas
from core.progress import silent
from dashboard.app import create_app, prepare
from dashboard.cli import make_parser
from dashboard.cli.flags import open_model
from dashboard.site import Site

_options = make_parser().parse_args(shlex.split(os.environ.get("TASTEWHEEL_OPTIONS", "")))

application = create_app(Site(prepare(open_model(_options, silent)), local=False)).server
serial_blas()
