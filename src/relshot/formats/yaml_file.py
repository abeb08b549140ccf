"""YAML with line numbers, for schemas and training configs."""

import re
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import yaml

from relshot import limits
from relshot.errors import RelshotError
from relshot.formats import files
from relshot.storage import PathLike

T = TypeVar("T")
Key = str | int

MAX_VALUES = 1_000_000
"""With aliases expanded, which a small file can otherwise multiply without end."""


class YamlFile:
    """A parsed file. Scalars stay text until a type asks for more, so ``NO`` can be a label."""

    def __init__(self, path: PathLike, text: str | None = None) -> None:
        self.path = path
        self._lines: dict[tuple[Key, ...], int] = {}
        text = files.text(path) if text is None else text
        try:
            root = yaml.compose(text, yaml.SafeLoader)
            self.data = None if root is None else self._plain(root, (), root.start_mark.line)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise RelshotError(f"is not valid YAML: {error.problem}", f"{path}:{line}") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise RelshotError(f"is not valid YAML: {error.reason}", f"{path}:{line}") from None
        except RecursionError:
            raise RelshotError(f"is nested more than {limits.NESTING} deep", path) from None

    def has(self, *keys: Key) -> bool:
        return keys in self._lines

    def where(self, *keys: Key) -> str:
        """``file:line`` of the value at these keys, or of the nearest one that holds it."""
        while keys and keys not in self._lines:
            keys = keys[:-1]
        return f"{self.path}:{self._lines.get(keys, 0) + 1}"

    def convert(self, type: type[T], *keys: Key) -> T:
        """The value at these keys, checked against ``type``."""
        value: Any = self.data
        for key in keys:
            value = value[key]
        try:
            return msgspec.convert({} if value is None else value, type, strict=False)
        except msgspec.ValidationError as error:
            raise RelshotError(str(error), self.where(*keys, *keys_of(str(error)))) from None

    def _plain(self, node: yaml.Node, keys: tuple[Key, ...], line: int) -> Any:
        self._lines[keys] = line
        if len(self._lines) > MAX_VALUES:
            raise RelshotError(f"holds more than {MAX_VALUES:,} values", self.path)
        if len(keys) > limits.NESTING:
            raise RecursionError
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(v, (*keys, i), v.start_mark.line) for i, v in enumerate(node.value)]
        fields = {}
        for key, value in node.value:
            where = f"{self.path}:{key.start_mark.line + 1}"
            if not isinstance(key, yaml.ScalarNode):
                raise RelshotError("a key must be plain text; put the line in quotes", where)
            if key.value in fields:
                raise RelshotError(f"{key.value!r} is given twice", where)
            fields[key.value] = self._plain(value, (*keys, key.value), key.start_mark.line)
        return fields


def keys_of(message: str) -> Sequence[Key]:
    """The keys that a msgspec message names, as in "unknown field `c` - at `$.a[0].b`"."""
    path = message.partition(" - at `$")[2]
    keys: list[Key] = [name or int(i) for name, i in re.findall(r"\.(\w+)|\[(\d+)\]", path)]
    return keys + re.findall(r"unknown field `(.*?)`", message)
