"""A theme or a topic as one person sees it, as the values that templates/components/topics.html draws."""

from dataclasses import dataclass

import numpy as np
from werkzeug.utils import cached_property

from core.profile.wedges import Wedge
from core.topics.sensitive import STAND_IN, is_sensitive
from dashboard.components.cards import Card, cover_cards
from dashboard.web.templating import ui
from dashboard.web.visit import Visit

_COVERS = 4
_MOST_THEME_OPTIONS, _MOST_OPTIONS = 3, 8


@dataclass(frozen=True)
class Topic:
    visit: Visit
    id: int

    @property
    def tag(self) -> str:
        """What selects it in the address: its name, unless that only stands in for sensitive tags."""
        if choice := self.visit.selection.get(self.id):
            return choice.tag
        topics = self.visit.model.topics
        return topics.handle(self.id) if self.name == STAND_IN else self.name

    @property
    def name(self) -> str:
        return self.label[0]

    @cached_property
    def label(self) -> tuple[str, ...]:
        return (self.tag,) if self._asked_for_sensitive else self.visit.wheel.label(self.id)

    @property
    def weight(self) -> float:
        return float(self.visit.wheel.weights[self.id])

    @property
    def selected(self) -> bool:
        return self.id in self.visit.selection

    @property
    def colour(self) -> str:
        topics = self.visit.model.topics
        return topics.themes.colours[topics.theme_of_topic[self.id]]

    @property
    def theme(self) -> int | None:
        """A loose topic, such as a city, is shown under no theme."""
        topics = self.visit.model.topics
        fits = (topics.fit[self.id] or topics.leads[self.id]) and not topics.sensitive[self.id]
        return int(topics.theme_of_topic[self.id]) if fits else None

    @property
    def tags(self) -> dict[str, int]:
        """Each with its number of seen films, the most seen first. Sensitive ones are shown only if asked for."""
        topics, counts = self.visit.model.topics, self.visit.wheel.tag_counts
        tags = topics.tags_of(self.id)
        if not self._asked_for_sensitive:
            tags = tags[~topics.sensitive_tags[tags]]
        return {topics.tags.names[tag]: int(counts[tag]) for tag in tags[np.argsort(-counts[tags], kind="stable")]}

    @property
    def why(self) -> str:
        about, seen = self.visit.about, len(self.visit.wheel.films(self.id))
        return f"In {seen:,} of your {about.nouns}." if seen else f"In none of your {about.nouns} yet."

    @property
    def covers(self) -> list[Card]:
        """The seen films to which it is most central."""
        films = self.visit.model.topics.films(self.id)
        return cover_cards(self.visit, films[np.isin(films, self.visit.person.history.items)][:_COVERS])

    @property
    def _asked_for_sensitive(self) -> bool:
        return self.selected and is_sensitive(self.tag)


@dataclass(frozen=True)
class Theme:
    visit: Visit
    wedge: Wedge

    @property
    def selected(self) -> bool:
        return self.wedge.id in self.visit.selected_themes

    @property
    def disliked(self) -> bool:
        return any(wedge.id == self.wedge.id for wedge in self.visit.wheel.not_for_you)

    @property
    def why(self) -> str:
        """A sentence to a line."""
        about, wedge = self.visit.about, self.wedge
        if self.disliked:
            return f"You have {about.verb} {len(wedge.seen):,}, and rate them {wedge.mean_rating:.1f}."
        return wedge.why.replace(". ", ".\n") or f"In none of your {about.nouns} yet."

    @property
    def covers(self) -> list[Card]:
        """The seen films that make the case for it, or against it."""
        return cover_cards(self.visit, (self.wedge.seen[::-1] if self.disliked else self.wedge.seen)[:_COVERS])

    @property
    def topics(self) -> list[Topic]:
        """The person's own come first."""
        topics = (Topic(self.visit, topic) for topic in self.visit.model.topics.in_theme(self.wedge.id).tolist())
        return sorted((topic for topic in topics if topic.theme is not None), key=lambda topic: -topic.weight)


def theme_of(visit: Visit, theme: int) -> Theme:
    return Theme(visit, visit.wheel.theme(theme))


def panels(visit: Visit) -> list[Theme | Topic]:
    """What is selected, the latest first. A topic of a selected theme is shown inside that theme."""
    shown = (
        theme_of(visit, each.id) if each.kind == "theme" else Topic(visit, each.id) for each in reversed(visit.selected)
    )
    return [each for each in shown if isinstance(each, Theme) or each.theme not in visit.selected_themes]


def find_options(visit: Visit, text: str) -> tuple[list[int], list[tuple[Topic, str]]]:
    """Themes, and then topics with the tag that matched. A sensitive tag is offered only to someone who spells it."""
    topics = visit.model.topics
    themes = topics.search_themes(text)[:_MOST_THEME_OPTIONS] if text else [w.id for w in visit.wheel.themes[:3]]
    found = [
        (Topic(visit, topic), match)
        for topic, match in topics.search(text, 2 * _MOST_OPTIONS)
        if is_sensitive(text) or not is_sensitive(match)
    ]
    return themes, found[: _MOST_OPTIONS - len(themes)]


def search_topics(visit: Visit, text: str) -> str:
    """Options that select a theme or a topic."""
    return ui.topics.options(*find_options(visit, text), visit)
