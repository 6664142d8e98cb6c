"""No command writes a file that it also reads, is made of, or writes for another purpose."""

import shlex

import pytest
from harness import queue, use

GRAPH = (
    'params = { input = "input.png", output = "-", log = "" }\n'
    + use("read", "io.read", "u8", path="$input")
    + '[[kernel]]\nname = "inner"\nuse = "./inner.danbi"\n'
    + use("write", "io.write", "u8", path="$output")
    + '[[kernel]]\nname = "own"\nparams = { words_path = "words", output_path = "$log" }\n'
    + 'buffers = { table = "table" }\n[[buffer]]\nname = "table"\ntype = "u8"\nfile = "table"\n'
    + queue("read.out", "inner.in")
    + queue("inner.out", "write.in")
)
FILES = {
    "input.png": "precious",
    "words": "precious",
    "table": "precious",
    "hosts": "localhost slots=2\n",
    "other.danbi": "format = 1\n",
    "limits.inc": "// precious\n",
    "absolute.h": "// precious\n",
    "inner.toml": 'format = 1\ninput = [{ name = "in", to = ["same.in"] }]\n'
    'output = [{ name = "out", from = "same.out" }]\n' + use("same", "mine.same"),
    "mine/pack.toml": 'format = 1\n[[kernel]]\nname = "same"\n'
    'inputs = [{ name = "in", type = "u8", pop = 1 }]\noutputs = [{ name = "out", type = "u8", push = 1 }]\n',
    "mine/same.c": '#include "mine_same.gen.h"\n'
    "danbi_status mine_same_fire(const mine_same_kernel *k, size_t n)\n"
    "{ __builtin_memcpy(k->out, k->in, n); return DANBI_OK; }\n",
}
SOURCES = ["graph.danbi", "own.c", "limits.inc", "absolute.h", "inner.toml", "mine/pack.toml", "mine/same.c"]


@pytest.fixture
def graph(danbi):
    (danbi.folder / "mine").mkdir()
    for name, text in FILES.items():
        (danbi.folder / name).write_text(text)
    (danbi.folder / "inner.danbi").symlink_to("inner.toml")
    (danbi.folder / "own.c").write_text(
        f'#include "own.gen.h"\n#include "limits.inc"\n#include "{danbi.folder}/absolute.h"\n'
        "danbi_status own_fire(const own_kernel *k) { return k ? DANBI_DONE : DANBI_OK; }\n"
    )
    return danbi.graph(GRAPH)


def in_shell(graph, rest):
    return graph.danbi.execute(["sh", "-c", f"{shlex.join(map(str, graph.command))} {rest}"])


def expect_refusal(graph, rest, file, status=2):
    before = (graph.danbi.folder / file).read_bytes()
    result = in_shell(graph, rest)
    assert result.returncode == status and "would overwrite it" in result.stderr, result.stderr
    assert (graph.danbi.folder / file).read_bytes() == before
    return result.stderr


@pytest.mark.parametrize("way", ["--stats ", "--trace ", "--param output=", "--param log=", ">> "])
def test_a_source_is_kept_under_any_name(graph, way):
    folder = graph.danbi.folder
    for file in [*SOURCES, "words"]:
        (folder / "soft").symlink_to(file)
        (folder / "hard").hardlink_to(folder / file)
        for name in (f"./{file}", "soft", "hard"):
            expect_refusal(graph, way + name, file)
        (folder / "soft").unlink()
        (folder / "hard").unlink()


def test_the_message_names_the_file_and_both_its_uses(graph):
    for rest, file, words in [
        ("--param output=graph.danbi", "graph.danbi", "graph.danbi is the graph itself, and 'write'"),
        ("--stats own.c", "own.c", "own.c is a source of the graph, and --stats"),
        ("--trace other.danbi", "other.danbi", "other.danbi is a graph, and --trace"),
        ("--param output=words", "words", "'own' reads it, and 'write'"),
        ("--param log=input.png", "input.png", "'read' reads it, and 'own'"),
        ("--stats table", "table", "a buffer reads it"),
        ("--ranks 1 --hostfile hosts --stats hosts", "hosts", "hosts is the hostfile"),
        ("--stats other < other", "other", "standard input reads it"),
        ("--stats other >> other", "other", "already written by"),
        ("--param output=other --trace ./other", "other", "already written by 'write', and --trace"),
    ]:
        (graph.danbi.folder / "other").write_text("precious")
        assert words in expect_refusal(graph, rest, file)


