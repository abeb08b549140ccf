"""Threads, resuming, a full disk, Parquet and Ray."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys

import pyarrow.parquet
import pytest
from helpers import command, doc

from relshot import RelshotError, read
from relshot.batch.journal import journal
from relshot.extraction.task import Task
from relshot.formats import jsonl

KILLER = """
import os, relshot.batch.journal
from relshot.extraction.summary import Summary
relshot.batch.journal._SECONDS_BETWEEN_COMMITS = {seconds}
add = Summary.add
Summary.add = lambda self, d: os._exit(9) if d.id == 700 else add(self, d)
import relshot.__main__
"""


def corpus(path, count=1000, every=50):
    deal = "In {}, [Kestrel|ORG] bought [Oakmere|ORG] and [Tessel|ORG]."
    texts = (deal.format(n) if n % every == 0 else "It rained on [Kestrel]." for n in range(count))
    lines = [jsonl.dumps(doc(text, id=n)) for n, text in enumerate(texts, 1)]
    lines[count // 2 - 1] = "{oops\n"
    path.write_text("".join(lines))
    return path


@pytest.fixture
def run(saved_extractor, tmp_path):
    given = corpus(tmp_path / "in.jsonl"), "--model", saved_extractor
    return "extract", *given, "--rejects", tmp_path / "bad.jsonl", "-o"


@pytest.fixture
def applied(monkeypatch):
    ids, apply = [], Task.apply
    monkeypatch.setattr(
        Task, "apply", lambda t, d, *a, **k: ids.append(d.id) or apply(t, d, *a, **k)
    )
    return ids


def kill(*arguments, seconds=0):
    script = KILLER.format(seconds=seconds)
    assert subprocess.run([sys.executable, "-c", script, *map(str, arguments)]).returncode == 9


def hidden(folder):
    return [path.name for path in folder.glob(".out*")]


def test_threads_change_nothing_and_keep_the_order(extractor, news):
    documents = 10 * [*news, "Veldt Energy bought Solmar Power."]
    assert list(extractor.extract(documents, workers=3)) == list(extractor.extract(documents))


def test_a_failing_source_fails_after_its_documents(extractor, news):
    def source():
        yield from news
        raise RelshotError("broken")

    results = extractor.extract(source(), workers=2)
    assert [next(results).id for _ in news] == [document.id for document in news]
    with pytest.raises(RelshotError, match="broken"):
        next(results)


@pytest.mark.parametrize(("seconds", "redone"), [(0, 301), (1000, 999)])
def test_a_killed_run_goes_on_to_the_same_output(cli, run, tmp_path, applied, seconds, redone):
    kill(*run, tmp_path / "out", seconds=seconds)
    assert not (tmp_path / "out").exists()
    status, _, err = cli(*run, tmp_path / "out")
    assert (status, len(applied), hidden(tmp_path)) == (0, redone, [])
    assert "in.jsonl:500:" in err and "999 documents" in err
    assert json.loads((tmp_path / "bad.jsonl").read_text())["record"] == "{oops"
    assert err.endswith(cli(*run, tmp_path / "unbroken")[2])
    assert (tmp_path / "out").read_bytes() == (tmp_path / "unbroken").read_bytes()


def test_a_changed_input_is_redone_from_the_change(cli, run, tmp_path, applied):
    kill(*run, tmp_path / "out")
    text = (tmp_path / "in.jsonl").read_text()
    (tmp_path / "in.jsonl").write_text(text.replace("In 600,", "In 601,"))
    assert "changed at record 601" in cli(*run, tmp_path / "out")[2]
    assert min(applied) == 601 and "In 601," in (tmp_path / "out").read_text()


def test_other_options_start_afresh(cli, run, tmp_path, applied):
    kill(*run, tmp_path / "out")
    assert "starts afresh" in cli(*run, tmp_path / "out", "--threshold", 1)[2]
    assert (len(applied), hidden(tmp_path)) == (999, [])
    assert not any(document.relations for document in read(tmp_path / "out"))


def test_a_mended_record_costs_nothing_before_it(cli, run, tmp_path, applied, monkeypatch):
    monkeypatch.setattr("relshot.batch.journal._SECONDS_BETWEEN_COMMITS", 0)
    strict = *run[:4], "-o", tmp_path / "out.csv"
    assert "in.jsonl:500:" in cli(*strict)[2]
    applied.clear()
    (tmp_path / "in.jsonl").write_text(run[1].read_text().replace("{oops", '{"text": ""}'))
    assert cli(*strict)[0] == 0 and len(applied) == 501
    assert (tmp_path / "out.csv").read_text("utf-8").count("acquired") == 40


def test_a_full_disk_is_one_clear_line_and_loses_nothing(cli, run, tmp_path, monkeypatch):
    connect = sqlite3.connect

    def small(*given, **options):
        database = connect(*given, **options)
        database.execute("PRAGMA max_page_count = 12")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", small)
        patch.setattr("relshot.batch.journal._SECONDS_BETWEEN_COMMITS", 0)
        status, _, err = cli(*run, tmp_path / "out")
    assert status == 1 and err.count("\n") == 1 and "disk is full; once there is room" in err
    status, _, err = cli(*run, tmp_path / "out")
    assert status == 0 and "Going on after" in err and "999 documents" in err


def test_two_runs_cannot_share_an_output(tmp_path):
    with (
        journal(tmp_path / "out", 16 * "a"),
        pytest.raises(RelshotError, match="another run is writing it"),
        journal(tmp_path / "out", 16 * "a"),
    ):
        pass


def to_parquet(documents, path):
    rows = [json.loads(jsonl.dumps(document)) for document in documents]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), path, row_group_size=3)
    return path


def test_parquet_reads_like_jsonl(news, tmp_path):
    assert list(read(to_parquet(news, tmp_path / "a.parquet"))) == news
    pyarrow.parquet.write_table(
        pyarrow.table({"body": ["It rained.", None]}), tmp_path / "b.parquet"
    )
    documents = read(tmp_path / "b.parquet", column="body")
    assert next(documents).text == "It rained."
    with pytest.raises(RelshotError, match=r"b\.parquet: record 2: .*text"):
        next(documents)
    (tmp_path / "c.parquet").write_text("no")
    with pytest.raises(RelshotError, match="is not Parquet"):
        next(read(tmp_path / "c.parquet"))


DYING_WORKER = """
import os, pathlib, sys
if "default_worker" in " ".join(getattr(sys, "orig_argv", [])):
    from relshot.extraction.task import Task
    apply, marker = Task.apply, pathlib.Path(os.environ["MARKER"])
    def dying(task, document, *given):
        if document.id == 150 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), 9)
        return apply(task, document, *given)
    Task.apply = dying
