"""Real runs with a planted fault, which the statistics, the summary and `danbi advise` must all name alike.

Each fault dwarfs all else in its graph, so that it is named rightly on a busy machine too.
"""

import contextlib
import json
import os
import subprocess

import pytest
from planted import Planted, feed, kernel, library, stage, throttle

PARALLEL, BLOCKING = "parallel = true", "blocking = true"
CHAIN = "feed > a > b > sink"
CLOCKED = "feed > pace > a > sink"
LOOP = "feed > join > a > b > join.back, b > c > sink"
ONE_LAP = {"join.back": 1}
# A clock is judged over the whole run, of which neither one stall nor the final draining may be half.
STEADY = feed(lasts=2_000_000)


def compiled_loop(items):
    return Planted(
        "ramp > add.in0, add > fade > add.in1, add > sink",
        loops={"add.in1": items},
        capacity=None,
        ramp=library("flow.ramp", "f32", count=150_000_000),
        add=library("math.add", "f32"),
        fade=library("math.scale", "f32", gain=0.5),
        sink=library("flow.discard", "f32"),
    )


# Each gives a graph, the cause, and the kernel or queue that is to blame.
FAULTS = {
    "a slow sequential kernel": (Planted(CHAIN, b=stage(compute=2000)), "sequential", "b"),
    "a source that cannot feed a parallel kernel": (
        Planted(CHAIN, feed=feed(compute=2000), a=stage(PARALLEL, compute=200)),
        "sequential",
        "feed",
    ),
    "a cheap kernel after one that multiplies the items": (
        Planted(
            CHAIN, queues={"a.in": 2, "b.in": 200}, a=stage(compute=1000, gives=100), b=stage(compute=200)
        ),
        "sequential",
        "b",
    ),
    "a slow branch that holds up its sibling": (
        Planted("feed > a > sink, feed > b > other", b=stage(compute=2000), other=library("flow.discard")),
        "sequential",
        "b",
    ),
    "a parallel kernel with too few workers": (Planted(CHAIN, a=stage(PARALLEL, compute=8000)), "work", "a"),
    "a sleep on a worker": (Planted(CHAIN, a=stage(sleep=5000)), "asleep", "a"),
    "a lock that parallel firings share": (
        Planted(CHAIN, workers=4, a=stage(PARALLEL, compute=3000, locks=1)),
        "asleep",
        "a",
    ),
    "a ticket that is kept": (
        Planted(CHAIN, workers=4, a=stage(PARALLEL, sleep=5000, keeps_ticket=1)),
        "ticket",
        "a",
    ),
    "a source that waits on a descriptor": (Planted(CHAIN, feed=feed(waits=30_000)), "outside", "feed"),
    "a last kernel whose pipe is full": (Planted(CHAIN, capacity=4, b=stage(waits=20_000)), "outside", "b"),
    "a blocking call to a slow server": (
        Planted(CHAIN, capacity=4, a=stage(BLOCKING, sleep=20_000)),
        "outside",
        "a",
    ),
    "a blocking kernel that computes": (Planted(CHAIN, a=stage(BLOCKING, compute=3000)), "sequential", "a"),
    "a Python kernel that computes": (Planted(CHAIN, a=kernel("python", compute=3000)), "sequential", "a"),
    "a Python kernel that sleeps": (
        Planted(CHAIN, capacity=4, a=kernel("python", sleep=20_000)),
        "outside",
        "a",
    ),
    "a compiled loop with one item": (compiled_loop(1), "loop", "add.in1"),
    "a loop whose kernels take turns": (
        Planted(LOOP, loops=ONE_LAP, a=stage(compute=1500), b=stage(compute=1500)),
        "loop",
        "join.back",
    ),
    "a loop that waits for a server": (
        Planted(LOOP, loops=ONE_LAP, capacity=4, a=stage(BLOCKING, sleep=10_000)),
        "loop",
        "join.back",
    ),
    "a loop that starves a parallel kernel": (
        Planted(LOOP, workers=8, loops={"join.back": 3}, a=stage(PARALLEL, sleep=10_000)),
        "loop",
        "join.back",
    ),
    "the slower of two loops": (
        Planted(
            "feed > join > a > join.back, a > second > b > second.back, b > sink",
            loops={"join.back": 1, "second.back": 1},
            second=kernel("join"),
            capacity=8,
            a=stage(compute=200),
            b=stage(compute=3000),
        ),
        "loop",
        "second.back",
    ),
    "a slow kernel after an innocent loop": (
        Planted(LOOP, loops=ONE_LAP, a=stage(compute=100), c=stage(compute=3000)),
        "sequential",
        "c",
    ),
    "a slow kernel in a loop with items to spare": (
        Planted(LOOP, loops={"join.back": 16}, a=stage(compute=3000)),
        "sequential",
        "a",
    ),
    "a queue too small for bursts": (
        Planted(
            CHAIN,
            workers=3,
            queues={"b.in": 1},
            a=stage(BLOCKING, sleep=20_000, every=16, at=0),
            b=stage(sleep=20_000, every=16, at=8),
        ),
        "queue",
        "b.in",
    ),
    "a queue too small for the workers": (
        Planted(CHAIN, workers=8, queues={"a.in": 2}, a=stage(PARALLEL, sleep=10_000)),
        "queue",
        "a.in",
    ),
    "a short cut that cannot hold what the long way does": (
        Planted(
            "feed > join, feed > a > b > join.back, join > sink",
            workers=4,
            queues={"join.in": 1},
            a=stage(sleep=5000),
            b=stage(sleep=5000),
        ),
        "queue",
        "join.in",
    ),
    "parallel firings too short to share": (
        Planted(CHAIN, workers=4, capacity=4096, feed=feed(look=1000), a=stage(PARALLEL, rounds=400)),
        "short_firings",
        "a",
    ),
    "kernels that wait for all their input": (
        Planted(
            "feed > a > b > c > d > sink",
            feed=feed(compute=4000, items=30, lasts=10**9),
            a=stage(takes=30, compute=170_000),
            **dict.fromkeys("bcd", stage(takes=30, compute=120_000)),
        ),
        "turns",
        "a",
    ),
}

