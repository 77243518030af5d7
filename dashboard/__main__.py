"""``python -m dashboard`` is the ``tastewheel`` command."""

from dashboard.cli import main

raise SystemExit(main())
