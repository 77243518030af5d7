"""The model: what pages, commands and Python ask about a person, answered from the parts of ``parts.py``."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, cached_property, partial
from os import PathLike
from typing import Any

import numpy as np
import pyarrow as pa

from core.catalogue.catalogue import Catalogue, History, Labels
from core.catalogue.fetch.by_name import localise
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.history.by_id import history_of
from core.history.exports import open_export
from core.history.kept import history_path
from core.history.personal import Personal, from_export
from core.history.reading import Reading
from core.model.parts import Parts
from core.portrait.portrait import Portrait
from core.profile.cache import SolutionCache
from core.profile.game import play
from core.profile.settings import ProfileSettings
from core.profile.smooth import play_smoothly
from core.profile.wheel import Wheel, make_wheel
from core.progress import Progress, silent
from core.recommend.all_users import rank_all
from core.recommend.filters import Filters
from core.recommend.fitted.engine import Engine
from core.recommend.listing import make_list
from core.recommend.methods.registry import EXPLORE, MethodSettings
from core.recommend.recommendation import Recommendation
from core.recommend.settings import SAVED, AspectName, ListSettings
from core.recommend.steering import Steered, Steering, Viewer, steer
from core.recommend.together import picks_for_two
from core.recommend.wishes import find_film, listed_films, saved_films
from core.search.everything import Hit
from core.settings import share_out
from core.storage.recent import remembering
from core.topics.settings import TopicSettings

Who = int | str | Mapping[Any, float | None] | History | Personal
"""The id of one of the data set's users, films' ids with ratings, a history, or what ``Model.read_history`` gives."""


def load(
    data: Any = None,
    tmdb: str | PathLike | None = None,
    progress: Progress = silent,
    *,
    items: Any = None,
    tags: Any = None,
    **settings: Any,
) -> "Model":
    """Open a data set: a folder, a zip, a name, a DataFrame of ratings or a ``Catalogue``; by default, the starter.

    ``items`` and ``tags`` are DataFrames that go with one of ratings.
    ``settings`` are the fields of ``Source`` and ``TopicSettings``, such as ``n_topics``.
    """
    source, topics = share_out({"tmdb": tmdb, **settings}, Source, TopicSettings)
    alone = items is None and tags is None
    if isinstance(data, Catalogue):
        if not alone or source != Source():
            raise TasteWheelError("A Catalogue has been read already, so it takes only the settings of topics.")
        return Model(data, topics, progress)
    if alone and isinstance(data, str | PathLike | None):
        return Model(localise(source.replace(data=data), progress), topics, progress)
    from core.catalogue.frames import read_frames

    return Model(read_frames({"ratings": data, "items": items, "tags": tags}, source, progress), topics, progress)


class Model(Parts):
    """Any number of threads can share it."""

    @cached_property
    def portrait_of(self) -> Callable[[History, Steering], Portrait]:
        """``portrait``, from a history and its edits. The latest are kept, as every click on Explore shows one."""
        return remembering(partial(Portrait, self))

    @cached_property
    def _own_wheel(self) -> Callable[..., Wheel]:
        return remembering(self._wheel)

    @cached_property
    def _solutions(self) -> SolutionCache:
        return SolutionCache()

    def search(self, text: str) -> list[Hit]:
        """Films, directors and actors, themes, topics and moods, best first. Typos are forgiven."""
        return self._search.find(text)

    def read_history(self, path: str | PathLike, **corrections: Any) -> Personal:
        """An export, a table of titles, or a diary's name or backup, whose boosts, mutes and unwanted films count.

        ``corrections`` are the fields of ``Reading``. The result's ``report`` says how the file was read.
        """
        export = open_export(history_path(path), Reading(**corrections))
        return replace(from_export(export, self.matcher, self.topics), report=export.report)

    def aspects(self, name: AspectName) -> Labels:
        """Which films have which topics, or which genres."""
        if name == "genres" and not self.catalogue.genres.names:
            raise TasteWheelError(f"{self.catalogue.about.name} has no genres. Use topics as aspects.")
        return self.topics.labels if name == "topics" else self.catalogue.genres

    def history(self, who: Who) -> History:
        if isinstance(who, Personal):
            return who.history
        if isinstance(who, History):
            return who
        if isinstance(who, Mapping) or hasattr(who, "items"):  # a pandas Series is no Mapping
            return history_of(dict(who.items()), self.catalogue)
        return self.catalogue.history(who)

    def _edits(self, who: Who, boost: Iterable[str], mute: Iterable[str]) -> Steering:
        """The boosts and mutes that were asked for, over those that the person has stored."""
        own = who.edits if isinstance(who, Personal) else Steering()
        boosted, muted = self.find_topics(boost), self.find_topics(mute)

        def kept(stored: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(topic for topic in stored if topic not in boosted + muted)

        return replace(own, boosted=kept(own.boosted) + boosted, muted=kept(own.muted) + muted)

    def profile(self, who: Who, boost: Iterable[str] = (), mute: Iterable[str] = (), **settings: Any) -> Wheel:
        """A person's wheel. Topics are named by any of their tags; ``settings`` are ``ProfileSettings``."""
        return self.wheel(self.history(who), ProfileSettings(**settings), self._edits(who, boost, mute))

    def portrait(self, who: Who, boost: Iterable[str] = (), mute: Iterable[str] = ()) -> Portrait:
        """A person's taste in one sentence, with their directors, decades, countries, ratings and blind spots."""
        return self.portrait_of(self.history(who), self._edits(who, boost, mute))

    def recommend(
        self,
        who: Who,
        topics: Iterable[str] = (),
        boost: Iterable[str] = (),
        mute: Iterable[str] = (),
        browsing: bool = False,
        *,
        themes: Iterable[str] = (),
        like: Iterable[Any] | str | int = (),
        person: str | None = None,
        among: Iterable[Any] | Personal | str | PathLike | None = None,
        hide_saved: bool = False,
        with_: Who | None = None,
        rewatch: bool = False,
        **settings: Any,
    ) -> list[Recommendation]:
        """A person's list, steered by topics and themes, which are named by any of their tags.

        ``like`` names films by id or by "Title (year)", and ``person`` a director or an actor. ``among`` is "saved", a
        file that lists films, or the films. ``with_`` is a second person. With any of these, with ``themes``,
        ``obscurity`` or ``browsing``, the default method is Explore's.

        ``settings`` are the fields of ``MethodSettings``, ``ListSettings``, ``Filters`` and ``ProfileSettings``.
        """
        if rewatch and with_ is None:
            raise TasteWheelError("Rewatches are an option of a list for two. Name the second person too.")
        method, lists, filters, profile = share_out(settings, MethodSettings, ListSettings, Filters, ProfileSettings)
        shared: dict[str, Any] = {
            "selected": self.find_topics(topics),
            "themes": self.find_themes(themes),
            "like": self._find_films(like),
            "person": person,
            "among": self._among(who, among),
            "filters": filters,
            "browsing": browsing,
        }
        named = any(wish is not None for wish in (person, among, with_, settings.get("obscurity")))
        if (browsing or named or shared["themes"] or shared["like"]) and not settings.get("method"):
            method = method.replace(method=EXPLORE)

        edits = self._edits(who, boost, mute)
        hidden = edits.hidden + (saved_films(who) if hide_saved else ())
        steered = self.steer(self.history(who), replace(edits, hidden=hidden, **shared), lists, profile)
        if with_ is None:
            return make_list(steered, method.chosen(), lists.n)
        partner = self.steer(self.history(with_), replace(self._edits(with_, (), ()), **shared), lists, profile)
        return picks_for_two(steered, partner, method.chosen(), lists.n, rewatch)

    def _among(self, who: Who, among: Iterable[Any] | Personal | str | PathLike | None) -> tuple[int, ...] | None:
        if among is None:
            return None
        if isinstance(among, str) and among == SAVED:
            if saved := saved_films(who):
                return saved
            raise TasteWheelError(
                "This person has saved nothing that this catalogue knows, so there is nothing to rank."
            )
        if isinstance(among, str | PathLike):
            among = self.read_history(among)
        return listed_films(among) if isinstance(among, Personal) else self._find_films(among)

    def _find_films(self, films: Any) -> tuple[int, ...]:
        """One film or several, without repeats."""
        several = films if isinstance(films, Iterable) and not isinstance(films, str) else [films]
        return tuple(dict.fromkeys(find_film(self.matcher, film) for film in several if film is not None))

    def recommend_all(self, n: int = 10, aspects: AspectName = "topics", **settings: Any) -> pa.Table:
        """Every user's unsteered, unfilled list, as a table of ``user``, ``item``, ``rank`` and ``score``."""
        catalogue = self.catalogue
        method = MethodSettings(**settings).chosen()
        lists = ListSettings(n=n, aspects=aspects)
        labels = self.aspects(lists.aspects) if method.uses_aspects else catalogue.genres
        items, scores = rank_all(self.engine, len(catalogue.users), labels.matrix, method, lists.n, self.progress)
        users, places = listed = np.nonzero(items >= 0)
        return pa.table(
            {
                "user": catalogue.users["id"].take(users),
                "item": catalogue.items["id"].take(items[listed]),
                "rank": places + 1,
                "score": scores[listed],
            }
        )

    def find_topics(self, tags: Iterable[str]) -> tuple[int, ...]:
        """The topics that have these tags, without repeats."""
        return tuple(dict.fromkeys(map(self.topics.find, [tags] if isinstance(tags, str) else tags)))

    def find_themes(self, names: Iterable[str]) -> tuple[int, ...]:
        """The themes that have these names or tags, without repeats."""
        return tuple(dict.fromkeys(map(self.topics.find_theme, [names] if isinstance(names, str) else names)))

    def wheel(
        self, history: History, settings: ProfileSettings, steering: Steering, engine: Engine | None = None
    ) -> Wheel:
        """``profile``, from checked values. With ``engine``, it rests on that one's ratings alone."""
        edits = steering.boosted, steering.muted, steering.boosted_themes, steering.muted_themes
        return (
            self._own_wheel(history, settings, edits)
            if engine is None
            else self._wheel(history, settings, edits, engine)
        )

    def _wheel(
        self,
        history: History,
        settings: ProfileSettings,
        edits: tuple[tuple[int, ...], ...],
        engine: Engine | None = None,
    ) -> Wheel:
        topics = self.topics_for(engine)
        marks = covers = None
        if settings.coverage < 1:
            marks = play_smoothly(topics.themes, history, settings)
        if settings.coverage > 0:
            game = settings.model_dump(exclude={"coverage", "specificity"})  # the dial acts on the solution
            key = self._topic_store.within(game).built_by(play.__module__).key
            covers = self._solutions.get(str(key), history, lambda: play(self.topics, history, settings))
        return make_wheel(topics, history, marks, covers, settings.coverage, *edits)

    def steer(
        self,
        history: History,
        steering: Steering,
        lists: ListSettings,
        profile: ProfileSettings,
        engine: Engine | None = None,
    ) -> Steered:
        """The seeds, intents and candidates for ``make_list``. ``engine`` replaces the one fitted on all ratings."""
        by_topics = lists.aspects == "topics"
        if lists.intents == "profile" and not by_topics:
            raise TasteWheelError("The wheel weighs topics, so its weights cannot be the intents over genres.")
        wheel = cache(lambda: self.wheel(history, profile, Steering(), engine))
        viewer = Viewer(
            self.catalogue,
            engine or self.engine,
            history,
            self.topics.labels.matrix,
            self.topics_for(engine).themes.firm_strengths,
            self.credits,
            None if by_topics else self.aspects(lists.aspects).matrix,
            wheel().weights if lists.intents == "profile" else None,
            lambda: wheel().theme_weights,
        )
        return steer(viewer, steering)
