"""Reading a config: the files that it extends, its short schedule, and its experiment."""

from pathlib import Path
from typing import Any, TypeVar

import msgspec

from relshot.errors import RelshotError
from relshot.formats.yaml_file import YamlFile, keys_of
from relshot.storage import PathLike
from relshot.training.config import Config

T = TypeVar("T")
_Fields = dict[str, Any]


class ConfigFile:
    """Later layers win: the files extended, then this one, then each file's ``short`` block."""

    def __init__(self, path: PathLike, short: bool = False) -> None:
        files = [YamlFile(path)]
        while parent := files[0].convert(_Fields).get("extends"):
            extended = Path(files[0].path).parent / files[0].convert(str, "extends")
            if any(extended.resolve() == Path(file.path).resolve() for file in files):
                raise RelshotError(f"extends {parent} in a circle", files[0].where("extends"))
            files.insert(0, YamlFile(extended))
        self._layers: list[tuple[YamlFile, tuple[str, ...]]] = [(file, ()) for file in files]
        if short:
            self._layers += [(f, ("short",)) for f in files if "short" in f.convert(_Fields)]
            if len(self._layers) == len(files):
                raise RelshotError("has no `short` schedule", path)
        self._fields: _Fields = {}
        for file, keys in self._layers:
            self._fields = _merge(self._fields, file.convert(_Fields, *keys))

    def config(self) -> Config:
        others = "extends", "short", "experiment"
        return self._convert({k: v for k, v in self._fields.items() if k not in others}, Config)

    def experiment(self, type: type[T]) -> T:
        return self._convert(self._fields.get("experiment") or {}, type, "experiment")

    def _convert(self, fields: object, type: type[T], *under: str) -> T:
        try:
            return msgspec.convert(fields, type, strict=False)
        except msgspec.ValidationError as error:
            keys = *under, *keys_of(str(error))
            holders = [(f, start) for f, start in self._layers if f.has(*start, *keys)]
            file, start = (holders or self._layers)[-1]
            raise RelshotError(str(error), file.where(*start, *keys)) from None


def _merge(old: Any, new: Any) -> Any:
    """Mappings merge key by key, and ``null`` takes a key away. Anything else is replaced."""
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    merged = old | {key: _merge(old.get(key), value) for key, value in new.items()}
    return {key: value for key, value in merged.items() if value is not None}
