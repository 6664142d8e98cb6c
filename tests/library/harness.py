"""Runs library kernels, graphs, examples and exports as their users do, in a test's own folder.

Tests get a `Danbi` from the fixture `danbi`:

    danbi.kernel("flow.keep", "i32", items, one_in=3)           # the output, equal at each worker count
    danbi.example("dct").on(items, "f32")                       # the same for an example
    danbi.example("dct").exported().on(items, "f32")            # and for its export
    danbi.graph(text).attempt(input="missing").stderr           # whatever happened
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("DANBI_BUILD_DIR", ROOT / "build"))
WORKERS = (1, 2, 8)
HANG_SECONDS = 500
USERS_SETTINGS = ("DANBI_PATH", "DANBI_HISTORY", "DANBI_SANITIZED_RUNTIMES")

INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
REALS = ["f32", "f64"]
COMPLEXES = ["cf32", "cf64"]
DTYPES = {name: np.dtype(f"<{name[0]}{int(name[1:]) // 8}") for name in INTEGERS + REALS}
DTYPES |= {"cf32": np.dtype("<c8"), "cf64": np.dtype("<c16")}

# Takes the place of an export's own runtime, which would take long to compile each time.
BUILT_RUNTIME = f"""
add_library(danbi_runtime INTERFACE)
target_include_directories(danbi_runtime INTERFACE include)
target_link_libraries(danbi_runtime INTERFACE
    "{BUILD}/lib/libdanbi_runtime.a" boost_context hwloc stdc++ pthread m)
"""


def output_of(*words, **options):
    result = subprocess.run(words, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def type_name(items):
    return next(name for name, dtype in DTYPES.items() if dtype == items.dtype)


def random_items(item_type, count, seed=1):
    """Integers of the type's whole range, or normally distributed floats."""
    generator = np.random.default_rng(seed)
    dtype = DTYPES[item_type]
    if item_type in INTEGERS:
        return np.frombuffer(generator.bytes(count * dtype.itemsize), dtype)
    items = generator.standard_normal(count)
    return (items + 1j * generator.standard_normal(count) if item_type in COMPLEXES else items).astype(dtype)


