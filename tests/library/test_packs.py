"""What a manifest can say, users' own packs, `danbi kernels` and `danbi new`."""

import json
import re

import pytest
from harness import ROOT, queue, use


def printed(danbi, *words):
    return danbi.succeed([danbi.program, *words]).decode()


def test_each_pack_has_a_page_that_is_current(danbi):
    packs = [pack["name"] for pack in json.loads(printed(danbi, "kernels", "--json"))["packs"]]
    pages = {page.stem: page.read_text() for page in (ROOT / "docs/library").iterdir()}
    assert pages == {
        pack: printed(danbi, "kernels", pack, "--markdown") for pack in packs
    }, "run: ./run pages"
    index = (ROOT / "docs/library.md").read_text()
    assert all(f"(library/{pack}.md)" in index for pack in packs)


def test_every_kernel_is_documented_and_valid(danbi):
    packs = json.loads(printed(danbi, "kernels", "--json"))["packs"]
    assert {"io", "flow", "math", "codec"} <= {pack["name"] for pack in packs}
    for pack in packs:
        printed(danbi, "check", f"{pack['folder']}/pack.toml")
        for kernel in pack["kernels"]:
            assert kernel["note"] and all(param["note"] for param in kernel["params"]), kernel["name"]


def test_kernels_lists_shows_and_suggests(danbi):
    listed = printed(danbi, "kernels", "flow")
    assert "flow.head" in listed and "math." not in listed
    page = printed(danbi, "kernels", "keep")
    assert "parallel block kernel" in page and "pop one_in" in page and "At least 1" in page
    result = danbi.command("kernels", "flow.haed")
    assert result.returncode == 2 and "did you mean 'flow.head'" in result.stderr


def test_kernels_searches_as_the_palette_does(danbi):
    assert printed(danbi, "kernels", "--search", "tone").startswith("flow.sine ")
    best = printed(danbi, "kernels", "--search", "low pass").splitlines()[0]
    assert best.startswith("dsp.fir ") and 'design = "lowpass"' in best
    assert danbi.command("kernels", "--search", "qqqq").returncode == 2


def test_each_block_of_gnu_radio_in_the_manual_finds_its_kernel(danbi):
    table = (ROOT / "docs/library.md").read_text().partition("## From GNU Radio")[2]
    listed = dict(re.findall(r"^\| (.+?) \| `(\w+\.\w+)` \|", table, re.MULTILINE))
    found = {block: danbi.command("kernels", "--search", block).stdout.split()[:1] for block in listed}
    assert len(listed) > 30
    assert found == {block: [kernel.encode()] for block, kernel in listed.items()}


def test_a_new_graph_runs_and_replaces_nothing(danbi):
    printed(danbi, "new", "a folder/first")
    printed(danbi, "new", "a folder/second.danbi")
    assert danbi.graph_file("a folder/second.danbi").run(count=3) == b"1\n4\n9\n"
    printed(danbi, "fmt", "--check", "a folder/first.danbi")
    result = danbi.command("new", "a folder/first")
    assert result.returncode == 2 and "exists already" in result.stderr


def test_a_pack_neither_hides_a_built_in_one_nor_lacks_a_file_unnoticed(danbi):
    assert "would hide the built-in one" in danbi.command("new", "--pack", "io").stderr
    printed(danbi, "new", "--pack", "mine")
    (danbi.folder / "mine/square.c").unlink()
    result = danbi.command("check", "mine/pack.toml")
    assert result.returncode == 2 and "square.c is missing" in result.stderr


