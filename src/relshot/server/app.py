"""The application: the page, its routes, the API, and their errors."""

from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from relshot._version import __version__
from relshot.errors import RelshotError
from relshot.extraction.extractor import Extractor
from relshot.review.session import Conflict, Session
from relshot.review.store import StorageError
from relshot.server import api, review
from relshot.server.guard import Guard

_PAGE = Path(__file__).with_name("page")


def _refuse(request: Request, error: Exception) -> Response:
    """One line, which does not echo the request."""
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    else:
        cause = str(error)
    status = 409 if isinstance(error, Conflict) else 507 if isinstance(error, StorageError) else 422
    return JSONResponse({"detail": cause.encode(errors="replace").decode()}, status)


def create(session: Session, served: Extractor | None, token: str | None) -> FastAPI:
    # FastAPI's documentation pages load their scripts from the network.
    app = FastAPI(title="relshot", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    for kind in (RelshotError, RequestValidationError, UnicodeError):
        app.add_exception_handler(kind, _refuse)
    app.include_router(api.router(session.model, served))
    app.include_router(review.router(session))
    app.mount("/page", StaticFiles(directory=_PAGE))

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    @app.get("/", include_in_schema=False)
    def page() -> Response:
        return FileResponse(_PAGE / "index.html")

    return app
