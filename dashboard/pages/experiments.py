"""Experiments: start one, and read the runs that this page or the command line has saved."""

from dataclasses import replace
from typing import Any, get_args

from dash import html

from core.errors import TasteWheelError
from core.evaluate import paper
from core.evaluate.experiment import Experiment
from core.evaluate.figures import CONTROL_METRIC, FIGURES
from core.evaluate.metrics import LABELS, LOWER_IS_BETTER, METRICS, PAPER_METRICS, WITHOUT_RATINGS
from core.evaluate.neighbourhoods import PEOPLE, QUALITIES
from core.evaluate.results import verdict
from core.evaluate.runs import LONGEST_NAME, Run, cancel_run, delete_run, list_runs, open_run, rename_run
from core.evaluate.settings import ExperimentSettings
from core.evaluate.sharing import with_named_data, without_folders
from core.figures.experiments import dashes, margin
from core.figures.style import THEMES
from core.history.exports import MOST_UPLOAD_BYTES
from core.recommend.methods import ease
from core.recommend.methods.registry import DEFAULT, METHODS, bases
from core.recommend.settings import RelevanceName
from dashboard.components import experiment_form, experiment_jobs, repeating, run_words
from dashboard.components.experiment_downloads import per_user_download, results_download, split_download
from dashboard.components.experiment_uploads import forget_uploads
from dashboard.components.findings import PANELS, Axes, Findings
from dashboard.web.address import Address
from dashboard.web.page import Page, View, graph, region
from dashboard.web.templating import blocks, ui
from dashboard.web.visit import Visit

_JOB = "experiment"
_PAPER_SAMPLE = 10_000
_OF_HITS = [name for name in PAPER_METRICS if name not in WITHOUT_RATINGS]


def view(visit: Visit) -> View:
    axes, theme = visit.address.settings(Axes), THEMES[visit.browser.theme]
    job = visit.job(_JOB)  # before the runs are read, so that the last poll sees the results
    working = bool(job and job.running)
    runs = list_runs() if visit.site.local else [_public(run) for run in list_runs() if _is_here(visit, run)]
    wanted = visit.address.get("run") or (runs[0].id if runs else None)
    own_job = bool(job and wanted and job.title.endswith(wanted))
    run = next((run for run in runs if run.id == wanted), None)
    if wanted and not run and not own_job:
        visit.notices.append(f"There is no experiment {wanted[:40]!r} here, or its record is damaged.")
    results = run.results if run else None
    findings = results and Findings(results, axes, visit.address.get("columns"), theme)
    regions = blocks(
        "experiments.html",
        visit=visit,
        job=job if job and (working or (own_job and job.state != "done")) else None,
        own_job=own_job,
        measuring=job and results and job.title == _measuring(str(wanted)),
        wanted=wanted,
        runs=runs,
        run=run,
        here=run and visit.site.local and _is_here(visit, run),
        results=results,
        findings=findings,
        neighbourhoods=run and experiment_jobs.measured_neighbourhoods(run),
        has_neighbourhoods=run and experiment_jobs.with_neighbourhoods(run),
        defaults=Axes(),
        form=_form(visit) if visit.site.local else None,
        qualities=QUALITIES,
        people=PEOPLE,
        longest_name=LONGEST_NAME,
        lower_is_better=LOWER_IS_BETTER,
        verdict=verdict,
        margin=margin,
        dashes=dashes,
        words=run_words,
        repeating=repeating,
    )
    figures = findings.figures(visit.narrow) if findings else {}
    return View(regions, figures, refresh=1 if working or any(run.status == "running" for run in runs) else None)


def _form(visit: Visit) -> str:
    return ui.experiment_form.form(
        visit,
        usual=ExperimentSettings(),
        methods={name: method.label for name, method in METHODS.items()},
        ticked=_first_methods(),
        bases=bases(),
        relevances={name: name == METHODS[DEFAULT].relevance for name in get_args(RelevanceName)},
        sweeps=experiment_form.sweeps(),
        metrics={name: LABELS[name] for name in METRICS} | {",".join(_OF_HITS): "The paper's six that count hits"},
        own_lists=experiment_form.OWN_LISTS,
        most_bytes=MOST_UPLOAD_BYTES,
    )


def _first_methods() -> list[str]:
    """All that are built in. A user's own may be slow, or suit only one split."""
    return [name for name, method in METHODS.items() if method.built_in]


def _is_here(visit: Visit, run: Run) -> bool:
    """Whether the run is of the data and the topics that this server shows."""
    topics = visit.model.settings.model_dump(mode="json")
    return run.about["fingerprint"] == visit.model.fingerprint and run.about["topics"] in (None, topics)


def _public(run: Run) -> Run:
    """The run without this machine's folders, for a server that others can reach."""
    return replace(run, about=without_folders(run.about), step="" if run.status == "failed" else run.step)


def _start(visit: Visit, settings: ExperimentSettings, run_id: str | None = None) -> dict[str, Any]:
    model = visit.model
    experiment = Experiment(model, settings)
    name = run_id if run_id and not experiment.repeatable else experiment.id
    work = experiment_jobs.run_experiment, model.source, model.settings, name, settings
    visit.site.jobs.start(_JOB, f"Experiment {name}", *work)
    return {"set": {"run": name}}


