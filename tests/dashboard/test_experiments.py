import html
import re
import shlex
import shutil
from pathlib import Path
from unittest.mock import Mock

import orjson
import pytest

import core
from core.catalogue.source import Source
from core.evaluate import paper
from core.evaluate.experiment import Experiment
from core.evaluate.metrics import LOWER_IS_BETTER
from core.evaluate.results import FORMATS, verdict
from core.evaluate.runs import Cancelled, Recorder, Run, open_run
from core.evaluate.settings import ExperimentSettings
from core.topics.settings import TopicSettings
from dashboard.app import create_app
from dashboard.cli import parse
from dashboard.cli.flags import given
from dashboard.components.experiment_jobs import measure_neighbourhoods
from dashboard.components.repeating import command
from dashboard.web.site import Site

SETTINGS = ExperimentSettings(
    methods="ib,ia-ib-b,ia-ib-wb,popular", b="1,5", first_folds=1, sample=60, seed=7, relevance="ease"
)


@pytest.fixture(scope="module")
def finished(starter):
    experiment = Experiment(starter, SETTINGS)
    experiment.run()
    return open_run(experiment.id)


@pytest.fixture
def record(empty_home, finished):
    """Saves the finished run, with changes to what it says about itself, in an empty home."""

    def save(rows=finished.rows, **about):
        folder = empty_home / "experiments"
        folder.mkdir(parents=True, exist_ok=True)
        run = Run(finished.id, finished.about | about, status="finished" if rows else "running", rows=rows)
        (folder / f"{run.id}.json").write_bytes(orjson.dumps(run))
        return run.id

    return save


def served(model, local=True):
    """A client, and the stand-in that its jobs are handed to."""
    jobs = Mock(**{"latest.return_value": None})
    return create_app(Site(model, local, jobs=jobs)).server.test_client(), jobs


def act(client, name, **values):
    return client.post(f"/act/{name}", json={"browser": {"path": "/experiments"}, "values": values}).json


def test_the_table_has_each_figure_with_its_interval_and_marks(show, finished):
    tables = []
    for columns in ("paper", "more"):
        reply = show(f"/experiments?run={finished.id}&columns={columns}")
        lines = reply["regions"]["experiments-table"].split("<tr>")[2:]
        tables.append([re.findall(r"<td .*?</td>", line, re.DOTALL) for line in lines])
    for row, first, second in zip(finished.rows, *tables, strict=True):
        for metric, cell in zip(finished.results.labels, first + second, strict=True):
            better = -1 if metric in LOWER_IS_BETTER else 1
            assert f"<b>{row[metric]:.4f}</b>" in cell
            assert ("above IB" in cell) - ("below IB" in cell) == verdict(row, metric)
            assert ("best" in cell) == all(better * row[metric] >= better * other[metric] for other in finished.rows)
            if metric not in ("coverage", "gini"):
                assert f"±{row['intervals'][metric][1] - row[metric]:.4f}" in cell
    assert {verdict(row, "precision") for row in finished.rows} >= {-1, 0}
    assert reply["refresh"] is None


def test_the_charts_follow_the_chosen_axes(show, finished):
    figures = show(f"/experiments?run={finished.id}&across=eild&up=precision&curve=dng")["figures"]
    points = [point for trace in figures["trade-off"]["data"] for point in zip(trace["x"], trace["y"], strict=True)]
    assert sorted(points) == sorted((row["eild"], row["precision"]) for row in finished.rows)
    row = finished.results.row
    for number, method in ((1, "ia-ib-b"), (2, "ia-ib-wb")):
        level, curve = figures[f"figure-{number}-2"]["data"]
        assert level["y"] == [row("ib")["dng"]] * 2
        assert (curve["x"], curve["y"]) == ([1, 5], [row(method, b=b)["dng"] for b in (1, 5)])
    assert "the metrics are" in show("/experiments?up=fun")["regions"]["trouble"]


def test_the_command_gives_the_same_settings():
    groups = {
        "source": Source(data="my films; $HOME", column=("user=who", "item=a, b"), rating_scale="-1..1"),
        "topics": TopicSettings(n_topics=30, keep_notes=True),
        "settings": SETTINGS.replace(lambda_=(0.0, 0.25), relevance="ease,ib", aspects="topics", seed=0),
    }
    about = {name: group.model_dump(mode="json") for name, group in groups.items()}
    words = shlex.split(command(about | {"recommenders": []}))
    options = parse(words[1:])
    assert [type(group)(**given(options, type(group))) for group in groups.values()] == list(groups.values())


@pytest.mark.parametrize("ending", FORMATS)
def test_downloads_are_the_commands_files(client, finished, ending):
    download = act(client, "download-experiment", run=finished.id, ending=ending)["download"]
    assert (download["name"], download["text"]) == (
        f"tastewheel-{finished.id}{ending}",
        FORMATS[ending](finished.results),
    )


