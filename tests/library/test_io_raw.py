"""Raw files, and what an export of a graph that uses library kernels links."""

from harness import queue, random_items, use

COPY = (
    '[params]\ninput = ""\noutput = ""\n'
    + use("read", "io.read", "i32", path="$input")
    + use("write", "io.write", "i32", path="$output")
    + queue("read.out", "write.in")
)


def test_a_copy_and_its_export_give_the_input_back(danbi):
    items = random_items("i32", 100_003)
    graph = danbi.graph(COPY)
    assert graph.on(items) == items.tobytes()
    assert graph.exported().on(items) == items.tobytes()
