"""Compiled loops, as users meet them. The random graphs of tests/stress try their schedules."""

import json

import numpy as np
import pytest
from harness import Program, queue, random_items, use

COMPILERS = ["gcc", "clang"]
ENDS = '[params]\ninput = ""\noutput = ""\n'

# Only inside a compiled loop is `n` a constant. The two files share their static names and a macro.
STEP = """
#include "NAME.gen.h"
#include <stdio.h>
#include <stdlib.h>

#define FACTOR VALUE
static _Atomic int was_inlined;
static uint32_t scaled(uint32_t x) { return x * FACTOR; }

danbi_status NAME_fire(const NAME_kernel *k, size_t n)
{
    if (__builtin_constant_p(n)) {
        const uint32_t zero = (uint32_t)(k->params.fault >> 8);
        was_inlined = 1;
        switch (k->params.fault) {
        case 1: return danbi_fail(k, "planted");
        case 2: abort();
        case 3: k->out[0] = *(const uint32_t *)k->state; return DANBI_OK;
        case 4: k->out[0] = k->in[0] / zero; return DANBI_OK;
        case 5: printf("%llu\\n", (unsigned long long)k->first); return danbi_done_after(k, 0);
        case 6: return danbi_done_after(k, n + 1);
        }
    }
    for (size_t i = 0; i < n; ++i)
        k->out[i] = scaled(k->in[i]) + (uint32_t)(k->first + i);
    return DANBI_OK;
}

danbi_status NAME_finish(const NAME_kernel *k)
{
    return was_inlined && !k->params.fault ? puts("NAME was inlined") < 0 : DANBI_OK;
}
"""


def own(name, function, parallel, fault=0, item_type="u32"):
    return (
        f'[[kernel]]\nname = "{name}"\nfunction = "{function}"\nsource = "{function}.c"\n'
        f"parallel = {json.dumps(parallel)}\nparams = {{ fault = {json.dumps(fault)} }}\n"
        f'inputs = [{{ name = "in", type = "{item_type}", pop = 1 }}]\n'
        f'outputs = [{{ name = "out", type = "{item_type}", push = 1 }}]\n'
    )


def ends(item_type):
    return use("read", "io.read", item_type, path="$input") + use(
        "write", "io.write", item_type, path="$output"
    )


def steps_graph(danbi, shape, delay=1):
    """A cycle, or a fan-out, in which `faulty` stands between two kernels of its own function."""
    for name, factor in (("triple", 3), ("quintuple", 5)):
        (danbi.folder / f"{name}.c").write_text(STEP.replace("NAME", name).replace("VALUE", str(factor)))
    parallel = shape == "fan"
    text = ENDS + f"fault = 0\ndelay = {delay}\n" + ends("u32") + use("sum", "math.add", "u32")
    text += own("before", "triple", parallel) + own("faulty", "triple", parallel, "$fault")
    text += own("after", "triple", parallel) + own("other", "quintuple", parallel)
    text += queue("before.out", "faulty.in") + queue("faulty.out", "after.in") + queue("sum.out", "write.in")
    if shape == "fan":
        text += queue("read.out", "before.in") + queue("read.out", "other.in")
        return danbi.graph(text + queue("after.out", "sum.in0") + queue("other.out", "sum.in1"))
    text += use("wait", "flow.delay", "u32", count="$delay") + queue("read.out", "sum.in0")
    text += queue("sum.out", "before.in") + queue("after.out", "other.in") + queue("other.out", "wait.in")
    return danbi.graph(text + queue("wait.out", "sum.in1") + "feedback = true\n")


def expected(shape, items, delay=1):
    def steps(x, i):
        return 3 * (3 * (3 * x + i) + i) + i

    if shape == "fan":
        numbers = np.arange(len(items), dtype="u4")
        return steps(items, numbers) + 5 * items + numbers
    sums = items.tolist()
    for i in range(len(sums) - delay):
        sums[i + delay] = (sums[i + delay] + 5 * steps(sums[i], i) + i) % 2**32
    return np.array(sums, "u4")


