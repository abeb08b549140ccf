import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from helpers import EXAMPLES, ROOT, doc

from relshot import read, write

NEWS, SCHEMA = EXAMPLES / "news.jsonl", EXAMPLES / "relations.yaml"


def test_the_readme_shows_what_its_first_command_prints(cli):
    status, out, err = cli(
        "extract", EXAMPLES / "news", "--examples", EXAMPLES / "relations.csv", "--to", "table"
    )
    readme = (ROOT / "README.md").read_text(encoding="utf-8")

    def triples(text):
        return [re.split(r"\s{2,}", row)[:4] for row in re.findall(r"(?m)^\w+\.txt .*", text)]

    assert status == 0 and triples(out) == triples(readme) != []
    assert all(line in readme for line in err.splitlines())


def test_fit_extract_and_score(cli, tmp_path):
    saved, out = tmp_path / "saved", tmp_path / "out.jsonl"
    assert cli("fit", SCHEMA, "-o", saved)[0] == 0
    assert cli("extract", NEWS, "--model", saved, "-o", out)[:2] == (0, "")
    assert cli("extract", NEWS, "--examples", SCHEMA)[1] == out.read_text(encoding="utf-8")
    assert json.loads(cli("score", out, out, "--json")[1])["f1"] == 1
    assert "all (micro)" in cli("score", out, out)[1]
    assert cli("fit", out, "-o", saved)[0] == 0  # output is an example file


def test_text_stays_text_in_a_table(cli, tmp_path):
    document = doc("[Kestrel] bought [Oakmere].", id="[bold]x\x1b[2J:smile:")
    write([document], tmp_path / "in.jsonl")
    out = cli("extract", tmp_path / "in.jsonl", "--examples", SCHEMA, "--to", "table")[1]
    assert "[bold]x [2J:smile:" in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["extract", "absent.jsonl", "--examples", SCHEMA], "absent.jsonl: no such file"),
        (["extract", NEWS], "give --examples"),
        (["extract", NEWS, "--examples", NEWS], "the examples hold no relation"),
        (["extract", SCHEMA, "--examples", SCHEMA], "is a schema, not documents"),
        (["extract", NEWS, "--model", EXAMPLES], "not a saved extractor"),
        (["extract", NEWS, "--examples", SCHEMA, "--threshold", "nan"], "between 0 and 1"),
        (["extract", NEWS, "--examples", SCHEMA, "--sentence-gap", 21], "from 0 to 20"),
        (["score", NEWS, NEWS], "no gold document has a `relations` list"),
        (["evaluate", SCHEMA], "is not FewRel JSON"),
        (["fit"], "required"),
    ],
)
def test_bad_input_gives_one_line(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert status != 0 and out == ""
    assert message in err and err.count("\n") == 1


def test_an_input_is_never_overwritten(cli, tmp_path):
    path = shutil.copy(NEWS, tmp_path)
    assert "is also an input" in cli("extract", path, "--examples", SCHEMA, "-o", path)[2]
    assert list(read(path)) == list(read(NEWS))


def test_a_bad_line_leaves_no_partial_output(cli, tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_bytes(NEWS.read_bytes() + b"{oops\n")
    status, _, err = cli("extract", path, "--examples", SCHEMA, "-o", tmp_path / "out.jsonl")
    assert status == 1 and "in.jsonl:8:" in err
    assert list(tmp_path.iterdir()) == [path]


def test_without_pytorch_extract_runs_and_train_names_its_extra():
    program = "import sys; sys.modules['torch'] = None; import relshot.__main__"

    def run(*arguments):
        command = [sys.executable, "-c", program, *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True)

    assert run("extract", NEWS, "--examples", SCHEMA).stdout.count("\n") == 7
    assert "relshot[train]" in run("train", "config.yaml", "-o", "run").stderr


def test_a_run_leaves_no_telemetry_behind(tmp_path):
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    command = [sys.executable, "-m", "relshot", "extract", NEWS, "--examples", SCHEMA]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    assert list(tmp_path.iterdir()) == []
