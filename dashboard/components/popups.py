"""A film's pop-up, which is made from what its card holds, as the values that templates/components/popup.html draws."""

from dataclasses import dataclass
from urllib.parse import quote, quote_plus

from pydantic import Field

from core.recommend.fitted.content import directors
from core.settings import Settings
from dashboard.components.cards import Card, cover_cards, film_cards
from dashboard.web.visit import Visit


class PopupRequest(Settings):
    """Films are the catalogue's ids."""

    film: str
    because: tuple[tuple[str, str], ...] = Field(default=(), max_length=10)
    """Each reason, with the words for what it shares with the film."""
    filled: bool = False


@dataclass
class Popup:
    visit: Visit
    card: Card
    reasons: list[tuple[Card, str]]
    filled: bool

    @property
    def because(self) -> str:
        """What is true of every reason."""
        cards = [card for card, _ in self.reasons]
        if not all(card.seen for card in cards):
            return "Because you asked for more like"
        return f"Because you {min(cards, key=lambda card: card.loved).verb}"

    @property
    def directors(self) -> list[str]:
        return list(directors(self.card.film["director"]))

    @property
    def themes(self) -> list[tuple[str, str]]:
        """Their names and colours, the strongest first."""
        themes = self.visit.model.themes
        return [(themes.names[theme], themes.colours[theme]) for theme in themes.of(self.card.item)]

    @property
    def links(self) -> dict[str, str]:
        """By id where the catalogue has one, and otherwise a search by title and year."""
        title, year, tmdb, imdb = (self.card.film[key] for key in ("title", "year", "tmdb_id", "imdb_id"))
        dated = f"{title} {year}" if year else title
        on_letterboxd = f"tmdb/{tmdb}" if tmdb else f"imdb/tt{imdb:07d}" if imdb else f"search/{quote(dated, safe='')}/"
        marked = f"{title} y:{year}" if year else title
        on_tmdb = f"movie/{tmdb}" if tmdb else f"search/movie?query={quote_plus(marked)}"
        on_imdb = f"title/tt{imdb:07d}/" if imdb else f"find/?q={quote_plus(dated)}&s=tt"
        return {
            "Letterboxd": f"https://letterboxd.com/{on_letterboxd}",
            "TMDb": f"https://www.themoviedb.org/{on_tmdb}",
            "IMDb": f"https://www.imdb.com/{on_imdb}",
        }

    def explore(self, **wish: str | list[str]) -> str:
        """A link to Explore that keeps its themes, topics and filters, and replaces its film or person."""
        return self.visit.address.link("/", **({"like": None, "person": None} | wish))


def make_popup(visit: Visit, request: PopupRequest) -> Popup:
    [card] = film_cards(visit, "popup", [visit.item(request.film)])
    reasons = cover_cards(visit, [visit.item(film) for film, _ in request.because])
    return Popup(visit, card, list(zip(reasons, (words for _, words in request.because), strict=True)), request.filled)
