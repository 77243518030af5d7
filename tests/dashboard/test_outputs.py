"""Commands spare their inputs, write whole files, and end in a message where the machine falls short."""

import io
import re
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import core
from benchmarks.callback import CALLBACK, page_reply, page_request
from core.errors import OUT_OF_MEMORY
from core.evaluate.metrics import LABELS
from core.evaluate.settings import ExperimentSettings
from dashboard import shell
from dashboard.app import create_app
from dashboard.cli import main
from dashboard.cli.output import print_figures
from dashboard.components.experiment_jobs import run_experiment
from dashboard.web.site import Site

RATINGS = "user,item,rating,genres\n" + "".join(f"{u},{i},4,g{i % 2}\n" for u in range(9) for i in range(u, u + 6))
ALL_USERS = ["recommend", "--all-users", "--method=popular"]
EVALUATE = ["evaluate", "--methods=popular", "--folds=2"]


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("set").mkdir()
    Path("set/ratings.csv").write_text(RATINGS)
    return tmp_path / "set"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        (ALL_USERS, "set/ratings.csv"),
        (ALL_USERS, "link.csv"),
        ([*EVALUATE, "--output=fine.csv"], "set/../set/ratings.csv"),
        ([*EVALUATE, "--tmdb=tmdb"], "tmdb/1.json"),
    ],
)
def test_no_output_replaces_an_input(command, output, data, capsys):
    Path("link.csv").symlink_to(data / "ratings.csv")
    Path("tmdb").mkdir()
    Path("tmdb/1.json").write_text('{"id": 1}')
    before = Path(output).read_bytes()
    assert main([*command, f"--data={data}", f"--output={output}"]) == 1
    assert "is one of this command's inputs" in capsys.readouterr().err
    assert Path(output).read_bytes() == before


def test_a_full_disk_leaves_the_old_file_and_a_new_one_keeps_its_permissions(data, monkeypatch, capsys):
    output = Path("results.tex")
    output.write_text("old")
    output.chmod(0o600)
    command = [*EVALUATE, f"--data={data}", f"--output={output}"]
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", Mock(side_effect=OSError(28, "No space left on device")))
        assert main(command) == 1
    assert "Cannot write results.tex: No space left" in capsys.readouterr().err
    assert (output.read_text(), list(Path().glob(".*"))) == ("old", [])
    assert main(command) == 0
    assert ("tabular" in output.read_text(), output.stat().st_mode & 0o777) == (True, 0o600)


def printed(monkeypatch, command, encoding="utf-8", terminal=False):
    stream = io.BytesIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(stream, encoding))
    assert main(command) == 0
    return stream.getvalue()


@pytest.mark.parametrize(("terminal", "heading"), [(False, "α-nDCG"), (True, "?-nDCG")])
def test_a_code_page_without_alpha_does_not_stop_the_output(data, monkeypatch, terminal, heading):
    assert heading.encode() in printed(monkeypatch, [*EVALUATE, f"--data={data}"], "cp1252", terminal)


@pytest.mark.parametrize("width", [50, 80, 200])
def test_figures_stay_whole_and_in_line_on_any_terminal(data, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    command = [*EVALUATE, "--methods=ib,ia-ib-wb", f"--data={data}"]
    text = re.sub(r"\x1b\[\d*m", "", printed(monkeypatch, command, terminal=True).decode())
    *tables, _ = text.split("\n\n")
    assert len(re.findall(r"\d\.\d{4}\b", text)) == 3 * len(LABELS)
    assert all(label in text for label in LABELS.values())
    assert max(len(line) for table in tables for line in table.splitlines()) <= width


def test_figures_line_up_with_and_without_a_mark(capsys):
    print_figures(["Method", "Precision"], [["IB", "0.1000 "], ["EASE", "0.2000+"]])
    *_, one, other, _ = capsys.readouterr().out.splitlines()
    assert one.index(".") == other.index(".")


def test_a_home_that_cannot_be_written_breaks_no_page_and_no_command(data, monkeypatch):
    monkeypatch.setenv("TASTEWHEEL_HOME", str(Path("home").absolute()))
    monkeypatch.setattr("os.mkdir", Mock(side_effect=PermissionError(13, "Permission denied")))  # root ignores modes
    model = core.load(data)
    client = create_app(Site(model, local=True)).server.test_client()
    for address, heading in (("/data", "data-catalogues"), ("/experiments", "new-run")):
        reply = str(page_reply(client.post(CALLBACK, json=page_request(address)).json))
        assert heading in reply and "Something went wrong" not in reply
    assert main([*EVALUATE, f"--data={data}"]) == 0
    with pytest.raises(core.TasteWheelError, match="Set TASTEWHEEL_HOME"):
        run_experiment(model.source, model.settings, "0" * 12, ExperimentSettings(methods="ib"), model.progress)


def test_running_out_of_memory_is_a_message(data, monkeypatch, capsys):
    monkeypatch.setattr("core.catalogue.read.assemble", Mock(side_effect=MemoryError))
    assert main(["topics", f"--data={data}", "--noun=thing"]) == 1
    assert OUT_OF_MEMORY in capsys.readouterr().err
    assert shell.explain(MemoryError()) == OUT_OF_MEMORY
