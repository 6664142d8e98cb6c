"""table.group and the example log_report against plain Python."""

import collections
import csv
import json
import math
import os
import random
import signal
import subprocess

import pytest
from harness import queue, use
from records import Record

HIT = Record("hit", time="time", path=44, status="u16", bytes="i64", delay="f32")
FIELDS = {
    "time": "time",
    "status": "u16",
    "path": 44,
    "count": "u32",
    "sum_bytes": "i64",
    "mean_bytes": "f64",
}
FIELDS |= {
    "min_delay": "f32",
    "max_bytes": "i64",
    "sum_delay": "f64",
    "count_delay": "i32",
    "max_time": "time",
}
TALLY = Record("tally", **FIELDS)
SECOND = 10**9


def grouped(danbi, rows, tally=TALLY, **params):
    text = (
        "[params]\nroom = 10000\nwindow = 60.0\noffset = 0.0\nlateness = -1.0\nmemory = 8.0\n"
        + HIT.toml
        + tally.toml
    )
    settings = {name: f"${name}" for name in ("window", "offset", "lateness", "memory")}
    text += use("read", "io.read", "hit", path="-") + use(
        "group", "table.group", "hit", to="tally", **settings
    )
    text += use("write", "io.write", "tally", path="-")
    graph = danbi.graph(text + queue("read.out", "group.in", '"$room"') + queue("group.out", "write.in"))
    return graph.attempt(stdin=HIT.bytes_of(rows), **params)


def expected(rows, window=60, offset=0):
    groups = collections.defaultdict(list)
    for row in rows:
        start = math.inf if row[0] is None else row[0] - (row[0] - offset * SECOND) % (window * SECOND)
        groups[start, row[2], row[1].encode()].append(row)
    tallies = []
    for (start, status, path), members in sorted(groups.items()):
        sizes, delays = [row[3] for row in members], [row[4] for row in members if not math.isnan(row[4])]
        times = [None, None] if start == math.inf else [start, max(row[0] for row in members)]
        sums = (len(members), sum(sizes), sum(sizes) / len(sizes), min(delays, default=math.nan), max(sizes))
        tallies.append((times[0], status, path, *sums, sum(delays), len(delays), times[1]))
    return TALLY.bytes_of(tallies)


def hits(count):
    """Their times rise by a second a row from before 1970, and are up to 20 seconds late."""
    generator = random.Random(3)
    paths = ["", "/", "/a", "/é", "/" * 32, "/" * 31 + "a", "/" * 42 + "a", "/" * 43]
    return [
        (
            (i - 1000) * SECOND - generator.randrange(20 * SECOND),
            generator.choice(paths),
            generator.choice([200, 404]),
            generator.randrange(-(10**12), 10**12),
            generator.choice([math.nan, generator.randrange(-99, 99) / 8]),
        )
        for i in range(count)
    ]


def test_rows_may_come_in_any_order(danbi):
    rows = [*hits(20_000), (None, "/", 200, 1, 1.0)]
    random.Random(4).shuffle(rows)
    for params in ({}, {"memory": 0.01, "room": 7}, {"memory": 0, "workers": 1}):
        result = grouped(danbi, rows, **params)
        assert result.stdout == expected(rows), result.stderr
        assert f"`delay` is missing in {sum(math.isnan(row[4]) for row in rows)} of 20001" in result.stderr
    assert grouped(danbi, rows, window=3600, offset=-7).stdout == expected(rows, 3600, -7)
    assert grouped(danbi, []).stdout == b""


def test_groups_wait_in_the_folder_that_tmpdir_names(danbi):
    folder = danbi.folder / "spare"
    folder.mkdir()
    grouped(danbi, [])  # The compiler uses the folder too.
    os.utime(folder, (0, 0))
    danbi.environment["TMPDIR"] = str(folder)
    assert grouped(danbi, hits(100), memory=0).stdout == expected(hits(100))
    assert folder.stat().st_mtime > 0 and not list(folder.iterdir())


