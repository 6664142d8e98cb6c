"""Changes live parameters by name: through the protocol, `danbi set`, `danbi debug`, exports and ranks.

Runs start paused, so a change meets every item, and no result depends on timing.
"""

import base64
import itertools
import json
import os
import signal
import socket
import wave

import numpy as np
import pytest
from harness import Danbi, Program, queue, use
from viewer import Viewer, listening, paused

BAND = """format = 2
[params]
level = { value = 1.0, max = 12 }
trim = 1.0
[[input]]
name = "in"
to = ["amp.in"]
[[output]]
name = "out"
from = "amp.out"
""" + use("amp", "math.scale", "f32", gain="$(level * trim)")

MINE = r"""#include "mine.gen.h"
#include <string.h>
danbi_status mine_check_change(const mine_kernel *k)
{
    return k->params.add == 13 ? danbi_fail(k, "13 is unlucky") : DANBI_OK;
}
danbi_status mine_fire(const mine_kernel *k, size_t n)
{
    const float sign = strcmp(k->params.mode, "minus one") == 0 ? -1 : 1;
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->params.on ? sign * k->in[i] + k->params.add + k->params.more_count : 0;
    return DANBI_OK;
}
"""

WATCH = r"""#include "watch.gen.h"
danbi_status watch_fire(const watch_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->params.centre;
    return DANBI_OK;
}
"""


def chain(*names):
    return "".join(queue(f"{a}.out", f"{b}.in") for a, b in zip(names, names[1:]))


def radio(live):
    """Tunes a stream around 100 MHz, and writes the centre frequency that a kernel downstream sees."""
    return (
        use("iq", "io.read", "cf32", path="iq.raw", sample_rate=1e6, centre_frequency=100e6)
        + use("tune", "dsp.mixer", "cf32", frequency="$(-offset)")
        + f"""[[kernel]]
name = "watch"
inputs = [{{ name = "in", type = "cf32", pop = 1 }}]
outputs = [{{ name = "out", type = "f64", push = 1 }}]
params = {{ centre = {{ value = "$(in.centre_frequency)", live = {str(live).lower()} }} }}
"""
        + use("centres", "io.write", "f64", path="centres")
        + chain("iq", "tune", "watch", "centres")
    )


RIG = (
    """format = 2
[params]
gain = { value = 1.0, min = -1, max = 10, note = "How loud" }
mode = { value = "plus", choices = ["plus", "minus one"] }
taps = [1.0, 0.0]
offset = 0.0
n = 8
spare = 1
"""
    + use("one", "flow.constant", "f32", value=1, count="$n")
    + use("louder", "math.scale", "f32", gain="$gain")
    + use("band", "./band.danbi", level="$(2 * gain)")
    + use("low", "dsp.fir", "f32", taps="$taps")
    + """[[kernel]]
name = "mine"
inputs = [{ name = "in", type = "f32", pop = 1 }]
outputs = [{ name = "out", type = "f32", push = 1 }]
params.add = { value = 0, min = 0, live = true }
params.mode = { value = "$mode", live = true }
params.on = { value = true, live = true }
params.more = { type = "i16[]", value = [], max = 9, live = true }
params.still = 1
"""
    + use("write", "io.write", "f32", path="out")
    + chain("one", "louder", "band", "low", "mine", "write")
    + radio(live=True)
)


def written(program, name="out", dtype="f4"):
    return np.fromfile(program.danbi.folder / name, dtype).tolist()


def set_up(danbi, text):
    for name, content in {"rig.danbi": text, "band.danbi": BAND, "mine.c": MINE, "watch.c": WATCH}.items():
        (danbi.folder / name).write_text(content)
    np.ones(4, "c8").tofile(danbi.folder / "iq.raw")
    return danbi.graph_file("rig.danbi")


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    return set_up(Danbi(tmp_path_factory.mktemp("rig")), RIG)


