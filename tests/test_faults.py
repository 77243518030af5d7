"""Real processes that are killed, race, or meet damaged files or a full disk. Each ends in the right list."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import core

RECOMMEND = ("recommend", "--user=15", "--intents=profile", "--coverage=1", "--json")

KILL_AT = """
import os, re, signal
def watch(event, arguments):
    if event == {event!r} and re.search({path!r}, str(arguments[0])):
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(watch)
"""
FULL_DISK = """
import resource
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
"""


def start(command, home, prelude="", **environment):
    script = f"import sys\n{prelude}\nfrom dashboard.cli import main\nsys.exit(main())"
    environment = os.environ | {"TASTEWHEEL_HOME": str(home)} | environment
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", script, *command], env=environment, text=True, **pipes)


@pytest.fixture(scope="module")
def launch(data):
    return lambda command, *rest, **environment: start([*command, f"--data={data}"], *rest, **environment)


def result(process):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    assert "Traceback" not in errors
    return json.loads(output)


def damage(path, how):
    data = np.frombuffer(path.read_bytes(), np.uint8).copy()
    if how == "flipped":
        data[len(data) // 10 : len(data) // 2 : 64] ^= 1
    path.write_bytes(data[: len(data) // 2] if how == "cut" else data)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A made-up catalogue, which builds far sooner than the starter."""
    folder = tmp_path_factory.mktemp("faults") / "films"
    folder.mkdir()
    random = np.random.default_rng(0)
    ratings = [f"{user},{film},{random.integers(1, 6)}" for user in range(120) for film in random.permutation(900)[:60]]
    films = [f"{film},Film {film},t{film % 23}|u{film % 17}|v{film % 11}" for film in range(900)]
    (folder / "ratings.csv").write_text("\n".join(["user,item,rating", *ratings]))
    (folder / "items.csv").write_text("\n".join(["id,title,tags", *films]))
    return folder


@pytest.fixture(scope="module")
def check(data):
    """Asserts that a process of RECOMMEND prints what the Python API gives."""
    expected = core.load(data).recommend(15, intents="profile", coverage=1)

    def check(process):
        items = result(process)["items"]
        assert [item["id"] for item in items] == [film.id for film in expected]
        assert [item["score"] for item in items] == pytest.approx([film.score for film in expected], rel=1e-4)

    return check


def test_a_build_killed_again_and_again_then_damaged_and_made_by_two_at_once_ends_right(tmp_path, launch, check):
    for event, path in [
        ("open", r"catalogue-[\w.]+\.draft/ratings\.indices"),
        ("os.rename", r"topics-[\w.]+\.draft"),
        ("open", r"ease-[\w.]+\.draft/manifest"),
    ]:
        process = launch(RECOMMEND, tmp_path, KILL_AT.format(event=event, path=path))
        process.communicate(timeout=300)
        assert process.returncode == -signal.SIGKILL, f"it never came to {path}"
    check(launch(RECOMMEND, tmp_path))
    assert not list(tmp_path.glob("models/*.draft"))

    parts = sorted(path for path in tmp_path.glob("models/*") if path.is_dir())
    for place, part in enumerate(parts):
        damage(max(part.iterdir(), key=lambda path: path.stat().st_size), ("flipped", "cut")[place % 2])
    damage(tmp_path / "solved-games/cache.db", "cut")
    for process in [launch(RECOMMEND, tmp_path) for _ in range(2)]:
        check(process)


def test_a_full_disk_leaves_no_part_of_a_model(tmp_path, launch, check):
    check(launch(RECOMMEND, tmp_path, FULL_DISK))
    assert {path.parent.name.split("-")[0] for path in tmp_path.glob("models/*/*")} <= {"calibration"}  # it is tiny
