"""How a kernel in Python fails and is stopped, and that its interpreter never outlives the run."""

import os
import signal
import subprocess
import sys

import pytest
from harness import HANG_SECONDS, queue, use
from languages import COPY, graph, interpreters, one_block, one_dynamic, own, write


def started(danbi, program):
    """Starts a run in a process group of its own, and waits for the first line that it prints."""
    run = subprocess.Popen(
        program.command,
        cwd=danbi.folder,
        env=danbi.environment,
        text=True,
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    assert run.stdout.readline() == "in the call\n", run.stderr.read()
    return run


FAULTS = [
    (
        "def fire(k, n):\n    helper()\ndef helper():\n    raise ValueError('no luck')",
        "one.py:4: ValueError: no luck",
        "line 2, in fire",
    ),
    ("x = 1\ndef fire(k, n)\n    pass", "one.py:2: SyntaxError", ""),
    (
        "\nimport no_such_module",
        "one.py:1: ModuleNotFoundError: No module named 'no_such_module'",
        sys.executable,
    ),
    ("def fire(k, n):\n    k.inputs['in'][0] = 1", "one.py:2: ValueError", "read-only"),
    (
        "def fire(k, n):\n    k.inputs['inn']",
        "one.py:2: KeyError: the kernel has no input 'inn'; it has 'in'",
        "",
    ),
    ("def fire(k):\n    pass", "one.py:1: fire must take (k, n)", ""),
    ("def fire(k, n):\n    return n", "one.py:1: fire returned a value of type int", ""),
    ("def work(k, n):\n    pass", "one.py defines no function fire(k, n)", ""),
    ("import ctypes\ndef fire(k, n):\n    ctypes.string_at(8)", "crashed: SIGSEGV", 'one.py", line 3'),
    (COPY + "def init(k):\n    k.first = True", "one.py:4: AttributeError", ""),
    (COPY + "def finish(k):\n    k.fail('too late')", "kernel 'one' failed: too late", ""),
]


@pytest.mark.parametrize(("code", "message", "more"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_with_its_place(danbi, code, message, more):
    run = one_block(danbi, code).attempt()
    assert run.returncode == 1 and message in run.stderr and more in run.stderr, run.stderr
    assert (
        run.stderr.count("error: kernel") == 1
        and "danbi_kernel" not in run.stderr.split("error: kernel")[1]
        and not interpreters(danbi)
    )


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def fire(k):\n    k.inputs['in'].reserve_pop(1)", "reservation open on port 'in'"),
        (
            "def fire(k):\n    k.inputs['in'].commit_pop()",
            "one.py:2: RuntimeError: port 'in' has no reservation",
        ),
        (
            "def fire(k):\n    p = k.inputs['in']\n    p.reserve_pop(1)\n    p.commit_pop_some(2)\n    p.reserve_pop(1)",
            "committed 2 items",
        ),
    ],
    ids=range(3),
)
def test_a_dynamic_kernels_misuse_fails_the_run(danbi, code, message):
    run = one_dynamic(danbi, code).attempt()
    assert run.returncode == 1 and message in run.stderr and not interpreters(danbi), run.stderr


def test_a_draining_failure_keeps_the_output(danbi):
    code = """
        def fire(k, n):
            if k.first > 0:
                k.fail_draining("the device is gone")
            k.outputs["out"][:] = 7
    """
    (danbi.folder / "output.raw").write_text("old")
    run = one_block(danbi, code).attempt()
    assert run.returncode == 1 and "the device is gone" in run.stderr
    kept = (danbi.folder / "output.raw").read_bytes()
    assert kept and kept == b"\7\0\0\0" * (len(kept) // 4)


def test_the_interpreter_is_the_callers_or_the_environments_or_on_the_path(danbi):
    program = one_block(danbi, COPY)
    program.run()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", danbi.folder / "bare"], check=True)
    danbi.environment["VIRTUAL_ENV"] = str(danbi.folder / "bare")
    program.run()
    del danbi.environment["DANBI_PYTHON"]
    danbi.environment.pop("PYTHONPATH", None)
    assert "bare/bin/python3 says: No module named 'numpy'" in program.attempt().stderr
    danbi.environment["VIRTUAL_ENV"] = "/nowhere"
    run = program.attempt()
    assert run.returncode == 1 and "/nowhere/bin/python, which is that of VIRTUAL_ENV" in run.stderr
    del danbi.environment["VIRTUAL_ENV"]
    danbi.environment["PATH"] = f"{danbi.folder}/bare/bin:{danbi.environment['PATH']}"
    assert "bare/bin/python3 says" in program.attempt().stderr


def test_a_safe_path_does_not_hide_the_runtimes_package(danbi):
    danbi.environment["PYTHONSAFEPATH"] = "1"
    one_block(danbi, COPY).run()


def test_a_kernel_can_terminate_the_processes_that_it_forks(danbi):
    code = """
        import multiprocessing, signal, time
        def init(k):
            forking = multiprocessing.get_context("fork")
            sleeper = forking.Process(target=time.sleep, args=[20])
            sleeper.start()
            sleeper.terminate()
            sleeper.join()
            assert sleeper.exitcode == -signal.SIGTERM
            with forking.Pool(2) as pool:
                assert pool.map(abs, [-1, -2]) == [1, 2]
        def fire(k, n):
            k.outputs["out"][:] = k.inputs["in"]
    """
    one_block(danbi, code).run()
    assert not interpreters(danbi)


def test_ctrl_c_interrupts_a_source_that_sleeps_and_it_finishes(danbi):
    write(
        danbi,
        "wait.py",
        """
        import time
        def fire(k):
            print("in the call")
            time.sleep(1000)
        def finish(k):
            print(k.run_state().name)
    """,
    )
    text = own("wait", "wait.py", "", 'name = "out", type = "i32"') + use("drop", "flow.discard", "i32")
    run = started(danbi, graph(danbi, text + queue("wait.out", "drop.in")))
    os.killpg(run.pid, signal.SIGINT)
    output, errors = run.communicate(timeout=HANG_SECONDS)
    assert (
        (run.returncode, output) == (130, "STOPPING\n")
        and "Traceback" not in errors
        and not interpreters(danbi)
    )


@pytest.mark.parametrize("ending", ["cancel", "kill"])
def test_a_call_that_never_returns_does_not_outlive_the_run(danbi, ending):
    code = """
        import signal, time
        def fire(k, n):
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            print("in the call")
            time.sleep(1000)
    """
    run = started(danbi, one_block(danbi, code))
    assert interpreters(danbi)
    if ending == "kill":
        run.kill()
    else:
        run.send_signal(signal.SIGINT)
        while "stopping" not in run.stderr.readline():
            pass
        with pytest.raises(subprocess.TimeoutExpired):  # A kernel in the middle is left to drain.
            run.wait(0.1)
        run.send_signal(signal.SIGINT)
    # The pipes end only when the interpreter has closed them too.
    errors = run.communicate(timeout=HANG_SECONDS)[1]
    assert not interpreters(danbi) and (
        ending == "kill" or (run.returncode == 130 and "did not return" in errors)
    )