def test_hello_lists_what_is_live(rig):
    with paused(rig, "--param", "gain=0x2") as viewer:
        viewer.finish()
    gain, mode, *_ = viewer.hello["params"]
    assert gain == {"name": "gain", "type": "f64", "value": "2", "min": -1, "max": 10, "note": "How loud"}
    assert mode["choices"] == ["plus", "minus one"]
    assert [name for name in viewer.values if "." not in name] == ["gain", "mode", "taps", "offset"]
    known = {"louder.gain": "2", "band.level": "4", "band.trim": "1", "band/amp.gain": "4", "low.taps": "1,0"}
    assert known.items() <= viewer.values.items()
    assert float(viewer.values["watch.centre"]) == 100e6
    assert not {"one.count", "mine.still"} & set(viewer.values)


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        (["gain=3"], 18),
        (["louder.gain=3"], 6),
        (["louder.offset=1"], 4),
        (["band.level=5"], 5),
        (["band.trim=5"], 10),
        (["band/amp.gain=7", "louder.gain=2"], 14),
        (["band.level=5", "band.trim=2"], 10),
        (["louder.gain=9 band/amp.gain=9", "gain=1"], 2),
        (["louder.gain=9 gain=2"], 36),
        (["taps=1,2"], 6),
        (['low.taps="[0.5, 4]"'], 9),
        (["low.taps=3,3", "taps=1,1"], 4),
        (['mode="minus one" mine.add=5'], 3),
        (["mine.more=1,2,3"], 5),
        (["mine.on=false"], 0),
    ],
)
def test_a_name_reaches_its_kernels_and_the_latest_change_wins(rig, lines, last):
    with paused(rig) as viewer:
        for line in lines:
            assert isinstance(viewer.set(line), dict)
        viewer.finish()
    assert written(rig)[1:] == [last] * 7


REFUSALS = {
    "gain=11": "cannot set 'gain': it must be at most 10, not 11",
    "gain=7": "cannot set 'gain': parameter level of band must be at most 12, not 14",
    "gain=loud": "cannot set 'gain': it takes a number, such as 0.5, not 'loud'",
    "louder.gain=nan": "cannot set 'louder.gain': it takes only finite numbers",
    "taps=1,-inf": "cannot set 'taps': it takes only finite numbers",
    "mode=times": """cannot set 'mode': it must be one of "plus", "minus one", not "times\"""",
    "mine.add=-1": "cannot set 'mine.add': it must be at least 0, not -1",
    "mine.add=0.5": "cannot set 'mine.add': it takes a whole number, not '0.5'",
    "mine.more=1,10": "cannot set 'mine.more': it must be at most 9 in each of its items",
    "gain=2 mine.add=13": "13 is unlucky",
    "gain=2 gian=2": "cannot set 'gian': there is no such parameter; did you mean 'gain'?",
    "louder.gian=2": "did you mean 'louder.gain'?",
    "n=2": "cannot set 'n': it is not live, since it sets 'count' of 'one', which is not live",
    "one.count=2": "cannot set 'one.count': 'one' has no live parameter of that name; it has value",
    "mine.still=2": "it is not live; 'mine' has the live parameters add, mode, on, more",
    "spare=2": "cannot set 'spare': it is not live, since no kernel uses it",
    "taps=1,2,3": "cannot set 'taps': it must keep its 2 items",
    "low.taps=1": "cannot set 'low.taps': it must keep its 2 items",
    "gain": "expected NAME=VALUE, not 'gain'",
    'mode="plus': "the value of 'mode' lacks its closing quote",
    "taps=" + "1," * 600_000: "a command has at most 1048576 bytes",
}


def test_a_fraction_for_a_whole_number_of_the_graph_says_how_to_allow_it(danbi):
    text = "format = 2\nparams = { gain = 1 }\n" + use("one", "flow.constant", "f32", value="$gain", count=8)
    with paused(
        set_up(danbi, text + use("write", "io.write", "f32", path="out") + chain("one", "write"))
    ) as viewer:
        assert "with a point, such as 1.0" in viewer.set("gain=0.5")
        assert "point" not in viewer.set("gain=loud")
        viewer.finish()


def test_a_refusal_names_its_cause_and_changes_nothing(rig):
    with paused(rig) as viewer:
        for line, reason in REFUSALS.items():
            assert reason in viewer.set(line)
        assert Viewer(rig.danbi.folder / "run.sock").values == viewer.values
        viewer.finish()
    assert written(rig) == [2] * 8


def test_check_says_what_is_live_and_why_not(rig):
    table = rig.danbi.succeed([rig.danbi.program, "check", "--live", "rig.danbi"]).decode()
    rows = {name: verdict for name, _, verdict in (line.split(None, 2) for line in table.splitlines()[1:])}
    assert rows["n"] == "no: it sets 'count' of 'one', which is not live"
    with paused(rig) as viewer:
        viewer.finish()
    assert [name for name, verdict in rows.items() if verdict == "yes"] == list(viewer.values)


def test_every_viewer_is_told_all_that_has_changed(rig):
    with paused(rig) as viewer:
        other = Viewer(rig.danbi.folder / "run.sock")
        values = viewer.set("gain=2.50")
        assert values == {"gain": "2.5", "louder.gain": "2.5", "band.level": "5", "band/amp.gain": "5"}
        news = other.next("changed")
        assert (news["answer"], len(news["values"])) == (False, 4)
        assert viewer.set("gain=2.5") == {}
        viewer.finish()


