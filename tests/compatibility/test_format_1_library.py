"""Library kernels whose names or defaults have changed give, in format 1, what they gave.

format-1-library.json holds the results of the last version that read only format 1. It never changes.
"""

import json
import wave
from pathlib import Path

import numpy as np
from harness import DTYPES, queue, use

TAPS = [1, -2, 3, 0.5, 4]
PARAMS = '[params]\nflip = true\nstep = 3\nshape = "root_raised_cosine"\nhertz = 8000\ninput = "stereo.wav"\n'
SOURCES = {
    "real": ("flow.sine", "f32", {"frequency": 5000, "count": 60}),
    "complex": ("flow.sine", "cf32", {"frequency": 700, "rate": "$hertz", "count": 30}),
    "noise": ("flow.noise", "f32", {"count": 60}),
    "long": ("flow.noise", "f32", {"count": 320}),
    "stereo": ("io.read_audio", "f32", {"path": "$input", "rate": 22050}),
    "table": ("io.read_csv", "f32", {"path": "table.csv"}),
    "matrix": ("io.read_npy", "f32", {"path": "matrix.npy"}),
}
# Each has its sources, its kernel, its output's type and its parameters. An earlier case may be a source.
CASES = {
    "taps": ("noise", "dsp.fir", "f32", {"taps": TAPS}),
    "flipped": ("noise", "dsp.fir", "f32", {"taps": TAPS, "reversed": "$flip", "decimation": "$step"}),
    "sparse": ("noise", "dsp.fir", "f32", {"taps": TAPS, "decimation": 11}),
    "many_taps": ("long", "dsp.fir", "f32", {"taps": [n % 7 / 50 for n in range(300)]}),
    "lowpass": ("real", "dsp.fir", "f32", {"design": "lowpass", "length": 20, "cutoff": 0.1}),
    "off_centre": ("noise", "dsp.fir", "f32", {"design": "highpass", "length": 21, "middle": 6}),
    "turned": ("noise", "dsp.fir", "f32", {"design": "lowpass", "length": 21, "middle": 6, "reversed": True}),
    "pulse": ("noise", "dsp.fir", "f32", {"design": "$shape", "length": 21, "sample_rate": 2}),
    "columns": ("table", "dsp.fir", "f32", {"taps": [1, 2]}),
    "rows": ("matrix", "dsp.fir", "f32", {"taps": [1, 2]}),
    "complex_taps": ("complex", "dsp.complex_fir", "cf32", {"taps": [1j, 2, 3 - 1j], "decimation": 4}),
    "up": ("long", "dsp.resample", "f32", {"interpolation": 2, "decimation": 9}),
    "down": ("noise", "dsp.resample", "f32", {"interpolation": 3, "decimation": 2, "lobes": 20}),
    "own_taps": ("noise", "dsp.resample", "f32", {"interpolation": 2, "decimation": 7, "taps": TAPS}),
    "analytic": ("real", "dsp.hilbert", "cf32", {"length": 41}),
    "recursive": ("real", "dsp.iir", "f32", {"design": "lowpass"}),
    "in_hertz": ("noise", "dsp.iir", "f32", {"design": "highpass", "sample_rate": 4}),
    "blocked": ("real", "dsp.dc_block", "f32", {}),
    "soft": ("noise", "dsp.deemphasis", "f32", {}),
    "shifted": ("real", "dsp.mixer", "cf32", {"frequency": 1.125}),
    "sent": ("real", "dsp.fm_modulate", "cf32", {"deviation": 0.1}),
    "heard": ("complex", "dsp.fm_demodulate", "f32", {"deviation": 0.1}),
    "steady": ("real", "dsp.agc", "f32", {}),
    "slow": ("noise", "dsp.agc", "f32", {"sample_rate": 2}),
    "gated": ("real", "dsp.squelch", "f32", {"threshold": -10}),
    "tapered": ("real", "dsp.window", "f32", {"size": 24, "overlap": 4}),
    "spectrum": ("tapered", "dsp.fft", "cf32", {"size": 12}),
    "downmix": ("stereo", "math.mean", "f32", {}),
    "after_downmix": ("downmix", "dsp.fir", "f32", {"taps": TAPS}),
    "sums": ("stereo", "math.sum", "f32", {"length": 4}),
    "least": ("stereo", "math.least", "f32", {}),
    "greatest": ("stereo", "math.greatest", "f32", {}),
    "total": ("stereo", "math.total", "f64", {}),
    "mapped": ("stereo", "math.map", "f32", {"expression": "w[1] + i", "window": 2}),
    "iq": ("stereo", "math.pair", "cf32", {}),
    "after_iq": ("iq", "dsp.complex_fir", "cf32", {"taps": [1j, 2]}),
    "mismatch": ("real stereo", "math.add", "f32", {}),
    "one_after_other": ("stereo real", "flow.concat", "f32", {}),
}
# Each file has its source, its writer and the writer's parameters.
FILES = {
    "typed.wav": ("stereo", "io.write_audio", {"rate": 22050, "channels": 2}),
    "relabelled.wav": ("downmix", "io.write_audio", {"rate": "$hertz"}),
    "like.wav": ("stereo", "io.write_audio", {"like_path": "$input", "rate": 8000}),
    "like_unknown.wav": ("noise", "io.write_audio", {"like_path": "$input", "rate": 8000}),
    "like_nothing.wav": ("noise", "io.write_audio", {"like_path": "", "rate": 8000, "channels": 3}),
    "plain.wav": ("noise", "io.write_audio", {}),
    "numbers.txt": ("stereo", "io.write_numbers", {}),
    "numbers.csv": ("stereo", "io.write_csv", {}),
    "numbers.npy": ("stereo", "io.write_npy", {}),
}


