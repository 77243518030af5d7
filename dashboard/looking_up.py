"""The part of My films that offers to look up a person's misses on TMDb."""

from typing import Any

from core.catalogue.fetch.by_name import TERMS, TERMS_IN_BRIEF, tmdb_token
from core.catalogue.fetch.lookup import MOST_MISSES, Miss
from core.errors import TasteWheelError
from core.history.personal import Personal
from core.wording import counted
from dashboard import switching
from dashboard.web.page import View
from dashboard.web.templating import blocks
from dashboard.web.visit import Visit

_TITLE = "Your films on TMDb"


def misses_of(personal: Personal | None) -> list[Miss]:
    """The films that the catalogue lacks. A row that may be an episode is sent only if it has an id."""
    if personal is None:
        return []
    misses = [
        Miss(entry.original or entry.title, entry.year, entry.imdb, entry.tmdb)
        for key, entry in personal.document.films.items()
        if personal.found[key].status in ("too new", "not found")
        and entry.state != "unwanted"
        and (entry.has_ids or (entry.kind == "film" and entry.title))
    ]
    return list(dict.fromkeys(misses))[:MOST_MISSES]


def section(visit: Visit, personal: Personal | None) -> View:
    """Its region, which follows the job while that runs."""
    offered = visit.site.local and visit.about.noun == "film"
    job = visit.job(switching.JOB) if offered else None
    own_job = job if job and job.title.startswith(_TITLE) else None
    regions = blocks(
        "looking_up.html",
        misses=len(misses_of(personal)) if offered else 0,
        token=bool(tmdb_token()),
        job=own_job,
        busy=bool(job and job.running),
        terms=TERMS,
        terms_in_brief=TERMS_IN_BRIEF,
    )
    return View(regions, refresh=1 if job and job.running else None)


def look_up(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    """``count`` is how many titles the person agreed to send."""
    site, model, misses = visit.site, visit.model, misses_of(visit.personal)
    site.require_local()
    if not tmdb_token():
        raise TasteWheelError("Looking films up needs a token. Start TasteWheel with TMDB_TOKEN set to it.")
    if not misses or values.get("count") != len(misses):
        return {"notice": "Your films have changed meanwhile, so nothing was sent.", "refresh": True}

    def tell(built: switching.Built) -> None:
        if job := site.jobs.latest(switching.JOB):
            job.title = f"{_TITLE}: it knew {built.found:,} of {counted(len(misses), 'film')}"

    switching.start(site, _TITLE, switching.Switch(model.source, model.settings, misses=misses), tell)
    return {"refresh": True}


ACTIONS = {"look-up": look_up}
