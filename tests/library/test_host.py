"""Exports graphs with --library, and runs them from host programs in C."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from harness import BUILD, ROOT, Danbi, random_items, use

HOST = Path(__file__).with_name("host")
STRICT = ["-Wall", "-Wextra", "-Werror"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the library of host/pair.danbi, made by make, and host/host.c built on it."""
    danbi = Danbi(tmp_path_factory.mktemp("site"))
    danbi.succeed([danbi.program, "export", "--library", HOST / "pair.danbi", "pair"])
    danbi.environment["CCACHE_DIR"] = str(BUILD / "tests/cache/ccache")
    compiler = "ccache c++" if shutil.which("ccache") else "c++"
    log = danbi.execute(
        ["make", "-j2", "-C", "pair", f"CXX={compiler}", "CXXFLAGS=-O0", "CFLAGS=-Wall -Wextra"]
    )
    assert (log.returncode, log.stderr) == (0, "")
    link = ["-Ipair/include", "-Lpair/build", "-lpair", "-Wl,-rpath,pair/build", "-pthread"]
    danbi.succeed(["cc", *STRICT, HOST / "host.c", "-o", "host", *link])
    return danbi


def told(site, scene):
    result = site.execute(["./host", scene])
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.decode()


def test_the_example_runs(site):
    assert site.succeed(["pair/build/example"]) == b"points: 1024 items\ncopies: 1024 items\n"


def test_the_library_shows_only_its_own_calls_and_its_header_is_also_cpp(site):
    names = site.succeed(
        ["nm", "--dynamic", "--defined-only", "--format=just-symbols", "pair/build/libpair.so"]
    ).split()
    assert names
    assert all(name.startswith(b"pair_graph_") for name in names)
    site.succeed(
        ["c++", *STRICT, "-fsyntax-only", "-x", "c++", "-include", "pair/include/pair.h", "/dev/null"]
    )


def test_two_instances_run_at_once_and_leave_signals_alone(site):
    assert told(site, "two") == "0 1000000\n0 1000000\nsignals unchanged\n"


def test_a_host_that_pushes_everything_first_does_not_hang(site):
    first, *warnings = told(site, "all first").splitlines()
    assert first == "0 1000000"
    assert len(warnings) >= 1
    assert all("had to grow" in line for line in warnings)


def test_with_strict_that_is_a_deadlock(site):
    assert told(site, "strict").startswith("push gave up\n4\nerror: deadlock")


def test_a_full_queue_holds_a_push_back_until_its_timeout(site):
    assert told(site, "timeout").startswith("pop: 0\npush: some\npush: 0\n0\n")


def test_stopping_drains_and_cancelling_does_not(site):
    assert told(site, "stop") == "push: -1\npopped 10\n130\npop: -1\n130\n"


def test_items_that_nobody_popped_are_counted(site):
    assert told(site, "unpopped") == "0\nwarning: 9 items of the output 'points' never popped\n"


def test_items_on_their_way_to_an_output_are_told_of_unless_it_was_closed(site):
    warning = r"0 warning: (10|at least \d+) items? of the output 'points' never popped\n"
    assert re.fullmatch(f"({warning}){{200}}", told(site, "hasty"))


def test_waiting_ends_though_a_source_stays_silent(danbi):
    danbi.graph(
        '[[output]]\nname = "bytes"\nfrom = "read.out"\n' + use("read", "io.read", "u8", path="-"), "mute"
    )
    danbi.succeed([danbi.program, "export", "--library", "mute.danbi", "mute"])
    danbi.use_built_runtime(danbi.folder / "mute")
    (danbi.folder / "mute/example.c").write_text("""#include "include/mute.h"
        #include <stdio.h>
        #include <unistd.h>
        int main(void)
        {
            int ends[2];
            char messages[200];
            if (pipe(ends) != 0 || dup2(ends[0], 0) != 0)
                return 9;
            mute_graph *graph = mute_graph_start(NULL);
            const int status = mute_graph_wait(graph);
            mute_graph_messages(graph, messages, sizeof messages);
            fputs(messages, stdout);
            return status;
        }""")
    danbi.succeed(["cmake", "-G", "Ninja", "-S", "mute", "-B", "build"])
    danbi.succeed(["cmake", "--build", "build"])
    assert b"warning: the output 'bytes' was closed before its stream had ended\n" in danbi.succeed(
        ["build/example"]
    )


