"""Kernels with `enabled = false` or `bypass = true`."""

import json

import pytest
from harness import queue, use

OFF, BYPASS = "enabled = false\n", "bypass = true\n"
RAMP = use("ramp", "flow.ramp", "f32", start=1, count=4)
PRINT = use("print", "io.write_numbers", "f32")


def scale(name, gain, keys=""):
    return use(name, "math.scale", "f32", gain=gain) + keys


def chain(*names):
    return "".join(queue(f"{a}.out", f"{b}.in") for a, b in zip(names, names[1:]))


def subgraph(fed, last, body):
    return (
        f'[[input]]\nname = "in"\nto = {json.dumps(fed)}\n[[output]]\nname = "out"\nfrom = "{last}"\n{body}'
    )


def card(name, file, keys=""):
    return f'[[kernel]]\nname = "{name}"\nuse = "./{file}.danbi"\n{keys}'


def outcome(danbi, text):
    """The numbers that it prints, its kernels' names, and its queues by their two ends."""
    printed = danbi.graph(text).run("--stats", "stats.json", "--strict")
    stats = json.loads((danbi.folder / "stats.json").read_text())
    queues = {(each["from"], each["to"]): each for each in stats["queues"]}
    return [float(word) for word in printed.split()], {each["name"] for each in stats["kernels"]}, queues


def errors(danbi, text):
    result = danbi.command("check", danbi.graph(text).graph)
    assert result.returncode == 2
    return [line.split("error: ")[1] for line in result.stderr.splitlines()]


def test_the_faults_of_a_disabled_kernel_stop_nothing(danbi):
    (danbi.folder / "broken.danbi").write_text("[[kernel")
    faulty = {
        "no_pack": use("no_pack", "gone.kernel", "f32"),
        "no_file": card("no_file", "gone"),
        "broken": card("broken", "broken"),
        "no_source": '[[kernel]]\nname = "no_source"\ninputs = [{ name = "in", type = "what", pop = 0 }]\n',
        "bad_value": use("bad_value", "flow.keep", "i8", one_in=0, colour="$none") + "rank = -1\n",
    }
    text = RAMP + PRINT + chain("ramp", "print") + use("other", "flow.ramp", "f32") + OFF
    text += queue("other.out", "print.in") + queue("other.out", "print.no_such_port")
    text += "".join(table + OFF + queue("ramp.out", f"{name}.in") for name, table in faulty.items())
    assert outcome(danbi, text)[:2] == ([1, 2, 3, 4], {"ramp", "print"})


def test_a_port_that_is_cut_off_names_the_disabled_kernel(danbi):
    assert errors(danbi, RAMP + PRINT + OFF + chain("ramp", "print")) == [
        "no queue reads the output 'ramp.out', since 'print' is disabled; "
        "disable 'ramp' too, or give the output to a flow.discard"
    ]
    assert errors(danbi, RAMP + OFF + PRINT + chain("ramp", "print")) == [
        "no queue feeds the input 'print.in', since 'ramp' is disabled"
    ]
    for text in (
        RAMP + scale("twice", 2, OFF + BYPASS) + PRINT + chain("ramp", "twice", "print"),
        subgraph(["twice.in"], "twice.out", scale("twice", 2, OFF)),
    ):
        both_sides = errors(danbi, text)
        assert len(both_sides) == 2
        assert "since 'twice' is disabled; to pass its items on, bypass it instead" in both_sides[1]


def test_bypassed_kernels_in_a_row_become_one_queue_for_each_reader(danbi):
    text = RAMP + scale("a", 2, BYPASS + "rank = 3\n") + scale("b", 3, BYPASS) + scale("c", 10) + PRINT
    text += use("end", "flow.discard", "f32") + '[[ticket]]\nissuer = "a.in"\nservers = ["a.out"]\n'
    text += queue("ramp.out", "a.in", 3000) + "initial = [7]\n" + chain("a", "b") + chain("b", "end")
    text += queue("b.out", "c.in", 5000) + "initial = [8, 9]\n" + chain("c", "print")
    printed, kernels, queues = outcome(danbi, text)
    assert (printed, kernels) == ([80, 90, 70, 10, 20, 30, 40], {"ramp", "c", "print", "end"})
    assert set(queues) == {("ramp.out", "c.in"), ("ramp.out", "end.in"), ("c.out", "print.in")}
    assert queues["ramp.out", "c.in"]["capacity"] == 8000


