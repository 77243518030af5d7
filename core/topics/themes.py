"""A catalogue's themes: a few dozen broad kinds of film, each with a name, a colour and some of the topics."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csc_array, csr_array, diags_array

from core.catalogue.catalogue import Labels
from core.topics.membership import BELONGS

SLIGHT = 0.5
"""A film whose strengths add up to less than this counts as less than a whole film."""
STANDING = 0.35
"""The most that being little known or poorly regarded takes off a film's centrality."""


@dataclass(frozen=True, eq=False)
class Themes:
    """Themes are numbered from 0, roughly from the largest. Keep a name, not a number, between runs."""

    names: list[str]
    colours: list[str]
    """``#rrggbb``, which depends only on the name."""
    strengths: csr_array
    """Films x themes, from 0 to 1. Below ``BELONGS``, a film only leans toward the theme."""
    inferred: np.ndarray
    """A mask of the films whose themes come from their synopsis, genres, credits and viewers, as they have no tags."""
    standing: np.ndarray
    """How well known and well regarded each film is, from 0 to 1."""
    usual_liking: np.ndarray
    """Each film's share of the average user's liking."""
    feedback: str
    """The catalogue's kind of feedback, which says how to read a history's ratings."""

    @property
    def size(self) -> int:
        return len(self.names)

    @cached_property
    def labels(self) -> Labels:
        """Which films have which themes."""
        return Labels(self.names, csr_array(self.strengths >= BELONGS, dtype=np.float32))

    @cached_property
    def firm_strengths(self) -> csr_array:
        """``strengths`` without the mere leanings."""
        return csr_array(self.strengths * self.labels.matrix)

    @cached_property
    def shares(self) -> csr_array:
        """Films x themes: how a film divides among its themes and leanings. A row adds up to 1 at most."""
        return csr_array(diags_array(1 / np.maximum(self.strengths.sum(axis=1), SLIGHT)) @ self.strengths)

    @cached_property
    def usual_shares(self) -> np.ndarray:
        """The average user's liking, divided among the themes."""
        return self.usual_liking @ self.shares

    @cached_property
    def usual_reach(self) -> np.ndarray:
        """For each theme, the share of the average user's liking that goes to its films."""
        return self.usual_liking @ self.labels.matrix

    def of(self, item: int) -> np.ndarray:
        """One film's themes, strongest first."""
        span = slice(*self.strengths.indptr[item : item + 2])
        strengths = self.strengths.data[span]
        return self.strengths.indices[span][np.argsort(-strengths, kind="stable")[: np.sum(strengths >= BELONGS)]]

    def strength(self, theme: int, films: np.ndarray) -> np.ndarray:
        """How strongly each of these films has the theme."""
        members, strengths = self._column(theme)
        if not len(members):
            return np.zeros(len(films), np.float32)
        places = np.searchsorted(members, films).clip(max=len(members) - 1)
        return strengths[places] * (members[places] == films)

    def centrality(self, theme: int, films: np.ndarray) -> np.ndarray:
        """For these films, from 0 to 1. It is high if the theme is strong in the film, and the film has little else."""
        strength = self.strength(theme, films)
        return strength * np.sqrt(strength / np.maximum(self._totals[films], SLIGHT)) * self.familiarity[films]

    def films(self, theme: int) -> np.ndarray:
        """The theme's films, the most central first."""
        members, strengths = self._column(theme)
        films = members[strengths >= BELONGS]
        return films[np.argsort(-self.centrality(theme, films), kind="stable")]

    @cached_property
    def familiarity(self) -> np.ndarray:
        """A factor near 1 for each film, which puts the better known and liked of two equally central films first."""
        return 1 - STANDING * (1 - self.standing)

    def to_stored(self) -> dict[str, Any]:
        """The values that ``core.storage.store`` saves."""
        return {f"theme_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        return cls(**{field.name: stored[f"theme_{field.name}"] for field in fields(cls)})

    def _column(self, theme: int) -> tuple[np.ndarray, np.ndarray]:
        """The films that have the theme or lean toward it, in the catalogue's order, and their strengths."""
        span = slice(*self._by_theme.indptr[theme : theme + 2])
        return self._by_theme.indices[span], self._by_theme.data[span]

    @cached_property
    def _by_theme(self) -> csc_array:
        return self.strengths.tocsc()

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.firm_strengths.sum(axis=1)
