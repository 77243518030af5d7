"""One request for a page. A page is a pure function of its visit.

What belongs to one request uses Werkzeug's ``cached_property``. In Python 3.11 the standard one has a single lock for
all instances, so every visitor would wait for one slow wheel or list.
"""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import Field
from werkzeug.utils import cached_property

from core.catalogue.catalogue import About
from core.errors import TasteWheelError
from core.history.personal import Personal
from core.model import Model
from core.portrait.portrait import Portrait
from core.profile.settings import ProfileSettings
from core.profile.wheel import Wheel
from core.recommend.steering import Steering
from core.settings import Settings
from dashboard.web.address import Address
from dashboard.web.held_diaries import DiaryName, Held
from dashboard.web.jobs import Job
from dashboard.web.person import Person, sample_person
from dashboard.web.selection import Selected, read_selection
from dashboard.web.site import Site

_NARROW = 720
_GUESTS = ("with", "list")


class Browser(Settings):
    """What the browser says with every request."""

    path: str = Field(default="/", max_length=200)
    query: str = ""
    theme: Literal["dark", "light"] = "dark"
    width: int = Field(default=1440, ge=0, le=100_000)
    serial: int = 0
    """Counts the tab's requests."""
    diary: Held | None = None
    diaries: tuple[DiaryName, ...] = Field(default=(), max_length=1000)
    """Every diary in the browser's storage."""
    guests: tuple[Held, ...] = Field(default=(), max_length=len(_GUESTS))
    """The other diaries and dropped files that the address names."""
    undo: str = Field(default="", max_length=200)
    """The change that Undo would take back."""
    find: str = Field(default="", max_length=200)
    """The filter on My films."""
    owner: bool = False
    """It has shown the owner's secret, so its new diaries go to the disk. Only words depend on this."""


@dataclass
class Visit:
    site: Site
    model: Model
    browser: Browser
    notices: list[str] = field(default_factory=list)
    """Sentences to show above the page."""
    _jobs: dict[str, Job | None] = field(default_factory=dict, init=False)

    @property
    def about(self) -> About:
        return self.model.catalogue.about

    @property
    def narrow(self) -> bool:
        return self.browser.width <= _NARROW

    @cached_property
    def address(self) -> Address:
        return Address(self.browser.query)

    @cached_property
    def personal(self) -> Personal | None:
        """The browser's own diary, when that is what it shows."""
        held = self.browser.diary
        return self.site.diaries.find(self.model, held) if held else None

    def held(self, name: str) -> Held | None:
        """The guest that the address has under this name."""
        return next((guest for guest in self.browser.guests if guest.id == self.address.get(name)), None)

    def guest(self, name: str) -> Personal | None:
        held = self.held(name)
        return self.site.diaries.find(self.model, held) if held else None

    @property
    def lacks_diary(self) -> bool:
        """Whether the browser must send the document of its diary, or of a guest, before anything can be answered."""
        try:
            lacks_own = self.browser.diary is not None and self.personal is None
            return lacks_own or any(self.held(name) and self.guest(name) is None for name in _GUESTS)
        except TasteWheelError:  # the page will say it
            return False

    @cached_property
    def person(self) -> Person:
        if personal := self.personal:
            return Person(personal.document.name, personal.history, edits=personal.edits)
        return sample_person(self.model.catalogue, self.address.get("user"))

    @property
    def profile_settings(self) -> ProfileSettings:
        """An address sets only the dial. Its former name is replaced there."""
        if former := self.address.all("specificity"):
            self.address.correct("coverage", self.address.all("coverage") or former)
            self.address.correct("specificity", [])
        return ProfileSettings.pick({"coverage": self.address.get("coverage")})

    @cached_property
    def wheel(self) -> Wheel:
        return self.model.wheel(self.person.history, self.profile_settings, self.person.edits)

    @cached_property
    def portrait(self) -> Portrait:
        return self.model.portrait_of(self.person.history, self.person.edits)

    @cached_property
    def selected(self) -> list[Selected]:
        """Themes and topics, in the order in which they were chosen."""
        return read_selection(self.address, self.model.topics, self.notices)

    @property
    def selection(self) -> dict[int, Selected]:
        """The selected topics, by their ids."""
        return {each.id: each for each in self.selected if each.kind == "topic"}

    @property
    def selected_themes(self) -> dict[int, Selected]:
        return {each.id: each for each in self.selected if each.kind == "theme"}

    def steering(self, **more: Any) -> Steering:
        """The person's edits and the selection, with more fields of ``Steering``."""
        return replace(self.person.edits, selected=tuple(self.selection), themes=tuple(self.selected_themes), **more)

    def job(self, kind: str) -> Job | None:
        """The latest job of a kind as it stood when first asked for, so that one page never mixes two of its states."""
        return self._jobs.setdefault(kind, copy(self.site.jobs.latest(kind)))

    def item(self, film: str) -> int:
        """The position of a film whose id the page has sent."""
        if (item := self.model.matcher.item(film)) is None:
            raise TasteWheelError(f"That {self.about.noun} is not in this catalogue. Reload the page.")
        return item