def test_the_form_the_preset_and_resume_start_the_right_work(starter, finished):
    client, jobs = served(starter)
    form = "methods=ib&methods=ia-ib-b&methods=ia-ib-wb&methods=popular&b=1,+5&k=&first-folds=1&sample=60&seed=7"
    form += "&relevance=ease&split=random&latest=3&budget=9"  # the last two are hidden
    assert act(client, "start-experiment", form=form) == {"set": {"run": finished.id}}
    assert jobs.start.call_args.args[-1] == SETTINGS
    assert act(client, "resume-experiment", run=finished.id) == {"set": {"run": finished.id}}
    act(client, "reproduce-paper")
    preset = jobs.start.call_args.args[-1]
    assert (set(preset.methods), preset.b, preset.folds) == ({*paper.TABLE, "ease"}, (1, 2, 5, 10, 20), 5)


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ("folds=5", "at least one method"),
        ("methods=ib&folds=1", "folds"),
        ("methods=mmr&lambda=0.5;2", "lambda"),
        ("methods=ib&methods=ia-ib-wb", "needs a source of relevance"),
        ("methods=ib&split=own", "two files"),
        ("methods=ib&baseline=@lists", "choose a file"),
    ],
)
def test_bad_values_are_named_and_start_nothing(starter, form, cause):
    client, jobs = served(starter)
    assert cause in act(client, "start-experiment", form=form)["error"]
    jobs.start.assert_not_called()


def test_a_shared_server_starts_nothing_and_keeps_its_folders_to_itself(starter, show, record, finished):
    own = {"train": "/home/private/train.csv", "test": "/home/private/test.csv", "lists": ["a=/home/private/a.csv"]}
    client, jobs = served(starter, local=False)
    name = record(source={"data": "/home/private/films"}, settings=finished.about["settings"] | own)
    for action in (
        "start-experiment",
        "reproduce-paper",
        "resume-experiment",
        "measure-neighbourhoods",
        "cancel-experiment",
        "rename-experiment",
        "delete-experiment",
        "download-users",
    ):
        assert "loopback" in act(client, action, form="methods=ib", run=name)["error"]
    assert not jobs.mock_calls
    page = str(show("/experiments", client)["regions"])
    assert "<span>--data</span> <span>films</span>" in page
    assert "<form" not in page
    assert "private" not in page + act(client, "download-experiment", run=name, ending=".json")["download"]["text"]
    record(fingerprint="other data")
    assert "No experiments yet" in show("/experiments", client)["regions"]["experiments-table"]
    assert "error" in act(client, "download-experiment", run=name, ending=".json")


def test_a_name_is_never_a_path(client, show, record, empty_home):
    shutil.move(empty_home / f"experiments/{record()}.json", empty_home / "outside.json")
    for name in ("../outside", str(empty_home / "outside")):
        assert "There is no experiment" in show(f"/experiments?run={name}")["regions"]["notices"]
        for action in (
            "download-experiment",
            "resume-experiment",
            "measure-neighbourhoods",
            "cancel-experiment",
            "delete-experiment",
            "download-users",
        ):
            assert "There is no experiment" in act(client, action, run=name, ending=".json")["error"]


def test_a_stopped_run_resumes_only_on_its_own_data(client, show, record):
    record(rows=None)
    assert ">Resume<" in show("/experiments")["regions"]["experiments-table"]
    name = record(rows=None, fingerprint="other", data="<i>other</i>")
    regions = show("/experiments")["regions"]
    assert "The command below resumes it" in regions["experiments-table"]
    assert html.escape("<i>other</i>") in regions["experiments-runs"]
    assert "needs other data" in act(client, "resume-experiment", run=name)["error"]


def test_another_programs_run_is_followed_and_can_be_cancelled(client, show, finished, empty_home):
    recorder = Recorder(Run(finished.id, finished.about))
    with recorder.running():
        reply = show("/experiments")
        assert "Another program is running" in reply["regions"]["experiments-table"]
        assert reply["refresh"]
        act(client, "cancel-experiment", run=finished.id)
        with pytest.raises(Cancelled):
            recorder.report("Testing", 0.5)


def test_measured_neighbourhoods_stay_with_their_run(show, record, finished):
    name = record(settings=finished.about["settings"] | {"methods": ["ib", "a-plug-in-of-another-process"]})
    assert "Measure the neighbourhoods" in show("/experiments")["regions"]["experiments-neighbourhoods"]
    measure_neighbourhoods(Source(), TopicSettings(), open_run(name), core.progress.silent)
    shown = re.findall(r">([\d.]+)</td>", show("/experiments")["regions"]["experiments-neighbourhoods"])
    novelty, richness, diversity = map(float, shown)
    assert 0 < novelty < diversity < 1 < richness


def test_a_run_saved_by_the_first_release_opens(show, empty_home):
    (empty_home / "experiments").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("run-0.1.0.json"), empty_home / "experiments/22abaa685912.json")
    rows = open_run("22abaa685912").rows
    assert [row["method"] for row in rows] == ["ib", "mmr"]
    reply = show("/experiments?up=gini&sliced=mrr&columns=wheel")  # left over from a run that has these
    assert f"{rows[1]['eild']:.4f}" in reply["regions"]["experiments-table"]
    assert reply["figures"]["trade-off"]["layout"]["yaxis"]["title"]["text"] == "nDCG"
