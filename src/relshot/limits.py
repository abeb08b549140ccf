"""The sizes past which input is refused. ``docs/extracting.md`` lists them."""

DOCUMENT_CHARACTERS = 10_000_000
LINE_CHARACTERS = 100_000_000
FILE_BYTES = 500_000_000
"""Unpacked, of a file that is read whole. JSON Lines files have no limit."""
NESTING = 100
SENTENCE_GAP = 20
WINDOW_ENTITIES = 1_000
SENTENCE_PAIRS = 2_000_000
REQUEST_BYTES = 20_000_000
REQUEST_EXAMPLES = 2_000
