"""One loopback server that stands in for GroupLens, Kaggle and TMDb, with an invented data set."""

import base64
import csv
import hashlib
import io
import json
import random
import threading
import time
import zipfile
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

TOKEN = "eyJ.invented-secret.token"
FILMS = range(1, 121)
"""MovieLens ids. Film n has the TMDb id 1000 + n, and the higher n is, the more ratings it has."""
LAST_ON_KAGGLE = 110
_WORDS = ["heist", "space", "ghost", "boxing", "wedding", "desert", "robot", "pirate", "chess", "jazz", "spy", "dog"]


def title(film):
    return f"Story {film} of the {_WORDS[film % 12]}"


def year(film):
    return 2018 if film > LAST_ON_KAGGLE else 1980 + film % 20


def keywords(film):
    return [{"id": word, "name": _WORDS[word]} for word in {film % 12, (film + 1) % 12, film // 10 % 12}]


def reply(film):
    crew = [{"job": "Writer", "name": "A Writer"}, {"job": "Director", "name": f"Director {film}"}]
    return {
        "adult": False,
        "id": 1000 + film,
        "title": title(film),
        "release_date": f"{year(film)}-05-01",
        "overview": f"From the API, {film}.",
        "poster_path": None,
        "runtime": 90,
        "genres": [{"id": 18, "name": "Drama"}],
        "keywords": {"keywords": keywords(film)},
        "credits": {"cast": [{"name": f"Actor {n}", "order": n} for n in range(9)], "crew": crew},
    }


def _csv(header, rows):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(), *rows])
    return text.getvalue().encode()


def _zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return data.getvalue()


def _files():
    ratings = [(user, film, 1 + (user + film) % 5, 0) for film in FILMS for user in range(1, film + 1)]
    movies = [(film, f"{title(film)} ({year(film)})", "Drama") for film in FILMS]
    modern = {
        "ratings.csv": _csv("userId movieId rating timestamp", ratings),
        "movies.csv": _csv("movieId title genres", movies),
        "links.csv": _csv("movieId imdbId tmdbId", [(film, film, 1000 + film) for film in FILMS]),
    }
    old = {
        name: "".join("::".join(map(str, row)) + "\n" for row in rows)
        for name, rows in (("ratings.dat", ratings), ("movies.dat", movies))
    }
    sets = {"ml-latest-small": modern, "ml-20m": modern, "ml-1m": old}
    files = {f"{name}.zip": _zip({f"{name}/{k}": v for k, v in tables.items()}) for name, tables in sets.items()}
    films = FILMS[:LAST_ON_KAGGLE]
    metadata = [(1000 + n, title(n), f"From Kaggle, {n}.", f"{year(n)}-05-01") for n in films]
    padding = random.Random(0).randbytes(12_000).hex()  # over the megabyte that kagglehub writes at a time
    credits = [([{"name": "An Actor", "character": padding}], reply(n)["credits"]["crew"], 1000 + n) for n in films]
    return files | {
        "keywords.csv": _csv("id keywords", [(1000 + n, keywords(n)) for n in films]),
        "movies_metadata.csv.zip": _zip({"movies_metadata.csv": _csv("id title overview release_date", metadata)}),
        "credits.csv.zip": _zip({"credits.csv": _csv("cast crew id", credits)}),
    }


