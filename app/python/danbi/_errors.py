"""How failures and warnings reach the caller."""

import os
import re
import sys
import warnings
from collections.abc import Iterable
from types import FrameType

# These are the exit statuses of the command.
FAILED, INVALID, MISSING, STUCK, STOPPED = 1, 2, 3, 4, 130

_WARNING = re.compile(r"(?:danbi: )?warning: (.*)|(\S.*: warning: .*)")


class Error(Exception):
    """Any failure, with the message and the exit status that the `danbi` command gives for it."""

    def __init__(self, message: str, status: int = INVALID) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message


class GraphWarning(UserWarning):
    """A warning about a graph or its run, such as one of lost items."""


Error.__module__ = GraphWarning.__module__ = "danbi"


def warn(text: str) -> None:
    """Warns at the line that has called this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame, level = frame.f_back, level + 1
    warnings.warn(text, GraphWarning, stacklevel=level)


def warning_in(line: str) -> str:
    found = _WARNING.fullmatch(line)
    return found[1] or found[2] or "" if found else ""


def pass_on(lines: Iterable[str]) -> None:
    """Turns the command's warnings into Python's, and prints its other lines, such as a kernel's own."""
    for line in lines:
        if text := warning_in(line):
            warn(text)
        else:
            print(line, file=sys.stderr)
