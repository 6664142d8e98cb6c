"""`danbi devices`, and what is said of a library that is missing."""

import json
import re
import tomllib

from harness import ROOT, queue, use
from parts import plug_in_radio


def listed(danbi, *words):
    devices = json.loads(danbi.succeed([danbi.program, "devices", *words, "--json"]))
    return [tuple(each[key] for key in ("kernel", "parameter", "value", "label")) for each in devices]


def test_the_devices_that_are_there_are_listed(danbi, server):
    plug_in_radio(danbi, file="air")
    radio = ("device", "driver=replay, serial=7", "A radio that replays a file")
    assert listed(danbi) == [
        ("audio.play", "device", "speakers", "Null Output"),
        ("audio.record", "device", "speakers.monitor", "Monitor of Null Output"),
        ("radio.receive", *radio),
        ("radio.transmit", *radio),
    ]
    assert danbi.command("devices", "audio.play").stdout == b"audio.play, device:\n  speakers  Null Output\n"


def test_no_devices_and_wrong_names(danbi):
    assert listed(danbi) == []
    result = danbi.command("devices", "audio.pley")
    assert result.returncode == 2 and "did you mean 'audio.play'" in result.stderr


def test_a_pack_of_the_user_runs_only_if_it_is_named(danbi):
    (danbi.folder / "lab").mkdir()
    (danbi.folder / "lab/pack.toml").write_text("""format = 2
        [[kernel]]
        name = "meter"
        params = { line = { type = "string", value = "", devices = "lines" } }
        [[kernel]]
        name = "lines"
        outputs = [{ name = "out", type = "u8" }]
        """)
    (danbi.folder / "lab/lines.c").write_text(r"""#include "lab_lines.gen.h"
        #include <string.h>
        danbi_status lab_lines_fire(const lab_lines_kernel *k)
        {
            memcpy(danbi_reserve_push(k->out, 8), "a\tb\xff\n\nc\n", 8);
            danbi_commit_push(k->out);
            return DANBI_DONE;
        }
        """)
    assert listed(danbi) == []
    assert listed(danbi, "lab") == [("lab.meter", "line", "a", "b\ufffd"), ("lab.meter", "line", "c", "c")]


def test_every_missing_library_is_named_with_a_package_that_the_debian_package_asks_for(danbi):
    danbi.environment["PKG_CONFIG_LIBDIR"] = str(danbi.folder)
    manifests = [tomllib.loads(path.read_text()) for path in ROOT.glob("plugins/*/pack.toml")]
    libraries = {
        name for pack in manifests for each in [pack, *pack["kernel"]] for name in each.get("libraries", [])
    }
    assert {"libzmq", "SoapySDR", "alsa", "zlib"} < libraries
    packaged = re.split(r'[\s()"]+', (ROOT / "resources/package/debian.cmake").read_text())
    text = use("ramp", "flow.ramp", "i8") + use("drop", "flow.discard", "i8") + queue("ramp.out", "drop.in")
    for library in libraries:
        result = danbi.graph(f'libraries = ["{library}"]\n{text}').attempt()
        named = re.search(rf"not installed: {library}; on Debian, install (\S+)\.", result.stderr)
        assert result.returncode == 3 and named and named[1] in packaged, result.stderr

    result = danbi.command("devices", "radio.receive", "--json")
    assert result.returncode == 2 and "install libsoapysdr-dev" in result.stderr
    danbi.succeed([danbi.program, "export", ROOT / "graphs/examples/synthesiser/synthesiser.danbi", "out"])
    assert "libpulse-dev" in danbi.execute(["make", "-C", "out"]).stderr
    assert "libpulse-dev" in danbi.execute(["cmake", "-S", "out", "-B", "out/build"]).stderr
