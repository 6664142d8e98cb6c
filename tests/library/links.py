"""What the tests of the comms pack share."""

import numpy as np
from harness import DTYPES, queue, type_name, use
from signals import saved


def random_symbols(count, bits=1, seed=1):
    return np.random.default_rng(seed).integers(0, 1 << bits, count, dtype="u1")


def bits_of(text):
    return np.array([int(digit) for digit in text if digit != " "], "u1")


def noise(count, power, seed=2):
    parts = np.random.default_rng(seed).standard_normal((2, count)) * np.sqrt(power / 2)
    return parts[0] + 1j * parts[1]


def through_gnu_radio(block, items, output="u8"):
    from gnuradio import blocks, gr

    suffixes = {"u8": "b", "f32": "f", "cf32": "c"}
    source = getattr(blocks, f"vector_source_{suffixes[type_name(items)]}")(items.tolist())
    sink = getattr(blocks, f"vector_sink_{suffixes[output]}")()
    top = gr.top_block()
    top.connect(source, block, sink)
    top.run()
    return np.array(sink.data(), DTYPES[output])


class Rig:
    """Many kernels in one graph, which is built once. A stream is an array, or the name of a kernel or a port."""

    def __init__(self, danbi):
        self.danbi = danbi
        self.text = "[params]\nroom = 1\n"
        self.kernels = 0
        self.results = {}
        self.changes = ""
        self.messages = ""

    def add(self, kernel, item_type=None, streams=None, **params):
        """Gives the kernel's name. `streams` feeds its port `in`, or is a dict by port."""
        name = f"k{self.kernels}"
        self.kernels += 1
        self.text += use(name, kernel if "." in kernel else f"comms.{kernel}", item_type, **params)
        feeds = {} if streams is None else streams if isinstance(streams, dict) else {"in": streams}
        for port, stream in feeds.items():
            source = stream if isinstance(stream, str) else self.file_of(stream, f"{name}.{port}")
            self.text += queue(source if "." in source else f"{source}.out", f"{name}.{port}", '"$room"')
        return name

    def file_of(self, items, path):
        items.tofile(self.danbi.folder / path)
        return self.add("io.read", type_name(items), path=path)

    def keep(self, stream, item_type):
        """Makes `rig[stream]` the stream's items once it has run. A record is read as i64."""
        self.results[stream] = DTYPES.get(item_type, DTYPES["i64"])
        self.add("io.write", item_type, stream, path=f"{stream}.result")
        return stream

    def kept(self, kernel, item_type, streams, output, **params):
        return self.keep(self.add(kernel, item_type, streams, **params), output)

    def change(self, kernel, position, values):
        self.changes += f"{kernel} {position} {values}\n"

    def run(self, warns=False):
        """The outputs must be the same bytes at each worker count, and with queues that force other batches."""
        (self.danbi.folder / "changes").write_text(self.changes)
        program = saved(self.danbi, self.text)
        first = None
        for workers, room in [(8, 1 << 12), (2, 37), (1, 1 << 18)]:
            result = program.attempt("--replay-changes", "changes", workers=workers, room=room)
            assert result.returncode == 0 and "[-W" not in result.stderr, result.stderr
            outputs = {each: (self.danbi.folder / f"{each}.result").read_bytes() for each in self.results}
            first = first or outputs
            assert [each for each in outputs if outputs[each] != first[each]] == [], "batches change these"
        self.messages = result.stderr
        assert warns or "warning" not in self.messages, self.messages

    def __getitem__(self, stream):
        return np.fromfile(self.danbi.folder / f"{stream}.result", self.results[stream])

    def warnings_of(self, kernel):
        return " ".join(
            line for line in self.messages.splitlines() if "warning" in line and f"'{kernel}'" in line
        )

    def refusal(self):
        result = saved(self.danbi, self.text).attempt(room=1 << 12)
        assert result.returncode in (1, 2), result.stderr
        return result.stderr
