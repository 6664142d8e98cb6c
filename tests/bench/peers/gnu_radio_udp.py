"""gnu_radio_udp.py PORT RATE ITEMS: sends itself so many ones over loopback, and prints how many arrive.

Only the sending is timed. The source gives zeros while nothing comes. Without that setting, the scheduler lets it
sleep whenever it is idle, and it loses items even at a megabyte a second.
"""

import sys
import time

from gnuradio import blocks, gr, network

SIZE, PAYLOAD = 4, 1472
port, rate, items = map(int, sys.argv[1:])

receiving, sending, sums = gr.top_block(), gr.top_block(), blocks.vector_sink_i()
source = network.udp_source(SIZE, 1, port, 0, PAYLOAD, False, True, False)
receiving.connect(source, blocks.integrate_ii(4096), blocks.integrate_ii(64), sums)
ones = blocks.vector_source_i([1] * 8192, True)
sink = network.udp_sink(SIZE, 1, "127.0.0.1", port, 0, PAYLOAD, False)
sending.connect(ones, blocks.head(SIZE, items), blocks.throttle(SIZE, rate), sink)

receiving.start()
time.sleep(0.05)
start = time.perf_counter()
sending.run()
print(f"seconds {time.perf_counter() - start:.9f}", file=sys.stderr)
received = -1
while received != (received := sum(sums.data())):
    time.sleep(0.05)
receiving.stop()
receiving.wait()
print(f"received {received}")