def inlined_result(program, items, *flags, **options):
    items.tofile(program.danbi.folder / "in.raw")
    printed = program.run(*flags, input="in.raw", output="out.raw", **options).decode()
    assert set(printed.splitlines()) == {"quintuple was inlined", "triple was inlined"}
    return np.fromfile(program.danbi.folder / "out.raw", items.dtype)


def items_for(shape):
    return random_items("u32", 4_000_003 if shape == "fan" else 200_003)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("shape", ["cycle", "fan"])
def test_files_with_the_same_names_are_inlined_and_each_firing_is_counted(danbi, shape, compiler):
    danbi.environment["CC"] = compiler
    items, program = items_for(shape), steps_graph(danbi, shape)
    wanted = expected(shape, items)
    for workers in (1, 2):
        assert np.array_equal(
            inlined_result(program, items, "--stats", "stats.json", workers=workers), wanted
        )
        stats = json.loads((danbi.folder / "stats.json").read_text())
        kernels = {kernel["name"]: kernel for kernel in stats["kernels"]}
        for name in ("sum", "before", "faulty", "after", "other"):
            assert kernels[name]["firings"] == len(items) and kernels[name]["work_seconds"] > 0


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("shape", ["cycle", "fan"])
def test_a_fault_inside_a_loop_names_its_kernel(danbi, shape, compiler):
    danbi.environment["CC"] = compiler
    items_for(shape).tofile(danbi.folder / "in.raw")
    program = steps_graph(danbi, shape)
    too_many = "needs a sequential kernel" if shape == "fan" else "danbi_done_after(k, 2) is more than the 1"
    for fault, cause in {1: "planted", 2: "SIGABRT", 3: "SIGSEGV", 4: "SIGFPE", 6: too_many}.items():
        result = program.attempt(input="in.raw", output="out.raw", fault=fault)
        error = next(line for line in result.stderr.splitlines() if line.startswith("error"))
        assert result.returncode == 1 and "'faulty'" in error and cause in error, result.stderr


def test_a_kernel_that_ends_inside_a_lap_lets_the_rest_of_the_cycle_finish(danbi):
    items = items_for("cycle")
    items.tofile(danbi.folder / "in.raw")
    printed = steps_graph(danbi, "cycle").run(input="in.raw", output="out.raw", fault=5, warns=True)
    last = int(printed.split()[0])
    assert np.array_equal(np.fromfile(danbi.folder / "out.raw", "u4"), expected("cycle", items)[: last + 1])


def test_one_loop_serves_every_delay(danbi):
    items, texts = items_for("cycle"), set()
    program = steps_graph(danbi, "cycle")
    for delay in (2, 7):
        assert np.array_equal(inlined_result(program, items, delay=delay), expected("cycle", items, delay))
    for delay in (300, 100_000):
        assert np.array_equal(program.on(items, "u32", delay=delay), expected("cycle", items, delay))
    for delay in (1, 50):
        danbi.succeed([danbi.program, "export", steps_graph(danbi, "cycle", delay).graph, f"out{delay}"])
        texts.add((danbi.folder / f"out{delay}/generated/loops.c").read_text())
    assert len(texts) == 1


def test_a_rate_that_the_loop_did_not_assume_gets_separate_calls(danbi):
    text = ENDS + "window = 1\n" + ends("u32") + use("sum", "math.add", "u32")
    text += use("last", "math.map", "u32", expression="w[(int)a - 1] * 3u", window="$window", a="$window")
    text += queue("read.out", "sum.in0") + queue("sum.out", "write.in") + queue("last.out", "sum.in1")
    program = danbi.graph(text + queue("sum.out", "last.in") + "feedback = true\ninitial = [0, 0, 0]\n")
    items = random_items("u32", 50_000)
    for window in (1, 3):
        sums, delay = items.tolist(), 4 - window
        for i in range(delay, len(sums)):
            sums[i] = (sums[i] + 3 * sums[i - delay]) % 2**32
        assert program.on(items, "u32", window=window, warns=True).tolist() == sums


