"""The train stage in this process, and a loopback stand-in for a server's store of files."""

import json
import threading
import time
from contextlib import contextmanager
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from tests.training.corpora import job_on, run
from wikilm.formats.files import write_csv
from wikilm.inference.language_model import LanguageModel
from wikilm.model.fitting import with_counts
from wikilm.model.origin import Origin
from wikilm.model.store import save_model
from wikilm.ngrams.table import NgramTable
from wikilm.pipeline.paths import COUNTS, HISTORY, MODEL
from wikilm.tracking.live import live_run

BLOCKS = {"ingest": {"source": "wiki.xml"}, "filter": {"duplicates": "near"}, "train": {}}
API = "/api/2.0/mlflow-artifacts/artifacts"


def train_stage(after=lambda event: None, key="0123abcd", **changes):
    """`after` sees each event once the tracker has."""
    Path(".wikilm").mkdir(exist_ok=True)
    job = job_on(Path("data"), Path(".wikilm", key), **changes)
    origin = Origin(key, "data", "code", asdict(job.params))
    with live_run(origin, BLOCKS, job.scratch) as tracker:
        trained = run(job, lambda event: (tracker.listen(event), after(event)))
        model = LanguageModel(trained.network, job.vocabulary)
        save_model(
            with_counts(model, NgramTable.open(COUNTS), []) if COUNTS.exists() else model, MODEL, origin
        )
        write_csv(HISTORY, trained.history)
        tracker.finish(trained.checkpoints)


def only_run(store):
    [found] = store.client.search_runs([store.experiment])
    return found


def artifacts(store, run, folder):
    return [Path(file.path).name for file in store.client.list_artifacts(run.info.run_id, folder)]


class Files(BaseHTTPRequestHandler):
    """MLflow's artifact API. Like a server backed by S3, it is silent until it has stored a file."""

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.uploads.append(self.name)
        time.sleep(self.server.delay)
        if self.server.refuses(self.name):
            return self.reply(403)
        self.server.files[self.name] = body
        return self.reply(200)

    def do_DELETE(self):
        del self.server.files[self.name]
        self.reply(200)

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path != API:
            return (
                self.reply(200, self.server.files[self.name])
                if self.name in self.server.files
                else self.reply(404)
            )
        folder = parse_qs(url.query)["path"][0].rstrip("/") + "/"
        names = [name.removeprefix(folder) for name in list(self.server.files) if name.startswith(folder)]
        entries = {name.split("/")[0]: "/" in name for name in names}
        return self.reply(
            200, json.dumps({"files": [{"path": n, "is_dir": d} for n, d in entries.items()]}).encode()
        )

    @property
    def name(self):
        return self.path.removeprefix(f"{API}/")

    def reply(self, status, body=b"{}"):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(handler):
    with Server(("127.0.0.1", 0), handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def file_server(store, monkeypatch, delay=0):
    """Make the next runs keep their files on a stand-in."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(Files) as server:
        server.files, server.uploads, server.delay, server.refuses = {}, [], delay, lambda name: False
        store.client.create_experiment("served", f"{server.url}{API}/served")
        monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "served")
        yield server
