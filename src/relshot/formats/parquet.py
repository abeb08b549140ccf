"""Parquet files whose rows are documents, with the fields of the JSONL format."""

import json
from collections.abc import Iterator
from functools import partial

from relshot.errors import RelshotError
from relshot.formats import records
from relshot.formats.files import Input
from relshot.formats.records import Parser, Record

_ROWS_AT_ONCE = 256


def rows(file: Input, parser: Parser, column: str | None) -> Iterator[Record]:
    """``column`` holds the texts, if it is not ``text``. Dates and the like become strings."""
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(file.binary())
        if (column or "text") not in table.schema_arrow.names:
            cause = f"has no column {column or 'text'!r}; name the documents' column with --column"
            raise RelshotError(cause, file.name)
        every = (row for batch in table.iter_batches(_ROWS_AT_ONCE) for row in batch.to_pylist())
        for number, row in enumerate(every, 1):
            row["text"] = row.pop(column or "text")
            given = {name: value for name, value in row.items() if value is not None}
            line, where = json.dumps(given, default=str), f"{file.name}: record {number}"
            yield Record(where, line, partial(records.parse_line, parser, line, where))
    except pyarrow.ArrowException as error:
        raise RelshotError(f"is not Parquet: {error}", file.name) from None
