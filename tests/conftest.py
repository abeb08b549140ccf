import os

import pytest
import toy
from helpers import EXAMPLES
from hypothesis import settings

from relshot import Extractor, read, read_schema
from relshot.cli.main import main

os.environ["HF_HUB_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def schema():
    return read_schema(EXAMPLES / "relations.yaml")


@pytest.fixture(scope="session")
def extractor(schema):
    return Extractor.fit(schema)


@pytest.fixture(scope="session")
def saved_extractor(extractor, tmp_path_factory):
    extractor.save(folder := tmp_path_factory.mktemp("saved") / "extractor")
    return folder


@pytest.fixture(scope="session")
def news():
    return list(read(EXAMPLES / "news.jsonl"))


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return toy.write_data(tmp_path_factory.mktemp("data"))


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and gives its exit status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run
