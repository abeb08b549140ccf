import shutil

import toy
from helpers import ROOT

from relshot.experiments import results


def test_one_command_trains_tests_and_stores_and_another_reports(cli, data, tmp_path):
    test = {"files": ["toy.json"], "settings": [[5, 5]], "episodes": 20}
    experiment = {
        "title": "Toy",
        "plots": ["relations"],
        "tests": {"toy": test | {"variants": ["whole", "gru+cosine", "vote", "tuned"]}},
        "published": {"toy": {"whole": [12.34]}},
    }
    (tmp_path / "group").mkdir()
    config = tmp_path / "group/toy.yaml"
    toy.write_config(config, "ensemble", experiment=experiment, short={"steps": 2})
    folders = "--data", data, "--runs", tmp_path / "runs", "-o", tmp_path / "results"
    assert cli("reproduce", config, "--short", *folders)[0] == 0
    stored = results.read(tmp_path / "results/group-toy-short.json")
    assert stored.training["sentences"] == 2 * 24

    model = "--model", tmp_path / "runs/group-toy-short", "--variant", "gru+cosine"
    printed = cli("evaluate", data / "toy.json", "--shots", 5, "--episodes", 20, *model)[1]
    assert f"{stored.find('toy', 'gru+cosine', 5, 5).accuracy:.2f}%" in printed

    assert cli("report", tmp_path / "results", "-o", tmp_path / "docs")[0] == 0
    whole = stored.find("toy", "whole", 5, 5)
    row = f"| Toy | short | {whole.accuracy:.1f} ± {whole.interval:.1f} *(12.34)* |"
    assert row in (tmp_path / "docs/README.md").read_text("utf-8")
    assert (tmp_path / "docs/group-relations-short.png").read_bytes().startswith(b"\x89PNG")


def test_pre_training_comes_first_and_a_finished_run_is_passed_over(
    cli, data, tmp_path, monkeypatch
):
    test = {"files": ["toy.json"], "settings": [[3, 1], [3, 2]], "episodes": 20, "first": [7]}
    fields = {"experiment": {"title": "Toy", "tests": {"toy": test}}}
    (tmp_path / "g").mkdir()
    second = toy.write_config(tmp_path / "g/a.yaml", "lpd", start="g-b", **fields)
    command = "--data", data, "--runs", tmp_path / "runs", "-o", tmp_path / "results"
    assert "g-b: holds no trained model" in cli("reproduce", second, *command)[2]
    first = toy.write_config(tmp_path / "g/b.yaml", "cp", **fields)
    status, out, _ = cli("reproduce", second, first, *command)
    stored = results.read(tmp_path / "results/g-a.json").results["toy"]["whole"]
    assert status == 0 and [result.plan.episodes for result in stored] == [7, 20]
    monkeypatch.delattr("relshot.experiments.reproduce._measure")
    assert cli("reproduce", second, first, *command)[:2] == (0, out)


def test_the_docs_show_the_stored_results(cli, tmp_path):
    assert cli("report", ROOT / "results", "-o", tmp_path)[0] == 0
    committed = ROOT / "docs/paper-results"
    assert {f.name for f in tmp_path.iterdir()} == {f.name for f in committed.iterdir()}
    assert (tmp_path / "README.md").read_text("utf-8") == (committed / "README.md").read_text(
        "utf-8"
    )


def test_a_report_replaces_no_other_readme(cli, tmp_path):
    shutil.copy(ROOT / "README.md", tmp_path)
    assert "would be lost" in cli("report", ROOT / "results", "-o", tmp_path)[2]
