"""The app, answering a run of clicks with recorded replies instead of computing them: REPLIES.json, then its flags."""

import logging
import sys
from pathlib import Path

import orjson
from flask import Response, request
from waitress import create_server

from benchmarks.callback import CALLBACK
from core.progress import silent
from dashboard.app import create_app
from dashboard.cli import parse
from dashboard.cli.opening import open_model
from dashboard.web.site import Site


def main() -> None:
    replies = orjson.loads(Path(sys.argv[1]).read_bytes())
    bodies = {each["serial"]: orjson.dumps({"multi": True, "response": {"reply": {"data": each}}}) for each in replies}
    app = create_app(Site(open_model(parse(sys.argv[2:]), silent), local=True)).server

    @app.before_request
    def replay() -> Response | None:
        if request.path != CALLBACK or (serial := request.get_json()["inputs"][0]["value"]["serial"]) < min(bodies):
            return None
        return Response(bodies[serial], mimetype="application/json")

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(app, host="127.0.0.1", port=0, threads=8)
    print(f"http://127.0.0.1:{server.effective_port}", flush=True)
    server.run()


if __name__ == "__main__":
    main()