class Services(ThreadingHTTPServer):
    """`faults[name]` lists what happens to the next requests for a file or a TMDb id.

    A fault is a status, (status, headers), "cut", "stall", "corrupt", "no ranges" or "page".
    """

    request_queue_size = 64
    FILES = _files()

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.files, self.faults, self.requests = dict(self.FILES), defaultdict(list), []
        self.stalled, self.released = threading.Event(), threading.Event()

    def asked(self, name=None):
        """The requests for this name or, without one, for films."""
        return [r for r in self.requests if (r["name"] == name if name else isinstance(r["name"], int))]

    def handle_error(self, request, client_address):
        """Clients are killed on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        """As kagglesdk calls Kaggle, which redirects to its storage and zips the larger files."""
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self._begin("kaggle"):
            return
        wanted = (self.path, body.get("ownerSlug"), body.get("datasetSlug"), body.get("datasetVersionNumber"))
        if wanted != ("/api/v1/datasets.DatasetApiService/DownloadDataset", "rounakbanik", "the-movies-dataset", 7):
            return self._send(404, b"")
        name = body["fileName"] + ("" if body["fileName"] in self.server.files else ".zip")
        self._send(302, b"", {"Location": f"{self.server.address}/storage/{name}?signature=1"})

    def do_GET(self):
        address = urlsplit(self.path)
        name = address.path.rpartition("/")[2]
        if self._begin(int(name) if name.isdigit() else name):
            return
        if address.path.startswith("/3/movie/"):
            if self.headers["Authorization"] != f"Bearer {TOKEN}":
                return self._refuse(401)
            film = reply(int(name) - 1000)
            appended = parse_qs(address.query).get("append_to_response", [""])[0].split(",")
            film = {key: value for key, value in film.items() if key in appended or key not in ("keywords", "credits")}
            return self._send(200, json.dumps(film).encode())
        if (data := self.server.files.get(name.removesuffix(".md5"))) is None:
            return self._send(404, b"")
        checksum = hashlib.md5(data)
        if name.endswith(".md5"):
            return self._send(200, f"MD5 ({name[:-4]}) = {checksum.hexdigest()}\n".encode())
        headers = {"Accept-Ranges": "bytes", "x-goog-hash": f"md5={base64.b64encode(checksum.digest()).decode()}"}
        if not self.headers["Range"] or self.fault == "no ranges":
            return self._send(200, data, headers)
        start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        if start >= len(data):
            return self._send(416, b"")
        self._send(206, data[start:], headers | {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"})

    def _begin(self, name):
        """Record the request, and say whether a fault has answered it."""
        self.server.requests.append({"name": name, "path": self.path, "time": time.monotonic(), **self.headers})
        self.fault = self.server.faults[name].pop(0) if self.server.faults[name] else None
        if self.fault == "page":
            self._send(200, b"<html>Sign in to this network</html>")
        elif isinstance(self.fault, int | tuple):
            self._refuse(*self.fault if isinstance(self.fault, tuple) else (self.fault,))
        else:
            return False
        return True

    def _refuse(self, status, headers=None):
        message = f"Refused: {self.headers['Authorization']}"
        body = {"success": False, "status_code": {401: 7, 404: 34, 429: 25}.get(status, 11), "status_message": message}
        self._send(status, json.dumps(body).encode(), {"Content-Type": "application/json", **(headers or {})})

    def _send(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.fault == "corrupt":
            body = body[:-50] + bytes(50)
        broken = self.fault in ("cut", "stall")
        with suppress(OSError):
            self.wfile.write(body[: len(body) // 2] if broken else body)
        if self.fault == "stall":
            self.server.stalled.set()
            self.server.released.wait(120)
        self.close_connection = broken


@contextmanager
def standing_in(home):
    """The stand-ins, with this process and its children pointed at them and kept from any Kaggle account."""
    with Services() as services, pytest.MonkeyPatch.context() as patch:
        threading.Thread(target=services.serve_forever, args=(0.01,), daemon=True).start()
        patch.setenv("TASTEWHEEL_MOVIELENS_URL", f"{services.address}/datasets/movielens")
        patch.setenv("TASTEWHEEL_TMDB_URL", f"{services.address}/3")
        patch.setenv("TASTEWHEEL_KAGGLE_URL", services.address)
        patch.setenv("KAGGLE_API_ENVIRONMENT", "LOCALHOST")  # so that no mistake can reach the real service
        patch.setenv("HOME", str(home))
        patch.setenv("no_proxy", "127.0.0.1")
        for name in ("KAGGLE_API_TOKEN", "KAGGLE_KEY", "KAGGLE_CONFIG_DIR"):
            patch.delenv(name, raising=False)
        try:
            yield services
        finally:
            services.released.set()
            services.shutdown()
