"""Kernels in C++, a graph's other sources and its flags, and the stubs of all three languages."""

import json

import numpy as np
import pytest
from harness import queue, use
from languages import RECORDS, block, chain, dynamic, graph, own, write

ITEMS = np.arange(50_000, dtype="i4")

# Each fault is chosen by a parameter, so that one compilation serves all.
THROWER = """
    #include "one.gen.h"
    #include <stdexcept>
    #include <string_view>
    #include <vector>

    static bool is(const one_kernel *k, std::string_view fault) { return k->params.fault == fault; }

    static bool pass_on(const one_kernel *k)
    {
        const int32_t *in = danbi_reserve_pop(k->in, 1);
        int32_t *out = in ? danbi_reserve_push(k->out, 1) : nullptr;
        if (!out)
            return false;
        *out = *in;
        danbi_commit_pop(k->in);
        danbi_commit_push(k->out);
        return true;
    }

    struct Flusher {
        const one_kernel *k;
        ~Flusher()
        {
            while (pass_on(k))
                if (std::uncaught_exceptions() != 1)
                    abort();
        }
    };

    danbi_status one_init(one_kernel *k)
    {
        if (is(k, "init"))
            throw 7;
        return DANBI_OK;
    }

    danbi_status one_fire(const one_kernel *k)
    {
        if (is(k, "library"))
            return danbi_status(std::vector<int>(1).at(k->first + 5));
        if (is(k, "destructor")) {
            const Flusher flusher{k};
            throw std::runtime_error("no luck");
        }
        try {
            throw std::runtime_error(k->params.fault);
        } catch (const std::exception &caught) {
            for (errno = 42; pass_on(k);)
                if (errno != 42 || !std::current_exception())
                    abort();
            if (is(k, "handler"))
                throw;
        }
        return DANBI_DONE;
    }

    danbi_status one_finish(const one_kernel *k)
    {
        if (is(k, "finish"))
            throw std::logic_error("too late");
        return DANBI_OK;
    }
"""


def test_an_exception_fails_the_run_with_its_text_and_place(danbi):
    write(danbi, "one.cc", THROWER)
    kernels = dynamic("one", "one.cc", 'params.fault = "$fault"')
    kernels += dynamic("two", "one.cc", 'function = "one"\nparams.fault = ""')
    program = chain(danbi, kernels, "one two", params='fault = ""')
    assert np.array_equal(program.on(ITEMS, "i32", room=16), ITEMS)
    for fault, message in {
        "init": "one.cc:33: it threw an exception of type int",
        "library": "one.cc:40: std::out_of_range: vector",
        "destructor": "one.cc:43: std::runtime_error: no luck",
        "handler": "one.cc:52: std::runtime_error: handler",
        "finish": "one.cc:60: std::logic_error: too late",
    }.items():
        run = program.attempt(workers=4, fault=fault, room=16)
        assert (
            run.returncode == 1 and "kernel 'one' failed: " in run.stderr and message in run.stderr
        ), run.stderr


def test_a_hook_with_another_signature_does_not_compile(danbi):
    code = "danbi_status one_fire(const one_kernel *, size_t) { return DANBI_OK; }\n"
    write(
        danbi,
        "one.cpp",
        f'#include "one.gen.h"\n{code}danbi_status one_init(const one_kernel *) {{ return DANBI_OK; }}',
    )
    run = chain(danbi, block("one", "one.cpp"), "one").attempt()
    assert run.returncode == 3 and "one.cpp:3:" in run.stderr


