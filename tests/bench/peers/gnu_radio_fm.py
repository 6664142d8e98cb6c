"""gnu_radio_fm.py FILTER OFFSET: graphs/radio/fm.danbi in GNU Radio, from the radio `replay` to ALSA's `default`.

FILTER is `fir`, which tunes and decimates in one block, or `fft`. It plays until it is interrupted.
"""

import contextlib
import math
import sys
import time

from gnuradio import analog, audio, blocks, gr, soapy
from gnuradio import filter as filters
from scipy.signal import firwin

RATE = 2_400_000
kind, offset = sys.argv[1], float(sys.argv[2])

radio = soapy.source("driver=replay", "fc32", 1, "", "", [""], [""])
radio.set_sample_rate(0, RATE)
radio.set_frequency(0, 100.1e6)
taps = firwin(160, 110_000, fs=RATE)
if kind == "fir":
    channel = [filters.freq_xlating_fir_filter_ccf(10, taps, offset, RATE)]
else:
    channel = [blocks.rotator_cc(-2 * math.pi * offset / RATE), filters.fft_filter_ccf(10, taps)]

top = gr.top_block()
top.connect(
    radio,
    *channel,
    analog.quadrature_demod_cf(RATE / 10 / (2 * math.pi * 75_000)),
    filters.fir_filter_fff(5, firwin(201, 16_500, fs=RATE / 10)),
    analog.fm_deemph(48_000, 75e-6),
    blocks.multiply_const_ff(0.5),
    audio.sink(48_000, "default", True),
)
top.start()
with contextlib.suppress(KeyboardInterrupt):
    while True:
        time.sleep(1)
top.stop()
top.wait()