def test_failures_are_a_status_and_a_text(site):
    assert told(site, "faults").splitlines() == [
        "2 -1",
        "error: parameter 'gain' takes a whole number, not 'loud'",
        "1 -1",
        "error: kernel 'scale' failed: a gain of 0 loses the items",
    ]


def test_the_host_describes_an_input_and_reads_what_an_output_carries(site):
    assert told(site, "described").splitlines() == [
        "1: 2.4e+06 Hz, 2 ch",
        "1: 0 Hz, 0 ch",
        "-1: 0 Hz, 0 ch",
        "error: (host).items has a sample rate that is negative, or a frequency that is not finite",
    ]


def test_the_host_sets_live_parameters_and_replays_that(site):
    assert told(site, "live").splitlines() == [
        "times 2",
        "0 times 3",
        "2 times 3",
        "0 times 4",
        "0 2",
        "refused: cannot set 'gain': parameter gain of scale must be at most 9, not 10",
        "refused: the run has ended",
        *(f"times {gain}" for gain in (2, 3, 3, 4)),
    ]


def test_a_subgraph_built_by_cmake_gives_the_bytes_of_a_run(danbi):
    band = ROOT / "graphs/examples/filterbank/band.danbi"
    assert danbi.command("export", band, "band").returncode == 2
    danbi.succeed([danbi.program, "export", "--library", band, "band"])
    danbi.use_built_runtime(danbi.folder / "band")
    (danbi.folder / "main.c").write_text("""#include "band.h"
        #include <stdio.h>
        int main(void)
        {
            static float items[50000];
            band_graph *graph = band_graph_start(&(band_graph_options){.params = (const char *[]){"band=3", NULL}});
            band_graph_push_in(graph, items, fread(items, sizeof *items, 50000, stdin), -1);
            band_graph_close_in(graph);
            for (ptrdiff_t n; (n = band_graph_pop_out(graph, items, 999, -1)) >= 0;)
                fwrite(items, sizeof *items, n, stdout);
            return band_graph_wait(graph);
        }""")
    (danbi.folder / "CMakeLists.txt").write_text("""cmake_minimum_required(VERSION 3.25)
        project(Host C)
        add_subdirectory(band)
        add_executable(host main.c)
        target_link_libraries(host danbi::band)""")
    danbi.succeed(["cmake", "-G", "Ninja", "-B", "build", "-DDANBI_NATIVE=ON"])
    danbi.succeed(["cmake", "--build", "build"])

    items = random_items("f32", 50_000)
    shutil.copy(band, danbi.folder)
    expected = danbi.kernel("./band.danbi", None, items, "f32", band=3, warns=True)
    np.testing.assert_allclose(
        np.frombuffer(danbi.succeed(["build/host"], bytes(items)), "f4"), expected, atol=1e-5
    )


def test_one_thread_may_fill_one_input_before_the_other(danbi):
    ports = '[[input]]\nname = "a"\nto = ["add.in0"]\n[[input]]\nname = "b"\nto = ["add.in1"]\n'
    ports += '[[output]]\nname = "sums"\nfrom = "add.out"\n'
    danbi.graph(ports + use("add", "math.add", "i64"), "both")
    danbi.succeed([danbi.program, "export", "--library", "both.danbi", "both"])
    danbi.use_built_runtime(danbi.folder / "both")
    example = danbi.folder / "both/example.c"
    example.write_text(example.read_text().replace("i < 64", "i < 64000"))
    danbi.succeed(["cmake", "-G", "Ninja", "-S", "both", "-B", "build"])
    danbi.succeed(["cmake", "--build", "build"])
    result = danbi.execute(["build/example"])
    assert (result.returncode, result.stdout) == (0, b"sums: 1024000 items\n")
    assert "(host).a -> add.in0 had to grow" in result.stderr
