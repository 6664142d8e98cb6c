"""What every example's export promises. The tests of each example build it with the default compiler, and run it."""

import re
import shutil
import tomllib

import pytest
from harness import BUILD, ROOT

GRAPHS = {path: tomllib.loads(path.read_text()) for path in sorted(ROOT.glob("graphs/examples/*/?*.danbi"))}
PROGRAMS = [path for path, graph in GRAPHS.items() if "input" not in graph and "output" not in graph]
PLAIN_BUILD = [r"^CMAKE_BUILD_TYPE:\w+=Release$", r"^CMAKE_CXX_FLAGS:\w+=$", r"^CMAKE_CXX_COMPILER:.*/c\+\+$"]


@pytest.mark.parametrize("graph", PROGRAMS, ids=lambda path: path.stem)
def test_an_export_has_no_warning_from_clang_and_no_path_of_its_origin(danbi, graph):
    danbi.succeed([danbi.program, "export", graph, "out"])
    origins = rf"(?<!\w)(\Q{ROOT}\E|\Q{danbi.folder}\E)"  # a checkout in /danbi is not include/danbi
    assert danbi.execute(["grep", "-rlP", origins, "out"]).returncode == 1
    flags = "CFLAGS=-fsyntax-only -Wextra -Werror"
    assert b"compile_kernel.sh clang " in danbi.succeed(["make", "-C", "out", "kernels", "CC=clang", flags])


def compiles_runtime(danbi, tool, flags=""):
    """Whether a build of the export in out/ would compile the runtime."""
    if tool == "make":
        return b"runtime_hot.cpp" in danbi.succeed(["make", "-n", "-C", "out", f"CXXFLAGS={flags}"])
    danbi.succeed(["cmake", "-GNinja", "-S", "out", "-B", "build", f"-DCMAKE_CXX_FLAGS={flags}"])
    return b"danbi_runtime_hot" in danbi.succeed(["ninja", "-C", "build", "-t", "commands"])


@pytest.mark.parametrize("tool", ["make", "cmake"])
def test_the_prebuilt_runtime_is_linked_only_where_it_fits(danbi, tool):
    cache = (BUILD / "CMakeCache.txt").read_text()
    if not all(re.search(line, cache, re.MULTILINE) for line in PLAIN_BUILD):
        pytest.skip("this build has flags or a compiler of its own")
    danbi.succeed([danbi.program, "export", ROOT / "graphs/examples/fft/fft.danbi", "out"])
    assert not compiles_runtime(danbi, tool)
    assert compiles_runtime(danbi, tool, "-fsanitize=undefined")
    if tool == "make":
        assert b"runtime_hot.cpp" in danbi.succeed(["make", "-n", "-C", "out", "CXX=clang++"])
        danbi.succeed(["make", "-j2", "-C", "out"])
        made = danbi.succeed(["out/build/fft", "--param", "count=1024", "--param", "output=-"])
        assert made == danbi.example("fft").run(count=1024, output="-") != b""

    header = danbi.folder / "out/runtime/src/base/text.h"
    original = header.read_text()
    header.write_text(original + "\n")
    assert compiles_runtime(danbi, tool)
    header.write_text(original)
    shutil.rmtree(danbi.folder / "out/runtime/prebuilt")
    assert compiles_runtime(danbi, tool)
