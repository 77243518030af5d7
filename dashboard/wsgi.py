"""The entry point for a WSGI server: ``dashboard.wsgi:application``. docs/serving.md shows how to use it.

``TASTEWHEEL_OPTIONS`` holds the command line's flags for data and topics.
"""

import os
import shlex

from core.compute.threads import serial_blas
from core.progress import silent
from dashboard.app import create_app, prepare
from dashboard.cli import parse
from dashboard.cli.opening import open_model
from dashboard.web.site import Site

_options = parse(shlex.split(os.environ.get("TASTEWHEEL_OPTIONS", "")))

application = create_app(Site(prepare(open_model(_options, silent)), local=False)).server
serial_blas()
