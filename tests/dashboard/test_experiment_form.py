"""Each protocol, from the form to the page, with the jobs done in this process."""

import base64
import csv
import html
import io
import re
import shlex
import sysconfig
import zipfile
from pathlib import Path

import pytest

from core.catalogue.fetch.status import zip_path
from core.evaluate import evaluate
from core.evaluate.runs import list_runs, open_run
from core.evaluate.sharing import without_folders
from core.recommend.methods import registry
from dashboard.cli import main
from dashboard.components import experiment_downloads, repeating
from tests.dashboard.made_up import WaitingJobs, client_of, made_up


class Lab:
    def __init__(self, model, show):
        self.model, self.jobs, self.show = model, WaitingJobs(), show
        self.client = client_of(model, jobs=self.jobs)

    def act(self, action, **values):
        return self.client.post(f"/act/{action}", json={"browser": {"path": "/experiments"}, "values": values}).json

    def submit(self, form, *files):
        sent = [{"field": field, "name": name, "data": base64.b64encode(data).decode()} for field, name, data in files]
        return self.act("start-experiment", form=form, files=sent)

    def run(self, form, *files):
        answer = self.submit(form, *files)
        assert "error" not in answer, answer
        self.jobs.finish()
        return open_run(answer["set"]["run"])

    def page(self, run, query=""):
        return self.show(f"/experiments?run={run.id}&{query}", self.client)

    def text(self, run, region, query=""):
        markup = self.page(run, query)["regions"][f"experiments-{region}"]
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


@pytest.fixture
def lab(tmp_path, empty_home, show):
    return Lab(made_up(tmp_path / "data"), show)


def test_an_exported_split_comes_back_with_own_lists_as_the_baseline(lab, empty_home, capsys):
    download = lab.submit("split=last&latest=4&folds=1&only=split")["download"]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(download["data"]))) as archive:
        train, test = archive.read("train.csv"), archive.read("test.csv")
    assert test.count(b"\n") == 1 + 30 * 4
    files = [("train", "../../my train.csv", train), ("test", "test.csv", test), ("lists", "ease.csv", test)]
    run = lab.run("methods=popular&methods=mmr&base=@lists&split=own&baseline=@lists&train=elsewhere.csv", *files)
    ours = lab.run("methods=popular&split=last&latest=4", ("train", "hidden.csv", b"not read"))
    assert run.rows[0]["ndcg"] == ours.rows[0]["ndcg"]
    popular, reranked, own = run.rows
    assert own["method"] == reranked["base"] == "my-ease" and own["recall"] > popular["recall"]
    assert "below my-ease" in lab.text(run, "table") and "own training and test files" in lab.text(run, "status")
    for ending in (".csv", ".tex"):
        text = lab.act("download-experiment", run=run.id, ending=ending)["download"]["text"]
        assert "my-train.csv" in text and str(empty_home.parent) not in text

    assert main([*shlex.split(repeating.command(run.about))[1:], "--json"]) == 0
    assert f'"ndcg":{own["ndcg"]}' in capsys.readouterr().out
    assert len(list(empty_home.glob("experiment-files/*/*"))) == 3
    for each in list_runs():
        assert "deleted" in lab.act("delete-experiment", run=each.id)["notice"]
    assert not list_runs() and not list(empty_home.glob("experiment-files/*"))


@pytest.fixture(autouse=True)
def forget_own_methods(monkeypatch):
    for variable in ("TASTEWHEEL_PLUGINS", "TASTEWHEEL_LISTS"):
        monkeypatch.setenv(variable, "")
    before = set(registry.METHODS)
    yield
    for name in registry.METHODS.keys() - before:
        del registry.METHODS[name]


def test_a_refused_upload_is_named_and_not_kept(lab, empty_home, monkeypatch):
    error = lab.submit("methods=ib&first-folds=1", ("lists", "als.csv", b"user,film\n"))["error"]
    assert "als.csv" in error and str(empty_home) not in error
    assert not list(empty_home.glob("experiment-files/*"))
    monkeypatch.setattr(experiment_downloads, "MOST_SPLIT_ROWS", 1000)
    assert "--export-split" in lab.submit("only=split")["error"]


