"""Writes a graph's tables as TOML. `danbi fmt` lays the text out, so this only has to be right."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ._errors import Error

_HEADER = re.compile(r"""\s*\[\[?\s*(?:[\w-]+|"[^"]*"|'[^']*')\s*\]""")  # It leaves out [kernel.params].
_STRING_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^\\"])*"|'[^']*'|#[^\n]*''', re.S
)


def type_name(dtype: np.dtype[Any]) -> str:
    if dtype.kind not in "iufc":
        raise Error(f"no item type is {dtype}; add a record to the graph, and give its name")
    return f"cf{4 * dtype.itemsize}" if dtype.kind == "c" else f"{dtype.kind}{8 * dtype.itemsize}"


def plain(value: Any) -> Any:
    """Gives a value as TOML holds it. A complex number is a pair, and a dtype is the name of its type."""
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items() if each is not None}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    if isinstance(value, complex):
        return [value.real, value.imag]
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, np.dtype | type):
        return type_name(np.dtype(value))
    if isinstance(value, str | int | float) or hasattr(value, "isoformat"):
        return value
    raise Error(f"a graph cannot hold {value!r:.80}")


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_assignments(value)) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_text, value)) + "]"
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name, re.A) else _text(name)


def _assignments(table: dict[str, Any]) -> Iterator[str]:
    return (f"{_key(name)} = {_text(value)}" for name, value in table.items())


def _parts(tables: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Gives the header, a name that outlasts edits, and the contents of each table. The top comes first."""

    def is_list_of_tables(value: Any) -> bool:
        return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)

    yield "", "", {k: v for k, v in tables.items() if not isinstance(v, dict) and not is_list_of_tables(v)}
    for key, value in tables.items():
        if isinstance(value, dict):
            yield f"[{_key(key)}]", "", value
        elif is_list_of_tables(value):
            for table in value:
                yield f"[[{_key(key)}]]", str(table.get("name", table.get("to"))), table


def _sections(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Cuts a file before each table and the comments above it. A cut inside a value would not parse."""
    lines: list[str] = []
    for line in [*text.split("\n"), "[end]"]:
        if _HEADER.match(line):
            end = len(lines)
            while line != "[end]" and end > 0 and lines[end - 1].lstrip().startswith("#"):
                end -= 1
            with suppress(tomllib.TOMLDecodeError):
                section = "\n".join(lines[:end])
                yield section, tomllib.loads(section)
                del lines[:end]
        lines.append(line)


def dumps(tables: dict[str, Any], original: str = "") -> str:
    """A table keeps its text in `original` unless it has changed, and then its comments move above it."""
    tables = plain(tables)
    if _text(tables) == _text(tomllib.loads(original)):
        return original
    earlier: dict[tuple[str, str], tuple[str, str]] = {}
    for section, parsed in _sections(original):
        parts = list(_parts(parsed))
        is_whole = len(parts) == 1 or (len(parts) == 2 and not parts[0][2])
        header, name, contents = parts[-1] if is_whole else parts[0]
        if is_whole or not header:
            before = earlier.get((header, name), ("", ""))[0]
            earlier[header, name] = before + section, _text(contents) if is_whole and not before else ""
    texts = []
    for header, name, contents in _parts(tables):
        section, held = earlier.pop((header, name), ("", ""))
        comments = [found for found in _STRING_OR_COMMENT.findall(section) if found.startswith("#")]
        texts.append(
            section if held == _text(contents) else "\n".join([*comments, header, *_assignments(contents)])
        )
    return "\n".join(texts) + "\n"
