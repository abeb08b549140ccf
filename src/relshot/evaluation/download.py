"""Fetching FewRel (Han et al., 2018; Gao et al., 2019), and checking it."""

import gzip
import hashlib
import http.client
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from relshot.errors import RelshotError
from relshot.formats import files
from relshot.storage import atomic_file

URL = "https://github.com/thunlp/FewRel/raw/master/data"
MD5 = {
    "pid2name.json": "0fe4c5a197c83668d1c7ef255cba5474",
    "train_wiki.json": "5e663e9c3f1bfbdb2de72696e9504fd7",
    "val_nyt.json": "609192e317f18fdb624b837e64f4c7a6",
    "val_pubmed.json": "cc5558e3ec43c69624ef26dec390ac8c",
    "val_semeval.json": "25bf6df644c993a9b410dcde70a1b75b",
    "val_wiki.json": "3f25573428c0332cb64b367a275ab0c7",
}
_MOST_BYTES = 100_000_000


def download(folder: Path, url: str = URL) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it had to be fetched. A file that is there is only checked."""
    for name, expected in MD5.items():
        path = files.gzipped_or_not(folder / name)
        if path.exists():
            with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
                _check(file.read(), expected, path, "move it away to fetch that")
            yield path, False
            continue
        address = f"{url.rstrip('/')}/{name}"
        try:
            with urllib.request.urlopen(address, timeout=60) as response:
                data = response.read(_MOST_BYTES)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise RelshotError(f"cannot be fetched: {error}", address) from None
        _check(data, expected, address, "it was not saved")
        with atomic_file(path) as draft:
            draft.write_bytes(data)
        yield path, True


def _check(data: bytes, expected: str, where: object, then: str) -> None:
    found = hashlib.md5(data, usedforsecurity=False).hexdigest()
    if found != expected:
        raise RelshotError(f"has MD5 {found}, and the official file has {expected}; {then}", where)
