"""Data: the catalogue in use, how well it is covered, and fetching or switching to another."""

from typing import Any

import numpy as np
import pyarrow as pa

from core.catalogue.catalogue import Catalogue
from core.catalogue.fetch import kaggle
from core.catalogue.fetch.by_name import TERMS, TERMS_IN_BRIEF, tmdb_token
from core.catalogue.fetch.datasets import CURRENT, DATA_SETS, find_data_set
from core.catalogue.fetch.expiry import KEPT_DAYS, expiry_day
from core.catalogue.fetch.lookup import without_found
from core.catalogue.fetch.status import as_named, bytes_on_disk, dump_of, is_fetched, status
from core.catalogue.source import Source
from core.errors import TasteWheelError
from core.topics.embeddings import is_installed
from dashboard.switching import JOB, Switch, start
from dashboard.web.chosen import remember
from dashboard.web.page import Page, View, region
from dashboard.web.site import Site
from dashboard.web.templating import blocks
from dashboard.web.visit import Visit

_STARTER = Source()


def coverage(catalogue: Catalogue) -> dict[str, tuple[float, float]]:
    """The share of films, and of ratings, that have each kind of detail."""
    has = {"keywords": np.diff(catalogue.tags.matrix.indptr) > 0}
    for name, column in (("synopses", "synopsis"), ("cast", "cast"), ("posters", "poster")):
        values = catalogue.items[column].combine_chunks()
        amounts = values.value_lengths() if column == "cast" else values.is_valid().cast(pa.int8())
        has[name] = np.from_dlpack(amounts) > 0
    ratings = max(1, catalogue.ratings.nnz)
    return {name: (films.mean(), catalogue.popularity[films].sum() / ratings) for name, films in has.items()}


def view(visit: Visit) -> View:
    site, model = visit.site, visit.model
    job = visit.job(JOB)
    if job and not job.running:  # it may have ended since the request read the model
        model = visit.model = site.model
    values: dict[str, Any] = {"local": site.local, "job": job, "busy": bool(job and job.running)}
    if site.local:  # what is on this machine is no business of other people
        started, source = without_found(site.started[0]), without_found(model.source)
        dump = kaggle.saved_dump()
        values |= {
            "sets": [status(data_set) for name, data_set in DATA_SETS.items() if name != CURRENT],
            "current": status(DATA_SETS[CURRENT]),
            "fetched": source.name if is_fetched(source) else None,
            "started": None if started == _STARTER or is_fetched(started) else started,
            "on_started": source == started,
            "on_starter": source == _STARTER,
            "dump": dump,
            "dump_expires": dump and expiry_day(dump.fetched),
            "on_dump": dump_of(source) is not None,
            "token": bool(tmdb_token()),
            "megabytes": bytes_on_disk() / 1e6,
            "semantic": is_installed(),
        }
    regions = blocks(
        "data.html",
        visit=visit,
        about=visit.about,
        model=model,
        catalogue=model.catalogue,
        coverage=coverage(model.catalogue),
        terms=TERMS,
        terms_in_brief=TERMS_IN_BRIEF,
        dump_megabytes=kaggle.MEGABYTES,
        kept_days=KEPT_DAYS,
        **values,
    )
    return View(regions, refresh=0.5 if values["busy"] else None, mode="job" if job else "")


def switch_catalogue(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    """``name`` is "starter", "started" or a data set's name, and never a path."""
    site, name = _local_site(visit), str(values.get("name"))
    settings = visit.model.settings.replace(n_topics=None)
    if name == "starter":
        switch, title = Switch(_STARTER, settings), "the starter"
    elif name == "started":
        switch = Switch(*site.started)
        title = switch.source.name
    else:
        title = find_data_set(name).name
        switch = Switch(_STARTER.replace(data=title), settings, by_name=True, api=values.get("api") is not False)
    topics = switch.settings.model_dump(mode="json", exclude_defaults=True) if name == "started" else None
    start(site, f"Switching to {title}", switch, lambda built: remember(built.source, topics))
    return {"refresh": True}


def refresh_dump(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    site, model = _local_site(visit), visit.model
    if dump_of(model.source) is None:
        raise TasteWheelError("This catalogue does not use the downloaded dump.")
    before = kaggle.saved_dump()

    def tell(built: object) -> None:
        if (job := site.jobs.latest(JOB)) and kaggle.saved_dump() == before:
            job.title = "Kaggle has no newer dump"

    switch = Switch(as_named(model.source), model.settings, by_name=True, api=False, refresh=True)
    start(site, "Refreshing TMDb’s data", switch, tell)
    return {"refresh": True}


def switch_similarity(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    site, model = _local_site(visit), visit.model
    settings = model.settings.replace(tag_similarity=values.get("similarity"))
    topics = settings.model_dump(mode="json", include={"tag_similarity", "embedding_model"}, exclude_defaults=True)
    start(site, "Regrouping the topics", Switch(model.source, settings), lambda built: remember(topics=topics))
    return {"refresh": True}


def cancel(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    _local_site(visit).jobs.cancel(JOB)
    return {"refresh": True}


def close(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    _local_site(visit).jobs.forget(JOB)
    return {"refresh": True}


def _local_site(visit: Visit) -> Site:
    visit.site.require_local()
    return visit.site


PAGE = Page(
    "/data",
    "Data",
    [region(f"data-{name}") for name in ("lead", "use", "catalogues", "topics", "sources", "job")],
    view,
    actions={
        "switch-catalogue": switch_catalogue,
        "refresh-dump": refresh_dump,
        "switch-similarity": switch_similarity,
        "cancel-switch": cancel,
        "close-switch": close,
    },
)
