"""How long a Letterboxd export takes to become a painted wheel, in Chromium, and how a click fares afterwards."""

import io
import time
import zipfile

import numpy as np
from playwright.sync_api import Browser

from benchmarks.browser import settled
from core.catalogue.catalogue import Catalogue
from core.tables.export import csv_text


def make_export(catalogue: Catalogue, rows: int, seed: int) -> bytes:
    """Up to 70% of the rows are the catalogue's films. The rest are made-up titles, and half of all rows are rated."""
    random = np.random.default_rng(seed)
    years, words = catalogue.items["year"].to_pylist(), " ".join(catalogue.titles).split()
    films = [(catalogue.titles[item], years[item]) for item in random.permutation(catalogue.size)[: rows * 7 // 10]]
    for chosen in random.integers(len(words), size=(rows - len(films), 3)):
        films.append((" ".join(words[word] for word in chosen), int(random.integers(1950, 2026))))
    watched = [("2024-01-01", *film, "") for film in films]
    rated = [(*row, random.integers(1, 11) / 2) for row in watched[::2]]
    columns, data = ("Date", "Name", "Year", "Letterboxd URI"), io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("watched.csv", csv_text(columns, watched))
        archive.writestr("ratings.csv", csv_text((*columns, "Rating"), rated))
    return data.getvalue()


def time_import(browser: Browser, address: str, export: bytes) -> tuple[float, float, float]:
    """Seconds from choosing the file to its preview, and to the wheel with its films; then of a click."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.goto(f"{address}/my-films")
        settled(page)
        start = time.perf_counter()
        page.set_input_files("#upload", {"name": "export.zip", "mimeType": "application/zip", "buffer": export})
        page.wait_for_function("document.querySelector('#bring-add')")
        preview = time.perf_counter() - start
        page.click("#bring-add")
        page.wait_for_function("document.querySelector('#wheel .petal')")
        wheel = time.perf_counter() - start
        click = """() => new Promise((resolve) => {
          const start = performance.now();
          document.addEventListener("painted", () => resolve((performance.now() - start) / 1000));
          document.querySelector("#explore-labels .label").click();
        })"""
        return preview, wheel, page.evaluate(click)
