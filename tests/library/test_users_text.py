"""Any script or punctuation stays text, and a kernel's file may be saved as people save it."""

import json
from xml.etree import ElementTree

import pytest
from harness import queue, toml, use

LINE = "a \"q\" 's' ??/ */ /* $(x) ${y} %s %1 <b>&amp; ]]> '); -- # ; : 비 😀 \u202e\uffff\x01\x85\t\\"
TEXT = LINE + "\n#error"
NAME = LINE.replace("/", "|")

SPELL = """#include "spell.gen.h"
#include "letters.h"

danbi_status spell_fire(const spell_kernel *k, size_t n)
{
    size_t done = 0;
    for (; done < n && LETTERS[k->first + done]; ++done) // é
        k->out[done] = LETTERS[k->first + done];
    return done < n ? danbi_done_after(k, done) : DANBI_OK;
}
"""


def spelling(danbi, text=TEXT, name="graph", source="spell.c"):
    (danbi.folder / source).write_text(SPELL)
    (danbi.folder / "letters.h").write_text("#define LETTERS k->params.text\n")
    quoted = toml(text)
    return danbi.graph(
        f"""name = {quoted}
note = {quoted}
params.text = {{ type = "string", value = {quoted}, note = {quoted} }}

[[kernel]]
name = "spell"
source = {toml(source)}
label = {quoted}
note = {quoted}
outputs = [{{ name = "out", type = "u8", push = 1, note = {quoted} }}]
params.text = "$text"
"""
        + use("same", "math.map", "u8", expression="x")
        + use("write", "io.write", "u8")
        + queue("spell.out", "same.in")
        + queue("same.out", "write.in"),
        name,
    )


def test_text_survives_c_statistics_and_the_history(danbi):
    graph = spelling(danbi, name=NAME, source=NAME + ".c")
    assert graph.run("--stats", "stats.json") == TEXT.encode()
    assert json.loads((danbi.folder / "stats.json").read_text())["status"] == "finished"
    assert graph.run(text=NAME) == NAME.encode()
    runs = json.loads(danbi.succeed([danbi.program, "runs", "list", "--json"]))["runs"]
    assert [(run["name"], run["graph"].endswith(NAME + ".danbi")) for run in runs] == [(TEXT, True)] * 2


def test_text_survives_svg(danbi):
    if not danbi.program.with_name("danbi-studio").exists():
        pytest.skip("the editor is not built")
    danbi.succeed([danbi.program, "draw", spelling(danbi, "<b>&amp;\x01]]>비").graph, "-o", "graph.svg"])
    texts = ElementTree.parse(danbi.folder / "graph.svg").getroot().itertext()
    assert "<b>&amp;]]>비" in "".join("".join(texts).split())  # each font has an element of its own


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("cp1252", "\r")])
def test_a_kernel_runs_and_exports_however_it_was_saved(danbi, encoding, line_end):
    graph = spelling(danbi, "word")
    (danbi.folder / "spell.c").write_bytes(SPELL.strip().replace("\n", line_end).encode(encoding))
    assert graph.run() == b"word"
    danbi.succeed([danbi.program, "export", graph.graph, "export"])
    assert list((danbi.folder / "export").rglob("letters.h"))


@pytest.mark.parametrize("name", ["spell.c", "letters.h"])
def test_a_kernel_in_utf16_is_refused_with_the_fix(danbi, name):
    graph, file = spelling(danbi), danbi.folder / name
    file.write_text(file.read_text(), "utf-16")
    result = graph.attempt()
    assert (
        result.returncode == 3
        and f"{name} is UTF-16, which no C compiler reads; save it as UTF-8" in result.stderr
    )
    file.write_text(file.read_text("utf-16"), "utf-16-le")
    assert f"{name} holds zero bytes, as UTF-16 does; save it as UTF-8" in graph.attempt().stderr
