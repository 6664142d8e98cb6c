"""gnu_radio_udp.py PORT RATE ITEMS: sends itself so many items over loopback, and prints how many arrive.

Only the sending is timed.
"""

import sys
import time

from gnuradio import blocks, gr, network

SIZE, PAYLOAD = 4, 1472
port, rate, items = map(int, sys.argv[1:])

receiving, sending = gr.top_block(), gr.top_block()
source = network.udp_source(SIZE, 1, port, 0, PAYLOAD, False, False, False)
receiving.connect(source, blocks.null_sink(SIZE))
sink = network.udp_sink(SIZE, 1, "127.0.0.1", port, 0, PAYLOAD, False)
sending.connect(blocks.null_source(SIZE), blocks.head(SIZE, items), blocks.throttle(SIZE, rate), sink)

receiving.start()
time.sleep(0.05)
start = time.perf_counter()
sending.run()
print(f"seconds {time.perf_counter() - start:.9f}", file=sys.stderr)
received = -1
while received != (received := source.nitems_written(0)):
    time.sleep(0.05)
receiving.stop()
receiving.wait()
print(f"received {received}")
