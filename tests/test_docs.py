import re
import shutil

from helpers import EXAMPLES, ROOT

from relshot import read, read_schema


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(EXAMPLES, tmp_path / "examples").parent)
    for block in blocks("python.md", "python"):
        exec(block, {})
    assert "Veldt Energy acquired Solmar Power" in capsys.readouterr().out
    assert (tmp_path / "report.html").exists()


def test_the_format_examples_are_read(tmp_path):
    (tmp_path / "a.jsonl").write_text(blocks("formats.md", "json")[0].replace("\n", ""))
    assert next(read(tmp_path / "a.jsonl")).triples() == [("Kestrel", "acquired", "Oakmere")]
    (tmp_path / "a.yaml").write_text(blocks("formats.md", "yaml")[0])
    assert [r.name for r in read_schema(tmp_path / "a.yaml").resolved()] == ["acquired", "spouse"]
