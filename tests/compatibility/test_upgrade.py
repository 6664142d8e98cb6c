"""What `danbi upgrade` does to files. test_format_1.py checks that the graphs keep their results."""

import pytest
from harness import queue, use

OLD = (
    "# mine\nformat = 1 # the first\n"
    + use("ramp", "flow.ramp", "f32", start=1, count=4)
    + "# three taps\n"
    + use("fir", "dsp.fir", "f32", taps=[1, 10, 100])
    + use("print", "io.write_numbers", "f32")
    + queue("ramp.out", "fir.in")
    + queue("fir.out", "print.in")
    + "[layout]\nfir = [240, 10] # the middle\n"
)
LEFT_ALONE = {
    "newer.danbi": ("format = 3\n", "format 3 is newer"),
    "broken.danbi": ("format = 1\n[[kernel", "not valid TOML"),
    "misspelt.danbi": (OLD.replace("params", "parms"), "did you mean 'params'"),
    "pyproject.toml": ("[project]\n", "unknown key 'project'"),
    "pack.toml": ("format = 1\ncolour = 1\n", "unknown key 'colour'"),
}


def test_only_upgrade_changes_the_format_and_only_once(danbi):
    file = danbi.folder / "real.danbi"
    file.write_text(OLD)
    file.chmod(0o640)
    (danbi.folder / "link.danbi").symlink_to(file)
    graph = danbi.graph_file("link.danbi")
    assert graph.run().split() == [b"321", b"432"]
    assert file.read_text() == OLD
    danbi.succeed([danbi.program, "fmt", "link.danbi"])
    formatted = file.read_text()
    assert "format = 1" in formatted and "edges" not in formatted

    danbi.succeed([danbi.program, "upgrade", "link.danbi"])
    lost = [line for line in formatted.splitlines() if line not in file.read_text().splitlines()]
    assert lost == ["format = 1 # the first", "params = { taps = [1, 10, 100] }", "params = {}"]
    assert file.read_text().startswith("# mine\nformat = 2 # the first\n")
    assert file.stat().st_mode & 0o777 == 0o640
    assert graph.run().split() == [b"321", b"432"]

    file.write_text(untidy := file.read_text().replace(" = ", "="))
    danbi.succeed([danbi.program, "upgrade", "link.danbi"])
    assert file.read_text() == untidy


def test_it_leaves_what_it_cannot_upgrade_and_goes_on(danbi):
    for name, (text, _) in LEFT_ALONE.items():
        (danbi.folder / name).write_text(text)
    (danbi.folder / "last.danbi").write_text(OLD)
    result = danbi.command("upgrade", "missing.danbi", *LEFT_ALONE, "last.danbi")
    missing, *refusals, last = result.stderr.splitlines()
    assert (result.returncode, last) == (2, "last.danbi is now in format 2")
    assert missing.startswith("missing.danbi: error: cannot read")
    for line, (name, (text, cause)) in zip(refusals, LEFT_ALONE.items(), strict=True):
        assert line.startswith(name) and cause in line and line.endswith("was not upgraded")
        assert (danbi.folder / name).read_text() == text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# format = 1\n  'format'=0x1# one\n", "# format = 1\n  'format'=2# one\n"),
        ("#:schema x\n", "#:schema x\nformat = 2\n"),
        ("", "format = 2\n"),
    ],
)
def test_a_manifest_changes_in_its_number_alone(danbi, old, new):
    rest = "note   = 'Mine'\n[[kernel]]\nname = 'k'\n[kernel.params]\nsample_rate = 5"
    (danbi.folder / "pack.toml").write_bytes((old + rest).replace("\n", "\r\n").encode("utf-16"))
    danbi.succeed([danbi.program, "upgrade", "pack.toml"])
    assert (danbi.folder / "pack.toml").read_text() == new + rest


def test_a_pack_of_the_users_with_a_built_in_name_keeps_its_parameters(danbi):
    (danbi.folder / "dsp").mkdir()
    (danbi.folder / "dsp/pack.toml").write_text(
        'format = 1\n[[kernel]]\nname = "fir"\ntypes = ["f32"]\nparams.taps = { type = "f32[]" }\n'
        'inputs = [{ name = "in", type = "f32" }]\noutputs = [{ name = "out", type = "f32" }]\n'
    )
    (danbi.folder / "old.danbi").write_text(OLD)
    for words in ["check", "old.danbi"], ["upgrade", "dsp/pack.toml", "old.danbi"], ["check", "old.danbi"]:
        danbi.succeed([danbi.program, *words])


def test_parameters_named_like_built_in_names_keep_their_meaning(danbi):
    text = "[params]\npi = 3\nmin = 20\nsample_rate = 100\nchannels = 1000\n"
    text += use("value", "flow.constant", "f32", value="$(pi + min + sample_rate + channels)", count=1)
    graph = danbi.graph(text + use("print", "io.write_numbers", "f32") + queue("value.out", "print.in"))
    assert graph.run() == b"1123\n"
