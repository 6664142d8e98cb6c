"""The check of the layers, on a small tree with one include in it."""

import subprocess
from pathlib import Path

import pytest

CHECK = Path(__file__).resolve().parents[2] / ".ci" / "layers"
LAYERS = {
    ".": "runtime graphs codegen app",
    "app": "services cli studio",
    "app/services": "launch history",
    "app/studio": "canvas # a remark (with brackets)\n    shell",
    "runtime": "base queues host",
}


def check(root, source, header, written=None):
    files = {f"{folder}/CMakeLists.txt": f"set(layers {layers})\n" for folder, layers in LAYERS.items()}
    files |= {header: "", source: f"// A source.\n#include {written or f'<{header}>'}\n"}
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return subprocess.run([CHECK, source], cwd=root, capture_output=True, text=True)


@pytest.mark.parametrize(
    "source, header, written",
    [
        ("app/studio/shell/a.cpp", "app/studio/canvas/scene/b.h", None),
        ("app/studio/canvas/scene/a.cpp", "app/studio/canvas/b.h", None),
        ("app/studio/main.cpp", "app/studio/shell/b.h", None),
        ("app/cli/a.cpp", "app/services/history/b.h", None),
        ("app/cli/a.cpp", "runtime/src/base/b.h", '"base/b.h"'),
        ("runtime/src/host/a.cpp", "runtime/src/queues/b.h", '"queues/b.h"'),
        ("app/services/launch/a.c", "plugins/dsp/design/b.h", None),
        ("tests/app/a.cpp", "runtime/src/host/b.h", None),
    ],
)
def test_an_include_may_point_down(tmp_path, source, header, written):
    result = check(tmp_path, source, header, written)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "source, header, written, reason",
    [
        (
            "app/studio/canvas/scene/a.h",
            "app/studio/shell/b.h",
            None,
            "app/studio/shell is above app/studio/canvas",
        ),
        ("app/services/launch/a.cpp", "app/services/history/b.h", '"../history/b.h"', "history is above"),
        ("app/services/launch/a.cpp", "app/studio/canvas/b.h", None, "app/studio is above app/services"),
        ("app/studio/shell/a.cpp", "app/cli/b.h", None, "front end"),
        ("graphs/model/a.cpp", "codegen/b.h", '"codegen/b.h"', "codegen is above graphs"),
        ("runtime/src/queues/a.cpp", "runtime/src/host/b.h", '"host/b.h"', "host is above"),
        ("runtime/src/base/a.cpp", "graphs/b.h", None, "graphs is above runtime"),
        ("app/cli/a.cpp", "runtime/src/host/b.h", '"host/b.h"', "private to the runtime"),
        (
            "app/studio/extras/a.cpp",
            "app/studio/canvas/b.h",
            None,
            "app/studio/extras is not among the layers",
        ),
        ("app/services/launch/a.c", "plugins/dsp/b.h", None, "plugins is not among the layers"),
        ("app/cli/a.cpp", "tests/support/b.h", None, "tests is not among the layers"),
    ],
)
def test_any_other_include_fails(tmp_path, source, header, written, reason):
    result = check(tmp_path, source, header, written)
    assert result.returncode == 1
    assert result.stderr.startswith(f"{source}:2: error: ")
    assert reason in result.stderr
