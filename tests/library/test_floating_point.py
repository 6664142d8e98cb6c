"""A kernel's floats do not depend on the batches, the compiler, or the floating-point mode of other code."""

import platform

import numpy as np
import pytest
from harness import WORKERS, queue, random_items, type_name, use

COUNT = 4001


def own(danbi, name, item_type, code, *, rate=2, parallel=True):
    """Writes the file of a kernel with one input and one output, and gives its table. No rate makes it dynamic."""
    (danbi.folder / f"{name}.c").write_text(f'#include "{name}.gen.h"\ntypedef {name}_in_item item;\n{code}')
    pop, push = (f", pop = {rate}", f", push = {rate}") if rate else ("", "")
    return f"""[[kernel]]\nname = "{name}"\nparallel = {str(parallel).lower()}
        inputs = [{{ name = "in", type = "{item_type}"{pop} }}]
        outputs = [{{ name = "out", type = "{item_type}"{push} }}]\n"""


def between_files(danbi, item_type, kernels):
    text = '[params]\ninput = ""\noutput = ""\nroom = 65536\n' + use(
        "read", "io.read", item_type, path="$input"
    )
    text += "".join(kernels.values()) + use("write", "io.write", item_type, path="$output")
    names = ["read", *kernels, "write"]
    return danbi.graph(
        text + "".join(queue(f"{a}.out", f"{b}.in", '"$room"') for a, b in zip(names, names[1:]))
    )


def assert_gives(program, items, expected):
    for workers, room in zip(WORKERS, (65536, 38, 1002)):
        got = program.on(items, type_name(expected), workers=[workers], room=room, warns=True)
        assert got.tobytes() == expected.tobytes(), (workers, room)


PAIRS = {
    "product": "re = x * x - y * y, im = x * y + y * x",
    "turn": "re = x * (item)0.6 - y * (item)0.8, im = y * (item)0.6 + x * (item)0.8",
    "plus_minus": "re = x * x + y, im = y * y - x",
    # Where a file also asks for a fused operation, it gets that one and no other.
    "mixed": "re = x * x - y, im = y * y + x",
}
FUSED = 'volatile float f = 1 + 0x1p-12f; if (__builtin_fmaf(f, f, -1) != 0x1.0008p-11f) return danbi_fail(k, "split");'


def products(danbi, item_type):
    """Gives a graph of kernels that GCC 12.2 would fuse, its input, and what each step rounded alone gives."""
    kernels = {}
    for name, parts in PAIRS.items():
        code = f"""danbi_status {name}_fire(const {name}_kernel *k, size_t n) {{
            {FUSED if name == "mixed" else ""}
            for (size_t i = 0; i < n; ++i) {{
                const item x = k->in[2 * i], y = k->in[2 * i + 1], {parts};
                k->out[2 * i] = re, k->out[2 * i + 1] = im;
            }}
            return DANBI_OK;
        }}"""
        kernels[name] = own(danbi, name, item_type, code)
    items = random_items(item_type, 2 * COUNT)
    x, y, cosine, sine = items[0::2], items[1::2], items.dtype.type(0.6), items.dtype.type(0.8)
    x, y = x * x - y * y, x * y + y * x
    x, y = x * cosine - y * sine, y * cosine + x * sine
    x, y = x * x + y, y * y - x
    return between_files(danbi, item_type, kernels), items, np.stack([x * x - y, y * y + x], 1).ravel()


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("item_type", ["f32", "f64"])
def test_sums_of_products_are_not_fused(danbi, compiler, item_type):
    danbi.environment["CC"] = compiler
    assert_gives(*products(danbi, item_type))


def test_nor_in_an_export_for_this_cpu(danbi):
    graph, items, expected = products(danbi, "f32")
    danbi.environment["CFLAGS"] = "-march=native"
    assert_gives(graph.exported(), items, expected)

    folder = danbi.folder / "graph-export"
    danbi.succeed(["make", "-C", folder, "-j2", "NATIVE=1", "BUILD=made", "kernels"])
    code = danbi.succeed(["objdump", "-d", *(folder / "made").rglob("*.o")])
    assert b"plus_minus_fire" in code and b"vfmaddsub" not in code and b"vfmsubadd" not in code
    if platform.machine() == "x86_64":  # and the loop keeps its vectors
        assert b"mulps" in danbi.succeed(["objdump", "-d", *(folder / "made").rglob("turn.c*.o")])


@pytest.mark.parametrize("item_type", ["cf32", "cf64"])
def test_nor_in_an_expression(danbi, item_type):
    items = random_items(item_type, COUNT)
    re, im = items.real, items.imag
    spelled = "__builtin_complex(creal(x) * creal(x) - cimag(x), cimag(x) * cimag(x) + creal(x))"
    for expression, parts in {
        "x * x": (re * re - im * im, 2 * re * im),
        spelled: (re * re - im, im * im + re),
    }.items():
        assert (
            danbi.kernel("math.map", item_type, items, expression=expression).tobytes()
            == np.stack(parts, 1).tobytes()
        )