def test_a_capacity_that_suited_only_the_bypassed_kernel_is_dropped(danbi):
    text = RAMP + scale("a", 2, BYPASS) + use("sum", "math.sum", "f32", length=4) + PRINT
    assert outcome(danbi, text + queue("ramp.out", "a.in", 1) + chain("a", "sum", "print"))[0] == [10]


@pytest.mark.parametrize("closing", [("sum.out", "fade.in"), ("fade.out", "sum.in1")])
def test_a_cycle_keeps_its_feedback_queue(danbi, closing):
    text = RAMP + use("sum", "math.add", "f32") + scale("fade", 0.5, BYPASS) + PRINT
    text += queue("ramp.out", "sum.in0") + chain("sum", "print")
    for ends in ("sum.out", "fade.in"), ("fade.out", "sum.in1"):
        text += queue(*ends) + ("feedback = true\ninitial = [100]\n" if ends == closing else "")
    assert outcome(danbi, text)[0] == [101, 103, 106, 110]


def test_a_bypass_reaches_through_subgraphs(danbi):
    watch = use("watch", "flow.discard", "f32") + OFF
    danbi.graph(subgraph(["a.in", "watch.in"], "a.out", scale("a", 2, BYPASS) + watch), "through")
    danbi.graph(subgraph(["a.in"], "b.out", card("a", "through") + scale("b", 3) + chain("a", "b")), "thrice")
    cards = card("x", "through") + card("y", "thrice") + card("z", "thrice", BYPASS)
    printed, kernels, _ = outcome(danbi, RAMP + cards + PRINT + chain("ramp", "x", "y", "z", "print"))
    assert (printed, kernels) == ([3, 6, 9, 12], {"ramp", "y/b", "print"})
    for name in "through", "thrice":
        assert danbi.command("check", f"{name}.danbi").stderr == ""


def test_a_library_may_be_bypassed_from_its_input_to_its_output(danbi):
    graph = danbi.graph(subgraph(["a.in"], "a.out", scale("a", 2, BYPASS)), "wire")
    danbi.succeed([danbi.program, "export", "--library", graph.graph, "wire"])
    danbi.use_built_runtime(danbi.folder / "wire")
    danbi.succeed(["cmake", "-GNinja", "-S", "wire", "-B", "wire/build"])
    danbi.succeed(["cmake", "--build", "wire/build"])
    assert danbi.succeed(["wire/build/example"]) == b"out: 1024 items\n"


def test_what_cannot_be_bypassed_says_why(danbi):
    convert = use("k", "flow.convert", "f32", to="f64") + BYPASS + use("end", "flow.discard", "f64")
    assert errors(danbi, RAMP + convert + chain("ramp", "k", "end")) == [
        "'k' cannot be bypassed: it takes f32, but gives f64"
    ]
    assert errors(danbi, RAMP + BYPASS + PRINT + chain("ramp", "print")) == [
        "'ramp' cannot be bypassed: it has 0 inputs and 1 output, not one of each"
    ]
    ring = scale("a", 2, BYPASS) + scale("b", 2, BYPASS) + PRINT + chain("a", "b", "a") + chain("b", "print")
    assert "every kernel of this cycle is bypassed" in errors(danbi, ring)[0]


def test_a_file_that_also_holds_a_bypassed_function_still_compiles(danbi):
    text, code = RAMP + PRINT + chain("ramp", "twice", "negate", "print"), ""
    for name, factor in ("twice", 2), ("negate", -1):
        text += f'[[kernel]]\nname = "{name}"\nsource = "both.c"\n'
        text += 'inputs = [{ name = "in", type = "f32", pop = 1 }]\n'
        text += 'outputs = [{ name = "out", type = "f32", push = 1 }]\n'
        code += f'#include "{name}.gen.h"\ndanbi_status {name}_fire(const {name}_kernel *k, size_t n)\n'
        code += f"{{ while (n--) k->out[n] = {factor} * k->in[n]; return DANBI_OK; }}\n"
    (danbi.folder / "both.c").write_text(code)
    assert outcome(danbi, text + BYPASS)[0] == [2, 4, 6, 8]
