"""One server on loopback under many clients, and one person's clicks beside other people's heavy work."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.measure import EXPERIMENTS, Case, server
from benchmarks.report import Row, show, under
from benchmarks.traffic import Client, OwnersDiary, explore, mixture, new_diary, send_all
from dashboard.web.owner import Owner

_CLIENTS = 20
_HEAVY = 5_000


def load(case: Case) -> Iterator[Row]:
    count = 40 if case.quick else 20_000
    case.forget("profiles")
    on_disk = OwnersDiary(case.model, Owner())
    requests = mixture(case.model, min(count, 1000), on_disk=on_disk)
    case.forget("solved-games")
    with server(*case.flags) as (address, process):
        first, start = len(process.memory), time.perf_counter()
        outcome = send_all(address, requests, count, _CLIENTS)
        rate, memory = len(outcome.seconds) / (time.perf_counter() - start), process.memory[first:]
    median, slow = (show(seconds) for seconds in np.percentile(outcome.seconds, (50, 95)))
    beside = f"{rate:.0f} a second; median {median}; 95th percentile {slow}"
    work = f"{count:,} requests from {_CLIENTS} clients"
    for name, faults, remark in (
        ("unsent after 10 minutes", count - len(outcome.seconds), beside),
        ("errors", len(outcome.errors), "".join(outcome.errors[:1])),
        ("wrong replies", outcome.wrong, ""),
        ("changes lost from the profile on disk", len(on_disk.lost()), f"of {len(on_disk.saved):,} films saved"),
    ):
        yield Row(f"{work}: {name}", faults, remark, "none", 0, "count")
    quarters = [float(np.median(part)) for part in np.array_split(memory, 4)]
    beside = "by quarter " + ", ".join(show(size, "bytes") for size in quarters)
    goal = "within 5% of the second"
    yield Row(f"{work}: memory in the last quarter", quarters[3], beside, goal, 1.05 * quarters[1], "bytes")


def fairness(case: Case) -> Iterator[Row]:
    model, count = case.model, 5 if case.quick else 150
    by_length = model.catalogue.user_ids.take(np.argsort(np.diff(model.catalogue.ratings.indptr))).to_pylist()
    user = by_length[len(by_length) // 2]
    clicks = [explore(model, user, [model.topics.handle(topic)]) for topic in model.profile(user).order[:16]]
    case.forget("solved-games", *EXPERIMENTS)
    with server(*case.flags) as (address, _):

        def clicking(beside: str) -> Row:
            outcome = send_all(address, clicks, count, clients=1, patience=20)
            if outcome.errors or outcome.wrong:
                raise AssertionError(f"Clicks {beside} went wrong: {outcome.wrong} replies, {outcome.errors[:1]}")
            median, slow = np.percentile(outcome.seconds, (50, 95))
            return under(f"Reply to a click {beside}, 95th percentile", slow, 0.2, beside=f"median {show(median)}")

        yield clicking("alone")

        done, other = threading.Event(), Client(address)

        def open_heavy_diaries() -> None:
            """Each is new to the server, which must match its titles and solve its game."""
            rng, size = np.random.default_rng(0), model.catalogue.size
            while not done.is_set():
                _, diary = new_diary(model, rng.permutation(size)[: min(_HEAVY, size // 2)])
                if other.own_page("/", diary)["page"] != "explore":
                    raise AssertionError("A heavy profile could not be shown.")

        with ThreadPoolExecutor(1) as pool:
            heavy = pool.submit(open_heavy_diaries)
            try:
                row = clicking("while heavy new profiles are opened")
            finally:
                done.set()
            heavy.result()
        yield row

        owner = Owner()
        run = other.ask("/act/reproduce-paper", owner)["set"]["run"]
        time.sleep(0 if case.quick else 3)  # past the job's imports
        row = clicking("while an experiment runs")
        if not other.page(f"/experiments?run={run}")["refresh"]:
            raise AssertionError("The experiment ended before the clicks did.")
        other.ask("/act/cancel-experiment", owner)
        yield row
