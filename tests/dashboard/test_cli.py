import csv
import json
import socket

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.tables.export import csv_text, table_writer
from dashboard.cli import main, parse


@pytest.fixture
def run(capsys, starter):
    def command(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out) if "--json" in arguments else output.out

    return command


def test_topics_share_out_the_tags(run, starter):
    topics = run("topics", "--json")["topics"]
    assert sorted(tag for topic in topics for tag in topic["tags"]) == starter.topics.tags.names
    assert all(topic["name"] == topic["tags"][0] for topic in topics)
    assert "safecracking" in run("topics", "--search", "safecrack")
    assert "No tag contains" in run("topics", "--search", "zzzz")


def test_flags_may_stand_before_or_after_the_command(run):
    assert len(run("--n-topics", 40, "topics", "--json")["topics"]) == 40
    assert len(run("topics", "--n-topics", 40, "--json")["topics"]) == 40


def test_a_command_s_flag_is_not_taken_for_the_start_of_a_common_one():
    assert parse(["recommend", "--user", "4", "--n", "5"]).n == "5"


def test_a_shortened_flag_is_refused_in_one_line(capsys):
    with pytest.raises(SystemExit):
        parse(["evaluate", "--plug", "mine.py"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "--plug mine.py" in line


def test_a_profile_brackets_the_exact_value(run):
    played, exact = (run("profile", "--user", 4, "--solver", s, "--json") for s in ("fictitious-play", "exact"))
    assert sum(topic["weight"] for topic in played["topics"]) == pytest.approx(1)
    assert 0.95 * exact["lower"] <= played["lower"] <= exact["lower"] <= played["upper"]
    assert played["topics"][0]["name"] in run("profile", "--user", 4, "--topics")
    assert played["themes"][0]["name"] in run("profile", "--user", 4)


def test_recommend_gives_what_python_gives(run, starter):
    flags = "recommend", "--user", 4, "--topic", "Heist", "-n", 5, "--k", 3, "--relevance", "ib", "--from-year", 1990
    expected = starter.recommend(4, ["heist"], n=5, k=3, relevance="ib", from_year=1990)
    items = run(*flags, "--json")["items"]
    assert [(item["id"], item["score"], tuple(item["because"])) for item in items] == [
        (film.id, film.score, film.because) for film in expected
    ]
    assert all(starter.topics.find("heist") in item["topics"] for item in items)
    assert expected[0].title in run(*flags)


def test_all_users_are_written_as_csv_and_parquet(run, starter, tmp_path):
    for name in ("lists.csv", "lists.parquet"):
        run("recommend", "--all-users", "--method", "ib", "-n", 3, "--output", tmp_path / name)
    lines = (tmp_path / "lists.csv").read_text().splitlines()
    assert lines[0] == "user,item,rank,score"
    rows = [{name: float(value) for name, value in row.items()} for row in csv.DictReader(lines)]
    assert rows == pq.read_table(tmp_path / "lists.parquet").to_pylist()
    assert [row["item"] for row in rows if row["user"] == 4] == [f.id for f in starter.recommend(4, method="ib", n=3)]


def test_exported_text_is_never_a_formula(tmp_path):
    assert csv_text(["title", "change"], [("=1+1", -2), ("@x", "a=b")]) == "title,change\r\n'=1+1,-2\r\n'@x,a=b\r\n"
    table_writer(tmp_path / "out.csv")(pa.table({"user": ["=1+1", "a-b"], "score": [-1, 2]}))
    assert (tmp_path / "out.csv").read_text() == 'user,score\n"\'=1+1",-1\n"a-b",2\n'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("profile --user 9999", "no user '9999'"),
        ("recommend --user 1 --topic heisst", "Did you mean 'heist'"),
        ("topics --data no/such/folder", "no/such/folder"),
        ("topics --tmdb no-such.jsonl", "no-such.jsonl"),
        ("recommend --user 1 --k ten", "'ten' for k"),
        ("recommend --all-users", "--output"),
        ("recommend --all-users --output lists.xlsx", ".csv or .parquet"),
        ("recommend --all-users --output lists.csv --topic heist", "plain lists"),
        ("recommend --all-users --output lists.csv --coverage 1", "plain lists"),
        ("--port 99999", "Cannot listen"),
    ],
)
def test_bad_input_names_its_cause(run, arguments, message):
    assert message in run(*arguments.split(), status=1)


def test_a_busy_port_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert "Try another" in run("--port", busy.getsockname()[1], status=1)