@pytest.mark.parametrize("place", ["mine", "packs/mine", "elsewhere/mine"])
def test_a_new_pack_is_found_beside_a_broken_one(danbi, place):
    danbi.environment["DANBI_PATH"] = f"/no such folder:{danbi.folder}/elsewhere"
    printed(danbi, "new", "--pack", place)
    (danbi.folder / "broken").mkdir()
    (danbi.folder / "broken/pack.toml").write_text("format = 1\n[[kernel]\n")
    text = use("ramp", "flow.ramp", "f64", count=3) + use("square", "mine.square", "f64")
    text += (
        use("print", "io.write_numbers", "f64")
        + queue("ramp.out", "square.in")
        + queue("square.out", "print.in")
    )
    assert danbi.graph(text).run() == b"0\n1\n4\n"
    result = danbi.command("kernels")
    assert (
        result.returncode == 0 and b"mine.square" in result.stdout and "broken/pack.toml:2:" in result.stderr
    )
    assert danbi.command("kernels", "broken").returncode == 2


@pytest.mark.parametrize(
    ("kernel", "cause"),
    [
        (use("k", "flow.keep", "i8", one_in=0), "it must be at least 1, not 0"),
        (use("k", "flow.noise", "i8", distribution="pink"), 'it must be "uniform" or "normal", not "pink"'),
        (use("k", "flow.split", "i8", weights=[1, 0]), "it must be at least 1, not 0"),
        (use("k", "flow.split", "i8", weights=[]), "the number of ports 'out' of 'k': it must be at least 1"),
        (use("k", "flow.split", "i8", weights=[2**62] * 2), "the sum of 'weights' overflows"),
        (use("k", "math.add", "i8", ways="$n"), "must be written out"),
        (use("k", "flow.convert", "i8", to="text"), 'not "text"'),
        (use("k", "flow.ramp", "i8", step=0.5), "expected i64"),
    ],
)
def test_check_holds_values_to_the_manifest(danbi, kernel, cause):
    danbi.graph("[params]\nn = 2\n" + kernel)
    result = danbi.command("check", "graph.danbi")
    assert result.returncode == 2 and cause in result.stderr


def test_an_export_holds_its_parameters_to_the_manifest(danbi):
    text = '[params]\nn = 2\nshape = "normal"\n' + use(
        "noise", "flow.noise", "i8", count="$n", distribution="$shape"
    )
    program = danbi.graph(text + use("write", "io.write", "i8") + queue("noise.out", "write.in")).exported()
    assert len(program.run(n=5)) == 5
    for params, cause in [({"n": -2}, "count of noise must be at least -1"), ({"shape": "pink"}, "one of")]:
        result = program.attempt(**params)
        assert result.returncode == 2 and cause in result.stderr


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('inputs = [{ name = "in", type = "$other" }]', "'other' is no parameter"),
        ("params.n = { value = 1, fixed = true, live = true }", "'n' is fixed, so it cannot be live"),
        ('params.path = { value = "", live = true }', "'path' is a path, so it cannot be live"),
        ('params.name = { value = "", devices = "lister" }', "the pack has no kernel 'lister'"),
        ("params.n = { value = 3, choices = [1, 2] }", "it must be 1 or 2, not 3"),
        ('inputs = [{ name = "in", type = "$type.half" }]', "a type has no '.half'"),
        ('types = ["i8"]\ninputs = [{ name = "in", type = "$type.complex" }]', "complex form of i8"),
        (
            'inputs = [{ name = "in", type = "u8", count = "$n" }]\nparams = { n = 2 }',
            "only on fixed parameters",
        ),
        ('params = { n = { type = "i64", fixed = true } }', "needs a default value"),
        ("params = { n = { value = 0, min = 1 } }", "at least 1, not 0"),
        ('params = { n = { value = 0, choices = ["a"] } }', "each of the 'choices' must be an integer"),
    ],
)
def test_check_finds_the_faults_of_a_manifest(danbi, lines, cause):
    (danbi.folder / "mine").mkdir()
    (danbi.folder / "mine/pack.toml").write_text(f'format = 1\n[[kernel]]\nname = "k"\n{lines}\n')
    result = danbi.command("check", "mine/pack.toml")
    assert result.returncode == 2 and cause in result.stderr
