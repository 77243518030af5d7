"""All that can be said of one person's taste. Each part is worked out when it is first asked for."""

from dataclasses import replace
from functools import cached_property
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

import numpy as np

from core.catalogue.catalogue import History
from core.portrait.blind_spots import BlindSpot, find_blind_spots
from core.portrait.facets import Division, Part
from core.portrait.phrases import Words, plain
from core.portrait.ratings import Ratings, read_ratings
from core.portrait.sentence import describe
from core.portrait.years import Year, wheels_by_year
from core.profile.record import LOW, Record
from core.profile.settings import ProfileSettings
from core.profile.wheel import Wheel
from core.recommend.settings import ListSettings
from core.recommend.steering import Steering

if TYPE_CHECKING:
    from core.model import Model

MOST_DIRECTORS = 6
FEWEST_BY_DIRECTOR = 2
FOR_SEEING = 0.3
"""A director gains this for each seen film, and the stars by which it is rated above the person's mean."""
MOST_BLIND_SPOTS = 4
MOST_MOODS = 10
EMBLEMS = 4


class Portrait:
    """Films are positions in the catalogue. A part for which the data lacks the details is empty."""

    def __init__(self, model: "Model", history: History, edits: Steering) -> None:
        self.model = model
        self.history = history
        self.edits = edits
        self.wheel = self._wheel_of(history, edits)
        """At the dial's default, which shows what marks a person out."""
        self.record = Record(model.themes, history)

    @cached_property
    def words(self) -> Words:
        """The sentence, in pieces."""
        return describe(self)

    @property
    def sentence(self) -> str:
        return plain(self.words)

    @cached_property
    def emblems(self) -> tuple[int, ...]:
        """Four films that stand for the taste: the best of each leading theme, and then the next best."""
        by_theme = [wedge.films.tolist() for wedge in self.wheel.themes[:EMBLEMS]]
        chosen: list[int] = []
        for films in by_theme:
            chosen += [film for film in films if film not in chosen][:1]
        others = (film for film in chain(*zip_longest(*by_theme)) if film is not None)
        best = self.history.items[np.argsort(-self.record.liking, kind="stable")[:EMBLEMS]].tolist()
        return tuple(dict.fromkeys([*chosen, *others, *best]))[:EMBLEMS]

    @cached_property
    def directors(self) -> tuple[Part, ...]:
        """The favourites, best first."""
        division, stars = Division(self.model.facets.directors, self.record), self.record.stars
        above = np.nan_to_num(stars - self.ratings.mean) if self.ratings else np.zeros(len(stars))
        scores = division.total(FOR_SEEING + above) * (division.counts >= FEWEST_BY_DIRECTOR)
        liked = np.flatnonzero(scores > 0)
        best = liked[np.lexsort((division.usual[liked], -scores[liked]))[:MOST_DIRECTORS]]
        return tuple(part for part in division.parts(best) if (part.mean_rating or LOW) >= LOW)

    @cached_property
    def decades(self) -> tuple[Part, ...]:
        """In order, from the first that they have a film of to the last."""
        division = Division(self.model.facets.decades, self.record)
        met = np.flatnonzero(division.counts)
        return division.parts(range(met[0], met[-1] + 1)) if len(met) else ()

    @cached_property
    def countries(self) -> tuple[Part, ...]:
        """The most seen first."""
        return _commonest(Division(self.model.facets.countries, self.record))

    @cached_property
    def moods(self) -> tuple[Part, ...]:
        """The few most seen."""
        return _commonest(Division(self.model.catalogue.moods, self.record), MOST_MOODS)

    @cached_property
    def ratings(self) -> Ratings | None:
        return read_ratings(self.record, self.model.facets.usual_ratings)

    @cached_property
    def blind_spots(self) -> tuple[BlindSpot, ...]:
        if not self.model.catalogue.ratings.nnz:
            return ()
        steering = replace(self.edits, browsing=True)
        steered = self.model.steer(self.history, steering, ListSettings(), ProfileSettings())
        return find_blind_spots(self.wheel, self.record, steered, MOST_BLIND_SPOTS)

    @cached_property
    def years(self) -> tuple[Year, ...]:
        """A boost is a wish of today, so it is left out of the past. What is muted stays out of sight."""
        mutes = Steering(muted=self.edits.muted, muted_themes=self.edits.muted_themes)
        return wheels_by_year(self.history, lambda history: self._wheel_of(history, mutes))

    def _wheel_of(self, history: History, edits: Steering) -> Wheel:
        return self.model.wheel(history, ProfileSettings(), edits)


def _commonest(division: Division, most: int | None = None) -> tuple[Part, ...]:
    return division.parts(np.argsort(-division.counts, kind="stable")[: np.count_nonzero(division.counts)][:most])
