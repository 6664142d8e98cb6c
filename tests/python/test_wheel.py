"""pip gives the package and the command, from the checkout and from its git URL."""

import os
import re
import shutil
import sys

import pytest
from harness import BUILD, ROOT, output_of
from samples import LOUDER

# The wheel's build groups its sources as this one does, so it can take this one's objects.
SETTINGS = r"CMAKE_(EXE_LINKER_FLAGS|UNITY_BUILD\w*)"
LAUNCHER = f"""#!/bin/sh
for word; do
    case $before in -o) object=$word ;; -MF) depends=$word ;; esac
    before=$word
done
[ -f "{BUILD}/$object" ] && [ -n "$depends" ] || exec "$@"
echo "$object:" >"$depends" && cp "{BUILD}/$object" "$object"
"""

PROGRAM = """
import danbi, numpy, pathlib, sys
assert danbi.__file__.startswith(sys.prefix) and (pathlib.Path(danbi.__file__).parent / "py.typed").exists()
print(numpy.__version__[0], *danbi.run("louder.danbi", {"x": [1, 2]}, {"gain": 2})["y"])
"""


@pytest.fixture(scope="module")
def environments(tmp_path_factory):
    """Installs both ways, with the user's own caches, and removes the sources."""
    folder = tmp_path_factory.mktemp("wheel")
    checkout = folder / "checkout"
    for name in output_of("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file() and not name.startswith("tests/"):
            (checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, checkout / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    for words in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "All"]):
        output_of(*git, *words, cwd=checkout)

    cache = re.findall(r"^(\w+):\w+=(.+)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    settings = [
        f"--config-settings=cmake.define.{key}={value}" for key, value in cache if re.fullmatch(SETTINGS, key)
    ]
    (folder / "launcher").write_text(LAUNCHER)
    (folder / "launcher").chmod(0o755)
    settings.append(f"--config-settings=cmake.define.CMAKE_CXX_COMPILER_LAUNCHER={folder}/launcher")
    clean = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    # The first environment gets the newest NumPy, and the second sees the system's.
    for name, source, flags in [
        ("path", ".", []),
        ("git", f"git+file://{checkout}", ["--system-site-packages"]),
    ]:
        output_of(sys.executable, "-m", "venv", "--without-pip", *flags, folder / name)
        pip = [sys.executable, "-m", "pip", "--python", folder / name / "bin/python"]
        output_of(*pip, "install", "--no-compile", *settings, source, cwd=checkout, env=clean)
    shutil.rmtree(checkout)
    return folder


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="only git tells sources from what lies around")
@pytest.mark.parametrize("name", ["path", "git"])
def test_an_installed_package_runs_a_graph(environments, name, monkeypatch):
    prefix = environments / name
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(environments / "cache"))
    shutil.copy(LOUDER, ".")
    numpy_version, *items = output_of(prefix / "bin/python", "-c", PROGRAM).split()
    assert items == ["2.0", "4.0"] and (name == "git" or int(numpy_version) >= 2)

    command = [prefix / "bin/danbi", "run", "louder.danbi", "--input", "txt:-", "--output", "txt:-"]
    assert output_of(*command, "--param", "gain=3", input="1 2") == "3\n6\n"
    assert "Qt" not in output_of("ldd", prefix / "bin/danbi") and not (prefix / "bin/danbi-studio").exists()


def test_the_package_passes_its_tests_with_the_newest_numpy(environments):
    (packages,) = environments.glob("path/lib/python*/site-packages")
    (environments / "newest").mkdir()
    for folder in packages.glob("numpy*"):
        (environments / "newest" / folder.name).symlink_to(folder)
    tests = [
        "-q",
        "-p",
        "no:cacheprovider",
        ROOT / "tests/python/test_arrays.py",
        "-k",
        "convert or records or change",
    ]
    output_of(
        sys.executable, "-Bm", "pytest", *tests, env=os.environ | {"PYTHONPATH": str(environments / "newest")}
    )
