"""What every example's export promises. The tests of each example build it with the default compiler, and run it."""

import tomllib

import pytest
from harness import ROOT

GRAPHS = {path: tomllib.loads(path.read_text()) for path in sorted(ROOT.glob("graphs/examples/*/?*.danbi"))}
PROGRAMS = [path for path, graph in GRAPHS.items() if "input" not in graph and "output" not in graph]


@pytest.mark.parametrize("graph", PROGRAMS, ids=lambda path: path.stem)
def test_an_export_has_no_warning_from_clang_and_no_path_of_its_origin(danbi, graph):
    danbi.succeed([danbi.program, "export", graph, "out"])
    origins = rf"(?<!\w)(\Q{ROOT}\E|\Q{danbi.folder}\E)"  # a checkout in /danbi is not include/danbi
    assert danbi.execute(["grep", "-rlP", origins, "out"]).returncode == 1
    flags = "CFLAGS=-fsyntax-only -Wextra -Werror"
    assert b"compile_kernel.sh clang " in danbi.succeed(["make", "-C", "out", "kernels", "CC=clang", flags])
