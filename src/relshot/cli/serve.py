"""``relshot serve``."""

import os
import socket
from argparse import Namespace
from contextlib import closing

import uvicorn
from threadpoolctl import threadpool_limits

from relshot import hub
from relshot.batch.job import FinderChoice
from relshot.cli.console import progress, say
from relshot.errors import RelshotError
from relshot.extraction.extractor import Extractor
from relshot.finders import Finder, Mention
from relshot.formats.reading import read
from relshot.review.session import Session
from relshot.review.store import Store
from relshot.runtime.loading import load_model
from relshot.server import app
from relshot.server.guard import is_loopback

_SHORTEST_TOKEN = 16


def serve(arguments: Namespace) -> None:
    host, token = arguments.host, os.environ.get("RELSHOT_TOKEN") or None
    if (token or not is_loopback(host)) and len(token or "") < _SHORTEST_TOKEN:
        cause = f"set RELSHOT_TOKEN to a secret of {_SHORTEST_TOKEN} or more characters"
        raise RelshotError(f"{cause} to listen on {host}" if not token else cause)
    folder = arguments.model and hub.locate(arguments.model)
    served = Extractor.load(folder) if folder and not (folder / "model.json").exists() else None
    model = served.model if served else load_model(folder)
    with _listening(host, arguments.port) as listener, closing(Store(arguments.project)) as store:
        if served:
            store.add_relations(served.relations)
            store.add_documents(served.examples, "examples")
        with progress() as update:
            session = Session(store, model, _finder(arguments, served), update)
            session.add_documents((d for path in arguments.inputs for d in read(path)), update)
        address = f"[{host}]" if ":" in host else host
        say(f"Your work is kept in {arguments.project}.")
        say(
            f"Open http://{address}:{listener.getsockname()[1]}/{'#token=YOUR_TOKEN' * bool(token)}"
        )
        config = uvicorn.Config(app.create(session, served, token), log_level="warning", ws="none")
        with threadpool_limits(1, "blas"):
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise RelshotError(
            f"cannot listen there ({error}); try --port 0", f"{host}:{port}"
        ) from None


def _finder(arguments: Namespace, served: Extractor | None) -> Finder | None:
    finder = FinderChoice(arguments.terms, None, arguments.ner, arguments.spacy).build()
    if not served:
        return finder
    if not finder:
        return served.finder if any(example.entities for example in served.examples) else None
    names = served.type_map(finder)

    def renamed(text: str) -> list[Mention]:
        return [m._replace(type=names.get(m.type or "", m.type)) for m in finder(text)]

    return renamed