def test_a_clash_between_streams_fails_the_run(graph):
    expect_refusal(graph, "--param output=input.png", "input.png", status=1)
    expect_refusal(graph, ">> input.png", "input.png", status=1)
    expect_refusal(graph, "--param output=table", "table", status=1)


def test_files_that_do_not_exist_yet_clash_too(graph):
    (graph.danbi.folder / "dangling").symlink_to("new")
    for rest in ("--stats new --trace ./new", "--stats mine/../new --param output=dangling"):
        assert in_shell(graph, rest).returncode == 2
        assert not (graph.danbi.folder / "new").exists()


def test_devices_and_descriptors_may_be_shared(graph):
    assert in_shell(graph, "--stats /dev/null --trace /dev/null --param output=/dev/null").returncode == 0
    assert in_shell(graph, "--quiet --param output=/dev/stderr > both 2>&1").returncode == 0
    assert (graph.danbi.folder / "both").read_text().endswith("precious")


def test_a_report_may_go_to_a_standard_output_that_carries_no_items(graph):
    assert in_shell(graph, "--param output=copy --stats /dev/stdout > stats.json").returncode == 0
    assert '"finished"' in (graph.danbi.folder / "stats.json").read_text()
    expect_refusal(graph, "--stats /dev/stdout >> stats.json", "stats.json")


def test_the_history_is_guarded(graph):
    graph.run()
    history = ".data/danbi/runs.db"
    assert "is the history of runs" in expect_refusal(graph, f"--stats {history}", history)


@pytest.mark.parametrize("command", ["verify", "compare", "advise --stats stats.json"])
def test_other_commands_print_into_no_file_of_the_graph(graph, command):
    graph.run("--stats", "stats.json")
    graph.command = [graph.danbi.program, *command.split(), "graph.danbi"]
    for file in ["own.c", "graph.danbi", "input.png", *command.split()[2:]]:
        expect_refusal(graph, f">> {file}", file)
    expect_refusal(graph, "--param input=hosts >> hosts", "hosts")


def test_an_export_guards_its_files_too(graph):
    exported = graph.exported()
    expect_refusal(exported, "--stats words", "words")
    expect_refusal(exported, "--param output=input.png", "input.png", status=1)


def test_a_drawing_replaces_nothing_that_the_graph_needs(danbi, graph):
    (danbi.folder / "alias.dot").symlink_to("limits.inc")
    for name in ("input.png", "alias.dot"):
        before = (danbi.folder / name).read_bytes()
        result = danbi.command("draw", "graph.danbi", "-o", name)
        assert result.returncode == 2 and "the drawing would overwrite it" in result.stderr
        assert (danbi.folder / name).read_bytes() == before


def listing(danbi, **params):
    text = use("list", "io.list", path="notes") + use("write", "io.write_lines", **params)
    (danbi.folder / "notes").mkdir()
    (danbi.folder / "notes/a.txt").write_text("precious")
    return danbi.graph(text + queue("list.out_sizes", "write.in_sizes") + queue("list.out", "write.in"))


@pytest.mark.parametrize("flag", ["--stats", "--trace"])
def test_a_report_replaces_no_listed_file(danbi, flag):
    expect_refusal(listing(danbi), f"{flag} notes/a.txt", "notes/a.txt", status=1)
    assert [file.name for file in (danbi.folder / "notes").iterdir()] == ["a.txt"]


def test_a_listing_passes_over_the_runs_new_outputs(danbi):
    listing(danbi, path="notes/index.txt").run("--stats", "notes/stats.json")
    assert (danbi.folder / "notes/index.txt").read_text() == f"{danbi.folder}/notes/a.txt\n"