# Rounds down, and flushes denormals to zero as the start-up code of -ffast-math does.
CHANGE_MODE = """#include <fenv.h>
    static inline void change_mode(void) {
        fesetround(FE_DOWNWARD);
    #ifdef __x86_64__
        __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
    #endif
    }
    static inline bool mode_is_default(void) {
        volatile float tiny = 0x1p-140f, ten = 10;
        volatile long double long_ten = 10;
        return fegetround() == FE_TONEAREST && tiny * 2 * 0x1p100f == 0x1p-39f && 1 / ten == 0.1f && 1 / long_ten == 0.1L;
    }
    """


def copier(danbi, name, form, *, init="", fire="", after="", finish="", parallel=True):
    """A kernel that passes its items on, with more statements in its hooks and around each firing."""
    if form == "block":
        body = f", size_t n) {{ {fire}; for (size_t i = 0; i < n; ++i) k->out[i] = k->in[i];"
    else:
        body = f""") {{ {fire};
            const item *in = danbi_reserve_pop(k->in, 1);
            item *out = in ? danbi_reserve_push(k->out, 1) : NULL;
            if (!out) return DANBI_DONE;
            {fire}; *out = *in; danbi_commit_pop(k->in); danbi_commit_push(k->out);"""
    code = f"""{CHANGE_MODE}
        #define REQUIRE(truth) do {{ if (!(truth)) return danbi_fail(k, "not " #truth); }} while (0)
        danbi_status {name}_init({name}_kernel *k) {{ REQUIRE(mode_is_default()); {init}; return DANBI_OK; }}
        danbi_status {name}_fire(const {name}_kernel *k{body} {after}; return DANBI_OK; }}
        danbi_status {name}_finish(const {name}_kernel *k) {{ {finish}; return DANBI_OK; }}"""
    return own(danbi, name, "f32", code, rate=1 if form == "block" else None, parallel=parallel)


DEFAULT, CHANGED = "REQUIRE(mode_is_default())", "REQUIRE(!mode_is_default())"


@pytest.mark.parametrize("form", ["block", "dynamic"])
def test_a_mode_stays_with_the_kernel_that_set_it(danbi, form):
    kinds = {
        "from_init": {"init": "change_mode()", "fire": CHANGED, "finish": CHANGED},
        "bystander": {"fire": DEFAULT, "finish": DEFAULT},
        "for_one_call": {"fire": DEFAULT, "after": "change_mode()", "finish": DEFAULT + "; change_mode()"},
        "from_first_call": {
            "after": f"static bool is_set; if (!is_set) change_mode(); is_set = true; {CHANGED}",
            "finish": CHANGED,
            "parallel": False,
        },
    }
    kernels = {name: copier(danbi, name, form, **parts) for name, parts in kinds.items()}
    kernels["third"] = use("third", "math.map", "f32", expression="x / 3")
    items = random_items("f32", COUNT) * np.float32(1e-38)
    assert_gives(between_files(danbi, "f32", kernels), items, items / np.float32(3))


def test_a_mode_from_start_up_code_reaches_neither_kernels_nor_parameters(danbi):
    kernels = {"loaded": copier(danbi, "loaded", "block", fire=DEFAULT)}
    with (danbi.folder / "loaded.c").open("a") as file:
        file.write("__attribute__((constructor)) static void on_load(void) { change_mode(); }")
    kernels["filter"] = use("filter", "dsp.fir", "f32", taps=[0.1])
    items = np.ones(100, "f4")
    assert_gives(between_files(danbi, "f32", kernels), items, items * np.float32(0.1))


def test_a_library_and_its_host_keep_their_own_modes(danbi):
    text = '[[input]]\nname = "in"\nto = ["plain.in"]\n[[output]]\nname = "out"\nfrom = "other.out"\n'
    text += copier(danbi, "plain", "dynamic", fire=DEFAULT) + queue("plain.out", "other.in")
    danbi.graph(text + copier(danbi, "other", "block", init="change_mode()", finish="change_mode()"), "modes")
    danbi.succeed([danbi.program, "export", "--library", "modes.danbi", "modes"])
    danbi.use_built_runtime(danbi.folder / "modes")
    (danbi.folder / "modes/example.c").write_text("""#include "include/modes.h"
        #include <fenv.h>
        int main(void)
        {
            float item = 1;
            fesetround(FE_UPWARD);
            modes_graph *graph = modes_graph_start(NULL);
            if (modes_graph_push_in(graph, &item, 1, -1) != 1 || modes_graph_pop_out(graph, &item, 1, -1) != 1)
                return 10;
            const int status = modes_graph_wait(graph);
            modes_graph_free(graph);
            return fegetround() == FE_UPWARD ? status : 11;
        }""")
    danbi.succeed(["cmake", "-GNinja", "-S", "modes", "-B", "build", "-DCMAKE_C_STANDARD_LIBRARIES=-lm"])
    danbi.succeed(["cmake", "--build", "build"])
    danbi.succeed(["build/example"])


def test_abs_of_a_float_in_a_kernel_is_pointed_out(danbi):
    code = """#include <stdlib.h>
        danbi_status rectify_fire(const rectify_kernel *k, size_t n) {
            for (size_t i = 0; i < n; ++i) k->out[i] = abs(k->in[i]);
            return DANBI_OK;
        }"""
    danbi.environment["XDG_CACHE_HOME"] = str(danbi.folder / "cache")
    graph = between_files(danbi, "f32", {"rectify": own(danbi, "rectify", "f32", code, rate=1)})
    assert "-Wabsolute-value" in graph.attempt(input="-", output="-").stderr
