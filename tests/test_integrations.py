"""The spaCy component, and loading from a stand-in for the Hugging Face Hub."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import spacy
from helpers import EXAMPLES, command, doc, one
from spacy.tokens import Doc

from relshot import Extractor, RelshotError, RelshotWarning
from relshot.runtime.loading import BUNDLED

TEXT = "🚀 Veldt bought Solmar."
COMMIT = 40 * "a"


def pipeline(label="ORG", **config):
    nlp = spacy.blank("en")
    patterns = [{"label": label, "pattern": name} for name in ("Veldt", "Solmar")]
    nlp.add_pipe("entity_ruler").add_patterns(patterns)
    nlp.add_pipe("relshot", config=config)
    return nlp


def found(parsed):
    return [(r.head.text, r.label, r.tail.text, r.score) for r in parsed._.relations]


def test_the_component_gives_the_librarys_relations(extractor, saved_extractor):
    nlp = pipeline(model=str(saved_extractor))
    (edge,) = one(extractor, doc("🚀 [Veldt|ORG] bought [Solmar|ORG].")).relations
    expected = [("Veldt", "acquired", "Solmar", edge.score)]
    assert [found(parsed) for parsed in nlp.pipe(20 * [TEXT, ""])] == 20 * [expected, []]
    assert found(Doc(nlp.vocab).from_bytes(nlp(TEXT).to_bytes())) == expected


def test_labels_that_are_not_the_schemas_are_named_or_renamed(saved_extractor):
    with pytest.warns(RelshotWarning, match="typed FIRM; `types`"):
        assert found(pipeline("FIRM", model=str(saved_extractor))(TEXT)) == []
    assert found(pipeline("FIRM", model=str(saved_extractor), types={"FIRM": "ORG"})(TEXT))


def test_a_saved_pipeline_loads_in_a_new_process_without_its_source(saved_extractor, tmp_path):
    nlp = pipeline(model=str(shutil.copytree(saved_extractor, tmp_path / "source")))
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(tmp_path / "source")
    script = f"import spacy; print(spacy.load('nlp')({TEXT!a})._.relations[0].score)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert float(printed) == found(nlp(TEXT))[0][3]


@pytest.fixture
def hub(saved_extractor, tmp_path):
    """The environment of a process for which the Hub holds ``acme/deals`` and ``acme/model``."""
    repositories = {"acme/deals": saved_extractor, "acme/model": BUNDLED}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            parts = unquote(urlsplit(self.path).path).removeprefix("/api/models").split("/")[1:]
            if (folder := repositories.get("/".join(parts[:2]))) is None:
                return self.send_error(404)
            files = [path for path in folder.iterdir() if path.is_file()]
            if parts[2:3] == ["resolve"]:
                body = (folder / parts[-1]).read_bytes()
            elif parts[2:3] == ["tree"]:
                entries = [
                    {"type": "file", "path": f.name, "size": f.stat().st_size, "oid": COMMIT}
                    for f in files
                ]
                body = json.dumps(entries).encode()
            else:
                siblings = [{"rfilename": file.name} for file in files]
                body = json.dumps(
                    {"id": "/".join(parts[:2]), "sha": COMMIT, "siblings": siblings}
                ).encode()
            self.send_response(200)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as stand_in:
        threading.Thread(target=stand_in.serve_forever, daemon=True).start()
        own = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        endpoint = f"http://127.0.0.1:{stand_in.server_port}"
        yield own | {
            "HF_ENDPOINT": endpoint,
            "HF_HOME": str(tmp_path / "cache"),
            "no_proxy": "127.0.0.1",
        }
        stand_in.shutdown()


def test_an_extractor_and_a_model_load_by_hub_id(cli, hub, saved_extractor, tmp_path):
    def extract(*options):
        given = command("extract", EXAMPLES / "news.jsonl", *options)
        return subprocess.run(given, env=hub, cwd=tmp_path, capture_output=True, encoding="utf-8")

    _, expected, _ = cli("extract", EXAMPLES / "news.jsonl", "--model", saved_extractor)
    for options in (["acme/deals"], ["acme/model@main", "--examples", EXAMPLES / "relations.yaml"]):
        done = extract("--model", *options)
        assert done.stdout == expected, done.stderr
    assert (
        "acme/other: no such folder, nor could the Hub" in extract("--model", "acme/other").stderr
    )


def test_a_slip_under_a_local_folder_is_not_looked_up(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    with pytest.raises(RelshotError, match="no such folder, so it is not a saved extractor"):
        Extractor.load("runs/typo")
