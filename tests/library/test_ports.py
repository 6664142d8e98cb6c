"""--input and --output, which tie a graph's own ports to files and pipes."""

import io
import json

import numpy as np
import pytest
import soundfile
from harness import use

ITEMS = np.arange(6, dtype="f4") / 8


@pytest.fixture
def half(danbi):
    """Halves x into y. The kernel has the name of a port, and the graph lies in another folder."""
    (danbi.folder / "graphs").mkdir()
    (danbi.folder / "graphs/half.danbi").write_text(
        "format = 2\n[params]\nrate = 0.0\nchannels = 0\n"
        '[[input]]\nname = "x"\nto = ["x.in"]\nsample_rate = "$rate"\nchannels = "$channels"\n'
        '[[output]]\nname = "y"\nfrom = "x.out"\n' + use("x", "math.scale", "f32", gain=0.5)
    )
    ITEMS.tofile(danbi.folder / "in.raw")
    return danbi.graph_file("graphs/half.danbi")


def test_raw_files_and_pipes(danbi, half):
    assert half.run("--input", "-", "--output", "y=-", stdin=ITEMS.tobytes()) == (ITEMS / 2).tobytes()
    half.run("--input", "x=in.raw", "--output", "./$a=b")
    assert (danbi.folder / "$a=b").read_bytes() == (ITEMS / 2).tobytes()
    assert half.run("--input", "in.raw", "--output", "y=") == b""
    half.run("--input", "in.raw", "--output", "raw:out.npy")
    assert (danbi.folder / "out.npy").read_bytes() == (ITEMS / 2).tobytes()


def test_the_name_chooses_the_format_and_descriptions_pass(danbi, half):
    half.run(
        "--input", "in.raw", "--output", "out.WAV", "--output", "y.encoding=float", rate=8000, channels=2
    )
    sound, rate = soundfile.read(danbi.folder / "out.WAV", dtype="float32")
    assert rate == 8000 and np.array_equal(sound, ITEMS.reshape(3, 2) / 2)

    flags = ["--input", "x.sample_rate=22050", "--input", "in.raw", "--output", "flac:-"]
    assert soundfile.info(io.BytesIO(half.run(*flags))).samplerate == 22050

    half.run("--input", "out.WAV", "--output", "out.npy")
    assert np.array_equal(np.load(danbi.folder / "out.npy"), sound / 2)
    differing = half.attempt("--input", "out.WAV", "--output", "out.npy", rate=44100)
    assert "is 44100, but" in differing.stderr and "says 8000" in differing.stderr


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("", 2, "add --input x=FILE --output y=FILE"),
        ("--input in.raw --output y.path2=a", 2, "add --output y=FILE"),
        ("--input z=in.raw", 2, "no input 'z'; it has x"),
        ("--input in.raw --input x=-", 2, "one file for its input 'x'"),
        ("--input in.raw --output - --input x.rate=1", 2, "no parameter 'rate'"),
        ("--input in.raw --output - --input x.channels=two", 2, "channels of the input 'x'"),
        ("--input in.raw --output - --input x.channels=3 --param channels=2", 2, "states channels = 2"),
        ("--input missing.raw --output -", 1, "missing.raw"),
        ("--input in.raw --output in.raw", 1, "in.raw"),
        ("--input in.raw --output graphs/half.danbi", 2, "the graph itself"),
    ],
)
def test_faults_name_their_cause(danbi, half, flags, status, cause):
    result = half.attempt(*flags.split())
    assert result.returncode == status and cause in result.stderr, result.stderr
    assert (danbi.folder / "in.raw").read_bytes() == ITEMS.tobytes()


def test_several_ports_and_other_types(danbi):
    graph = danbi.graph(
        "".join(f'[[input]]\nname = "{name}"\nto = ["add.in{i}"]\n' for i, name in enumerate("ab"))
        + '[[output]]\nname = "sum"\nfrom = "add.out"\n'
        + use("add", "math.add", "cf32")
    )
    for flags, cause in [
        ("--input in.raw", "so name one, as in a=in.raw"),
        ("--input a=- --input b=- --output -", "only one port"),
        ("--input a=a.wav --input b=- --output -", "'a' carries cf32, but io.read_audio takes only"),
    ]:
        result = graph.attempt(*flags.split())
        assert result.returncode == 2 and cause in result.stderr, result.stderr
    assert "no [[input]]" in danbi.graph("", "empty").attempt("--input", "-").stderr


def test_the_other_commands_tie_ports_too(danbi, half):
    ports = [half.graph, "--input", "in.raw", "--output", "out.raw"]
    assert json.loads(danbi.succeed([danbi.program, "verify", *ports, "--json"]))["items"] == 12
    assert not (danbi.folder / "out.raw").exists()

    stepped = danbi.execute([danbi.program, "debug", *ports, "--stats", "stats.json"], b"step x\ncontinue\n")
    assert stepped.returncode == 0, stepped.stderr
    assert (danbi.folder / "out.raw").read_bytes() == (ITEMS / 2).tobytes()
    danbi.succeed([danbi.program, "advise", *ports, "--stats", "stats.json", "--workers", "1"])


def test_an_export_takes_other_files_of_the_same_format(danbi, half):
    assert "--library" in danbi.command("export", half.graph, "out").stderr
    danbi.succeed([danbi.program, "export", half.graph, "out", "--input", "in.raw", "--output", "csv:-"])
    danbi.succeed(["make", "-j2", "-C", "out"])
    program = "out/build/half"
    assert danbi.succeed([program]).split()[:2] == [b"0", b"0.0625"]
    assert b"--input x=in.raw  (io.read)" in danbi.succeed([program, "--help"])

    danbi.succeed([program, "--input", "-", "--output", "y=a.tsv", "--param", "channels=3"], ITEMS.tobytes())
    assert np.array_equal(np.loadtxt(danbi.folder / "a.tsv", delimiter="\t"), ITEMS.reshape(2, 3) / 2)
    for flags, cause in [("y=a.npy", "exported with io.write_csv"), ("y.colour=1", "cannot set 'colour'")]:
        refused = danbi.execute([program, "--output", flags])
        assert refused.returncode == 2 and cause in refused.stderr, refused.stderr
