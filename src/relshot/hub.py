"""A folder, or its copy from the Hugging Face Hub."""

import re
from pathlib import Path

from relshot.errors import RelshotError
from relshot.storage import PathLike

_ID = re.compile(r"(\w[\w.-]*)/(\w[\w.-]*)(?:@([\w.-]+))?")
_FILES = ["*.json", "*.jsonl", "*.safetensors", "*.onnx", "*.weights"]


def locate(source: PathLike) -> Path:
    """``owner/name`` or ``owner/name@revision`` is fetched, unless ``owner`` is a folder here.

    So a slip in the name of a local folder is not sent anywhere.
    """
    folder = Path(source)
    id = _ID.fullmatch(folder.as_posix())
    if not id or Path(id[1]).exists():
        return folder
    try:
        import huggingface_hub
        from huggingface_hub.errors import HFValidationError
    except ModuleNotFoundError:
        cause = "no such folder; for a Hugging Face Hub id, pip install 'relshot[hub]'"
        raise RelshotError(cause, source) from None
    try:
        return Path(
            huggingface_hub.snapshot_download(
                f"{id[1]}/{id[2]}", revision=id[3], allow_patterns=_FILES
            )
        )
    except (OSError, HFValidationError) as error:
        cause = f"no such folder, nor could the Hub give it: {str(error).strip().splitlines()[0]}"
        raise RelshotError(cause, source) from None