def toml(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + " }"
    if isinstance(value, (list, tuple, np.ndarray)):
        return "[" + ", ".join(map(toml, value)) + "]"
    if isinstance(value, np.generic):
        return toml(value.item())
    if isinstance(value, complex):
        return toml([value.real, value.imag])
    if isinstance(value, float):
        return repr(value)
    return json.dumps(str(value) if isinstance(value, Path) else value, ensure_ascii=False)


def use(name, kernel, item_type=None, **params):
    """The [[kernel]] table of a library kernel."""
    typed = f'type = "{item_type}"\n' if item_type else ""
    return f'[[kernel]]\nname = "{name}"\nuse = "{kernel}"\n{typed}params = {toml(params)}\n'


def queue(source, target, capacity=None):
    sized = f"capacity = {capacity}\n" if capacity else ""
    return f'[[queue]]\nfrom = "{source}"\nto = "{target}"\n{sized}'


class Program:
    """A graph or its export. Keyword arguments are the graph's parameters."""

    def __init__(self, danbi, command, graph=None):
        self.danbi = danbi
        self.command = command
        self.graph = graph

    def attempt(self, *flags, workers=2, stdin=b"", **params):
        """Gives `returncode`, `stdout` as bytes and `stderr` as text."""
        words = [*self.command, "--workers", workers, *flags]
        for name, value in params.items():
            words += ["--param", f"{name}={value if isinstance(value, (str, Path)) else toml(value)}"]
        return self.danbi.execute(words, stdin)

    def run(self, *flags, warns=False, **options):
        """Gives the standard output of a run that must finish, and have no warning unless it `warns`."""
        result = self.attempt(*flags, **options)
        assert result.returncode == 0, result.stderr
        assert warns or "warning" not in result.stderr, result.stderr
        return result.stdout

    def on(self, data, output_type=None, workers=WORKERS, **options):
        """Gives the `output` for this `input`, which must be the same bytes at each worker count."""
        (self.danbi.folder / "input.raw").write_bytes(bytes(data))
        outputs = set()
        for count in workers:
            self.run(workers=count, input="input.raw", output="output.raw", **options)
            outputs.add((self.danbi.folder / "output.raw").read_bytes())
        assert len(outputs) == 1, "the output depends on the number of workers"
        return np.frombuffer(outputs.pop(), DTYPES[output_type]) if output_type else outputs.pop()

    def exported(self):
        """Exports the graph, builds it with CMake, and gives the program."""
        folder = self.danbi.folder / f"{self.graph.stem}-export"
        self.danbi.succeed([self.danbi.program, "export", self.graph, folder])
        self.danbi.use_built_runtime(folder)
        self.danbi.succeed(
            ["cmake", "-GNinja", "-DCMAKE_C_FLAGS=-Wextra", "-S", folder, "-B", folder / "build"]
        )
        log = self.danbi.succeed(["cmake", "--build", folder / "build"]).decode()
        assert "warning" not in log, log
        return Program(self.danbi, [folder / "build" / self.graph.stem])


class Danbi:
    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "bin/danbi"
        self.environment = {name: value for name, value in os.environ.items() if name not in USERS_SETTINGS}
        self.environment |= {
            "XDG_CACHE_HOME": str(BUILD / "tests/cache"),  # shared, so that a kernel is compiled once
            "XDG_DATA_HOME": str(folder / ".data"),
            "XDG_CONFIG_HOME": str(folder / ".config"),
            # No test reaches the user's speakers, microphone or radio.
            "PULSE_SERVER": "unix:/dev/null",
            "ALSA_CONFIG_PATH": "/dev/null",
            "SOAPY_SDR_ROOT": "/dev/null",
            "SOAPY_SDR_PLUGIN_PATH": "",
        }

    def execute(self, words, stdin=b""):
        result = subprocess.run(
            [str(word) for word in words],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env=self.environment,
            timeout=HANG_SECONDS,
            check=False,
        )
        result.stderr = result.stderr.decode(errors="replace")
        return result

    def succeed(self, words, stdin=b""):
        result = self.execute(words, stdin)
        assert result.returncode == 0, result.stderr + result.stdout.decode(errors="replace")
        return result.stdout

    def use_built_runtime(self, export):
        (export / "runtime/CMakeLists.txt").write_text(BUILT_RUNTIME)

    def command(self, *words):
        return self.execute([self.program, *words])

    def graph_file(self, path):
        return Program(self, [self.program, "run", path], Path(path))

    def graph(self, text, name="graph"):
        """Saves a graph, given without its `format` line."""
        (self.folder / f"{name}.danbi").write_text("format = 1\n" + text)
        return self.graph_file(f"{name}.danbi")

    def example(self, name, graph=None):
        return self.graph_file(ROOT / "graphs/examples" / name / f"{graph or name}.danbi")

    def kernel(self, kernel, item_type, inputs=None, outputs=None, *, extra="", warns=False, **params):
        """Runs one library kernel between files, and gives what it pushed.

        `inputs` is an array for the port `in`, or a dict of them by port. `outputs` is the type of the
        port `out`, by default `item_type`, or a dict of types by port, which makes the result a dict too.
        `extra` is TOML that follows the kernel's table, such as its `buffers`.

        The output must be the same bytes at each worker count, and with queues so small that they
        force other batch sizes.
        """
        feeds = {} if inputs is None else inputs if isinstance(inputs, dict) else {"in": inputs}
        drains = outputs if isinstance(outputs, dict) else {"out": outputs or item_type}
        text = "[params]\nroom = 1\n" + use("tested", kernel, item_type, **params) + extra + "\n"
        for port, items in feeds.items():
            items.tofile(self.folder / f"{port}.raw")
            text += use(f"feed_{port}", "io.read", type_name(items), path=f"{port}.raw")
            text += queue(f"feed_{port}.out", f"tested.{port}", '"$room"')
        for port, port_type in drains.items():
            text += use(f"drain_{port}", "io.write", port_type, path=f"{port}.result")
            text += queue(f"tested.{port}", f"drain_{port}.in", '"$room"')
        program = self.graph(text)

        results = []
        for workers, room in zip(WORKERS, (1 << 18, 37, 1 << 14)):
            # A queue that is too small for one firing grows, with a warning.
            program.run(workers=workers, room=room, warns=warns or room < 1 << 18)
            results.append({port: (self.folder / f"{port}.result").read_bytes() for port in drains})
        assert all(each == results[0] for each in results), "the output depends on the workers or the batches"
        arrays = {port: np.frombuffer(results[0][port], DTYPES.get(drains[port], "u1")) for port in drains}
        return arrays if isinstance(outputs, dict) else arrays["out"]
