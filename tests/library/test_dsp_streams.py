"""What the dsp pack's kernels take from their input's description, and what they say of their output."""

import numpy as np
from harness import queue, use
from signals import saved

SOURCE = """
[[kernel]]
name = "source"
source = "ends.c"
firings = 6000
outputs = [{ name = "out", type = "cf32", push = 2, sample_rate = 48_000, channels = 2, centre_frequency = 1e8 }]
"""
SINK = '[[kernel]]\nname = "end{0}"\nfunction = "end_{1}"\nsource = "ends.c"\nparams = {{ number = {0} }}\n'
SINK += 'inputs = [{{ name = "in", type = "{1}", pop = 1 }}]\n'
ENDS = """
#include "end_cf32.gen.h"
#include "end_f32.gen.h"
#include "source.gen.h"
#include <stdio.h>

danbi_status source_fire(const source_kernel *k, size_t n)
{
    for (size_t i = 0; i < 2 * n; ++i)
        k->out[i] = 1;
    return DANBI_OK;
}

#define END(name) \\
    danbi_status name##_fire(const name##_kernel *k, size_t n) { return DANBI_OK; } \\
    danbi_status name##_finish(const name##_kernel *k) \\
    { \\
        const danbi_signal *in = danbi_signal_of(k, in); \\
        printf("%d %f %zu %f %zu\\n", (int)k->params.number, in->sample_rate, in->channels, \\
               in->has_centre ? in->centre_frequency : 0, in->width); \\
        return DANBI_OK; \\
    }
END(end_cf32)
END(end_f32)
"""


def test_outputs_are_described(danbi):
    cases = [
        ("fir", {"design": "lowpass", "cutoff": 3000, "decimation": 7}, "cf32", (48_000 / 7, 1e8, 0)),
        ("fir", {"design": "lowpass", "cutoff": 0.1, "sample_rate": 1}, "cf32", (48_000, 1e8, 0)),
        ("resample", {"to_rate": 44_100.5}, "cf32", (44_100.5, 1e8, 0)),
        ("resample", {"to_rate": 1.5, "sample_rate": 1}, "cf32", (72_000, 1e8, 0)),
        ("resample", {"interpolation": 2, "decimation": 3}, "cf32", (32_000, 1e8, 0)),
        ("mixer", {"frequency": -5000}, "cf32", (48_000, 1e8 + 5000, 0)),
        ("mixer", {"frequency": 0.25, "sample_rate": 1}, "cf32", (48_000, 1e8 - 12_000, 0)),
        ("window", {"size": 100, "overlap": 50}, "cf32", (96_000, 1e8, 100)),
        ("fft", {"size": 100}, "cf32", (48_000, 1e8, 100)),
        ("decibels", {}, "f32", (48_000, 1e8, 0)),
        ("fm_demodulate", {"deviation": 5000}, "f32", (48_000, 0, 0)),
        ("deemphasis", {}, "cf32", (48_000, 1e8, 0)),
    ]
    (danbi.folder / "ends.c").write_text(ENDS)
    text = SOURCE
    for i, (kernel, params, output, _) in enumerate(cases):
        text += use(f"tested{i}", f"dsp.{kernel}", "cf32", **params) + SINK.format(i, output)
        text += queue("source.out", f"tested{i}.in") + queue(f"tested{i}.out", f"end{i}.in")
    found = sorted(list(map(float, line.split())) for line in saved(danbi, text).run().splitlines())
    wanted = [[i, rate, 2, centre, width] for i, (*_, (rate, centre, width)) in enumerate(cases)]
    assert np.allclose(found, wanted, rtol=1e-9)