def test_a_loop_fuses_no_product_with_a_sum_of_the_next_kernel(danbi):
    bodies = {
        "square": "k->out[i] = k->in[i] * k->in[i]",
        "alternate": "k->out[i] = k->in[i] - 0.7F, k->out[i + 1] = k->in[i + 1] + 0.7F, ++i",
    }
    text = ENDS + ends("f32")
    for name, body in bodies.items():
        (danbi.folder / f"{name}.c").write_text(
            f'#include "{name}.gen.h"\ndanbi_status {name}_fire(const {name}_kernel *k, size_t n)\n'
            f"{{\n    for (size_t i = 0; i < 2 * n; ++i)\n        {body};\n    return DANBI_OK;\n}}\n"
        )
        text += own(name, name, True, item_type="f32").replace(" = 1 }", " = 2 }")
    text += (
        queue("read.out", "square.in")
        + queue("square.out", "alternate.in")
        + queue("alternate.out", "write.in")
    )
    items = random_items("f32", 4_000_000)
    wanted = items * items + np.tile(np.array([-0.7, 0.7], "f4"), len(items) // 2)
    assert danbi.graph(text).on(items) == wanted.tobytes()


def test_a_nan_keeps_its_sign_from_one_kernel_of_a_cycle_to_the_next(danbi):
    text = ENDS + ends("f32") + use("choose", "math.zip", "f32", expression="isnan(y) ? x : x + y")
    text += use("negate", "math.map", "f32", expression="-x") + use(
        "shift", "math.map", "f32", expression="x + .5f"
    )
    text += (
        queue("read.out", "choose.in0") + queue("choose.out", "negate.in") + queue("negate.out", "shift.in")
    )
    text += (
        queue("shift.out", "write.in") + queue("shift.out", "choose.in1") + "feedback = true\ninitial = [0]\n"
    )
    assert np.signbit(danbi.graph(text).on(np.full(200_000, np.nan, "f4"), "f32")).all()


def test_a_kernel_that_changes_its_rounding_late_keeps_it_to_itself(danbi):
    (danbi.folder / "upward.c").write_text(
        '#include "upward.gen.h"\n#include <fenv.h>\n#include <string.h>\n'
        "danbi_status upward_fire(const upward_kernel *k, size_t n)\n"
        "{\n    if (k->first > 20000)\n        fesetround(FE_UPWARD);\n"
        "    memcpy(k->out, k->in, n * sizeof *k->in);\n    return DANBI_OK;\n}\n"
    )
    text = ENDS + ends("f32") + use("sum", "math.add", "f32") + own("up", "upward", False, item_type="f32")
    text += queue("read.out", "sum.in0") + queue("sum.out", "write.in") + queue("sum.out", "up.in")
    program = danbi.graph(text + queue("up.out", "sum.in1") + "feedback = true\ninitial = [0]\n")
    items = random_items("f32", 50_000)
    assert program.on(items) == np.cumsum(items).tobytes()


def test_a_toolchain_without_link_time_optimisation_gives_the_same_bytes(danbi):
    compiler = danbi.folder / "cc"
    compiler.write_text('#!/bin/sh\ncase " $* " in *" -flto "*" -r "*) exit 1 ;; esac\nexec gcc "$@"\n')
    compiler.chmod(0o755)
    danbi.environment["CC"] = str(compiler)
    items = items_for("cycle")
    assert np.array_equal(steps_graph(danbi, "cycle").on(items, "u32"), expected("cycle", items))


def test_an_export_has_the_loop_under_cmake_and_make(danbi):
    items, program = items_for("cycle"), steps_graph(danbi, "cycle")
    wanted = expected("cycle", items)
    assert np.array_equal(inlined_result(program.exported(), items), wanted)
    danbi.succeed(["make", "-j2", "-C", "graph-export", "BUILD=made"])
    assert np.array_equal(
        inlined_result(Program(danbi, [danbi.folder / "graph-export/made/graph"]), items), wanted
    )
