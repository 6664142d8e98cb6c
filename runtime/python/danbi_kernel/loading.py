"""Loads a kernel's file, and says where in it an exception was raised."""

from __future__ import annotations

import importlib.machinery as machinery
import importlib.util
import os
import sys
from types import CodeType, ModuleType

_OWN_FOLDER = os.path.dirname(__file__)


def _is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


class _SourceLoader(machinery.SourceFileLoader):
    """Uses no bytecode cache, which misses an edit that keeps a file's size and is made in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = compile(self.get_data(self.path), self.path, "exec", dont_inherit=True)
        return code


def _import_from(folder: str) -> None:
    def finder(path: str) -> machinery.FileFinder:
        inside = path[len(folder) :]
        if path != folder and (
            not path.startswith(folder + "/") or _is_installed(inside) or path in sys.path
        ):
            raise ImportError
        extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
        return machinery.FileFinder(path, extensions, (_SourceLoader, machinery.SOURCE_SUFFIXES))

    sys.path_hooks.insert(0, finder)
    sys.path_importer_cache.pop(folder, None)
    # Files are named after their kernels, and a `queue.py` must not hide the standard library's module.
    standard = [i for i, path in enumerate(sys.path) if path.startswith(os.path.dirname(os.__file__))]
    last_standard = max((i for i in standard if not _is_installed(sys.path[i])), default=0)
    sys.path.insert(last_standard + 1, folder)


def load(file: str) -> ModuleType:
    _import_from(os.path.dirname(file))
    sys.argv = [file]
    name = os.path.basename(file).removesuffix(".py")
    found = importlib.util.find_spec(name) if name.isidentifier() and name not in sys.modules else None
    if found is None or found.origin != file:
        name = "__kernel__"
    loader = _SourceLoader(name, file)
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(loader.get_code(name), module.__dict__)
    return module


def report(error: BaseException, file: str) -> str:
    """Gives FILE:LINE: and the error, at the innermost line of the user's own files, and then the traceback."""
    import traceback  # Only a run that fails spends the time.

    folder = os.path.dirname(file) + "/"

    def is_users(path: str) -> bool:
        return path.startswith(folder) and not _is_installed(path[len(folder) :])

    whole = traceback.TracebackException.from_exception(error)
    whole.stack[:] = [frame for frame in whole.stack if os.path.dirname(frame.filename) != _OWN_FOLDER]
    places = [f"{frame.filename}:{frame.lineno}" for frame in whole.stack if is_users(frame.filename)]
    text = str(error.args[0]) if isinstance(error, KeyError) and " has no " in str(error) else str(error)
    if isinstance(error, SyntaxError) and is_users(error.filename or ""):
        places.append(f"{error.filename}:{error.lineno or 1}")
        text = error.msg
    elif isinstance(error, ModuleNotFoundError):
        text += f" (the interpreter is {sys.executable})"
    elif isinstance(error, SystemExit):
        text = "a kernel must not exit; return k.DONE or k.done_after(m), or call k.fail(why)"
    headline = f"{places[-1] if places else file}: {type(error).__name__}{': ' if text else ''}{text}"
    return headline + "\n" + "".join(whole.format()).rstrip() if places else headline
