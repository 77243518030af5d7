"""The real kagglehub, against the stand-in."""

import psutil
import pytest

from core import TasteWheelError
from core.catalogue.fetch import kaggle, web
from core.catalogue.fetch.disk import downloads
from core.progress import silent
from tests.waiting import has_ended, until

CREDITS = "credits.csv.zip"


@pytest.fixture
def credits(kaggle_on_disk):
    """The one table that is missing, and what it should hold."""
    path = kaggle.tables()[-1]
    content = path.read_bytes()
    path.unlink()
    return path, content


def test_a_cut_off_download_continues_without_an_account_or_printing(services, credits, capfd):
    services.faults[CREDITS] = ["cut"]
    shares = []
    kaggle.fetch_tables(lambda step, share: shares.append(share))
    assert credits[0].read_bytes() == credits[1]
    assert services.asked(CREDITS)[-1]["Range"] == f"bytes={2**20}-"
    assert 1 in shares
    assert not any("Authorization" in request for request in services.requests)
    assert capfd.readouterr() == ("", "")
    assert not (downloads() / ".kagglehub").exists()


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("kaggle", 401, "401.*credentials"),
        ("kaggle", 404, "404"),
        ("kaggle", 503, "503"),
        ("kaggle", "page", "sign-in page"),
        (CREDITS, "corrupt", "checksum"),
    ],
)
def test_a_failure_says_why_and_leaves_no_table(services, credits, monkeypatch, name, fault, cause):
    monkeypatch.setattr(web, "ATTEMPTS", 1)
    services.faults[name] = [fault]
    with pytest.raises(TasteWheelError, match=f"credits.csv from Kaggle.*{cause}.*--tmdb"):
        kaggle.fetch_tables(silent)
    assert not credits[0].exists() and not kaggle.has_tables()


def test_a_silent_server_is_given_up(services, credits, monkeypatch):
    monkeypatch.setattr(web, "ATTEMPTS", 1)
    monkeypatch.setattr(kaggle, "LONGEST_SILENCE", 1)
    services.faults[CREDITS] = ["stall"]
    with pytest.raises(TasteWheelError, match="stalled"):
        kaggle.fetch_tables(silent)


def test_a_killed_download_takes_kagglehub_with_it_and_resumes(services, credits, command):
    services.faults[CREDITS] = ["stall"]
    process = command("fetch", "ml-1m")
    until(lambda: any(path.stat().st_size for path in downloads().glob(".kagglehub/**/credits.csv")))
    (child,) = psutil.Process(process.pid).children()
    process.kill()
    until(lambda: has_ended(child.pid))
    kaggle.fetch_tables(silent)
    assert credits[0].read_bytes() == credits[1]
    assert "Range" in services.asked(CREDITS)[-1]


def test_a_zip_that_kagglehub_never_unpacked_is_not_taken_for_the_table(services, credits):
    left = downloads() / f".kagglehub/datasets/{kaggle.DATA_SET}/versions/{kaggle.VERSION}/credits.csv"
    left.parent.mkdir(parents=True)
    left.write_bytes(services.files[CREDITS])
    kaggle.fetch_tables(silent)
    assert credits[0].read_bytes() == credits[1]


def test_an_expired_certificate_is_explained(expired):
    with pytest.raises(TasteWheelError, match="certificate has expired"):
        kaggle.fetch_tables(silent)
