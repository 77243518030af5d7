"""See your taste in films as a wheel of topics, and steer it. With no command, serve the app."""

import argparse
import errno
import socket
import threading
import webbrowser
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from core.errors import TasteWheelError
from core.progress import silent
from dashboard.cli.opening import importing, open_served
from dashboard.cli.output import plain_text, print_report, show_progress

if TYPE_CHECKING:
    from dashboard.web.owner import Owner

DEFAULT_PORT = 8050


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help=f"the port; 0 is any free one (default: {DEFAULT_PORT}, if free)")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument("--reload", action="store_true", help="for development: reload when a source file changes")


def run(options: argparse.Namespace) -> None:
    with importing():
        from core.compute.threads import serial_blas
        from dashboard.app import prepare
        from dashboard.building import prepare_research_soon
        from dashboard.server import make_server
        from dashboard.web.guard import is_loopback
        from dashboard.web.site import Site

    if options.reload:
        from dashboard.reloading import serve_reloading

        port = DEFAULT_PORT if options.port is None else options.port
        return serve_reloading(lambda: open_served(options, silent, local=True)[0], options.host, port)
    with _bind(options.host, options.port) as listener, ExitStack() as held:
        host, port = listener.getsockname()[:2]
        with show_progress() as progress:
            model, trouble = open_served(options, progress, is_loopback(host))
        serial_blas()
        owner = _owner(host == "127.0.0.1" and _hold_ipv6(port, held)) if is_loopback(host) else None
        server = make_server(Site(model, is_loopback(host), owner, trouble=trouble), sockets=[listener])
        host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{host}:{port}/"
        printed = f"{address}?token={owner.secret}" if owner else address
        print(plain_text(f"TasteWheel shows {model.catalogue.about.name} at {printed} (Ctrl+C stops it)"), flush=True)
        if not options.no_browser:
            opened = f"{address}?token={owner.ticket()}" if owner else address
            threading.Thread(target=webbrowser.open, args=(opened,), daemon=True).start()
        prepare_research_soon(model, prepare)
        server.run()


def _owner(has_localhost: bool) -> "Owner | None":
    from dashboard.web.owner import Owner

    try:
        return Owner(has_localhost)
    except OSError as error:
        print_report([f"Profiles stay in the browser, as the data folder cannot be used: {error}"])
        return None


def _hold_ipv6(port: int, held: ExitStack) -> bool:
    """Whether no other program can answer at [::1], which a browser may try first for localhost."""
    try:
        held.enter_context(socket.socket(socket.AF_INET6)).bind(("::1", port))
    except OSError as error:
        return error.errno in (errno.EAFNOSUPPORT, errno.EADDRNOTAVAIL)  # this machine has no IPv6
    return True


def _bind(host: str, port: int | None) -> socket.socket:
    """Before the model is built, so that a busy port does not waste the wait."""
    if port is None:
        with suppress(TasteWheelError):
            return _bind(host, DEFAULT_PORT)
    try:
        return socket.create_server((host, port or 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        raise TasteWheelError(f"Cannot listen on {host}, port {port}: {error}. Try another --host or --port.") from None
