import ssl
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pytest
import trustme

from core.catalogue.fetch import api, web
from tests.catalogue.fetch.services import TOKEN, Services, standing_in

RATE = 5000
UNPACED = f"""
import sys
from core.catalogue.fetch import api
from dashboard.cli import main
api.RATE = {RATE}
sys.exit(main())
"""


@pytest.fixture(autouse=True)
def services(empty_home, monkeypatch):
    monkeypatch.setattr(web, "FIRST_WAIT", 0.001)
    monkeypatch.setattr(api, "RATE", RATE)
    with standing_in() as services:
        yield services


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("TMDB_TOKEN", TOKEN)


@pytest.fixture
def command():
    """Starts `tastewheel` with these arguments."""
    started = []

    def start(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, "-c", UNPACED, *arguments], **pipes, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def expired(services, monkeypatch, tmp_path):
    """Every service shows a certificate that has expired."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1, tzinfo=UTC)).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with Services() as secure:
        secure.socket = context.wrap_socket(secure.socket, server_side=True)
        threading.Thread(target=secure.serve_forever, args=(0.01,), daemon=True).start()
        for service in ("MOVIELENS", "KAGGLE", "TMDB"):
            monkeypatch.setenv(f"TASTEWHEEL_{service}_URL", secure.address.replace("http", "https"))
        yield
        secure.shutdown()
        assert not secure.requests