"""


def test_ray_gives_what_one_process_does_though_a_worker_is_killed(cli, run, news, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(DYING_WORKER)
    packed = gzip.compress(corpus(tmp_path / "b.jsonl", 100, 5).read_bytes())
    (tmp_path / "b.jsonl.gz").write_bytes(packed)
    more = tmp_path / "b.jsonl.gz", to_parquet(news, tmp_path / "c.parquet")
    given = *run[:2], *more, *run[2:]
    _, _, summary = cli(*given, tmp_path / "alone")
    rejects = (tmp_path / "bad.jsonl").read_bytes()
    changes = {
        "PYTHONPATH": str(tmp_path),
        "MARKER": str(tmp_path / "died"),
        "RAY_worker_niceness": "0",
    }
    done = subprocess.run(
        command(*given, tmp_path / "out", "--ray", "--workers", 2),
        env=os.environ | changes,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0 and done.stderr.endswith(summary), done.stderr
    assert (tmp_path / "died").exists() and (tmp_path / "bad.jsonl").read_bytes() == rejects
    assert (tmp_path / "out").read_bytes() == (tmp_path / "alone").read_bytes()


def test_cuda_without_its_runtime_is_refused(cli, run, tmp_path):
    onnxruntime = pytest.importorskip("onnxruntime")
    if "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        pytest.skip("CUDA is here")
    assert "needs onnxruntime-gpu" in cli(*run, tmp_path / "out", "--device", "cuda")[2]


@pytest.mark.parametrize("device", ["cpu-float", "cuda"])
def test_floats_decide_as_eight_bits_do(extractor, news, device):
    try:
        found = list(extractor.extract(news, threshold=0, device=device))
    except RelshotError:
        if device != "cuda":
            raise
        pytest.skip("there is no CUDA here")
    exact, rounded = (
        {(d.id, r.head, r.label, r.tail): r.score for d in results for r in d.relations}
        for results in (found, extractor.extract(news, threshold=0))
    )
    assert exact != rounded
    assert max(abs(exact.get(k, 0) - rounded.get(k, 0)) for k in exact | rounded) < 0.15
