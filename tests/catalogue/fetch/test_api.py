import io
import json
import logging
import time
from email.utils import formatdate

import pytest

from core import TasteWheelError
from core.catalogue.dump import Wanted
from core.catalogue.fetch import api, web
from core.catalogue.report import Report
from core.catalogue.tmdb import read_tmdb
from core.progress import silent
from core.tables.files import File
from tests.catalogue.fetch.services import TOKEN

IDS = list(range(1001, 1041))


def ask(ids=IDS, token=TOKEN):
    file = io.BytesIO()
    failures = api.ask(ids, token, file, silent)
    return {reply["id"]: reply for reply in map(json.loads, file.getvalue().splitlines())}, failures


def test_saves_only_what_catalogues_use():
    saved, failures = ask()
    assert sorted(saved) == IDS and not failures
    assert "adult" not in saved[1001] and len(saved[1001]["credits"]["cast"]) == 5
    assert saved[1001]["credits"]["crew"] == [{"name": "Director 1", "job": "Director"}]
    assert len(saved[1001]["keywords"]["keywords"]) == 3


def test_a_real_reply_reads_the_same_when_trimmed(shared):
    body = (shared / "data/tmdb-replies/details_with_append_to_response.json").read_bytes()
    trimmed = json.dumps({"id": json.loads(body)["id"], **api._trim(api._Reply.model_validate_json(body))}).encode()
    whole, short = (read_tmdb([File("reply.json", data)], Wanted(best_known=1), Report()) for data in (body, trimmed))
    assert short == whole and all(record["tags"] for record in short.values())


def test_keeps_within_the_rate(services, monkeypatch):
    monkeypatch.setattr(api, "RATE", 100)
    start = time.monotonic()
    ask()
    assert all(request["time"] >= start + place / 100 for place, request in enumerate(services.asked()))


def test_a_slow_reply_does_not_hold_up_the_others(services):
    services.faults[1001] = ["stall"]
    file = io.BytesIO()
    api.ask(IDS, TOKEN, file, lambda step, share: share >= 39 / 40 and services.released.set())
    assert json.loads(file.getvalue().splitlines()[-1])["id"] == 1001


def test_passing_faults_are_retried_and_404_is_recorded(services):
    services.faults |= {1001: [429], 1002: [500, 502, 503], 1003: ["cut"], 1004: ["page"], 1005: [404]}
    saved, failures = ask()
    assert sorted(saved) == IDS and not failures
    assert [film for film in saved if "title" not in saved[film]] == [1005] and saved[1005]["missing"]
    assert [len(services.asked(film)) for film in IDS[:6]] == [2, 4, 2, 2, 1, 1]


def test_retry_after_holds_back_every_thread(services, monkeypatch):
    monkeypatch.setattr(api, "RATE", 10)
    services.faults[1001] = [(429, {"Retry-After": "1"})]
    ask(IDS[:8])  # left alone, the last would be asked for after 0.7 s
    refused = services.asked(1001)[0]["time"]
    assert services.asked(1001)[1]["time"] >= refused + 1
    assert sum(request["time"] >= refused + 1 for request in services.asked()) >= 2


def test_retry_after_may_be_a_date_or_nonsense():
    assert web._seconds(formatdate(time.time() + 100, usegmt=True)) == pytest.approx(100, abs=10)
    assert web._seconds("soon") == web._seconds("") == web._seconds("-5") == 0


@pytest.mark.parametrize(
    ("fault", "cause"), [(503, "503"), ("cut", "connection"), ((429, {"Retry-After": "999"}), "999")]
)
def test_a_service_that_is_down_ends_the_fetch(services, fault, cause):
    ids = list(range(1001, 1500))
    services.faults |= {film: [fault] * 5 for film in ids}
    with pytest.raises(TasteWheelError, match=f"{cause}.*resume"):
        ask(ids)
    assert not services.asked(ids[-1])


@pytest.mark.parametrize("token", ["wrong-secret", "two\nsecret lines", "sécret-secret"])
def test_a_bad_token_stops_at_once_and_is_never_shown(services, caplog, token):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(TasteWheelError, match="TMDB_TOKEN") as raised:
        ask(list(range(1001, 1500)), token)
    assert "secret" not in str(raised.value) + caplog.text + "".join(r["path"] for r in services.requests)
    assert not services.asked(1499)


def test_the_token_is_not_sent_past_an_expired_certificate(expired):
    with pytest.raises(TasteWheelError, match="certificate has expired"):
        ask()