def write_graph(danbi):
    samples = (np.arange(60) * 7919 % 20011 - 10000).astype("<i2")
    with wave.open(str(danbi.folder / "stereo.wav"), "wb") as file:
        file.setparams((2, 2, 22050, 0, "NONE", ""))
        file.writeframes(bytes(samples))
    (danbi.folder / "table.csv").write_text("a,b\n1,20\n3,40\n5,60\n")
    np.save(danbi.folder / "matrix.npy", samples[:6].reshape(2, 3))

    text = PARAMS + "".join(use(name, *rest, **params) for name, (*rest, params) in SOURCES.items())
    types = {name: source[1] for name, source in SOURCES.items()} | {name: CASES[name][2] for name in CASES}
    for name, (sources, kernel, output, params) in CASES.items():
        feeds = sources.split()
        text += use(name, kernel, types[feeds[0]], **params) + use(
            f"{name}_end", "io.write", output, path=name
        )
        text += queue(f"{name}.out", f"{name}_end.in")
        for number, feed in enumerate(feeds):
            text += queue(f"{feed}.out", f"{name}.in{number if len(feeds) > 1 else ''}")
    for path, (source, kernel, params) in FILES.items():
        name = path.replace(".", "_")
        text += use(name, kernel, "f32", path=path, **params) + queue(f"{source}.out", f"{name}.in")
    return danbi.graph(text)


def results(danbi, graph):
    graph.run(warns=True)
    numbers = {name: np.fromfile(danbi.folder / name, DTYPES[case[2]]) for name, case in CASES.items()}
    found = {name: items.view(items.real.dtype).tolist() for name, items in numbers.items()}
    return found | {path: (danbi.folder / path).read_bytes().hex() for path in FILES}


def test_they_give_what_they_gave(danbi):
    then = json.loads(Path(__file__).with_name("format-1-library.json").read_text())
    graph = write_graph(danbi)
    now = results(danbi, graph)

    def is_same(old, new):
        return len(old) == len(new) > 0 and np.allclose(old, new, rtol=0, atol=2e-5 * np.abs(old).max())

    assert [name for name in CASES if not is_same(then[name], now[name])] == []
    assert [path for path in FILES if then[path] != now[path]] == []
    danbi.succeed([danbi.program, "upgrade", graph.graph])
    assert results(danbi, graph) == now
