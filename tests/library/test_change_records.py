"""--record-changes and --replay-changes in whole programs: on ranks, in exports, and when a run ends badly."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest
from harness import BUILD, queue, use

COUNT = 6000

# `drift` keeps a sum of all its gains, which only its hook updates. Its naps make it worth spreading.
DRIFT = """
#include "drift.gen.h"
#include <stdlib.h>
#include <unistd.h>

danbi_status drift_init(drift_kernel *k)
{
    k->state = calloc(1, sizeof(int64_t));
    return DANBI_OK;
}

danbi_status drift_check_change(const drift_kernel *k)
{
    while (k->params.gain == 77)
        pause();
    return DANBI_OK;
}

danbi_status drift_change(const drift_kernel *k, const drift_kernel *old)
{
    if (k->params.gain == 88)
        abort();
    *(int64_t *)k->state += old->params.gain;
    return k->params.gain == 99 ? danbi_fail(k, "too loud") : DANBI_OK;
}

danbi_status drift_fire(const drift_kernel *k, size_t n)
{
    usleep((useconds_t)(k->params.nap * (int64_t)n));
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in[i] + *(const int64_t *)k->state + k->params.gain;
    return DANBI_OK;
}
"""

GREEDY = """
#include "greedy.gen.h"

danbi_status greedy_fire(const greedy_kernel *k)
{
    size_t got = 0;
    const int64_t *in = danbi_reserve_pop_available(k->in, 300, &got);
    int64_t *out = in ? danbi_reserve_push(k->out, got) : NULL;
    if (!out)
        return DANBI_DONE;
    for (size_t i = 0; i < got; ++i)
        out[i] = in[i] * k->params.factor;
    danbi_commit_push(k->out);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
"""

GRAPH = f"""format = 2
[params]
count = {COUNT}
nap = 0
{use("ramp", "flow.ramp", "i64", count="$count")}
[[kernel]]
name = "drift"
parallel = true
inputs = [{{ name = "in", type = "i64", pop = 1 }}]
outputs = [{{ name = "out", type = "i64", push = 1 }}]
params = {{ gain = {{ value = 0, max = 100, live = true }}, nap = "$nap" }}
[[kernel]]
name = "greedy"
inputs = [{{ name = "in", type = "i64" }}]
outputs = [{{ name = "out", type = "i64" }}]
params = {{ factor = {{ value = 1, live = true }} }}
rank = 1
{use("write", "io.write", "i64", path="out.raw")}
{queue("ramp.out", "drift.in")}{queue("drift.out", "greedy.in")}{queue("greedy.out", "write.in")}"""

GAINS = {position: position % 50 for position in range(101, COUNT, 601)}
REPLAY = "greedy 4001 factor=-3\n" + "".join(f"drift {at} gain={gain}\n" for at, gain in GAINS.items())

ranks = pytest.mark.skipif(not (BUILD / "lib/libdanbi_runtime_mpi.a").exists(), reason="built without MPI")


@pytest.fixture
def program(danbi):
    for name, text in {"drift.c": DRIFT, "greedy.c": GREEDY, "graph.danbi": GRAPH, "replay": REPLAY}.items():
        (danbi.folder / name).write_text(text)
    return danbi.graph_file("graph.danbi")


def recorded(danbi):
    return sorted(line for line in (danbi.folder / "record").read_text().splitlines() if line[0] != "#")


def assert_replayed(danbi):
    wanted = np.arange(COUNT)
    for at, gain in GAINS.items():
        wanted[at:] += gain
    wanted[4001:] *= -3
    assert np.array_equal(np.fromfile(danbi.folder / "out.raw", np.int64), wanted)
    assert recorded(danbi) == sorted(REPLAY.replace("4001", "4001,out:4001").splitlines())


def test_a_record_replays_in_an_export(danbi, program):
    program.run("--replay-changes", "replay", "--record-changes", "record")
    assert_replayed(danbi)
    (danbi.folder / "record").rename(danbi.folder / "first")
    program.exported().run("--replay-changes", "first", "--record-changes", "record", workers=8)
    assert_replayed(danbi)


@ranks
def test_spread_batches_and_other_ranks_follow_the_changes(danbi, program):
    flags = ["--ranks", 3, "--replay-changes", "replay", "--record-changes", "record", "--stats", "stats"]
    program.run(*flags, workers=1, nap=100)
    assert_replayed(danbi)
    assert json.loads((danbi.folder / "stats").read_text())["kernels"][1]["spread_firings"] > 0


@pytest.mark.parametrize(("gain", "message"), [(99, "failed: too loud"), (88, "'drift' crashed")])
def test_the_record_survives_a_bad_end(danbi, program, gain, message):
    (danbi.folder / "record").write_text("old")
    (danbi.folder / "replay").write_text(f"drift 5 gain=1\ndrift 9 gain={gain}\n")
    result = program.attempt("--replay-changes", "replay", "--record-changes", "record")
    assert result.returncode == 1 and message in result.stderr
    assert recorded(danbi) == ["drift 5 gain=1", f"drift 9 gain={gain}"]


def test_bad_files_are_refused_before_the_run(danbi, program):
    (danbi.folder / "loud").write_text("\ndrift 5 gain=101\n")
    for flags, message in [
        (["--replay-changes", "loud"], "loud:2: "),
        (["--replay-changes", "replay", "--record-changes", "./replay"], "would overwrite"),
        (["--record-changes", "drift.c"], "would overwrite"),
        (["--record-changes", "out.raw"], "would overwrite"),
        (["--replay-changes", "replay", "--stats", "replay"], "would overwrite"),
    ]:
        result = program.attempt(*flags)
        assert result.returncode == 2 and message in result.stderr, result.stderr
    assert (danbi.folder / "replay").read_text() == REPLAY
    assert not (danbi.folder / "out.raw").exists()


def test_a_check_that_hangs_is_refused_and_the_run_can_still_be_ended(danbi, program):
    words = [*program.command, "--listen", "socket", "--record-changes", "record"]
    words += ["--param", "count=-1", "--param", "nap=100"]
    with subprocess.Popen(words, cwd=danbi.folder, env=danbi.environment, stderr=subprocess.PIPE) as run:
        while not (danbi.folder / "socket").exists():
            assert run.poll() is None, run.stderr.read()
            time.sleep(0.01)
        assert danbi.command("set", "socket", "drift.gain=2").returncode == 0
        refusal = danbi.command("set", "socket", "drift.gain=77")
        assert refusal.returncode == 2 and "does not return from its check_change" in refusal.stderr
        while run.poll() is None:
            run.send_signal(signal.SIGINT)
            time.sleep(0.05)
        assert run.returncode == 130
    assert [line.split()[2] for line in recorded(danbi)] == ["gain=2"]
