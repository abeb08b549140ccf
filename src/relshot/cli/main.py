"""Running a command, and turning its failures into one line."""

import importlib
import io
import os
import sys
import warnings
from collections.abc import Sequence

from relshot.cli.arguments import parser
from relshot.cli.console import say
from relshot.errors import RelshotError, RelshotWarning

_EXTRAS = dict.fromkeys(["accelerate", "onnx", "onnxscript", "torch", "transformers"], "train")
_EXTRAS |= {"matplotlib": "plots", "spacy": "spacy", "pyarrow": "parquet", "ray": "ray"}
_EXTRAS |= dict.fromkeys(["fastapi", "pydantic", "starlette", "uvicorn"], "serve")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    module, function = arguments.run.split(":")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", RelshotWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"relshot: warning: {message}")
            # Imported here, so that each command loads only what it needs.
            getattr(importlib.import_module(f"relshot.cli.{module}"), function)(arguments)
            sys.stdout.flush()
    except RelshotError as error:
        return _fail(str(error))
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}")
    except ModuleNotFoundError as error:
        extra = _EXTRAS.get((error.name or "").partition(".")[0])
        if extra is None:
            raise
        extra = "ner" if extra == "train" and getattr(arguments, "ner", None) else extra
        return _fail(f"this needs the `{extra}` extra: pip install 'relshot[{extra}]'")
    except KeyboardInterrupt:
        say("relshot: interrupted")
        return 130
    return 0


def _fail(message: str) -> int:
    say(f"relshot: error: {message}")
    return 1