def with_library(danbi):
    """A C++ kernel and a C kernel, which use two more sources, a folder of headers and a built library."""
    write(danbi, "my libs/offset.c", "int offset(void) { return 100; }")
    danbi.succeed(["cc", "-shared", "-fPIC", "my libs/offset.c", "-o", "my libs/liboffset.so"])
    write(
        danbi,
        "third party/turn/turn.hpp",
        "#include <complex>\nstd::complex<float> turned(std::complex<float> z);",
    )
    write(
        danbi,
        "util/turn.cxx",
        """
        #include "turn.gen.h"
        #include <turn/turn.hpp>
        turn_out_item turned(turn_in_item z) { return z * std::complex<float>(0, sizeof WORD - 1); }
    """,
    )
    write(danbi, "util/twice.c", "float twice(float x) { return 2 * x; }")
    write(
        danbi,
        "turn.cpp",
        """
        #include "turn.gen.h"
        #include <algorithm>
        #include <stdexcept>
        #include <turn/turn.hpp>
        extern "C" int offset();
        danbi_status turn_init(turn_kernel *k) { return danbi_describe(k, out, {.sample_rate = 8000}); }
        danbi_status turn_fire(const turn_kernel *k, size_t n)
        {
            if (k->params.fails)
                throw std::domain_error("as asked");
            const std::complex<float> add = k->params.add[0] + std::complex<float>(k->point[0].at.z) + float(offset());
            std::transform(k->in, k->in + n, k->out, [&](auto z) { return turned(z) + add; });
            return DANBI_OK;
        }
    """,
    )
    write(
        danbi,
        "plain.c",
        """
        #include "plain.gen.h"
        float twice(float x);
        danbi_status plain_fire(const plain_kernel *k, size_t n)
        {
            for (size_t i = 0; i < n; ++i)
                k->out[i] = k->in[i] * twice(danbi_signal_of(k, in)->sample_rate / 8000);
            return DANBI_OK;
        }
    """,
    )
    top = """sources = ["util/turn.cxx", "util/twice.c"]
        compile_flags = ["-Ithird party", '-DWORD="a b"']
        link_flags = ["-Lmy libs", "-loffset"]"""
    more = (
        'params = { add = { type = "cf32[]", value = [[0, 1]] }, fails = "$fails" }\nbuffers.point = "points"'
    )
    kernels = own(
        "turn",
        "turn.cpp",
        'name = "in", type = "cf32", pop = 1',
        'name = "out", type = "cf32", push = 1, described = true',
        more,
    )
    kernels += block("plain", "plain.c", item="cf32") + RECORDS
    kernels += '[[buffer]]\nname = "points"\ntype = "point"\nvalues = [{ at = { z = [0, 4] } }]\n'
    return chain(danbi, kernels, "turn plain", top, "fails = false", "cf32")


def test_sources_and_flags_in_a_run_and_in_both_builds_of_an_export(danbi):
    program, items = with_library(danbi), ITEMS.astype("c8")
    expected = 2 * (items * 3j + 100 + 5j)
    assert np.array_equal(program.on(items, "cf32"), expected)

    danbi.succeed([danbi.program, "stubs", "graph.danbi"])
    commands = {
        entry["file"].rsplit("/")[-1]: entry["arguments"]
        for entry in json.loads((danbi.folder / "compile_commands.json").read_text())
    }
    assert (
        "c++" in commands["turn.cxx"]
        and "c++" not in commands["twice.c"]
        and '-DWORD="a b"' in commands["plain.c"]
    )

    by_cmake = program.exported()
    write(danbi, "util/twice.c", "float twice(float x) { return 4 * x; }")
    assert np.array_equal(program.on(items, "cf32", (2,)), 2 * expected)
    (danbi.folder / "third party").rename(danbi.folder / "gone")
    log = danbi.execute(
        ["make", "-j2", "-C", "graph-export", "BUILD=made", "CC=clang", "CXX=clang++", "kernels"]
    )
    assert log.returncode == 0 and "warning" not in log.stderr, log.stderr
    assert b"'-L%s/my libs' " % bytes(danbi.folder) in danbi.succeed(
        ["make", "-n", "-C", "graph-export", "BUILD=made"]
    )
    assert np.array_equal(by_cmake.on(items, "cf32", (2,)), expected)
    assert "turn.cpp:10: std::domain_error: as asked" in by_cmake.attempt(fails=True).stderr


def test_a_library_holds_kernels_of_both_languages(danbi):
    write(danbi, "a.py", 'def fire(k, n):\n    k.outputs["out"][:] = k.inputs["in"] + 1\n')
    write(
        danbi,
        "b.cpp",
        """
        extern "C" {
        #include "b.gen.h"
        }
        extern "C" danbi_status b_fire(const b_kernel *k, size_t) { throw k->in[0] == 42 ? "it got 42" : "it got another"; }
    """,
    )
    write(
        danbi,
        "host.c",
        """
        #include <both.h>
        #include <stdio.h>
        int main(void)
        {
            char text[999];
            both_graph *graph = both_graph_start(NULL);
            both_graph_push_x(graph, &(int32_t){41}, 1, -1);
            both_graph_pop_y(graph, &(int32_t){0}, 1, -1);
            const int status = both_graph_wait(graph);
            both_graph_messages(graph, text, sizeof text);
            printf("%d %s", status, text);
            both_graph_free(graph);
        }
    """,
    )
    ports = '[[input]]\nname = "x"\nto = ["a.in"]\n[[output]]\nname = "y"\nfrom = "b.out"\n'
    graph(danbi, ports + block("a", "a.py") + block("b", "b.cpp") + queue("a.out", "b.in"), "both")
    danbi.succeed([danbi.program, "export", "--library", "both.danbi", "out"])
    danbi.succeed(["make", "-j2", "-C", "out", "CFLAGS=-Wextra -Werror"])
    danbi.succeed(
        ["cc", "host.c", "-o", "host", "-Iout/include", "-Lout/build", "-lboth", "-Wl,-rpath,out/build"]
    )
    told = danbi.succeed(["./host"]).decode()
    assert told.startswith("1 error: kernel 'b' failed: ") and "b.cpp:4: it got 42" in told