def test_a_plug_in_s_parameter_is_swept_and_its_run_is_found_and_repeatable(lab):
    plug_in = Path(__file__).parents[1] / "recommend/rarest.py"
    registry.register_file(plug_in)
    assert 'name="fewest-viewers"' in lab.show("/experiments", lab.client)["regions"]["experiments-form"]
    run = lab.run("methods=rarest&fewest-viewers=2-4&first-folds=1")
    (line,) = lab.page(run)["figures"]["trade-off"]["data"]
    assert line["y"] == [row["ndcg"] for row in run.rows] and len(run.rows) == 3
    assert f"--plugin {plug_in.resolve()} " in lab.text(run, "record")
    del registry.METHODS["rarest"]
    assert "Add --plugin with the file that defines rarest" in lab.text(run, "record")


def test_tuning_a_base_slices_and_users_are_those_of_python(lab):
    run = lab.run("methods=ease&methods=mmr&base=ease&lambda=0.2,0.8&tune=eild&baseline=ease&split=time&test-share=0.3")
    settings = {"base": "ease", "lambda_": (0.2, 0.8), "tune": "eild", "split": "time", "test_share": 0.3}
    results = evaluate(lab.model, methods="ease,mmr", baseline="ease", **settings)
    assert run.rows == results.rows
    assert "tuning chose" in lab.text(run, "table")
    assert re.findall(r"\d\.\d{4}", lab.text(run, "slices", "sliced=eild")) == [
        f"{part['eild']:.4f}" for row in results.rows for part in row["slices"]
    ]
    users = list(csv.DictReader(io.StringIO(lab.act("download-users", run=run.id)["download"]["text"])))
    assert [float(user["eild"]) for user in users] == pytest.approx(results.per_user["eild"].to_pylist())


def test_controls_are_drawn_against_accuracy(lab):
    run = lab.run("methods=ia-ib-taste&dial=0,1&mute=1&reasons=true&first-folds=1&sample=5&aspects=")
    figures = lab.page(run, "cost=precision")["figures"]
    assert sorted(name for name in figures if name.startswith("control")) == ["control-dial", "control-mute"]
    (line,), rows = figures["control-dial"]["data"], [row for row in run.rows if not row["mute"]]
    assert (line["x"], line["y"]) == ([row["wheel_met"] for row in rows], [row["precision"] for row in rows])
    assert "Faithfulness" in lab.text(run, "table", "columns=wheel")


def test_runs_are_told_apart_and_named(lab):
    one, other = lab.run("methods=ib&k=3&first-folds=1"), lab.run("methods=ib&k=4&folds=2")
    listed = lab.text(one, "runs")
    assert all(words in listed for words in ("1 of 5 random folds", "2 random folds", "k 3", "k 4"))
    for name in ("First", "<b>Small k</b>"):
        lab.act("rename-experiment", form=f"run={one.id}&name={name}")
    assert "&lt;b&gt;Small k" in lab.page(other)["regions"]["experiments-runs"]
    lab.submit("methods=ib&k=4&folds=2")
    assert "cancel it" in lab.act("delete-experiment", run=other.id)["error"]


def test_the_command_names_a_program_that_is_there_and_a_data_set_by_its_name(lab, monkeypatch, tmp_path):
    about = lab.run("methods=ib&first-folds=1").about | {"source": {"data": str(zip_path("ml-1m"))}}
    monkeypatch.setenv("PATH", str(tmp_path))
    assert repeating.command(about).startswith("./run evaluate --data ml-1m --methods ib ")
    assert without_folders(about)["source"] == {"data": "ml-1m"}
    (tmp_path / "tastewheel").touch(0o755)
    assert repeating.program() == "./run"  # that one is another installation
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path))
    assert repeating.program() == "tastewheel"
