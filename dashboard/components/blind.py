"""Compare's blind test. The address holds the study (``blind``), one person's go at it (``trial``) and their ``picks``.

The methods are packed into ``blind``, so that the address names none, and a link gives others the same study. Which
list is whose follows from the trial's random number, and is written nowhere until the last choice is made.
"""

import base64
import re
import secrets
import threading
from collections import Counter
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from cachetools import LRUCache, cached
from pydantic import Field

from core.errors import TasteWheelError
from core.evaluate.blind import MOST_ROUNDS, Round, make_rounds
from core.evaluate.tally import SIDES, Choice
from core.evaluate.variants import describe
from core.settings import Settings
from core.storage.keys import fingerprint
from core.tables.export import csv_text
from dashboard.components.cards import Card, cover_cards
from dashboard.components.comparison import DEFAULT_METHODS, ShownComparison, provenance, shared_settings, side_method
from dashboard.web.address import Address
from dashboard.web.page import csv_download
from dashboard.web.visit import Visit

PICKS = dict(zip("abt", SIDES, strict=True))
"""The letter that stands for each choice in the address."""

_SHARED = ("n", "aspects", "intents", "coverage")
_OF_SIDES = tuple(f"{side}-" for side in DEFAULT_METHODS)
_STAMP = 8


class Study(Settings):
    rounds: int = Field(default=6, ge=1, le=MOST_ROUNDS)
    shown: tuple[int, ...] = ()
    """The films that Compare showed under their methods' names when the study was set up."""
    shown_to: str = ""


def set_up(comparison: ShownComparison, visit: Visit, rounds: str | None) -> dict[str, Any]:
    """The answer that turns this comparison into a blind test."""
    address = visit.address
    of_sides = [name for name in address.names if name.startswith(_OF_SIDES)]
    shown = sorted({item for side in comparison.sides for item in side.ranks})
    study = Study.pick({"rounds": rounds, "shown": shown, "shown_to": _viewer(visit)})
    values = {name: address.all(name) for name in (*of_sides, *_SHARED)}
    values |= {name.replace("_", "-"): value for name, value in study}
    token = base64.urlsafe_b64encode(urlencode(values, doseq=True).encode()).decode().rstrip("=")
    BlindTest(visit, token)  # refuses two sides that are the same
    return {"set": dict.fromkeys([*of_sides, "film", "seed", "trial", "picks"]) | {"blind": token}}


class BlindTest:
    def __init__(self, visit: Visit, token: str | None = None) -> None:
        self.visit = visit
        self.token = token or visit.address.get("blind") or ""
        self.asked = replace(visit, browser=visit.browser.replace(query=_unpacked(self.token)))
        """The visit that has the study's settings for its address."""
        self.study = self.asked.address.settings(Study)
        self.shared = shared_settings(self.asked)
        self.methods = [side_method(self.asked, side) for side in DEFAULT_METHODS]
        self.labels = [describe(method)["label"] for method in self.methods]
        if self.labels[0] == self.labels[1]:
            raise TasteWheelError("Both sides are the same. Choose two methods, or two settings, for a blind test.")
        self.stamp = fingerprint(self.token, _viewer(visit), visit.person.history, visit.person.edits)[:_STAMP]
        """Of all that decides the lists. Picks count only for the lists that they were made on."""
        self.trial = visit.address.get("trial") or ""
        self.started = bool(re.fullmatch(f"t[0-9a-f]{{12}}{self.stamp}", self.trial))

    def start(self) -> dict[str, Any]:
        if not _rounds(self, 0):
            raise TasteWheelError(
                f"These two methods have no differing lists for {self.visit.person.name}, so there is nothing to judge."
            )
        return {"set": {"trial": f"t{secrets.token_hex(6)}{self.stamp}", "picks": None}}

    @property
    def leaving(self) -> dict[str, Any]:
        """The changes to the address that end the test. After the tally, Compare gets the study's two sides back."""
        address = self.asked.address
        sides = {name: address.all(name) for name in address.names if name.startswith(_OF_SIDES) and self.finished}
        return dict.fromkeys(("blind", "trial", "picks")) | sides

    @property
    def rounds(self) -> list[Round]:
        return _rounds(self, int(self.trial[1:-_STAMP], 16))

    @property
    def picks(self) -> str:
        return re.split(f"[^{''.join(PICKS)}]", self.visit.address.get("picks") or "")[0][: len(self.rounds)]

    @property
    def finished(self) -> bool:
        return self.started and len(self.picks) == len(self.rounds)

    def subject(self, round_: Round) -> str:
        return "Your whole taste" if round_.theme is None else self.visit.model.themes.names[round_.theme]

    def cards(self, round_: Round) -> list[list[Card]]:
        """Covers alone: a score, a reason or the lack of one would name the method."""
        return [cover_cards(self.visit, films, side.lower()) for side, films in zip(SIDES, round_.lists, strict=False)]

    def choices(self) -> list[Choice]:
        if not self.finished:
            raise TasteWheelError("Choose in every round first.")
        person = self._person()
        return [
            Choice(self.trial, person, number, self.labels[first], self.labels[second], PICKS[pick])
            for number, ((_, (first, second), _), pick) in enumerate(zip(self.rounds, self.picks, strict=True), 1)
        ]

    def wins(self) -> Counter[str | None]:
        """By each method's label, with the ties under None."""
        return Counter(choice.winner for choice in self.choices())

    def export(self) -> dict[str, Any]:
        ids, about = self.visit.model.catalogue.ids, provenance(self.asked)
        rows = []
        for choice, round_ in zip(self.choices(), self.rounds, strict=True):
            lists = ("|".join(str(ids[item]) for item in films) for films in round_.lists)
            rows.append([*choice, choice.winner, self.subject(round_), *lists, *about.values()])
        columns = [*Choice._fields, "winner", "subject", "list_a", "list_b", *about]
        return csv_download(f"tastewheel-blind-{self.trial[1:9]}.csv", csv_text(columns, rows))

    def _person(self) -> str:
        """The same in each of a person's tests, and never a profile's name."""
        if self.visit.personal and (diary := self.visit.browser.diary):
            return f"profile {fingerprint(diary.id)[:12]}"
        return f"user {self.visit.person.user} of {self.visit.about.name}"


@cached(LRUCache(64), lambda test, seed: (test.stamp, seed), threading.Lock())
def _rounds(test: BlindTest, seed: int) -> list[Round]:
    visit, study = test.visit, test.study
    history, edits, dial = visit.person.history, visit.person.edits, test.asked.profile_settings
    steered = visit.model.steer(history, edits, test.shared, dial)
    themes = [wedge.id for wedge in visit.model.wheel(history, dial, edits).themes]
    shown = study.shown if study.shown_to == _viewer(visit) else ()
    known = [item for item in shown if 0 <= item < visit.model.catalogue.size]
    return make_rounds(steered, test.methods, themes, test.shared.n, study.rounds, seed, known)


def _viewer(visit: Visit) -> str:
    """Who is shown, in which catalogue."""
    diary = visit.browser.diary
    return fingerprint(visit.site.edition(visit.model)["stamp"], diary and diary.id, visit.person.user)[:_STAMP]


def _unpacked(token: str) -> str:
    try:
        query = base64.urlsafe_b64decode(token + "==").decode()
    except ValueError:
        query = ""
    if len(Address(query).get("shown-to") or "") != _STAMP:  # it is packed last
        raise TasteWheelError("This link to a blind test is not whole. Ask for it again.")
    return query