STUB_PORTS = {
    "source": (
        "",
        'name = "out", type = "cf32", push = 2, described = true; name = "points", type = "point", push = 1',
    ),
    "mixed": (
        'name = "in", type = "cf32", pop = 2, peek = 3',
        'name = "out", type = "i32", push = 1; name = "points", type = "point", push = 1',
    ),
    "counter": ("", 'name = "out", type = "u8"'),
    "join": ('name = "a", type = "i32"; name = "b", type = "u8"', 'name = "out", type = "i32"'),
    "sink": ('name = "in", type = "point"', ""),
}


@pytest.mark.parametrize("ending", ["py", "cpp"])
def test_stubs_run_as_they_are(danbi, ending):
    text = RECORDS + "".join(
        own(name, f"all.{ending}", *ports, "params.gain = { value = 1.0, live = true }")
        for name, ports in STUB_PORTS.items()
    )
    text += own(
        "other",
        f"all.{ending}",
        *STUB_PORTS["sink"],
        'function = "sink"\nparams.gain = { value = 1.0, live = true }',
    )
    text += use("write", "io.write", "i32", path="-")
    for link in [
        "source.out mixed.in",
        "source.points sink.in",
        "mixed.points other.in",
        "mixed.out join.a",
        "counter.out join.b",
        "join.out write.in",
    ]:
        text += queue(*link.split())
    program = graph(danbi, text)
    danbi.succeed([danbi.program, "stubs", "graph.danbi"])
    run = program.attempt()
    assert run.returncode == 0 and f"all.{ending}:" not in run.stderr, run.stderr
    assert list(np.frombuffer(run.stdout, "i4")) == list(range(9))


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_kernel_keeps_its_own_class_of_a_name(danbi, compiler):
    for name, result in [("first", "x + 1"), ("second", "x * 2")]:
        code = f"""
            #include "{name}.gen.h"
            struct State {{
                [[gnu::noinline]] State() {{}}
                virtual ~State() = default;
                virtual int32_t step(int32_t x) {{ return {result}; }}
            }};
            danbi_status {name}_init({name}_kernel *k) {{ return k->state = new State, DANBI_OK; }}
            danbi_status {name}_finish(const {name}_kernel *k) {{ return delete (State *)k->state, DANBI_OK; }}
            danbi_status {name}_fire(const {name}_kernel *k, size_t n)
            {{
                for (size_t i = 0; i < n; ++i)
                    k->out[i] = ((State *)k->state)->step(k->in[i]);
                return DANBI_OK;
            }}
        """
        write(danbi, f"{name}.cpp", code)
    danbi.environment["CXX"] = compiler
    program = chain(danbi, block("first", "first.cpp") + block("second", "second.cpp"), "first second")
    assert np.array_equal(program.on(ITEMS, "i32", workers=[2]), (ITEMS + 1) * 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (own("one", "one.rs"), "the ending of 'one.rs' names no language"),
        (own("one", "one.py", more='style = "paper"'), "the paper's style is for C"),
        (own("one", "one.cpp", more="params.new = 1"), "does not allow a field named 'new'"),
        ('sources = ["helper.py"]', "'helper.py' cannot be in sources"),
        ('compile_flags = ["-ffast-math"]', "'-ffast-math' cannot be in compile_flags"),
        ('compile_flags = ["-DN=4", "-DNN=4", "-DN=8"]', "'-DN=8' contradicts '-DN=4'"),
        ('link_flags = ["zlib"]', "pkg-config names go in 'libraries'"),
        ('link_flags = ["-la -lb"]', "is not one flag"),
    ],
    ids=range(8),
)
def test_check_refuses(danbi, text, message):
    graph(danbi, text + "\n")
    checked = danbi.command("check", "graph.danbi")
    assert checked.returncode == 2 and message in checked.stderr
