"""numpy_adsb.py FILE: the receiver of the example adsb in NumPy. It prints each packet's sample number and bytes."""

import sys
import time

import numpy as np

PULSES, PACKET, BLOCK = (0, 2, 7, 9), 240, 1 << 16


def remainder_of(value):
    for _ in range(8):
        value = value << 1 ^ (0x1FFF409 if value & 0x800000 else 0)
    return value


def window_sums(levels):
    for width in (1, 2, 4, 8):
        levels = levels[:-width] + levels[width:]
    return levels


STEPS = np.array([remainder_of(byte << 16) for byte in range(256)])
pairs = np.arange(1 << 16)
MAGNITUDES = np.hypot(pairs % 256 - 127.5, pairs // 256 - 127.5).astype("f4")

start = time.perf_counter()
recording = np.fromfile(sys.argv[1], "<u2")
for first in range(0, len(recording) - PACKET + 1, BLOCK):
    levels = MAGNITUDES[recording[first : first + BLOCK + PACKET - 1]]
    count = len(levels) - PACKET + 1
    sums, squares = window_sums(levels)[:count], window_sums(levels * levels)[:count]
    match = sum(levels[pulse : pulse + count] for pulse in PULSES) - sums / 4
    places = np.flatnonzero(match * abs(match) > 0.7**2 * 3 * (squares - sums * sums / 16))
    halves = levels[places[:, None] + np.arange(16, PACKET)]
    packets = np.packbits(halves[:, ::2] > halves[:, 1::2], axis=1)
    check = np.zeros(len(packets), int)
    for column in packets.T:
        check = (check << 8 & 0xFFFFFF) ^ STEPS[check >> 16 ^ column]
    for i in np.flatnonzero((check == 0) & (packets[:, 0] >> 3 == 17)):
        print(first + places[i], packets[i].tobytes().hex().upper())
print("seconds", time.perf_counter() - start, file=sys.stderr)
