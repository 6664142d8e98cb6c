"""danbi.start: pushing, popping and setting, and how a run ends with its caller."""

import gc
import os
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

import danbi
import numpy as np
import pytest
from harness import BUILD, HANG_SECONDS
from samples import LOUDER, MANY, MOODY, endless, offset, ramp, sum_and_first


def wait_until_gone(process_fd):
    assert select.select([process_fd], [], [], HANG_SECONDS)[0], "the run goes on"
    os.close(process_fd)


def script(code, **options):
    start = "import danbi, os, signal, sys, threading\nfrom samples import *\n"
    start += "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    environment = os.environ | {"PYTHONPATH": f"{os.environ['PYTHONPATH']}:{Path(__file__).parent}"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen(
        [sys.executable, "-Bc", start + code], env=environment, text=True, **pipes, **options
    )


def test_pops_give_the_frames_that_are_asked_for():
    with danbi.start(LOUDER, channels=2, sample_rate=100) as run:
        assert run.signal("y") == danbi.Signal(100, 2)
        assert run.pop("y", 5, timeout=0).shape == (0, 2)
        block = ramp(20).reshape(10, 2)
        assert run.push("x", block)
        block[:] = -1
        assert run.pop("y", 1).tolist() == [[0, 1]]
        assert run.pop("y", 8).ravel().tolist() == list(range(2, 18))
        assert run.pop("y").tolist() == [[18, 19]]
        assert run.statistics["status"] == "running"
        for call, cause in [
            (lambda: run.push("x", [1, 2, 3]), "2 channels"),
            (lambda: run.push("x", [[1j, 2]]), "complex"),
            (lambda: run.push("y", []), "no input 'y'; it has x"),
            (lambda: run.pop("x"), "no output 'x'; it has y"),
            (lambda: run.pop("y", -1), "whole number"),
        ]:
            with pytest.raises(danbi.Error, match=cause):
                call()
        run.push("x", [[5, 6]])
        run.close("x")
        assert not run.has_ended("y")
        assert run.pop("y", 100).tolist() == [[5, 6]] and run.has_ended("y")
        with pytest.raises(danbi.Error, match="closed"):
            run.push("x", [[1, 2]])
    assert run.statistics["queues"][0]["pushed"] == 22


def test_set_changes_what_is_pushed_afterwards():
    with danbi.start(LOUDER) as run:
        for gain in (2, 0.1, np.float32(-3)):
            run.set(gain=gain)
            run.push("x", ramp(1000))
            np.testing.assert_array_equal(run.pop("y", 1000), np.float32(gain) * ramp(1000))
        run.set({"louder.gain": 4})
        for values, cause in [({"gian": 1}, "gian"), ({"gain": 'a "b"\nstop'}, "gain"), ({"a b": 1}, "a b")]:
            with pytest.raises(danbi.Error, match=cause):
                run.set(values)
        run.push("x", [1])
        assert run.pop("y", 1).tolist() == [4]
    with pytest.raises(danbi.Error, match="has ended"):
        run.set(gain=1)


def test_a_waiting_dynamic_kernel_can_leave_items_to_a_change(tmp_path):
    (tmp_path / "times.py").write_text("""
def fire(k):
    items = k.inputs["in"].reserve_pop(1)
    if items is None:
        return k.DONE
    if k.change_is_due():
        return k.inputs["in"].commit_pop_some(0)
    k.outputs["out"].reserve_push(1)[:] = items * k.params["by"]
    k.outputs["out"].commit_push()
    k.inputs["in"].commit_pop()
""")
    ports = {"inputs": [{"name": "in", "type": "f32"}], "outputs": [{"name": "out", "type": "f32"}]}
    graph = danbi.Graph().input("x", "times").output("y", "times")
    graph.kernel(
        "times", source=str(tmp_path / "times.py"), params={"by": {"value": 1, "live": True}}, **ports
    )
    with danbi.start(graph) as run:
        for by in range(2, 6):
            run.set({"times.by": by})
            run.push("x", [1])
            assert run.pop("y", 1).tolist() == [by]


@pytest.mark.parametrize("pieces", [1, 300])
def test_pushing_never_waits_for_a_pop_or_another_push(pieces):
    with danbi.start(sum_and_first()) as run:
        for port in "ab":
            for piece in np.split(ramp(MANY), pieces):
                run.push(port, piece)
                piece[:] = -1
        np.testing.assert_array_equal(run.pop("sum", MANY), 2 * ramp(MANY))
    np.testing.assert_array_equal(run.pop("first"), ramp(MANY))


