"""Sorts a file of 32-bit keys with NumPy 2: `numpy_sort.py INPUT OUTPUT`."""

import sys
import time

import numpy as np

assert int(np.__version__.split(".")[0]) >= 2, "NumPy 1 has no vectorised sort"
start = time.perf_counter()
keys = np.fromfile(sys.argv[1], np.int32)
keys.sort()
keys.tofile(sys.argv[2])
print("seconds", time.perf_counter() - start, file=sys.stderr)
