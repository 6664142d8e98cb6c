"""Every example gives the same bytes on one, two and three ranks, and between two hosts."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, Program

pytestmark = pytest.mark.skipif(
    not (BUILD / "lib/libdanbi_runtime_mpi.a").exists(), reason="built without MPI"
)

SIZES = {
    "adsb": {"count": 500},
    "bitonic": {"count": 1_000_000},
    "dct": {"count": 1_024_000},
    "dedup": {"count": 4_000_000},
    "echo": {"count": 500_000},
    "edges": {"count": 20},
    "fft": {"count": 1_048_576},
    "filterbank": {"count": 2_000_007},
    "fm_receiver": {"seconds": 1},
    "fmradio": {"count": 4_000_003},
    "gaussian": {"count": 20},
    "gzip": {"count": 2_000_000},
    "log_report": {"count": 500_000},
    "mergesort": {"count": 1_200_000, "room": 1_200_000},
    "mpeg": {"count": 10},
    "pll": {"seconds": 5},
    "qpsk": {"count": 2_000_000},
    "reverb": {"seconds": 2},
    "similar": {"count": 100},
    "spectrogram": {"seconds": 2},
    "srad": {"count": 20},
    "synthesiser": {"seconds": 1},
    "tde": {"count": 3000},
    "wordcount": {"count": 2_000_000},
}


# All their work is spread, so that no queue is cut unless a kernel names its rank.
SPREAD_WHOLE = ("filterbank", "fmradio")


def two_hosts():
    """The start of a command that runs on the host 10.77.0.1, which reaches any other name as `second`."""
    apart = ["unshare", "--map-root-user", "--net"]
    if subprocess.run([*apart, "true"], check=False).returncode != 0:
        pytest.skip("this user may not make namespaces")
    return [*apart, Path(__file__).with_name("two_hosts.sh")]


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
    output = folder / ("out.wav" if name in ("echo", "fm_receiver", "reverb", "synthesiser") else "out")
    # The CRC of adsb counts its false preambles in a warning.
    program.run(
        "--stats", "stats.json", *flags, workers=1, warns=name == "adsb", output=output, **SIZES[name]
    )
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
    danbi.environment["DANBI_HISTORY"] = "off"
    expected, _ = written_by(danbi, danbi.example(name), name)

    (danbi.folder / "hosts").write_bytes(hosts)
    on_two_hosts = Program(danbi, [*two_hosts(), *with_a_cut(danbi, name).command])
    files, stats = written_by(danbi, on_two_hosts, name, "--ranks", 2, "--hostfile", "hosts")
    assert files == expected
    widest = max(queue["pushed"] * queue["item_size"] for queue in stats["queues"] if queue.get("cut"))
    assert int((danbi.folder / "crossed").read_text()) > widest


HERE = socket.gethostname()
SLURM = {"SLURM_JOB_ID": "1", "SLURM_JOBID": "1", "SLURM_TASKS_PER_NODE": "4(x2)", "OMPI_MCA_plm": "rsh"}
ALLOCATIONS = {
    "hostfile": {},
    "sbatch": SLURM | {"SLURM_NODELIST": f"second,{HERE}", "SLURMD_NODENAME": HERE},
    "salloc on a node": SLURM | {"SLURM_NODELIST": "10.77.0.[1-2]"},
    "salloc elsewhere": SLURM | {"SLURM_NODELIST": "10.77.0.2", "SLURM_TASKS_PER_NODE": "4"},
    "PBS": {"PBS_JOBID": "1", "PBS_NODEFILE": "nodes"},
    "LSF": {"LSB_JOBID": "1", "LSB_DJOB_HOSTFILE": "nodes"},
}
WHERE = """#include "where.gen.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
danbi_status where_fire(const where_kernel *k)
{
    char host[256];
    gethostname(host, sizeof host);
    printf("%s:%s\\n", getenv("OMPI_COMM_WORLD_RANK"), host);
    return DANBI_DONE;
}
"""


def kernels_that_say_where(danbi, ranks):
    (danbi.folder / "where.c").write_text(WHERE)
    tables = (f'[[kernel]]\nname = "k{rank}"\nfunction = "where"\nrank = {rank}\n' for rank in range(ranks))
    return danbi.graph("".join(tables))


@pytest.mark.parametrize("ranks", [2, 4])
@pytest.mark.parametrize("allocation", ALLOCATIONS)
def test_ranks_are_spread_over_the_nodes_from_this_one_on(danbi, allocation, ranks):
    (danbi.folder / "hosts").write_text("10.77.0.2 slots=4\n10.77.0.1 slots=4\n")
    (danbi.folder / "nodes").write_text("10.77.0.1\n" * 4 + "10.77.0.2\n" * 4)
    danbi.environment |= ALLOCATIONS[allocation]
    program = Program(danbi, [*two_hosts(), *kernels_that_say_where(danbi, ranks).command])
    output = program.run("--ranks", ranks, *(["--hostfile", "hosts"] if allocation == "hostfile" else []))
    hosts = [HERE] * (ranks // 2) + ["second"] * (ranks // 2)
    assert sorted(output.decode().split()) == [f"{rank}:{host}" for rank, host in enumerate(hosts)]


def test_slurms_ranges_of_nodes_are_spelled_out(danbi):
    mpirun = danbi.folder / "mpirun"
    mpirun.write_text('#!/bin/sh\nuntil [ "$1" = --hostfile ]; do shift; done\ncat "$2" >given\n')
    mpirun.chmod(0o755)
    danbi.environment |= SLURM | {"PATH": f"{danbi.folder}:{danbi.environment['PATH']}"}
    danbi.environment["SLURM_NODELIST"] = "localhost,n[08-10,15],r[1-2]c[9-10]-ib,last"
    kernels_that_say_where(danbi, 2).attempt("--ranks", 2)
    nodes = ["localhost", "n08", "n09", "n10", "n15", "r1c9-ib", "r1c10-ib", "r2c9-ib", "r2c10-ib", "last"]
    assert (danbi.folder / "given").read_text().splitlines() == [f"{node} slots=1" for node in nodes]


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