def _submit(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    visit.site.require_local()
    if experiment_form.wants_the_split(values):
        return split_download(visit.model, experiment_form.read_split_settings(values))
    with experiment_form.read_form(values) as settings:
        return _start(visit, settings)


def _start_paper(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    visit.site.require_local()
    sample = _PAPER_SAMPLE if visit.model.catalogue.users.num_rows > _PAPER_SAMPLE else None
    methods = [*paper.TABLE, ease.METHOD.name]  # so that nobody credits EASE's gain to the covariance
    return _start(visit, ExperimentSettings.pick({"methods": methods, "b": paper.B_VALUES, "sample": sample}))


def _continued(visit: Visit, values: dict[str, Any]) -> Run:
    """The run that a job is to go on with."""
    visit.site.require_local()
    run = open_run(str(values.get("run")))
    if not _is_here(visit, run):
        raise TasteWheelError(f"This run needs other data or topics ({run.about['data']}). Use its command instead.")
    return run


def _resume(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    run = _continued(visit, values)
    if run.about["recommenders"]:
        raise TasteWheelError("This run has recommenders of its own, so only its Python program can resume it.")
    return _start(visit, ExperimentSettings(**run.about["settings"]), run.id)


def _measure(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    run, model = _continued(visit, values), visit.model
    work = experiment_jobs.measure_neighbourhoods, model.source, model.settings, run
    visit.site.jobs.start(_JOB, _measuring(run.id), *work)
    return {"set": {"run": run.id}}


def _measuring(run_id: str) -> str:
    return f"Neighbourhoods of {run_id}"


def _cancel(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    """This page's job or, when one is named, a run that another process is working on."""
    visit.site.require_local()
    if "run" in values:
        cancel_run(str(values["run"]))
    else:
        visit.site.jobs.cancel(_JOB)
    return {"refresh": True}


def _rename(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    visit.site.require_local()
    form = Address(str(values.get("form", "")))
    rename_run(form.get("run") or "", form.get("name") or "")
    return {"refresh": True}


def _delete(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    visit.site.require_local()
    run, job = open_run(str(values.get("run"))), visit.job(_JOB)
    if job and job.running and job.title.endswith(run.id):
        raise TasteWheelError(f"Wait for “{job.title}” to end, or cancel it.")
    delete_run(run.id)
    visit.site.jobs.forget(_JOB)
    experiment_jobs.forget_neighbourhoods(run)
    if not (job and job.running):  # it may read the same files, and have no record yet
        forget_uploads(run.about)
    return {"set": {"run": None}, "notice": f"“{run_words.title(run)}” is deleted."}


def _download(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    run = open_run(str(values.get("run")))
    if not visit.site.local and not _is_here(visit, run):
        raise TasteWheelError("There are no such results to download.")
    shown = replace(run, about=with_named_data(run.about)) if visit.site.local else _public(run)
    return results_download(shown, str(values.get("ending")))


def _download_users(visit: Visit, values: dict[str, Any]) -> dict[str, Any]:
    """Never on a shared server, since the users may be those of someone's own files."""
    if not visit.site.local:
        raise TasteWheelError("Each user's values can be downloaded only from a server that listens on loopback.")
    visit.site.require_local()
    return per_user_download(open_run(str(values.get("run"))))


def _charts(heading: str, *graphs: str) -> html.Div:
    """Graphs below a region. CSS hides them unless the region has something with the class ``drawn``."""
    drawings = html.Div([graph(name) for name in graphs], className="charts", **{"aria-hidden": "true"})  # type: ignore[arg-type]
    return html.Div([region(heading), drawings])


PAGE = Page(
    "/experiments",
    "Experiments",
    [
        region("experiments-lead"),
        html.Div(
            [
                html.Div(
                    [
                        region("experiments-status"),
                        region("experiments-table"),
                        _charts("experiments-trade-off", "trade-off"),
                        *(
                            _charts(f"experiments-figure-{number}", *(f"figure-{number}-{n}" for n in range(PANELS)))
                            for number in FIGURES
                        ),
                        region("experiments-controls"),
                        html.Div(
                            [_charts(f"experiments-{control}", f"control-{control}") for control in CONTROL_METRIC],
                            id="control-charts",
                        ),
                        region("experiments-slices"),
                        region("experiments-neighbourhoods"),
                        region("experiments-record"),
                    ],
                    className="findings",
                ),
                html.Div([region("experiments-form"), region("experiments-runs")], className="stack"),
            ],
            className="laboratory",
        ),
    ],
    view,
    actions={
        "start-experiment": _submit,
        "reproduce-paper": _start_paper,
        "resume-experiment": _resume,
        "measure-neighbourhoods": _measure,
        "cancel-experiment": _cancel,
        "rename-experiment": _rename,
        "delete-experiment": _delete,
        "download-experiment": _download,
        "download-users": _download_users,
    },
    research=True,
)
