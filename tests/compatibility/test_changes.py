"""A record of changes that users have kept, and the hooks that it reaches."""

import shutil
from pathlib import Path

FIXTURE = Path(__file__).parent / "format-2"


def test_a_record_replays(danbi):
    shutil.copytree(FIXTURE, danbi.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".danbi"))
    result = danbi.graph_file("everything.danbi").attempt("--replay-changes", "changes.txt")
    assert result.returncode == 0 and "from 13 to 1 at firing 2" in result.stderr, result.stderr
    assert result.stdout.endswith(
        b"13 -1300 29 42\n35 -3500 7 8\n57 -5700 9 10\n79 -7900 11 12\n95 -9500 13 14\n"
    )
