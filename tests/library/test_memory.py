"""A run stays within --memory-limit at its peak, and names the system's limit that stops it."""

import contextlib
import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import Program, queue, use

MIB = 1 << 20
PROGRAM_MIB = 24  # what a run takes besides its queues


def lagging(danbi, lag):
    """One queue has to hold `lag` items of 8 bytes, and then drains."""
    return danbi.graph(
        use("ramp", "flow.ramp", "i64", count=2 * lag)
        + use("late", "flow.skip", "i64", count=lag)
        + use("join", "flow.join", "i64")
        + use("sink", "flow.discard", "i64")
        + queue("ramp.out", "join.in0")
        + queue("ramp.out", "late.in")
        + queue("late.out", "join.in1")
        + queue("join.out", "sink.in")
    )


def status_and_peak(program, *flags):
    """The peak is in MiB, and counts a page once however often it is mapped."""
    program.attempt("--memory-limit", "1K")  # so that only the graph's own program is measured
    words = [str(word) for word in (*program.command, "--quiet", "--stats", "stats.json", *flags)]
    process, peak = subprocess.Popen(words, cwd=program.danbi.folder, env=program.danbi.environment), 0
    while process.poll() is None:
        with contextlib.suppress(OSError):
            memory = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
            peak = max([peak, *map(int, re.findall(r"^Pss: +(\d+)", memory, re.MULTILINE))])
    return process.returncode, peak / 1024


def largest_queue(danbi):
    queues = json.loads((danbi.folder / "stats.json").read_text())["queues"]
    return max(each["capacity"] * each["item_size"] for each in queues)


def under(limit, program):
    return Program(program.danbi, ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *program.command])


@pytest.mark.parametrize(("lag", "status"), [(2**60, 4), (190 * MIB // 8, 0)])
def test_one_queue_may_grow_to_the_limit_and_that_is_the_peak(danbi, lag, status):
    ended_with, peak = status_and_peak(lagging(danbi, lag), "--workers", 2, "--memory-limit", "200M")
    assert ended_with == status
    assert 190 * MIB <= largest_queue(danbi) <= 200 * MIB
    assert 100 < peak <= 200 + PROGRAM_MIB


def test_fused_kernels_with_large_firings_stay_within_the_limit(danbi):
    rows = 1024
    text = use("ramp", "flow.ramp", "i64", count=64 * rows * rows)
    text += "".join(use(f"k{i}", "flow.transpose", "i64", rows=rows, columns=rows) for i in range(3))
    text += use("sink", "flow.discard", "i64")
    names = ["ramp", "k0", "k1", "k2", "sink"]
    text += "".join(queue(f"{a}.out", f"{b}.in", 3 * rows * rows) for a, b in zip(names, names[1:]))
    status, peak = status_and_peak(danbi.graph(text), "--workers", 8, "--memory-limit", "100M")
    assert status == 0
    assert peak <= 100 + PROGRAM_MIB


def test_a_window_over_initial_items_and_later_ones_is_no_copy(danbi):
    items = 90 * MIB // 8
    text = use("ramp", "flow.ramp", "i64", count=items) + use("sink", "flow.discard", "i64")
    text += use("keep", "flow.keep", "i64", one_in=items) + queue("keep.out", "sink.in", 1)
    text += queue("ramp.out", "keep.in", items) + "initial = [7]\n"
    status, peak = status_and_peak(danbi.graph(text), "--workers", 2, "--memory-limit", "100M")
    assert status == 0
    assert peak <= 100 + PROGRAM_MIB


def test_growth_under_a_limit_on_address_space_ends_with_a_report(danbi):
    program = lagging(danbi, 2**60)
    program.attempt("--memory-limit", "1K")
    by_default = under("-v 1000000", program).attempt()
    assert by_default.returncode == 4
    assert "--memory-limit" in by_default.stderr or "ulimit -v" in by_default.stderr
    beyond = under("-v 1000000", program).attempt("--memory-limit", "8G")
    assert beyond.returncode == 4 and "ulimit -v" in beyond.stderr, beyond.stderr