# These fall behind a clock or lose items, which alone is trouble.
TROUBLES = {
    "a kernel too slow for the clock": (
        Planted(CLOCKED, feed=STEADY, pace=throttle(1000), a=stage(compute=4000)),
        "sequential",
        "a",
    ),
    "a loop too slow for the clock": (
        Planted(
            "feed > pace > join > a > b > join.back, b > sink",
            loops=ONE_LAP,
            capacity=8,
            pace=throttle(1000),
            a=stage(compute=2000),
            b=stage(compute=2000),
        ),
        "loop",
        "join.back",
    ),
    "a source too slow for the clock": (
        Planted(CLOCKED, pace=throttle(1000), feed=feed(waits=30_000)),
        "outside",
        "feed",
    ),
    "items lost with time to spare": (
        Planted(CLOCKED, capacity=4, feed=STEADY, pace=throttle(100), a=stage(drops=1)),
        "latency",
        None,
    ),
}

HEALTHY = {
    "a throttled graph": (
        Planted(CLOCKED, capacity=4, feed=STEADY, pace=throttle(100), a=stage(compute=500)),
        "keeps_up",
    ),
    "a throttled loop": (
        Planted(
            "feed > pace > join > a > join.back, a > sink",
            loops=ONE_LAP,
            capacity=4,
            feed=STEADY,
            pace=throttle(100),
        ),
        "keeps_up",
    ),
    "a clock behind a slower clock": (
        Planted(
            "feed > pace > slow > sink", capacity=2, feed=STEADY, pace=throttle(10_000), slow=throttle(50)
        ),
        "keeps_up",
    ),
    "a stand-in that is not needed": (
        Planted(
            "feed > pace > choose.in0, spare > choose.in1, choose > sink",
            capacity=4,
            feed=STEADY,
            pace=throttle(100),
            spare=feed(),
            choose=library("flow.fallback"),
        ),
        "keeps_up",
    ),
    "even work on one worker": (
        Planted(
            "feed > a > b > c > sink",
            workers=1,
            feed=feed(compute=500),
            **dict.fromkeys("abc", stage(compute=500)),
        ),
        "balanced",
    ),
}


def verdict_of(danbi, planted):
    """Gives the diagnosis, once all three places have been seen to agree on it."""
    stats, summary = planted.run(danbi)
    diagnosis = stats["diagnosis"]
    advice = json.loads(planted.advice(danbi, "--json", "--workers", "1"))
    finding = summary.partition("verdict:")[2].partition("\n")[0].strip()
    assert finding and diagnosis["text"].startswith(finding)
    for key in "cause", "kernel", "queue", "trouble":
        assert advice["diagnosis"].get(key) == diagnosis.get(key)
    return diagnosis


