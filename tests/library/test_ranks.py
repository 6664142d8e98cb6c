"""Every example gives the same bytes on one, two and three ranks, and between two hosts."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Program

pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/libdanbi_runtime_mpi.a").exists(), reason="built without MPI"
)

SIZES = {
    "bitonic": {"count": 1_000_000},
    "dct": {"count": 1_024_000},
    "dedup": {"count": 4_000_000},
    "echo": {"count": 500_000},
    "fft": {"count": 1_048_576},
    "filterbank": {"count": 2_000_007},
    "fm_receiver": {"seconds": 1},
    "fmradio": {"count": 4_000_003},
    "gaussian": {"count": 20},
    "gzip": {"count": 2_000_000},
    "mergesort": {"count": 1_200_000, "room": 1_200_000},
    "similar": {"count": 100},
    "srad": {"count": 20},
    "tde": {"count": 3000},
    "wordcount": {"count": 2_000_000},
}


# All their work is spread, so that no queue is cut unless a kernel names its rank.
SPREAD_WHOLE = ("filterbank", "fmradio")


def with_a_cut(danbi, name):
    if name not in SPREAD_WHOLE:
        return danbi.example(name)
    copy = shutil.copytree(ROOT / "graphs/examples" / name, danbi.folder / name, dirs_exist_ok=True)
    graph = copy / f"{name}.danbi"
    graph.write_text(graph.read_text().replace("[[kernel]]\n", "[[kernel]]\nrank = 1\n", 1))
    return danbi.graph_file(graph)


def written_by(danbi, program, name, *flags):
    """All that a run writes, be it a file or a folder of them, and its statistics."""
    folder = danbi.folder / "written"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    output = folder / ("out.wav" if name in ("echo", "fm_receiver") else "out")
    program.run("--stats", "stats.json", *flags, workers=1, output=output, **SIZES[name])
    files = {file.name: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
    assert files
    assert all(files.values())
    return files, json.loads((danbi.folder / "stats.json").read_text())


def test_no_example_is_left_out():
    assert set(SIZES) == {folder.name for folder in (ROOT / "graphs/examples").iterdir() if folder.is_dir()}


@pytest.mark.parametrize("name", SIZES)
def test_an_example_gives_the_same_bytes_on_any_number_of_ranks(danbi, name):
    danbi.environment["DANBI_HISTORY"] = "off"
    expected, _ = written_by(danbi, danbi.example(name), name, "--ranks", 1)
    for ranks in (2, 3):
        if name in SPREAD_WHOLE:
            assert written_by(danbi, danbi.example(name), name, "--ranks", ranks)[0] == expected
        files, stats = written_by(danbi, with_a_cut(danbi, name), name, "--ranks", ranks)
        assert files == expected
        assert any(queue.get("cut") for queue in stats["queues"])


def test_the_last_run_is_the_profile(danbi):
    danbi.example("gzip").run(count=20_000_000)
    result = danbi.example("gzip").attempt("--ranks", 2, count=1000)
    assert result.returncode == 0, result.stderr
    assert "by the profile of run 1" in result.stderr


@pytest.mark.parametrize(
    ("name", "hosts"),
    [
        ("filterbank", b"10.77.0.2 slots=1\n10.77.0.1 slots=1\n"),
        ("gaussian", b"10.77.0.2"),
        ("mergesort", "# From Notepad\r\n10.77.0.2 slots=2\r\n".encode("utf-16")),
    ],
)
def test_two_hosts_give_the_same_bytes_over_tcp(danbi, name, hosts):
    apart = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*apart, "true"], check=False).returncode != 0:
        pytest.skip("this user may not make namespaces")
    danbi.environment["DANBI_HISTORY"] = "off"
    expected, _ = written_by(danbi, danbi.example(name), name)

    (danbi.folder / "hosts").write_bytes(hosts)
    on_two_hosts = Program(
        danbi, [*apart, Path(__file__).with_name("two_hosts.sh"), *with_a_cut(danbi, name).command]
    )
    files, stats = written_by(danbi, on_two_hosts, name, "--ranks", 2, "--hostfile", "hosts")
    assert files == expected
    widest = max(queue["pushed"] * queue["item_size"] for queue in stats["queues"] if queue.get("cut"))
    assert int((danbi.folder / "crossed").read_text()) > widest


def test_an_export_with_mpi_runs_under_plain_mpirun(danbi):
    expected = danbi.example("fft").run(count=512_000, output="-")
    folder = danbi.folder / "export"
    danbi.succeed([danbi.program, "export", ROOT / "graphs/examples/fft/fft.danbi", folder])
    launcher = ["-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"] if shutil.which("ccache") else []
    danbi.environment |= {"CCACHE_BASEDIR": str(folder), "CCACHE_DIR": str(BUILD / "tests/cache/ccache")}
    danbi.succeed(
        [
            "cmake",
            "-G",
            "Ninja",
            "-S",
            folder,
            "-B",
            folder / "build",
            "-DDANBI_MPI=ON",
            "-DCMAKE_BUILD_TYPE=None",
            *launcher,
        ]
    )
    assert "warning" not in danbi.succeed(["cmake", "--build", folder / "build"]).decode()

    local = ["--mca", "pml", "ob1", "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
    program = Program(
        danbi, ["mpirun", "--allow-run-as-root", "--oversubscribe", *local, "-n", 3, folder / "build/fft"]
    )
    assert program.run("--stats", "stats.json", count=512_000, output="-") == expected
    assert json.loads((danbi.folder / "stats.json").read_text())["ranks"] == 3
    assert program.attempt(input="absent").returncode == 1
