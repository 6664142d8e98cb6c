"""gnu_radio_qpsk.py BITS EBN0 BUFFER: the link of the example qpsk in GNU Radio. It prints the bit error rate.

BUFFER is the least number of items in a buffer, or 0 for GNU Radio's own. Making the bits and counting the errors
are not timed.
"""

import math
import sys
import tempfile
import time

import numpy as np
from gnuradio import blocks, channels, digital, gr
from gnuradio import filter as filters

LEAD_IN, SAMPLES = 40_000, 4
count, ebn0, buffer = int(sys.argv[1]) + LEAD_IN, float(sys.argv[2]), int(sys.argv[3])
sent = np.random.default_rng(1).integers(0, 2, count, dtype="u1")


def loop_bandwidth(noise_bandwidth):
    """The Costas loop takes its natural frequency, and its detector has a gain of sqrt(2)."""
    return noise_bandwidth / (0.707 + 0.25 / 0.707) / math.sqrt(2)


pulse = np.array(filters.firdes.root_raised_cosine(1, SAMPLES, 1, 0.35, 12 * SAMPLES + 1))
gray = [0, 1, 3, 2]
points = np.exp(0.5j * np.pi * (np.arange(4) + 2.5))
with tempfile.TemporaryDirectory() as folder:
    sent.tofile(f"{folder}/sent")
    chain = [
        blocks.file_source(1, f"{folder}/sent"),
        blocks.pack_k_bits_bb(2),
        digital.map_bb(gray),
        digital.diff_encoder_bb(4),
        digital.chunks_to_symbols_bc(points.tolist()),
        filters.interp_fir_filter_ccf(SAMPLES, (SAMPLES * pulse).tolist()),
        channels.channel_model(math.sqrt(2 / 10 ** (ebn0 / 10)), 500 / 4e6, 1 / (1 + 50e-6), [np.exp(1j)], 1),
        filters.fft_filter_ccf(1, pulse.tolist()),
        digital.symbol_sync_cc(digital.TED_GARDNER, SAMPLES, 0.002, 1.0, 0.27, 600e-6 * SAMPLES),
        digital.costas_loop_cc(loop_bandwidth(0.003), 4),
        digital.constellation_decoder_cb(digital.constellation_qpsk()),
        digital.map_bb(gray),
        digital.diff_decoder_bb(4),
        digital.map_bb(gray),
        blocks.unpack_k_bits_bb(2),
        blocks.file_sink(1, f"{folder}/received"),
    ]
    for block in chain[:-1] if buffer else []:
        block.set_min_output_buffer(buffer)
    top = gr.top_block()
    top.connect(*chain)
    start = time.perf_counter()
    top.run()
    print("seconds", time.perf_counter() - start, file=sys.stderr)
    chain[-1].close()
    received = np.fromfile(f"{folder}/received", "u1")

wanted = sent[LEAD_IN:-1000]
delay = min(range(-100, 100), key=lambda each: (received[LEAD_IN + each :][:4096] != wanted[:4096]).sum())
print((received[LEAD_IN + delay :][: len(wanted)] != wanted).mean())
