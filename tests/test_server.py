"""The JSON API, its guards, and the review's routes."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import networkx
import pytest
from helpers import EXAMPLES
from serving import server

from relshot import Extractor, limits, read
from relshot.formats import jsonl

TOKEN = "a-secret-of-some-length"


def records(documents):
    return [json.loads(jsonl.dumps(document)) for document in documents]


@pytest.fixture(scope="module")
def client(saved_extractor, tmp_path_factory):
    project = tmp_path_factory.mktemp("served") / "review.sqlite"
    with server(project, EXAMPLES / "news.jsonl", "--model", saved_extractor) as client:
        yield client


def test_health_and_openapi(client):
    assert client.get("/health").json()["status"] == "ok"
    assert set(client.get("/openapi.json").json()["paths"]) == {
        "/health",
        "/api/fit",
        "/api/extract",
    }


def test_32_clients_get_the_librarys_answers(client, extractor, news):
    def ask(number):
        given = news[number % len(news) :]
        answer = client.post("/api/extract", json={"documents": records(given), "threshold": 0.01})
        return answer.json() == {"documents": records(extractor.extract(given, threshold=0.01))}

    with ThreadPoolExecutor(32) as pool:
        assert list(pool.map(ask, range(64))) == [True] * 64


def test_fit_gives_the_librarys_extractor(client):
    examples, texts = list(read(EXAMPLES / "relations.csv")), ["🚀 Veldt bought Solmar Power."]
    relations = [{"name": "acquired"}]
    fitted = client.post("/api/fit", json={"examples": records(examples), "relations": relations})
    answer = client.post(
        "/api/extract", json={"documents": texts, "extractor": fitted.json()["extractor"]}
    )
    assert answer.json()["documents"] == records(Extractor.fit(examples).extract(texts))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (
            '{"documents": [{"text": "a", "entities": [{"id": 0, "start": 0, "end": 9}]}]}',
            422,
            "documents[0]: entity 0",
        ),
        ('{"documents": ["\\ud800"]}', 422, "surrogate"),
        ('{"documents": [], "threshold": 2}', 422, "threshold"),
        ('{"documents": [], "model": "somewhere"}', 422, "model"),
        ('{"documents": [], "extractor": "../saved"}', 404, "no such extractor"),
        ("{oops", 422, "JSON"),
    ],
)
def test_bad_requests_get_one_line(client, body, status, cause):
    answer = client.post("/api/extract", content=body, headers={"content-type": "application/json"})
    assert answer.status_code == status and cause in answer.json()["detail"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"origin": "http://other.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert client.get("/review/state", headers=headers).status_code == 403


def test_a_large_request_is_refused_however_it_is_sent(client):
    chunks = [b" " * 1_000_000] * (limits.REQUEST_BYTES // 1_000_000 + 1)
    for content in (b"".join(chunks), iter(chunks)):
        assert client.post("/api/extract", content=content).status_code == 413


def test_an_uploads_name_is_never_a_path(client):
    name = str(EXAMPLES / "relations.csv")
    answer = client.post("/review/documents", params={"name": name}, content=b"no,columns\n1,2")
    assert answer.json()["detail"].startswith(f"{name}: has no column")
    assert client.get("/page/%2e%2e/app.py").status_code == 404


def test_exports_open(client, news, tmp_path):
    def export(kind):
        return client.get(f"/review/export/{kind}", params={"threshold": 0.4}).content

    zipfile.ZipFile(BytesIO(export("extractor"))).extractall(tmp_path)
    extractor = Extractor.load(tmp_path / "extractor")
    assert extractor.threshold == 0.4
    assert export("examples").decode() == "".join(jsonl.render(extractor.examples))
    graph = networkx.parse_graphml(export("graphml").decode())
    assert len(graph.edges) == len({t for d in extractor.extract(news) for t in d.triples()}) > 0


def test_another_address_needs_a_token(cli, tmp_path):
    status, _, err = cli("serve", "--host", "0.0.0.0", "--project", tmp_path / "p")
    assert status == 1 and "set RELSHOT_TOKEN" in err and not (tmp_path / "p").exists()
    with server(tmp_path / "p", RELSHOT_TOKEN=TOKEN) as client:
        tries = [{"authorization": f"Bearer {token}"} for token in ("wrong", TOKEN)]
        codes = [client.get("/review/state", headers=h).status_code for h in [{}, *tries]]
        assert (codes, client.get("/health").status_code) == ([401, 401, 200], 200)


def test_a_killed_server_loses_no_answer_and_two_tabs_do_not_clash(saved_extractor, tmp_path):
    with server(tmp_path / "p", EXAMPLES / "news", "--model", saved_extractor) as client:
        item = client.get("/review/state").json()["queue"][0]
        pair = {name: item[name] for name in ("sentence", "head", "tail")}
        first = client.post("/review/answers", json=pair | {"label": "none"}).json()["id"]
        assert (
            client.post("/review/answers", json=pair | {"label": item["label"]}).status_code == 409
        )
        client.post("/review/answers", json=pair | {"label": item["label"], "seen": first})
        assert client.delete(f"/review/answers/{first}").status_code == 409
    with server(tmp_path / "p") as client:
        (kept,) = client.get("/review/answers").json()
        assert (kept["text"], kept["label"]) == (item["text"], item["label"])
        client.delete(f"/review/answers/{kept['answer']}")
        assert [answer["label"] for answer in client.get("/review/answers").json()] == ["none"]
