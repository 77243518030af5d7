import csv
import html
import io
import re
import sys

import numpy as np
import pytest
from numba.core.dispatcher import Dispatcher

import core
from core.evaluate import held_out
from core.evaluate.folds import split
from core.evaluate.metrics import LABELS, WITHOUT_RATINGS, Judge
from core.recommend.fitted.engine import Engine
from core.recommend.methods.precomputed import Precomputed
from core.recommend.methods.registry import METHODS, find_method
from core.recommend.ranking.batch import Batch
from dashboard.components.comparison import ShownComparison
from dashboard.components.explanations import steps
from dashboard.pages.compare import PAGE
from dashboard.web.jobs import Job
from dashboard.web.person import Person
from dashboard.web.site import Site
from dashboard.web.training_visit import training_visit
from dashboard.web.visit import Browser, Visit
from tests.dashboard.made_up import WaitingJobs, client_of, made_up


def text(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def listed(reply, side):
    return [int(item) for item in re.findall(rf'<li id="{side}-(\d+)"', reply["regions"]["compare-lists"])]


def half(reply, region, side):
    return reply["regions"][f"compare-{region}"].split('<div class="right"')[side == "right"]


def rows(markup):
    """The text of each table row's cells, under that of its heading."""
    found = [re.findall(r"<t[hd]\b.*?</t[hd]>", row, re.S) for row in re.findall(r"<tr>.*?</tr>", markup, re.S)]
    return {text(cells[0]): [text(cell).replace("−", "-") for cell in cells[1:] if text(cell)] for cells in found}


def act(client, name, query="", **values):
    return client.post(name, json={"browser": {"path": "/compare", "query": query}, "values": values}).json


@pytest.fixture(scope="module")
def small_client(tmp_path_factory):
    model = made_up(tmp_path_factory.mktemp("compare") / "data")
    return model, client_of(model)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("topics", [[], ["dystopia", "robot"]], ids=["plain", "steered"])
def test_a_side_is_the_method_s_literal_list_and_its_reasons_add_up(show, starter, method, topics):
    query = f"user=15&n=7&right-method={method}&right-k=6&right-b=3&right-lambda=0.4&right-relevance=ib"
    query += "&right-obscurity=0.7"
    reply = show(f"/compare?{query}" + "".join(f"&topic={tag}" for tag in topics))
    given = {"obscurity": 0.7, "k": 6, "b": 3, "lambda_": 0.4, "relevance": "ib"}
    own = {name: given.get(name, usual) for name, usual in METHODS[method].parameters.items()}
    films = starter.recommend(15, topics, n=7, method=method, **own)
    assert listed(reply, "right") == [film.item for film in films]
    assert listed(reply, "left") == [film.item for film in starter.recommend(15, topics, n=7, method="ib")]
    controls = re.findall(r'name="right-(\w+)"', reply["regions"]["compare-lists"])
    assert controls == ["method", *(name.strip("_") for name in own)]

    tables = re.findall(r"<table.*?</table>", half(reply, "why", "right"), re.S)
    sums = [[float(x.replace("−", "-")) for x in re.findall(r'amount">(.*?)<', table)] for table in tables]
    assert len(sums) == bool(films[0].terms) + (method != "popular")
    for *amounts, total in sums:
        assert sum(amounts) == pytest.approx(total, abs=1e-12)
    assert (sums[0][-1] if sums else float(re.search(r"it: (\d+)", half(reply, "why", "right"))[1])) == pytest.approx(
        films[0].score, rel=1e-3
    )


def test_printed_amounts_add_up_and_stay_within_one_last_digit():
    random = np.random.default_rng(0)
    for scale in np.logspace(-5, 4, 200):
        amounts = (random.normal(0.5, 1, random.integers(1, 12)) * scale).tolist()
        *parts, total = (step.text for step in steps(amounts, sum(amounts)))
        assert sum(int(part.replace(".", "")) for part in parts) == int(total.replace(".", ""))
        assert list(map(float, parts)) == pytest.approx(amounts, abs=10 ** -len(total.partition(".")[2]))


def test_a_contribution_is_the_product_of_its_row(show):
    *seen, _ = list(rows(half(show("/compare?reasons=more"), "why", "right")).values())[1:]
    assert len(seen) > 3
    for rating, similarity, covariance, amount in np.array(seen, float):
        assert rating * similarity * -covariance == pytest.approx(amount, abs=0.01 * float(seen[0][3]))


def test_a_side_says_where_an_unlisted_film_would_come_or_that_it_has_no_score(show, starter):
    films = starter.recommend(15, method="ib", n=500)
    assert "not list it: in a longer list it would come at rank 14." in text(
        half(show(f"/compare?user=15&film={films[13].id}"), "why", "left")
    )
    last = starter.recommend(1, method="ib", n=500)[-1]
    assert last.filled
    assert "no seed has it among its 10" in text(half(show(f"/compare?user=1&film={last.id}"), "why", "left"))


@pytest.mark.parametrize("method", ["ib", "ia-ib-wb", "mmr"])
@pytest.mark.parametrize("selection", ["topic=t1&topic=u2", "topic=t1&topic=t2&topic=u0"])
def test_an_unlisted_film_s_rank_is_the_one_that_a_longer_list_gives_it(show, small_client, method, selection):
    model, client = small_client
    address = f"/compare?user=3&left-method={method}&{selection}"
    longer = listed(show(f"{address}&n=50", client), "left")
    short = listed(show(f"{address}&n=3", client), "left")
    ranks = [rank for rank, film in enumerate(longer, 1) if film not in short]
    for rank in (ranks[0], ranks[3], ranks[-1]):
        reply = show(f"{address}&n=3&film={model.catalogue.ids[longer[rank - 1]]}", client)
        assert re.search(r"at rank (\d+)", text(half(reply, "why", "left")))[1] == str(rank)
        assert "take turns" in text(reply["regions"]["compare-why"])


def test_the_dial_is_shown_and_moves_the_intents_that_follow_it(show, small_client):
    def at(query):
        reply = show(f"/compare?user=3&{query}", small_client[1])
        return text(reply["regions"]["compare-head"]), reply["figures"]["aspect-coverage"]["data"][0]["x"]

    (unused, counted), (used, by_wheel) = at("coverage=0.5"), at("coverage=0.5&intents=profile")
    assert "Dial at 0.5, unused" in unused and "Dial at 0.5" in used and "unused" not in used
    assert counted == at("coverage=1")[1]
    assert by_wheel != at("coverage=1&intents=profile")[1]
    assert "unused" not in at("right-method=ia-ib-taste")[0]


def test_lists_from_a_file_and_a_scorer_are_sides_and_are_never_padded(show, small_client, tmp_path, monkeypatch):
    model, client = small_client
    films = np.setdiff1d(np.arange(60), model.history(3).items)[[9, 2, 5]].tolist()
    (tmp_path / "als.csv").write_text("user,item\n" + "".join(f"3,{model.catalogue.ids[film]}\n" for film in films))
    monkeypatch.setitem(METHODS, "als", Precomputed.named(f"ALS={tmp_path / 'als.csv'}"))
    broken = core.Scorer(name="broken", label="Broken", recommender=lambda _: lambda seen: np.full(seen.shape, np.nan))
    monkeypatch.setitem(METHODS, "broken", broken)
    reply = show("/compare?user=3&right-method=als", client)
    assert (listed(reply, "right"), len(listed(reply, "left"))) == (films, 10)
    assert "The file lists no other candidate" in reply["regions"]["compare-lists"]
    assert set(listed(show("/compare?user=3&right-method=mmr&right-base=als", client), "right")) == set(films)
    assert listed(show("/compare?user=4&right-method=als", client), "right") == []
    reply = show("/compare?user=3&right-method=broken", client)
    assert "gave NaN" in reply["regions"]["compare-lists"] and len(listed(reply, "left")) == 10


def test_the_export_holds_the_page_s_figures_the_catalogue_and_the_grouping(show, small_client):
    model, client = small_client
    query = "user=3&held-out=true&coverage=0.25&n=4"
    first, *_, last = csv.DictReader(io.StringIO(act(client, "/act/export-comparison", query)["download"]["text"]))
    table = rows(show(f"/compare?{query}", client)["regions"]["compare-figures"])
    figures = {label: name for name, label in (LABELS | {"intents_met": "Intents met"}).items() if label in table}
    assert len(figures) > 10
    for label, name in figures.items():
        left, right, _, ease = table[label]
        assert [f"{float(cell):.3f}" for cell in (first[name], last[name], last[f"ease_{name}"])] == [left, right, ease]
    about = [last[name] for name in ("catalogue", "fingerprint", "grouping", "dial", "held_out")]
    assert about == ["data", model.fingerprint, model.settings.tag_similarity, "0.25", "True"]


def test_a_page_of_another_catalogue_exports_nothing(small_client):
    body = {"browser": {"path": "/compare"}, "values": {}}
    answer = small_client[1].post("/act/export-comparison", json=body, headers={"X-Catalogue": "former"}).json
    assert "catalogue has just changed" in answer["error"] and answer["refresh"]


def test_a_seen_film_s_neighbourhoods(show, client, starter):
    catalogue, seen = starter.catalogue, starter.history(15).items[5]
    reply = show(f"/compare?user=15&seed={catalogue.ids[seen]}&left-k=4&left-method=mmr")
    vectors = catalogue.ratings.toarray().T
    cosines = vectors @ vectors[seen] / np.linalg.norm(vectors, axis=1).clip(1e-9) / np.linalg.norm(vectors[seen])
    left, right = (list(rows(half(reply, "neighbours", side)).items()) for side in ("left", "right"))
    for (title, values), item in zip(left[1:], np.argsort(-cosines)[1:5], strict=True):
        assert title.startswith(catalogue.titles[item])
        assert float(values[0]) == pytest.approx(cosines[item], abs=1e-3)
    assert (right[0][1], len(right)) == (["Similarity", "Covariance", "Weight"], 11)
    found = act(client, "/search/seeds", "user=15", text=catalogue.titles[seen].upper())["html"]
    assert f'"seed": "{catalogue.ids[seen]}"' in found
    for nothing in ("zzzz", "§"):
        assert "No seen film" in act(client, "/search/seeds", "user=15", text=nothing)["html"]


def test_the_chart_counts_lists_as_it_counts_intents(show, starter):
    reply, genres = show("/compare?user=15&aspects=genres&intents=profile"), starter.catalogue.genres
    figure = reply["figures"]["aspect-coverage"]
    shown = [genres.names.index(name) for name in figure["layout"]["yaxis"]["ticktext"]]
    films = starter.history(15).items, listed(reply, "left"), listed(reply, "right")
    for trace, items in zip(figure["data"], films, strict=True):
        counts = genres.matrix[items].sum(axis=0)
        assert trace["x"] == pytest.approx(counts[shown] / counts.sum())
    assert list(rows(reply["regions"]["compare-figures"]))[1:7] == [*map(LABELS.get, WITHOUT_RATINGS), "Intents met"]


def test_held_out_figures_are_an_evaluation_s(show, small_client):
    model, client = small_client
    reply = show("/compare?user=7&n=30&aspects=genres&held-out=true", client)
    fold, row = split(model.catalogue.ratings), [model.history(7).row]
    batch = Batch.plain(Engine(fold.train), fold.train[row], model.catalogue.genres.matrix)
    judge, table = Judge.of(batch, 30, fold.test[row]), rows(reply["regions"]["compare-figures"])
    for column, method in ((0, "ib"), (1, "ia-ib-wb"), (3, "ease")):
        for name, value in judge(find_method(method).rank(batch, 30).items).items():
            assert table[LABELS[name]][column] == f"{value[0]:.3f}"
    left, right, change, _ = map(float, table["nDCG"])
    assert change == pytest.approx(right - left)
    assert reply["regions"]["compare-lists"].count("✓ Hit") == round(30 * sum(map(float, table["Precision"][:2]))) > 0


def test_held_out_ratings_change_only_the_marks_and_the_accuracy(show, tmp_path):
    model = made_up(tmp_path / "one")
    numbered = model.catalogue.ratings.copy()
    numbered.data = np.arange(1, numbered.nnz + 1)
    hidden = set(split(numbered).test.data - 1)
    other = made_up(tmp_path / "other", lambda place, rating: 1 + (rating + 1) % 5 if place in hidden else rating)
    query = "user=3&n=40&held-out=true&intents=profile&left-method=balanced"
    one, two = (show(f"/compare?{query}", client_of(each)) for each in (model, other))
    assert one["figures"] == two["figures"]
    for region in ("head", "why", "neighbours"):
        assert one["regions"][f"compare-{region}"] == two["regions"][f"compare-{region}"]
    assert one["regions"]["compare-lists"] != two["regions"]["compare-lists"]

    fold = held_out.held_out(model)
    visit = training_visit(Visit(Site(model, True), model, Browser(query=query)), fold)
    assert visit.wheel.history.items.tolist() == sorted(set(model.history(3).items) - set(fold.test[[3]].indices))
    assert len(visit.wheel.history.items) < 20


def test_held_out_mode_is_off_for_a_personal_profile(starter, monkeypatch):
    visit = Visit(Site(starter, True), starter, Browser(query="held-out=true"))
    monkeypatch.setattr(Visit, "person", Person("Mine", starter.history(15)))
    regions = PAGE.view(visit).regions
    assert "only for the data set's own users" in visit.notices[0]
    assert "Held-out" not in regions["compare-head"]
    assert "Precision" not in regions["compare-figures"]


def test_a_large_catalogue_s_fold_is_fitted_by_a_job_and_saved(show, tmp_path, monkeypatch):
    monkeypatch.setattr(held_out, "QUICK_RATINGS", 0)
    model, address = made_up(tmp_path / "data", lambda place, rating: 1 + place % 5), "/compare?held-out=true"
    jobs = WaitingJobs()
    client, public = client_of(model, jobs=jobs), client_of(model, local=False)
    assert "Fit them</button>" in show(address, client)["regions"]["compare-head"]
    assert "Fit them</button>" not in show(address, public)["regions"]["compare-head"]
    assert "shared server" in act(public, "/act/fit-held-out")["error"]
    act(client, "/act/fit-held-out")
    act(client, "/act/cancel-held-out")
    assert "Cancelled" in show(address, client)["regions"]["compare-head"]
    act(client, "/act/fit-held-out")
    assert "<progress" in show(address, client)["regions"]["compare-head"]
    jobs.finish()
    reply = show(address, client)
    assert not reply["refresh"]
    assert "Precision" in reply["regions"]["compare-figures"]
    reopened = show(address, client_of(core.load(tmp_path / "data"), local=False))
    assert reopened["regions"] | {"header": ""} == reply["regions"] | {"header": ""}


def test_a_page_that_waits_for_the_fold_asks_again_even_if_the_job_ends_meanwhile(tmp_path, monkeypatch):
    monkeypatch.setattr(held_out, "QUICK_RATINGS", 0)
    site, job = Site(made_up(tmp_path / "data"), True), Job("Fitting", stop=lambda: None)
    site.jobs._jobs["held-out"] = job

    def end_the_job_and_compare(visit):
        job.state = "done"
        return ShownComparison(visit)

    monkeypatch.setattr("dashboard.pages.compare.ShownComparison", end_the_job_and_compare)
    view = PAGE.view(Visit(site, site.model, Browser(query="held-out=true")))
    assert view.refresh and "<progress" in view.regions["compare-head"]


def test_after_preparing_no_click_builds_or_compiles(show, tmp_path, empty_home):
    def state():
        modules = [module for name, module in list(sys.modules.items()) if name.startswith("core.")]
        kernels = [getattr(each, "compiled", each) for module in modules for each in vars(module).values()]
        kernels = [each for each in kernels if isinstance(each, Dispatcher)]
        return {each: len(each.signatures) for each in kernels}, sorted(empty_home.glob("**/models/*"))

    model = made_up(tmp_path / "data")
    PAGE.prepare(model)
    model.profile(0)
    client, before = client_of(model), state()
    for method in METHODS:
        for more in (
            "held-out=true&right-k=99",
            "aspects=genres&topic=t1&topic=u2",
            "intents=profile&right-relevance=ib",
        ):
            assert show(f"/compare?right-method={method}&{more}", client)["page"] == "compare"
    assert state() == before


@pytest.mark.parametrize(
    "query",
    ["left-k=0", "right-k=1e9", "right-b=101", "n=51", "left-lambda=nan", "left-method=magic", "held-out=maybe"],
)
def test_a_wild_setting_gets_a_message(show, query):
    assert "Cannot use" in show(f"/compare?{query}")["regions"]["trouble"]


def test_a_costly_divib_is_refused_on_its_own_side(show):
    reply = show("/compare?left-method=divib&left-k=200&left-b=100")
    assert "Lower k or b" in reply["regions"]["compare-lists"]
    assert (len(listed(reply, "left")), len(listed(reply, "right"))) == (0, 10)


def test_films_left_in_the_address_do_no_harm(show, starter):
    seen, unseen = starter.catalogue.ids[starter.history(15).items[0]], starter.recommend(15)[3].id
    assert show(f"/compare?user=15&film={seen}&seed={unseen}")["regions"] == show("/compare?user=15")["regions"]
    assert "no film with the id" in show("/compare?film=nothing")["regions"]["notices"]


def test_the_export_holds_both_lists(show, small_client):
    model, client = small_client
    query = "user=3&held-out=true&n=5&topic=u2&right-k=7"
    films = list(csv.DictReader(io.StringIO(act(client, "/act/export-comparison", query)["download"]["text"])))
    reply = show(f"/compare?{query}", client)
    assert [int(film["id"]) for film in films] == [
        model.catalogue.ids[item] for side in ("left", "right") for item in listed(reply, side)
    ]
    assert sum(film["hit"] == "True" for film in films) == reply["regions"]["compare-lists"].count("✓ Hit")
    assert [[film[key] for key in ("method", "k", "b", "relevance", "topics")] for film in films[4:6]] == [
        ["ib", "10", "", "", "u2"],
        ["ia-ib-wb", "7", "20", "ease", "u2"],
    ]