def test_a_flood_is_answered_in_order_and_the_last_value_stands(rig):
    with paused(rig) as viewer:
        viewer.send("\n".join(f"set mine.add={i}" for i in range(2000)))
        answers = [viewer.next("changed", "refused")["type"] for _ in range(2000)]
        viewer.finish()
    assert [i for i, answer in enumerate(answers) if answer == "refused"] == [13]
    assert written(rig) == [2001] * 8


def test_more_setters_than_there_may_be_viewers_wait_their_turns(rig):
    with paused(rig) as viewer:
        links = [socket.socket(socket.AF_UNIX) for _ in range(40)]
        for i, link in enumerate(links):
            link.connect(str(rig.danbi.folder / "run.sock"))
            link.sendall(b"set mine.add=%d\n" % (100 + i))
            link.shutdown(socket.SHUT_WR)
        for link in links:
            with link:
                assert b'"answer": true' in link.makefile("rb").read()
        viewer.finish()
    assert written(rig) == [141] * 8


def test_tuning_moves_the_centre_frequency_downstream(rig):
    with paused(rig) as viewer:
        assert float(viewer.set("offset=1e5")["watch.centre"]) == 100.1e6
        viewer.set("tune.frequency=-2e5")
        centres = {each["to"]: each.get("centre_frequency") for each in viewer.finish()["queues"]}
    assert (centres["tune.in"], centres["watch.in"]) == (100e6, 100.2e6)
    assert written(rig, "centres", "f8") == [100.2e6] * 4


def test_a_centre_frequency_stays_if_a_kernel_cannot_follow_it(danbi):
    program = set_up(danbi, "format = 2\n[params]\noffset = 0.0\n" + radio(live=False))
    with paused(program) as viewer:
        assert "centre frequency of the stream into 'watch', which cannot follow" in viewer.set("offset=1")
        viewer.finish()
    assert written(program, "centres", "f8") == [100e6] * 4


def test_the_command_sets_lists_and_leaves_a_pause_alone(rig):
    def command(*words):
        result = rig.danbi.command("set", "run.sock", *words)
        return result.returncode, result.stdout.decode() + result.stderr

    with listening(rig, "--paused"):
        assert command("gain=-1", "mode=minus one") == (0, "")
        assert command("gain=2", "gian=1")[0] == 2
        assert command("gain") == (2, "danbi: error: expected NAME=VALUE, not 'gain'\n")
        status, table = command()
        assert status == 0
        assert " ".join(table.splitlines()[1].split()) == "gain -1 f64 from -1 to 10 How loud"
        Viewer(rig.danbi.folder / "run.sock").finish()
    assert written(rig) == [-2] * 8
    assert command("gain=2")[0] == 2


def test_the_command_gives_up_on_a_suspended_run_and_changes_nothing(rig):
    with listening(rig, "--paused") as process:
        viewer = Viewer(rig.danbi.folder / "run.sock")
        viewer.send("pause")
        process.send_signal(signal.SIGSTOP)
        result = rig.danbi.command("set", "run.sock", "gain=2")
        process.send_signal(signal.SIGCONT)
        viewer.finish()
    assert (result.returncode, "nothing was changed" in result.stderr) == (2, True)
    assert written(rig) == [2] * 8


def test_the_debugger_sets_and_the_history_replays(rig):
    danbi = rig.danbi
    script = b"break louder firing 4\ncontinue\nset louder.gain=3 # a comment\nset\n"
    result = danbi.execute([danbi.program, "debug", "rig.danbi"], script)
    assert result.returncode == 0, result.stderr
    assert "band/amp.gain" in result.stderr
    assert written(rig) == [2] * 4 + [6] * 4

    changes = danbi.succeed([danbi.program, "runs", "changes"])
    assert b"\nlouder 4 gain=3\n" in changes
    assert json.loads(danbi.succeed([danbi.program, "runs", "show", "--json"]))["changes"] == changes.decode()
    assert b"louder 4 gain=3" in danbi.succeed([danbi.program, "runs", "show"])
    rig.run()
    assert danbi.succeed([danbi.program, "runs", "changes"]) == b""
    (danbi.folder / "changes").write_bytes(changes)
    rig.run("--replay-changes", "changes")
    assert written(rig) == [2] * 4 + [6] * 4


