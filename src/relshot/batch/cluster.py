"""A run on Ray Data: tasks read the shards, and actors that each hold the model extract."""

import logging
import os
import pickle
import secrets
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from relshot.batch.items import Outcome, Shard
from relshot.batch.job import Job
from relshot.errors import RelshotError, RelshotWarning
from relshot.extraction.extractor import Extractor

LOCAL = "local"
_ITEMS_A_ROW = 32
_BLOCK_BYTES = 32_000
"""Small, since a block is the unit of work, and a row of it takes a worker a good while."""
Rows = dict[str, Any]


def _row(payload: object) -> Rows:
    return {"payload": [pickle.dumps(payload)]}


def _read(rows: Rows, shards: list[Shard], folder: str) -> Iterator[Rows]:
    """A shard's warnings and its error go down the stream, to be raised in their turn."""
    os.chdir(folder)
    for number in rows["item"]:
        items = shards[number].items()
        try:
            while True:
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always", RelshotWarning)
                    some = list(islice(items, _ITEMS_A_ROW))
                yield from (_row(w.message) for w in caught if w.category is RelshotWarning)
                if not some:
                    break
                yield _row(some)
        except RelshotError as error:
            yield _row(error)


class _Worker:
    def __init__(self, saved: list[Any], job: Job, folder: str) -> None:
        """``saved`` holds a reference to the extractor's files, which outlives any worker."""
        import ray

        os.chdir(folder)
        self._copy = tempfile.TemporaryDirectory()
        for name, data in ray.get(saved[0]).items():
            Path(self._copy.name, name).parent.mkdir(exist_ok=True)
            Path(self._copy.name, name).write_bytes(data)
        self._run = job.start(Extractor.load(self._copy.name), job.finder.build())

    def __call__(self, rows: Rows) -> Iterator[Rows]:
        for given in map(pickle.loads, rows["payload"]):
            yield _row(list(map(self._run, given)) if isinstance(given, list) else given)


def outcomes(
    shards: list[Shard], extractor: Extractor, job: Job, address: str, workers: int | None
) -> Iterator[Outcome]:
    """In the order of the input. Ray redoes the blocks of a worker that dies."""
    if not shards:
        return
    with tempfile.TemporaryDirectory() as name:
        extractor.save(folder := Path(name, "saved"))
        files = filter(Path.is_file, folder.rglob("*"))
        saved = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    with _connected(address) as ray:
        gpus, here = int(job.device == "cuda"), str(Path.cwd())
        size = workers or int(ray.cluster_resources().get("GPU" if gpus else "CPU", 1))
        kept = [ray.put(saved)]
        dataset = (
            ray.data.from_items(list(range(len(shards))), override_num_blocks=len(shards))
            # Readers take no core of their own, or they and the workers could wait for each other.
            .map_batches(
                _read,
                fn_args=(shards, here),
                num_cpus=0,
                compute=ray.data.TaskPoolStrategy(size=max(1, size // 8)),
            )
            .map_batches(
                _Worker,
                fn_constructor_args=(kept, job, here),
                compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=size, max_size=size),
                num_cpus=1,
                num_gpus=gpus,
            )
        )
        for row in dataset.iter_rows():
            found = pickle.loads(row["payload"])
            if isinstance(found, RelshotError):
                raise found
            if isinstance(found, RelshotWarning):
                warnings.warn(found, stacklevel=2)
            else:
                yield from found


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")  # its C++ core writes to our stderr
    options: dict[str, Any] = {}
    if address == LOCAL:
        # Whoever reaches a Ray port can run code, so a local cluster is kept to this process.
        os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex(32))
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: loopback only
        options = {"include_dashboard": False, "object_store_memory": 500_000_000}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"ray\b")
        import ray
        import ray.data

        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
        except (ConnectionError, ValueError) as error:
            raise RelshotError(f"cannot join Ray: {str(error).splitlines()[0]}", address) from None
    try:
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = context.print_on_execution_start = False
        context.target_max_block_size, context.target_min_block_size = _BLOCK_BYTES, 1
        yield ray
    except ray.exceptions.RayError as error:
        raise RelshotError(f"Ray failed: {str(error).strip().splitlines()[-1]}", address) from None
    finally:
        ray.shutdown()