def test_windows_close_and_late_rows_are_counted(danbi):
    rows = hits(5000)
    rows[100] = (10**18, *rows[100][1:])  # One wrong clock closes nothing.
    for room in (10_000, 7):
        result = grouped(danbi, rows, lateness=20, room=room)
        assert result.stdout == expected(rows) and "late" not in result.stderr
        result = grouped(danbi, [*rows, *rows[:3]], lateness=20, room=room)
        assert result.stdout == expected(rows)
        assert (
            "record 5001, of 1969-12-31T23:4" in result.stderr
            and "3 of 5003 records came too late" in result.stderr
        )


def test_plain_numbers_are_one_column(danbi):
    tally = Record("tally", value="f32", count="u8")
    text = tally.toml + use("read", "io.read", "u8") + use("parse", "table.parse", "f32")
    text += use("group", "table.group", "f32", to="tally") + use("write", "io.write", "tally")
    text += queue("read.out", "parse.in") + queue("parse.out", "group.in") + queue("group.out", "write.in")
    found = danbi.graph(text).run(stdin=b"value\nNA\n0\n-0.1\n-0\n-nan\n")
    assert found == tally.bytes_of([(-0.1, 1), (0, 2), (math.nan, 2)])


def test_a_live_log_is_reported_as_it_comes(danbi):
    command = [*danbi.example("log_report").command, "--param", "input=-", "--param", "lateness=0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=danbi.environment, **pipes) as run:
        run.stdin.write(
            b"time,key\n2024-05-01 12:00,a\n2024-05-01 12:01,b\n2024-05-01 12:01,b\n2024-05-01 12:01,cut"
        )
        run.stdin.flush()
        assert run.stdout.readline() + run.stdout.readline() == b"time,key,count\n2024-05-01T12:00:00Z,a,1\n"
        run.send_signal(signal.SIGINT)
        assert run.stdout.read() == b"2024-05-01T12:01:00Z,b,2\n"


def test_mistakes_are_named(danbi):
    result = grouped(danbi, [(0, "", 0, 2**62, 0)] * 2)
    assert result.returncode == 1 and "`sum_bytes` comes to 9223372036854775808" in result.stderr
    result = grouped(danbi, [], Record("tally", total_bytes="i64"))
    assert result.returncode != 0 and "`total_bytes` is no field of the input" in result.stderr


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_log_report_counts_by_key_and_minute(danbi, ending):
    generator = random.Random(5)
    keys = ["/", "/a,b", 'say "hi"', "=SUM(A1)", "/é"]
    rows = [
        {
            "ip": "::1",
            "url": generator.choice(keys),
            "timestamp": f"2024-05-01T12:{generator.randrange(60):02}:07.5Z",
        }
        for _ in range(50_000)
    ]
    with (danbi.folder / f"log.{ending}").open("w", encoding="utf-8", newline="") as log:
        if ending == "csv":
            csv.writer(log).writerows([rows[0].keys(), *(row.values() for row in rows)])
        else:
            log.writelines(json.dumps(row) + "\n" for row in rows)
        log.write("junk\n")
    result = danbi.example("log_report").attempt(input=f"log.{ending}", output="report.jsonl")
    assert (
        f"log.{ending}, line {50_001 + (ending == 'csv')}: " in result.stderr
        and "1 of 50001 rows" in result.stderr
    )
    counts = collections.Counter((row["timestamp"][:17] + "00Z", row["url"]) for row in rows)
    report = [json.loads(line) for line in (danbi.folder / "report.jsonl").read_bytes().splitlines()]
    assert report == [
        {"time": time, "key": key, "count": count} for (time, key), count in sorted(counts.items())
    ]


def test_log_report_makes_up_a_log(danbi):
    report = list(csv.DictReader(danbi.example("log_report").run(count=500_000).decode().splitlines()))
    assert [row["key"] for row in report] == ["/", "/cart", "/search"] * 2
    assert sum(int(row["count"]) for row in report if row["time"] == "2024-05-01T12:00:00Z") == 400_000
