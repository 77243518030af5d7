"""Finding a film by its title and year."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from core.catalogue.catalogue import Catalogue
from core.catalogue.titles import title_key


@dataclass(frozen=True)
class Match:
    """The answer to a search by title and year."""

    status: Literal["matched", "tie", "other year", "unknown"]
    candidates: tuple[int, ...] = ()
    """Positions: of the film, of the films that fit equally well, or of those with that title from other years."""

    @property
    def item(self) -> int | None:
        """The film's position, if exactly one fits best."""
        return self.candidates[0] if self.status == "matched" else None


class TitleIndex:
    """Finds films by title and year, and never guesses between equals.

    A film fits if one of its titles has the same ``title_key`` and its year, where both are known, is at most one
    away. The same year beats one year's difference, which beats an unknown year. Then a main title beats another
    title. Then, if the year was given, the same spelling beats the same key.
    """

    def __init__(
        self, titles: Sequence[str], years: Sequence[int | None], other_titles: Sequence[Sequence[str]] = ()
    ) -> None:
        self._years = years
        self._entries: dict[str, list[tuple[int, bool, str]]] = {}
        for item, title in enumerate(titles):
            for place, name in enumerate([title, *(other_titles[item] if other_titles else ())]):
                if name:
                    self._entries.setdefault(title_key(name), []).append((item, place > 0, name.casefold()))

    @classmethod
    def of(cls, catalogue: Catalogue) -> Self:
        """An index whose answers are positions in the catalogue."""
        return cls(catalogue.titles, *(catalogue.items[name].to_pylist() for name in ("year", "other_titles")))

    def find(self, title: str, year: int | None = None, other_titles: Iterable[str] = ()) -> Match:
        """The film with this title, or with one of the ``other_titles`` under which it is also known."""
        ranks: dict[int, tuple[int, int, bool]] = {}
        elsewhere = set()
        for place, name in enumerate([title, *other_titles]):
            for item, is_other, spelling in self._entries.get(title_key(name), ()):
                known = self._years[item]
                if year is not None and known is not None and abs(year - known) > 1:
                    elsewhere.add(item)
                    continue
                distance = 2 if year is None or known is None else abs(year - known)
                rank = (distance, is_other + (place > 0), year is not None and spelling != name.strip().casefold())
                ranks[item] = min(rank, ranks.get(item, rank))
        if not ranks:
            return Match("other year", tuple(sorted(elsewhere))) if elsewhere else Match("unknown")
        least = min(ranks.values())
        best = tuple(sorted(item for item, rank in ranks.items() if rank == least))
        return Match("matched" if len(best) == 1 else "tie", best)
