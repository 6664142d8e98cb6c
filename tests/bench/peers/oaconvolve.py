"""oaconvolve.py ITEMS TAPS: filters the samples that it reads, repeated, and writes the tail as the graphs do.

Only the convolution is timed, and the best of three counts, since the first has to plan and to touch its memory.
"""

import sys
import time

import numpy as np
from scipy import signal

items, count = map(int, sys.argv[1:])
period = np.frombuffer(sys.stdin.buffer.read(), np.float32)
samples = np.resize(period, items)
taps = signal.firwin(count, 0.2, window="boxcar", scale=False, fs=1).astype(np.float32)

seconds = []
for _ in range(3):
    start = time.perf_counter()
    filtered = signal.oaconvolve(samples, taps)
    seconds.append(time.perf_counter() - start)

print(f"seconds {min(seconds):.9f}", file=sys.stderr)
tail = np.roll(filtered[items - len(period) : items], items)
sys.stdout.buffer.write(np.uint64(items).tobytes() + tail.tobytes())