def test_a_replay_is_held_to_the_bounds_and_moves_the_statistics(rig):
    folder = rig.danbi.folder
    for line, reason in (("mine 0 add=-1", "at least 0"), ("low 0 taps=1,2,3", "keep its 2 items")):
        (folder / "changes").write_text(line)
        result = rig.attempt("--replay-changes", "changes")
        assert (result.returncode, reason in result.stderr) == (2, True), result.stderr
    (folder / "changes").write_text("tune 1 frequency=-5")
    rig.run("--replay-changes", "changes", "--stats", "stats")
    queues = json.loads((folder / "stats").read_text())["queues"]
    assert [each["centre_frequency"] for each in queues if each["to"] == "watch.in"] == [100e6 + 5]


def test_a_kernel_that_waits_for_a_header_gets_what_was_set_meanwhile(danbi):
    text = "format = 2\n[params]\ngain = 1.0\n" + use("read", "io.read_audio", "f32", path="sound")
    text += use("louder", "math.scale", "f32", gain="$(gain * in.channels)")
    text += use("write", "io.write", "f32", path="out") + chain("read", "louder", "write")
    program = set_up(danbi, text)
    with wave.open(str(danbi.folder / "half.wav"), "wb") as sound:
        sound.setparams((2, 2, 8000, 0, "NONE", ""))
        sound.writeframes(np.full(4, 1 << 14, "i2").tobytes())
    os.mkfifo(danbi.folder / "sound")
    pipe = os.open(danbi.folder / "sound", os.O_RDWR)
    with listening(program, "--record-changes", "changes"):
        assert danbi.command("set", "run.sock", "gain=3").returncode == 0
        os.write(pipe, (danbi.folder / "half.wav").read_bytes())
        os.close(pipe)
    assert written(program) == [3] * 4
    assert "\nlouder 0 gain=6\n" in (danbi.folder / "changes").read_text()


def test_items_that_come_after_a_change_meet_it_in_a_filter_that_was_waiting(danbi):
    text = "format = 2\n[params]\nlevel = 0.0\n" + use("read", "io.read", "f32", path="items")
    text += use("sift", "math.filter", "f32", expression="x > a", a="$level")
    text += use("write", "io.write", "f32", path="sifted") + chain("read", "sift", "write")
    program = set_up(danbi, text)
    for name in "items", "sifted":
        os.mkfifo(danbi.folder / name)
    items, sifted = (os.open(danbi.folder / name, os.O_RDWR) for name in ("items", "sifted"))
    with listening(program):
        for level in range(1, 4):
            assert danbi.command("set", "run.sock", f"level={level}").returncode == 0
            os.write(items, np.array([level, level + 0.5], "f4").tobytes())
            assert np.frombuffer(os.read(sifted, 64), "f4").tolist() == [level + 0.5]
        os.close(items)
    os.close(sifted)


def test_an_export_is_held_to_the_bounds_and_can_be_set(rig):
    program = rig.exported()
    for params, reason in (
        ({"gain": 11}, "parameter 'gain' must be at most 10, not 11"),
        ({"gain": "nan"}, "parameter 'gain' must be at least -1, not nan"),
        ({"gain": 7}, "parameter level of band must be at most 12, not 14"),
        ({"mode": "times"}, "parameter 'mode' must be one of"),
    ):
        result = program.attempt(**params)
        assert (result.returncode, reason in result.stderr) == (2, True), result.stderr
    with paused(program) as viewer:
        viewer.set("gain=3")
        viewer.finish()
    assert written(rig) == [18] * 8


def test_a_change_reaches_other_ranks_and_their_refusal_comes_back(danbi):
    text = "format = 2\n[params]\ngain = 1.0\n" + use("one", "flow.constant", "f32", value=1, count=-1)
    text += use("louder", "math.scale", "f32", gain="$gain") + "rank = 1\n"
    text += RIG[RIG.index('[[kernel]]\nname = "mine"') : RIG.index("params.still")].replace("$mode", "plus")
    text += "rank = 1\n" + use("write", "io.write", "f32", path="out")
    text += use("pace", "flow.throttle", "f32", rate=1000) + chain("one", "louder", "mine", "pace", "write")
    rig = set_up(danbi, text)
    with listening(Program(danbi, [*rig.command, "--ranks", 2, "--workers", 1]), status=130):
        viewer = Viewer(danbi.folder / "run.sock")
        assert "13 is unlucky" in viewer.set("gain=2 mine.add=13")
        assert viewer.set("gain=3") == {"gain": "3", "louder.gain": "3"}
        viewer.send("probe 1 write.in 1 0")
        while viewer.next("probe")["bytes"] != base64.b64encode(np.float32(3).tobytes()).decode():
            pass
        viewer.send("stop")
    assert [value for value, _ in itertools.groupby(written(rig))] in ([1, 3], [3])
