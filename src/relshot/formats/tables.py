"""Rows of CSV, TSV and xlsx files as people save them, and cells that stay text."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from relshot import limits
from relshot.errors import RelshotError
from relshot.formats.files import Input

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30
_FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.,]*%?\Z))|'*[\t\r]")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_Cells = Iterator[tuple[str, list[str]]]
"""Each row's place and cells."""


class Row(NamedTuple):
    where: str
    headers: list[str]
    """As the file spells them."""
    columns: list[str]
    """In lower case with underscores, and under their usual names."""
    cells: list[str]

    def fields(self) -> dict[str, str]:
        """The cells by column. A cell to the right of the last header is an error."""
        if any(cell.strip() for cell in self.cells[len(self.columns) :]):
            cause = "has more cells than headers; a cell that holds the separator needs quotes"
            raise RelshotError(cause, self.where)
        return dict.fromkeys(self.columns, "") | dict(zip(self.columns, self.cells, strict=False))


def is_workbook(file: Input) -> bool:
    return file.binary().read(4) == b"PK\x03\x04"


def column_name(header: str) -> str:
    return re.sub(r"[\W_]+", "_", header.casefold()).strip("_")


def rows(file: Input, needed: str, aliases: Mapping[str, str]) -> Iterator[Row] | None:
    """The rows under each sheet's header: the first row that names the ``needed`` column.

    Nothing, if there is no such row. Title rows above it and empty rows are passed over.
    """

    def columns(cells: list[str]) -> list[str]:
        names = [column_name(cell) for cell in cells]
        return [n if aliases.get(n) in names else aliases.get(n, n) for n in names]

    def table(cells: _Cells) -> _Table | None:
        return _table(cells, needed, columns)

    if is_workbook(file):
        sheets = [sheet.rows for sheet in map(table, _sheets(file)) if sheet]
        return chain.from_iterable(sheets) if sheets else None
    text = file.text()
    tried = [t for s in _SEPARATORS if (t := table(_delimited(text, file.name, s)))]
    if not tried:
        return None
    first = min(t.place for t in tried)
    best = max((t for t in tried if t.place <= first + 1), key=lambda t: t.width)
    if best.width == 1:  # no separator separates, so commas in a text need no quotes
        best = table(_delimited(text, file.name, "\0")) or best
    return best.rows


class _Table(NamedTuple):
    place: int
    """Of the header, among the rows that are not empty."""
    width: int
    rows: Iterator[Row]


def _table(cells: _Cells, needed: str, columns: Callable[[list[str]], list[str]]) -> _Table | None:
    filled: _Cells = ((where, row) for where, row in cells if any(map(str.strip, row)))
    top: list[tuple[str, list[str]]] = []
    try:
        top.extend(islice(filled, _TITLE_ROWS))
    except RelshotError as error:  # perhaps of the wrong separator, so it waits for its row
        filled = _raising(error)
    named = [n for n, (_, row) in enumerate(top) if needed in columns(row)]
    widths = [sum(bool(cell.strip()) for cell in row) for _, row in top]
    if not named:
        return None
    at = named[0]
    if at + 1 in named and widths[at] == 1 < widths[at + 1]:  # a title that is the word itself
        at += 1
    if at and 1 < widths[at] <= widths[at - 1]:  # no title above it, but a row of the same table
        return None
    where, headers = top[at]
    names = columns(headers)
    for name in sorted(name for name in set(names) if name and names.count(name) > 1):
        raise RelshotError(f"two columns are named {name!r}", where)
    below = chain(top[at + 1 :], filled)
    return _Table(at, len(names), (Row(w, headers, names, r) for w, r in below if r != headers))


def _raising(error: RelshotError) -> _Cells:
    yield from ()
    raise error


def _delimited(text: str, name: str, separator: str) -> _Cells:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS + 1))
    # Tab-separated files are often written without quoting, so their quotes may be text.
    quoted = separator != "\t" or not re.search(r'(?:^|\t)"(?:[^"]|"")*+"[^\t\r\n]', text, re.M)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield f"{name}:{line}", [*map(unguarded, row)]
            line = reader.line_num + 1
    except csv.Error as error:
        raise RelshotError(f"has a quote out of place: {error}", f"{name}:{line}") from None


def _sheets(file: Input) -> Iterator[_Cells]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    def cell(value: object) -> str:
        whole = isinstance(value, float) and value.is_integer()
        return "" if value is None else unescape(f"{value:.0f}" if whole else str(value))

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(file.binary()).infolist())
            > limits.FILE_BYTES
        ):
            raise RelshotError(f"unpacks to more than {limits.FILE_BYTES:,} bytes", file.name)
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions
            book = openpyxl.load_workbook(file.binary(), read_only=True, data_only=True)
            for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()
                values = enumerate(sheet.iter_rows(values_only=True), 1)
                place = f"{file.name}[{sheet.title}]"
                yield iter([(f"{place}:{n}", [*map(cell, row)]) for n, row in values if any(row)])
    except RelshotError:
        raise
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise RelshotError(f"is not an xlsx workbook: {error}", file.name) from None


def guarded(cell: object) -> object:
    """With an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def xml_safe(text: str) -> str:
    """XML has no way to hold most control characters. Each becomes a space."""
    return _NOT_XML.sub(" ", text)


def delimited(rows: Iterable[Sequence[object]], separator: str = ",") -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=separator)
    for row in rows:
        writer.writerow(map(guarded, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def write_workbook(rows: Iterable[Sequence[object]], path: Path) -> None:
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    for number, row in enumerate(rows, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            cell.value = xml_safe(value) if isinstance(value, str) else value  # type: ignore[assignment]
            if isinstance(value, str):
                cell.data_type = "s"
    book.save(path)
