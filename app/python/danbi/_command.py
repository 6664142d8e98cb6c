"""Finds the `danbi` command, spells its arguments and starts it."""

import functools
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._errors import FAILED, MISSING, Error, pass_on


@functools.cache
def program() -> str:
    """The command is in the prefix that holds this package: a build folder, an installation or an environment."""
    package = folder = os.path.dirname(os.path.abspath(__file__))
    while folder != (folder := os.path.dirname(folder)):
        if os.path.isdir(f"{folder}/share/danbi") and os.path.isfile(f"{folder}/bin/danbi"):
            return f"{folder}/bin/danbi"
    raise Error(
        f"no folder above {package} has the command bin/danbi; install the package with pip, or after "
        "`./run build` put build/python on PYTHONPATH",
        MISSING,
    )


def launch(
    words: Sequence[str], graph_text: str = "", inherited: Sequence[int] = ()
) -> "subprocess.Popen[bytes]":
    """Starts the command, with its standard error on a pipe. `graph_text` stands for the file of its graph."""
    if any("\0" in word for word in words):
        raise Error("a name or a value holds a zero byte")
    environment = dict(os.environ)
    if sys.executable:
        environment.setdefault("DANBI_PYTHON", sys.executable)
    try:
        with open(os.memfd_create("danbi-arguments"), "wb") as arguments:
            arguments.write(b"".join(os.fsencode(word) + b"\0" for word in (graph_text, *words)))
            arguments.flush()
            # In a session of its own, the command gets no Ctrl-C, so it is this package that ends it.
            return subprocess.Popen(
                [program(), "--from-python", str(arguments.fileno())],
                stderr=subprocess.PIPE,
                pass_fds=(arguments.fileno(), *inherited),
                env=environment,
                start_new_session=True,
            )
    except (OSError, UnicodeError) as fault:
        raise Error(f"cannot start {program()}: {fault}", FAILED) from None


def call(words: Sequence[str], graph_text: str = "", warns: bool = True) -> None:
    """Runs a subcommand that runs no graph."""
    with launch(words, graph_text) as process:
        said = process.communicate()[1].decode(errors="replace")
    if process.returncode != 0:
        raise Error(said.strip(), max(process.returncode, FAILED))
    if warns:
        pass_on(said.splitlines())


def flags(options: Mapping[str, object]) -> list[str]:
    """Turns `workers=2, no_history=True` into `--workers=2 --no-history`."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False and value_text(name, value):
            words.append(f"{flag}={value_text(name, value)}")
    return words


def is_complex_type(name: object) -> bool:
    return str(name).lower().startswith("cf") or "complex" in str(name).lower()


def value_text(name: str, value: Any, is_complex: bool = False) -> str:
    """Spells a parameter's value so that the command reads back the same numbers.

    Two real numbers would make one item of a complex array, so that needs `is_complex`.
    """
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    try:
        array = np.asarray(value, dtype=object)
        texts = [_number_text(number, is_complex) for number in array.flat]
    except (TypeError, ValueError):
        raise Error(
            f"'{name}' takes a number, a bool, a string or an array of numbers, not {value!r:.80}"
        ) from None
    return f"[{', '.join(texts)}]" if array.ndim else texts[0]


def _number_text(number: object, is_complex: bool) -> str:
    if isinstance(number, complex | np.complexfloating):
        return f"{float(number.real)}{float(number.imag):+}j"
    if not isinstance(number, int | float | np.integer | np.floating):
        raise TypeError
    text = str(int(number) if isinstance(number, int | np.integer) else float(number))
    return text + "+0j" if is_complex else text
