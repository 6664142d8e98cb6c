"""An old output is replaced when the run finishes or is stopped, and is whole after any other end."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from harness import BUILD, HANG_SECONDS, Program, queue, use
from PIL import Image

OLD = "last week's results"
NUMBERS = (
    'params = { input = "-", output = "results" }\n'
    + use("read", "io.read_numbers", "i32", path="$input")
    + use("write", "io.write_numbers", "i32", path="$output")
    + queue("read.out", "write.in")
)
COPY = NUMBERS.replace("_numbers", "").replace("i32", "u8")
needs_mpi = pytest.mark.skipif(
    not (BUILD / "lib/libdanbi_runtime_mpi.a").exists(), reason="built without MPI"
)


@pytest.fixture
def results(danbi):
    (danbi.folder / "results").write_text(OLD)
    return danbi.folder / "results"


def beside(results):
    return {file.name: file.read_text() for file in results.parent.glob(results.name + "*")}


def wait_for(process, condition):
    deadline = time.monotonic() + HANG_SECONDS
    while not condition():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.005)


@contextmanager
def copying(graph, *flags, hangup=signal.SIG_DFL):
    """A run that has written "new" and waits for more."""
    is_old = (graph.danbi.folder / "results").exists()
    partial = graph.danbi.folder / ("results.partial" if is_old else "results")
    with subprocess.Popen(
        [*graph.command, *flags],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        cwd=graph.danbi.folder,
        env=graph.danbi.environment,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, hangup),  # noqa: PLW1509
    ) as process:
        process.stdin.write(b"new")
        wait_for(process, lambda: partial.exists() and partial.read_text() == "new")
        yield process


def test_a_failure_keeps_the_old_file_and_what_was_written(danbi, results):
    graph = danbi.graph(NUMBERS)
    for row in ("1\n", "2\n"):
        result = graph.attempt(stdin=row.encode() * 3_000_000 + b"oops\n")
        assert result.returncode == 1 and "results is unchanged; what the run wrote is in" in result.stderr
        assert results.read_text() == OLD
        assert set(beside(results)["results.partial"].splitlines(keepends=True)) == {row}
    graph.run(stdin=b"7\n")
    assert results.read_text() == "7\n" and "results.partial" not in beside(results)


def test_a_run_that_cannot_start_leaves_nothing(danbi, results):
    writer_first = use("write", "io.write", path="results", item_type="u8")
    graph = danbi.graph(
        writer_first + use("read", "io.read", "u8", path="absent") + queue("read.out", "write.in")
    )
    assert graph.attempt().returncode == 1
    assert beside(results) == {"results": OLD}


@pytest.mark.parametrize("ranks", ["1", pytest.param("2", marks=needs_mpi)])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_replaces_it(danbi, results, number, ranks):
    with copying(danbi.graph(COPY), "--ranks", ranks) as process:
        assert results.read_text() == OLD
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) == 130
    assert beside(results) == {"results": "new"}


def test_an_ignored_hangup_stays_ignored(danbi, results):
    with copying(danbi.graph(COPY), hangup=signal.SIG_IGN) as process:
        process.send_signal(signal.SIGHUP)
        process.communicate(b" and more", HANG_SECONDS)
    assert process.returncode == 0 and results.read_text() == "new and more"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGABRT])
def test_a_killed_or_crashed_run_keeps_it(danbi, results, number):
    (danbi.folder / "stats.json").write_text("{}")
    with copying(danbi.graph(COPY), "--stats", "stats.json") as process:
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) != 0
    assert beside(results) == {"results": OLD, "results.partial": "new"}
    json.loads((danbi.folder / "stats.json").read_text())


def test_a_partial_file_that_nobody_was_told_of_is_never_lost(danbi, results):
    (danbi.folder / "results.partial").write_text("a killed recording")
    graph = danbi.graph(COPY)
    graph.run(stdin=b"new")
    assert beside(results) == {"results": "new", "results.partial.1": "a killed recording"}

    (danbi.folder / "results.partial.1").rename(danbi.folder / "results.partial")
    graph.run(input="results.partial")
    assert beside(results) == {"results": "a killed recording", "results.partial": "a killed recording"}


@pytest.mark.parametrize("is_new", [False, True])
def test_a_second_run_does_not_take_the_file_of_the_first(danbi, results, is_new):
    if is_new:
        results.unlink()
    graph = danbi.graph(COPY)
    with copying(graph) as process:
        second = graph.attempt(stdin=b"other")
        assert second.returncode == 1 and "another run is writing it" in second.stderr
        process.communicate(b"", HANG_SECONDS)
    assert beside(results) == {"results": "new"}


@pytest.mark.parametrize("text", ["x", "much longer than " + OLD])
def test_mode_and_links_are_kept(danbi, results, text):
    graph = danbi.graph(COPY)
    results.chmod(0o640)
    (danbi.folder / "soft").symlink_to("results")
    graph.run(output="soft", stdin=b"through a link")
    assert results.read_text() == "through a link" and (danbi.folder / "soft").is_symlink()
    (danbi.folder / "hard").hardlink_to(results)
    graph.run(stdin=text.encode())
    assert (danbi.folder / "hard").read_text() == text and beside(results) == {"results": text}
    assert results.stat().st_mode & 0o777 == 0o640 and results.stat().st_nlink == 2


def test_a_folder_that_cannot_be_written_is_no_obstacle(danbi):
    program = danbi.graph(NUMBERS).exported().command[0]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "temporary").mkdir()
        for file, mode in [("results", 0o666), ("read-only", 0o444)]:
            (folder / file).write_text(OLD)
            (folder / file).chmod(mode)
        (folder / "temporary").chmod(0o777)
        program = shutil.copy(program, folder)
        folder.chmod(0o555)
        as_user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
        graph = Program(danbi, [*as_user, "env", "-C", folder, f"TMPDIR={folder}/temporary", program])

        failed = graph.attempt(stdin=b"1\noops\n")
        (partial,) = (folder / "temporary").iterdir()
        assert str(partial) in failed.stderr and (folder / "results").read_text() == OLD
        graph.run(stdin=b"7\n")
        assert (folder / "results").read_text() == "7\n" and list((folder / "temporary").iterdir()) == [
            partial
        ]
        assert "Permission denied" in graph.attempt(output="read-only").stderr


def test_a_descriptor_is_written_where_it_stands(danbi, results):
    danbi.graph(COPY)
    line = f"'{danbi.program}' run graph.danbi --param output=/dev/fd/3 3>> results"
    danbi.succeed(["sh", "-c", line], b", and more")
    assert beside(results) == {"results": OLD + ", and more"}


@needs_mpi
def test_a_writer_on_another_rank_follows_the_whole_run(danbi, results):
    graph = danbi.graph(NUMBERS.replace('name = "write"', 'name = "write"\nrank = 1'))
    failed = graph.attempt("--ranks", 2, stdin=b"1\noops\n")
    assert failed.returncode == 1 and "results is unchanged" in failed.stderr
    assert results.read_text() == OLD
    graph.run("--ranks", 2, stdin=b"7\n")
    assert results.read_text() == "7\n"


def test_an_own_kernel_gets_the_same_care(danbi, results):
    (danbi.folder / "own.c").write_text("""
        #include "own.gen.h"
        #include <unistd.h>
        danbi_status own_fire(const own_kernel *k)
        {
            const int file = danbi_open_output(k, k->params.log_path);
            if (file < 0 || write(file, "new", 3) != 3 || close(file) != 0)
                return DANBI_FAILED;
            return k->params.fails ? danbi_fail(k, "as asked") : DANBI_DONE;
        }""")
    graph = danbi.graph(
        'params.fails = true\n[[kernel]]\nname = "own"\nparams = { log_path = "results", fails = "$fails" }\n'
    )
    assert graph.attempt().returncode == 1
    assert beside(results) == {"results": OLD, "results.partial": "new"}
    graph.run(fails=False)
    assert results.read_text() == "new"


def test_images_go_only_to_the_files_that_were_named(danbi):
    graph = danbi.graph(
        'params.output = ""\n'
        + use("read", "io.read_png", "u8", channels=1, raw_width=1, raw_height=1)
        + use("write", "io.write_png", "u8", channels=1, path="$output")
        + queue("read.shape", "write.shape")
        + queue("read.out", "write.in")
    )
    (danbi.folder / "out-2.png").write_text(OLD)
    refused = graph.attempt(output="out.png", stdin=b"\1\2")
    assert refused.returncode == 1 and "out-%d.png" in refused.stderr
    assert (danbi.folder / "out-2.png").read_text() == OLD

    graph.run(output="out-%d.png", stdin=b"\1\2")
    graph.run(output="wide-%03d.png", stdin=b"\3\4")
    graph.run(output="50%done.png", stdin=b"\5")
    names = ["out-1.png", "out-2.png", "wide-001.png", "wide-002.png", "50%done.png"]
    assert [np.array(Image.open(danbi.folder / name)).item() for name in names] == [1, 2, 3, 4, 5]
