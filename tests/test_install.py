"""The installed product, away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from benchmarks.callback import CALLBACK, page_reply, page_request

ROOT = Path(__file__).parents[1]
FOLDERS = {"core": "core", "dashboard": "dashboard", "data": "core/data", "assets": "dashboard/assets"}
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
WATCH_THE_NETWORK = """
import sys
def watch(event, values):
    host = values[1][0] if event == "socket.connect" else values[0] if event == "socket.getaddrinfo" else None
    if host not in (None, "127.0.0.1", "0.0.0.0"):  # waitress parses its default address, unused
        print("NETWORK", host)
sys.addaudithook(watch)
import core, dashboard.cli
print(core.__file__)
dashboard.cli.main(["--no-browser", "--port", "0"])
"""


def files_below(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    return source


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    """From a git address, from which pip builds the wheel."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    author = ["-c", "user.name=t", "-c", "user.email=t@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "t"]):
        subprocess.run(["git", *command], cwd=source, check=True, capture_output=True)
    site = tmp_path_factory.mktemp("site")
    subprocess.run([*PIP, "install", *OFFLINE, "--no-compile", "--target", site, f"git+{source.as_uri()}"], check=True)
    return site


def product(folder):
    return {name: data for name, data in files_below(folder).items() if name.startswith(("core/", "dashboard/"))}


def test_an_install_holds_the_whole_tree_and_nothing_else(source, installed):
    tree = {f"{to}/{name}": data for own, to in FOLDERS.items() for name, data in files_below(source / own).items()}
    assert product(installed) == tree
    assert {path.name for path in installed.iterdir() if path.suffix != ".dist-info"} == {"bin", "core", "dashboard"}
    assert (installed / "bin/tastewheel").exists()
    assert sum(map(len, files_below(installed / "core/data").values())) < 8_000_000


def test_a_first_start_shows_progress_and_serves_the_starter_with_no_outside_request(installed, tmp_path):
    environment = os.environ | {"PYTHONPATH": str(installed), "TASTEWHEEL_HOME": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-uc", WATCH_THE_NETWORK], cwd=tmp_path, env=environment, **pipes) as server:
        try:
            assert server.stdout.readline().startswith(str(installed))
            greeting = server.stdout.readline()
            assert "shows starter" in greeting, greeting or server.stderr.read()
            address = re.search(r"http://127\.0\.0\.1:\d+", greeting)[0]
            with httpx.Client(base_url=address, trust_env=False, timeout=30) as client:
                links = re.findall(r'(?:href|src)="([^"]+)"', client.get("/").text)
                assert all(link.startswith("/") and client.get(link).is_success for link in links)
                assert any("covers.css" in link for link in links)
                assert client.get("/assets/fonts/inter.woff2").content.startswith(b"wOF2")
                reply = page_reply(client.post(CALLBACK, json=page_request("/")).json())
                assert reply["regions"]["explore-recommended"].count('class="face"') == 30
        finally:
            server.terminate()
        output, progress = server.communicate()
    assert "NETWORK" not in output
    assert "Grouping tags into topics" in progress
