"""What users of format 2 have on their disks. If one of these fails, mend the product and not format-2/."""

import shutil
import sys
from pathlib import Path

import pytest
from harness import WORKERS

FIXTURE = Path(__file__).parent / "format-2"
OUTPUT = (FIXTURE / "expected/output.txt").read_bytes()


@pytest.fixture
def graph(danbi):
    shutil.copytree(FIXTURE, danbi.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".danbi"))
    return danbi.graph_file("everything.danbi")


def test_it_gives_the_same_bytes(graph):
    for workers in WORKERS:
        assert graph.run(workers=workers) == OUTPUT
    assert graph.exported().run() == OUTPUT


def test_its_kernels_in_python_and_cpp_run(danbi, graph):
    danbi.environment["DANBI_PYTHON"] = sys.executable
    assert danbi.graph_file("languages.danbi").run() == b"101\n103\n109\n119\n"


def test_its_records_hold_texts_and_times(danbi, graph):
    assert (
        danbi.graph_file("records.danbi").run()
        == b"at,what\n2024-04-30T23:59:59.500Z,boot\n2024-05-01T00:00:00Z,start\n"
    )


def test_it_has_no_problem_and_saves_unchanged(danbi, graph):
    graphs = [graph.graph, "stage.danbi", "languages.danbi", "records.danbi"]
    for words in ["check", graph.graph], ["check", "packs/house/pack.toml"], ["fmt", "--check", *graphs]:
        result = danbi.command(*words)
        assert (result.returncode, result.stderr) == (0, "")
