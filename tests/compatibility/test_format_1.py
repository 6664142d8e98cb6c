"""What users of format 1 have on their disks. If one of these fails, mend the product and not format-1/."""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, WORKERS

FIXTURE = Path(__file__).parent / "format-1"
OUTPUT = (FIXTURE / "expected/output.txt").read_bytes()


@pytest.fixture
def graph(danbi):
    shutil.copytree(FIXTURE, danbi.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".danbi"))
    (danbi.folder / ".data/danbi").mkdir(mode=0o700, parents=True)
    shutil.move(danbi.folder / "runs.db", danbi.folder / ".data/danbi")
    return danbi.graph_file("everything.danbi")


def expected(name):
    return json.loads((FIXTURE / f"expected/{name}.json").read_text())


def as_far_as(now, then, leaf=lambda value: value):
    """`now` without the fields that have been added since `then`."""
    if isinstance(then, dict):
        return {key: as_far_as(now[key], then[key], leaf) for key in then}
    if isinstance(then, list) and then and isinstance(then[0], dict):
        return [as_far_as(new, old, leaf) for new, old in zip(now, then, strict=True)]
    return leaf(now)


def runs(danbi, *words):
    return json.loads(danbi.succeed([danbi.program, "runs", *words, "--json"]))


def test_it_gives_the_same_bytes(graph):
    for workers in WORKERS:
        assert graph.run(workers=workers, warns=True) == OUTPUT
    assert graph.exported().run(warns=True) == OUTPUT


def test_it_gives_the_same_bytes_once_it_is_upgraded(danbi, graph):
    for name in "stage.danbi", "everything.danbi", "packs/house/pack.toml":
        danbi.succeed([danbi.program, "upgrade", name])
        assert "format = 2" in (danbi.folder / name).read_text()
        assert graph.run(warns=True) == OUTPUT


def test_it_has_no_problem_and_saves_unchanged(danbi, graph):
    for words in ["check", graph.graph], ["check", "packs/house/pack.toml"], ["fmt", "--check", graph.graph]:
        result = danbi.command(*words)
        assert (result.returncode, result.stderr) == (0, "")


def test_it_ends_with_the_same_statuses(danbi, graph):
    failed = graph.attempt(fail=True)
    assert failed.returncode == 1 and "asked to fail, with 42" in failed.stderr
    assert graph.attempt(count="many").returncode == 2
    assert graph.attempt("--strict", room=2).returncode == 4
    (danbi.folder / "shift.c").write_text("not C")
    assert graph.attempt().returncode == 3


def test_its_statistics_keep_their_fields(danbi, graph):
    graph.run("--stats", "stats.json", warns=True)
    now, then = json.loads((danbi.folder / "stats.json").read_text()), expected("show")["stats"]
    assert as_far_as(now, then, type) == as_far_as(then, then, type)
    for part, key in ("kernels", "name"), ("queues", "from"), ("queues", "to"), ("queues", "item_size"):
        assert [each[key] for each in now[part]] == [each[key] for each in then[part]]


def test_its_recorded_runs_are_read_and_added_to(danbi, graph):
    for name, words in {"list": [], "show": ["1"], "compare": ["1", "2"]}.items():
        assert as_far_as(runs(danbi, name, *words), expected(name)) == expected(name)
    graph.run(warns=True)
    newest, *older = runs(danbi, "list")["runs"]
    assert (newest["id"], newest["status"]) == (3, "finished")
    assert as_far_as(older, expected("list")["runs"]) == expected("list")["runs"]


def test_the_fixtures_make_every_call_of_the_c_api():
    """A new call needs a new fixture. The old ones stay as they are."""
    headers = ROOT / "runtime/include/danbi"
    calls = re.findall(r"^#define (danbi_\w+)\(", (headers / "kernel.h").read_text(), re.M)
    calls += re.findall(r"^static inline \w+ \*?(\w+)\(", (headers / "paper.h").read_text(), re.M)
    code = "".join(source.read_text() for source in FIXTURE.parent.glob("*/*.c"))
    assert len(calls) >= 28
    assert [call for call in calls if not re.search(rf"\b{call}\(", code)] == []