@pytest.mark.parametrize("name", FAULTS | TROUBLES)
def test_a_planted_fault_is_named(danbi, name):
    planted, cause, culprit = (FAULTS | TROUBLES)[name]
    diagnosis = verdict_of(danbi, planted)
    if cause == "latency" and diagnosis["busy_machine"]:  # The machine is then the likelier cause.
        cause = "machine"
    assert diagnosis["cause"] == cause, diagnosis["text"]
    assert diagnosis["trouble"] == (name in TROUBLES), diagnosis["text"]
    if culprit:
        assert diagnosis.get("queue", diagnosis["kernel"]) == culprit, diagnosis["text"]
        assert culprit in diagnosis["text"]
    if cause == "loop":
        assert f"initial = {[0] * diagnosis['items']}" in planted.text
        assert "a lap takes" in diagnosis["text"]


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_graph_is_not_blamed(danbi, name):
    planted, cause = HEALTHY[name]
    diagnosis = verdict_of(danbi, planted)
    assert (diagnosis["cause"], diagnosis["trouble"]) == (cause, False), diagnosis["text"]
    assert "bottleneck" not in diagnosis["text"]


def test_a_loop_with_items_for_every_worker_is_not_blamed(danbi):
    danbi.example("mergesort").run("--stats", "stats.json", workers=1, count=50_000_000)
    diagnosis = json.loads((danbi.folder / "stats.json").read_text())["diagnosis"]
    assert diagnosis["cause"] in ("work", "balanced"), diagnosis["text"]


def test_a_sample_between_two_reports_of_a_compiled_loop_adds_no_items(danbi):
    planted = compiled_loop(1)
    stats, _ = planted.run(danbi)
    inner = next(queue for queue in stats["queues"] if queue["to"] == "fade.in")
    inner["item_seconds"] = 700 * stats["seconds"]
    (danbi.folder / "stats.json").write_text(json.dumps(stats))
    assert b"it holds 1 item," in planted.advice(danbi, "--workers", "1")


def test_a_lap_and_a_delay_take_at_least_their_kernels_time(danbi):
    planted = Planted(
        "feed > join > a > b > join.back, b > sink, feed > quick > other",
        workers=4,
        loops=ONE_LAP,
        capacity=4,
        a=stage(sleep=4000),
        b=stage(sleep=6000),
        other=library("flow.discard"),
    )
    stats, summary = planted.run(danbi)
    laps = next(queue["popped"] for queue in stats["queues"] if queue.get("feedback"))
    assert 0.85 * 0.010 <= stats["diagnosis"]["lap_seconds"] <= stats["seconds"] / laps * 1.001
    path = stats["critical_path"]
    assert [step["to"] for step in path["steps"]] == ["join.in", "a.in", "b.in", "sink.in"]
    # An item waits behind three others, and then goes round itself.
    assert 3 * 0.010 <= path["seconds"] <= 6 * stats["seconds"] / laps
    assert "from feed to sink" in summary
    assert "feed.out -> join.in" in planted.advice(danbi, "--workers", "1").decode()


@contextlib.contextmanager
def rivals(core, count):
    spin = ["taskset", "-c", core, "sh", "-c", "while :; do :; done"]
    processes = [subprocess.Popen(spin) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_the_same_code_is_the_same_work_on_a_busy_machine(danbi):
    planted = Planted(
        CHAIN, workers=1, feed=feed(items=50, lasts=10**9), a=stage(compute=3000), b=stage(sleep=1000)
    )
    core = str(min(os.sched_getaffinity(0)))
    planted.run(danbi)
    with rivals(core, 2):
        stats, summary = planted.run(danbi, ["taskset", "-c", core])
    assert stats["diagnosis"]["busy_machine"] and "The machine is busy" in summary
    assert stats["diagnosis"]["kernel"] == "a"

    compared = json.loads(danbi.succeed([danbi.program, "runs", "compare", "1", "2", "--json"]))
    kernels = {each["name"]: each for each in compared["kernels"]}
    assert kernels["a"]["after"]["work_seconds"] > 1.5 * 0.150
    for side in "before", "after":
        assert kernels["a"][side]["cpu_seconds"] == pytest.approx(0.150, rel=0.1)
        assert kernels["b"][side]["cpu_seconds"] < 0.050 / 2
        assert kernels["a"][side]["work_seconds"] - kernels["a"][side]["core_wait_seconds"] < 1.3 * 0.150
    assert any("Run 2: The machine is busy" in note for note in compared["notes"])


def test_too_many_workers_are_not_taken_for_a_busy_machine(danbi):
    planted = Planted(CHAIN, workers=4, a=stage(PARALLEL, compute=8000))
    _, summary = planted.run(danbi, ["taskset", "-c", min(os.sched_getaffinity(0))])
    assert "There are more workers than cores" in summary
