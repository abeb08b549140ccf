"""Spreadsheets as people save them."""

import csv
import io

import openpyxl
import pytest
from helpers import doc

from relshot import RelshotError, read, write

ROWS = [
    ["text", "head", "tail", "relation"],
    ['Café Zoë, "the chain", bought Oakmere; it’s done.', "Café Zoë", "Oakmere", "acquired"],
    ["Kestrel was founded\nin 1998.", "Kestrel", "1998", "founded in"],
]
TRIPLES = [("Café Zoë", "acquired", "Oakmere"), ("Kestrel", "founded in", "1998")]


def saved(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8", name="in.csv", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return list(read(tmp_path / name, **options))

    return load


def triples(documents):
    return [triple for document in documents for triple in document.triples()]


@pytest.mark.filterwarnings("ignore::relshot.RelshotWarning")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\r\n", "\n", "\r"])
def test_separators_encodings_and_line_ends(load, encoding, separator, end):
    text = saved(ROWS, delimiter=separator).replace("\r\n", end)
    assert triples(load(text, encoding, "In.TXT" if separator == "\t" else "In.CSV")) == TRIPLES


def test_titles_empty_rows_letter_case_and_other_columns(load):
    header = ["", " Relation ", "TAIL", "Head", "Sentence", "Notes"]
    body = [["", f"{row[3]} ", row[2], f" {row[1]}", row[0], "ok"] for row in ROWS[1:]]
    rows = [["sep=,"], ["Text"], [], ["", ""], header, [], body[0], [""] * 6, header, body[1]]
    assert triples(load(saved(rows))) == TRIPLES


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Examples")
    for row in [
        ["My examples"],
        [],
        *ROWS[:2],
        [*ROWS[2][:2], 1998.0, ROWS[2][3]],
        ["A b.", "A", "c", "r"],
    ]:
        sheet.append(row)
    book.save(tmp_path / "in.xlsx")
    errors = []
    found = read(tmp_path / "in.xlsx", on_error=lambda error, _: errors.append(str(error)))
    assert triples(found) == TRIPLES
    assert errors == [f"{tmp_path / 'in.xlsx'}[Examples]:6: the tail, 'c', is not in the text"]


def test_quotes_in_a_file_that_does_not_quote(load):
    (document,) = load('text\thead\ttail\trelation\n"Yes," Ana told Bo.\tAna\tBo\tr', name="a.tsv")
    assert document.text == '"Yes," Ana told Bo.'


def test_a_name_that_occurs_twice_must_say_which(load):
    text = "Kestrel declined to comment, but Oakmere supplies Kestrel."
    with pytest.raises(RelshotError, match=r"in\.csv:2: .*occurs twice.*'Kestrel #2'"):
        load(saved([ROWS[0], [text, "Oakmere", "Kestrel", "supplies"]]))
    (document,) = load(saved([ROWS[0], [text, "Oakmere", "Kestrel #2", "supplies"]]))
    assert document.entities[1].span == (50, 57)


@pytest.mark.parametrize(
    ("text", "head", "tail", "spans"),
    [
        ("Zoe\u0308 met Bo.", "Zoë", "Bo", [(0, 4), (9, 11)]),
        ("IL-21 binds IL-2.", "IL-21", "IL-2", [(0, 5), (12, 16)]),
        ("Oslo University is in Oslo.", "Oslo University", "Oslo", [(0, 15), (22, 26)]),
        ("O’Neil  Ltd hired ANA.", "O'Neil Ltd", "Ana", [(0, 11), (18, 21)]),
        ("Velotinib blocks JAK2-mediated signalling.", "Velotinib", "JAK2", [(0, 9), (17, 21)]),
    ],
)
def test_names_are_found_as_they_were_meant(load, text, head, tail, spans):
    (document,) = load(saved([ROWS[0], [text, head, tail, "r"]]))
    assert [entity.span for entity in document.entities] == spans


def test_spellings_of_a_label_are_one_relation(load):
    rows = [
        ["A b C.", "A", "C", label] for label in ("works_for", "Works for.", "None", "no_relation")
    ]
    labels = [document.relations[0].label for document in load(saved([ROWS[0], *rows]))]
    assert labels == ["works_for", "works_for", "none", "none"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,head,tail,relation\n\nA, so, B,A,B,r", ":3: has more cells than headers"),
        ("text,head,tail,relation\nA B,A,B,", ":2: its relation is empty"),
        ('text,head,tail,relation\n"A B,A,B,r\nC D,C,D,r', ":2: has a quote out of place"),
        ("body,kind\nA B,text\nC D,text", "no column headed 'text'"),
        ("body,url\nA B,x", "no column headed 'text'.*--column"),
        ("text,head,tail,head\nA B,A,B,A", ":1: two columns are named 'head'"),
    ],
)
def test_mistakes_are_named(load, text, message):
    with pytest.raises(RelshotError, match=message):
        load(text)


def test_a_column_of_documents(load):
    (document,) = load("ID;Article Body;URL\n7;It rained, a lot.;x", column="article body")
    assert (document.id, document.text, document.extra) == ("7", "It rained, a lot.", {"URL": "x"})
    texts = [d.text for d in load('text\nOne, two; three.\n"Four, five."\nA, text, too')]
    assert texts == ["One, two; three.", "Four, five.", "A, text, too"]


def test_a_formula_stays_text(tmp_path):
    document = doc("[=SUM(A1)] bought [-5%].", (0, "@r", 1), id="+id")
    write([document], tmp_path / "out.csv")
    row = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))[1]
    assert row[:5] == ["'+id", "'=SUM(A1) bought -5%.", "'=SUM(A1)", "'@r", "-5%"]
    write([document], tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert (cells[2].value, cells[2].data_type) == ("=SUM(A1)", "s")