def test_the_calls_on_files_keep_their_meaning(danbi):
    shutil.copytree(
        FIXTURE.parent / "file-calls",
        danbi.folder,
        dirs_exist_ok=True,
        ignore=shutil.ignore_patterns(".danbi"),
    )
    for name in ("note.txt", "spare.txt", "found.txt"):
        (danbi.folder / name).write_text("old")
    graph = danbi.graph_file("note.danbi")
    graph.run()
    assert [(danbi.folder / name).read_text() for name in ("note.txt", "spare.txt")] == ["new", "old"]
    assert graph.attempt("--stats", "found.txt").returncode == 1
    assert (danbi.folder / "found.txt").read_text() == "old"


def reversed_keys(text):
    return re.sub(r'\{ (name = "\w+"), (type = "\w+") \}', r"{ \2, \1 }", text)


def long_tables(text):
    text = re.sub(r"^params = \{ (\w+ = [^,]*) \}\n\n", r"[kernel.params]\n\1\n\n", text, flags=re.M)
    return re.sub(r'\[\[output\]\]\nname = "out"', "[[ 'output' ]]\n\"name\" = '''out'''", text)


SAVED_AS = {
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "Notepad's Unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip().encode(),
    "other tables": lambda text: long_tables(reversed_keys(text)).encode(),
    "types in capitals": lambda text: re.sub(r'"[iuf]\d\d?(\[\])?"', lambda m: m[0].upper(), text).encode(),
    "types of C": lambda text: re.sub(r'"i(\d\d)\b', r'"int\1_t', text).replace("f64", "double").encode(),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_it_runs_and_formats_however_it_was_saved(danbi, graph, way):
    for name in "everything.danbi", "stage.danbi", "packs/house/pack.toml":
        file = danbi.folder / name
        file.write_bytes(SAVED_AS[way](file.read_text()))
    assert (danbi.folder / "everything.danbi").read_bytes() != (FIXTURE / "everything.danbi").read_bytes()
    assert graph.run(warns=True) == OUTPUT
    danbi.succeed([danbi.program, "fmt", "everything.danbi", "stage.danbi"])
    assert graph.run(warns=True) == OUTPUT


def test_utf16_with_no_mark_is_refused_with_the_fix(danbi, graph):
    file = danbi.folder / "everything.danbi"
    file.write_bytes(file.read_text().encode("utf-16-be"))
    result = graph.attempt()
    assert result.returncode == 2 and "with a byte-order mark; save the file as UTF-8" in result.stderr


def test_any_text_in_paths_labels_and_strings_stays_text(danbi, graph):
    odd = "단비 é'\"\\%s$(x);#*&<b>??/ я"
    inner = odd.replace("/", "")
    (danbi.folder / inner).mkdir()
    for name in "stage.danbi", "filter.c", "blocks.c", "weights.i16":
        shutil.move(danbi.folder / name, danbi.folder / inner)
    text = (danbi.folder / graph.graph).read_text().replace('"Ramp ↗"', json.dumps(odd))
    for name in "./stage.danbi", "blocks.c", "weights.i16":
        text = text.replace(f'"{name}"', json.dumps(f"./{inner}/{name}"))
    (danbi.folder / graph.graph).write_text(
        re.sub("title = .*", lambda _: f"title = {json.dumps(odd)}", text)
    )
    danbi.succeed([danbi.program, "fmt", graph.graph])

    assert graph.run(warns=True).splitlines()[:-1] == [*OUTPUT.splitlines()[:-2], odd.encode()]
    danbi.succeed([danbi.program, "draw", graph.graph, "-o", "graph.dot"])
    drawn = json.loads(danbi.succeed(["dot", "-Tjson", "graph.dot"]))["objects"]
    assert odd in [step.get("text") for node in drawn for step in node["_ldraw_"]]