def test_threads_may_share_a_run():
    with danbi.start(LOUDER) as run:
        pusher = threading.Thread(
            target=lambda: [run.push("x", piece) for piece in np.split(ramp(MANY), 1000)]
        )
        pusher.start()
        found = [run.pop("y", MANY // 600) for _ in range(600)]
        pusher.join()
    np.testing.assert_array_equal(np.concatenate(found), ramp(MANY))


def test_leaving_the_block_ends_other_sources_only_after_the_pushed_items():
    with danbi.start(offset()) as run:
        run.push("x", ramp(MANY))
    np.testing.assert_array_equal(run.pop("y"), ramp(MANY) + 1)

    with danbi.start(offset().kernel("waste", "flow.discard", "f32").queue("one", "waste")) as run:
        run.push("x", ramp(MANY))
    np.testing.assert_array_equal(run.pop("y"), ramp(MANY) + 1)
    assert run.statistics["status"] == "stopped"

    with danbi.start(endless()) as run:
        assert run.pop("y", MANY).sum() == MANY
    assert run.statistics["status"] == "stopped"


def test_a_graph_may_choose_to_read_no_more():
    with danbi.start(MOODY, {"mood": "ends"}) as run:
        assert not run.push("x", np.r_[1, -1, ramp(MANY)])
        assert run.pop("y", 5).tolist() == [1]


@pytest.mark.parametrize(
    "then", [lambda run: run.pop("y", 5), lambda run: run.push("x", ramp(MANY)), lambda run: 0]
)
@pytest.mark.parametrize(("mood", "cause"), [("fails", "is negative"), ("crashes", "SIGSEGV")])
def test_a_failure_is_raised_by_the_next_wait(then, mood, cause):
    with pytest.raises(danbi.Error, match=cause) as raised, danbi.start(MOODY, {"mood": mood}) as run:
        run.push("x", [-1])
        assert then(run) == 0
    assert raised.value.__context__ is None


def test_a_debugger_can_attach():
    with danbi.start(LOUDER, listen="socket", paused=True) as run:
        run.push("x", [7, 8])
        commands = "break louder.in if value == 8\ncontinue\nitems louder.in\n"
        words = [BUILD / "bin/danbi", "debug", "--attach", "socket"]
        said = subprocess.run(words, input=commands, capture_output=True, text=True, timeout=HANG_SECONDS)
        assert said.returncode == 0 and "7" in said.stderr + said.stdout, said.stderr
    assert run.pop("y").tolist() == [7, 8]


def test_runs_leave_nothing_behind():
    danbi.run(LOUDER, {"x": [1]})
    gc.collect()
    before = sorted(os.listdir("/proc/self/fd"))
    with pytest.raises(ZeroDivisionError), danbi.start(endless()) as run:
        raise ZeroDivisionError
    assert run.statistics["status"] == "cancelled" and not os.path.exists(f"/proc/{run.pid}")
    with pytest.raises(danbi.Error):
        danbi.run(LOUDER, {"x": [1j]})
    assert sorted(os.listdir("/proc/self/fd")) == before

    forgotten = danbi.start(endless())
    process = os.pidfd_open(forgotten.pid)
    del forgotten
    wait_until_gone(process)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_even_a_hung_run_ends_with_its_caller(ending):
    code = """
try:
    danbi.run(MOODY, {"x": [-1]}, {"mood": "hangs"})
except KeyboardInterrupt:
    print("interrupted", flush=True)
    input()
"""
    with script(code) as caller:
        process = os.pidfd_open(int(caller.stdout.readline()))
        caller.send_signal(ending)
        wait_until_gone(process)
        assert caller.communicate("\n")[0] == ("interrupted\n" if ending == signal.SIGINT else "")


def test_a_run_outlives_the_thread_that_started_it_but_not_the_interpreter():
    code = """
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
try:
    danbi.run(MOODY, {"x": [-1]}, {"mood": "fails"})
except danbi.Error as error:
    print(error.status)
runs = []
starter = threading.Thread(target=lambda: runs.append(danbi.start(LOUDER, stats="stats.json")))
starter.start()
starter.join()
runs[0].push("x", [5])
print(runs[0].pop("y", 1)[0], runs[0].pid)
"""
    with script(code) as caller:
        status, item, process = caller.communicate()[0].split()
    assert (status, item) == ("1", "5.0") and not os.path.exists(f"/proc/{process}")
    assert "cancelled" in Path("stats.json").read_text()


def test_a_kernel_in_python_has_the_callers_interpreter_and_ends_with_it():
    Path("same.py").write_text(
        "import os, sys\n"
        "def fire(k, n):\n"
        "    print(os.getpid(), sys.executable, flush=True)\n"
        "    while True: pass\n"
    )
    Path("python").symlink_to(sys.executable)
    code = """
sys.executable = os.path.abspath("python")
ports = {"inputs": [{"name": "in", "type": "f32", "pop": 1}], "outputs": [{"name": "out", "type": "f32", "push": 1}]}
danbi.run(danbi.Graph().kernel("same", source="same.py", **ports).input("x", "same").output("y", "same"), {"x": [1]})
"""
    with script(code) as caller:
        number, interpreter = caller.stdout.readline().split()
        process = os.pidfd_open(int(number))
        caller.kill()
        wait_until_gone(process)
    assert interpreter == os.path.abspath("python")
