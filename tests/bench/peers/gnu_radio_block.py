"""gnu_radio_block.py ITEMS BUFFER: runs the samples that it reads, repeated, through an embedded Python block.

BUFFER is the least size of the buffers in items, or 0 for GNU Radio's own. Its sink only drops the items, so a
second, short run that is not timed writes the tail, as the graphs do.
"""

import os
import sys
import time

import numpy as np
from gnuradio import blocks, gr

items, buffer = map(int, sys.argv[1:])
period = np.frombuffer(sys.stdin.buffer.read(), np.float32)
# GNU Radio logs to standard output, which is to hold only the tail.
tail = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)


class Expression(gr.sync_block):
    def __init__(self):
        super().__init__(name="expression", in_sig=[np.float32], out_sig=[np.float32])

    def work(self, inputs, outputs):
        x = inputs[0]
        outputs[0][:] = x * x * 0.5 + x
        return len(x)


def run(count, sink):
    graph = gr.top_block()
    chain = [blocks.vector_source_f(period.tolist(), True), Expression(), blocks.head(4, count)]
    for block in chain if buffer else []:
        block.set_min_output_buffer(buffer)
    graph.connect(*chain, sink)
    start = time.perf_counter()
    graph.run()
    return time.perf_counter() - start, sink.nitems_read(0)


seconds, count = run(items, blocks.null_sink(4))
print(f"seconds {seconds:.9f}", file=sys.stderr)
kept = blocks.vector_sink_f()
run(len(period), kept)
with tail:
    tail.write(np.uint64(count).tobytes() + np.array(kept.data(), np.float32).tobytes())
