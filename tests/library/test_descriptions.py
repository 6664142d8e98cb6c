"""Descriptions and the functions of $( ) in the running program, which must agree with `danbi check`."""

import json
import math
import re

import pytest
from harness import queue, use

SOURCE = """
#include "source.gen.h"

danbi_status source_fire(const source_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (float)(k->first + i + 1);
    return DANBI_OK;
}
"""

# It describes its output only in a firing, as the reader of a pipe does.
HEADER = """
#include "header.gen.h"

danbi_status header_fire(const header_kernel *k)
{
    const danbi_signal found = {.sample_rate = k->params.rate, .channels = (size_t)k->params.channels};
    if (danbi_describe(k, out, &found) != DANBI_OK)
        return DANBI_FAILED;
    float *items = danbi_reserve_push(k->out, 24);
    if (!items)
        return DANBI_DONE;
    for (int i = 0; i < 24; ++i)
        items[i] = (float)(i + 1);
    danbi_commit_push(k->out);
    return DANBI_DONE;
}
"""

SHOW = """
#include "show.gen.h"

#include <stdio.h>

danbi_status show_init(show_kernel *k)
{
    const danbi_signal *in = danbi_signal_of(k, in);
    printf("%.17g %zu %.17g %zu %.17g\\n", in->sample_rate, in->channels, in->centre_frequency, k->rates.in.pop,
           k->params.value);
    return DANBI_OK;
}

danbi_status show_fire(const show_kernel *k, size_t n)
{
    (void)k, (void)n;
    return DANBI_OK;
}
"""

MANIFEST = """
format = 2

[[kernel]]
name = "add"
inputs = [{ name = "in", type = "f32", count = 2, pop = 1, like = "in" }]
outputs = [{ name = "out", type = "f32", push = 1, like = "in0" }]

[[kernel]]
name = "thin"
inputs = [{ name = "in", type = "f32", pop = "$(channels * 2)", max_channels = 4 }]
outputs = [{ name = "out", type = "f32", push = "$channels", like = "in", centre_frequency = "$(sample_rate / 4)" }]
params.sample_rate = { type = "f64", value = 1, follows = "in.sample_rate" }
params.channels = { type = "i64", value = 1, follows = "in.channels" }
"""

ADD = """
#include "own_add.gen.h"

danbi_status own_add_fire(const own_add_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->in0[i] + k->in1[i];
    return DANBI_OK;
}
"""

THIN = """
#include "own_thin.gen.h"

danbi_status own_thin_fire(const own_thin_kernel *k, size_t n)
{
    const size_t channels = (size_t)k->params.channels;
    for (size_t i = 0; i < n * channels; ++i)
        k->out[i] = k->in[i / channels * channels + i];
    return DANBI_OK;
}
"""


def source(name, keys):
    return (
        f'[[kernel]]\nname = "{name}"\nfunction = "source"\nfirings = 24\n'
        f'outputs = [{{ name = "out", type = "f32", push = 1, {keys} }}]\n'
    )


def show(name, value):
    return (
        f'[[kernel]]\nname = "{name}"\nfunction = "show"\nparams.value = {{ type = "f64", value = "$({value})" }}\n'
        'inputs = [{ name = "in", type = "f32", pop = "$(in.channels)" }]\n'
    )


STATED = source("first", 'sample_rate = "$rate", channels = "$channels"')
LATE = """[[kernel]]
name = "first"
function = "header"
outputs = [{ name = "out", type = "f32", described = true }]
params = { rate = "$rate", channels = "$channels" }
"""
PARAMS = "[params]\nrate = 48000.0\nchannels = 2\nother = 48000.0\ntyped = 0.0\n"


@pytest.fixture
def graph(danbi):
    (danbi.folder / "own").mkdir()
    files = {"source.c": SOURCE, "header.c": HEADER, "show.c": SHOW}
    for name, text in (files | {"own/pack.toml": MANIFEST, "own/add.c": ADD, "own/thin.c": THIN}).items():
        (danbi.folder / name).write_text(text)

    def save(text):
        (danbi.folder / "graph.danbi").write_text("format = 2\n" + text)
        return danbi.graph_file("graph.danbi")

    return save


def shown(output):
    return [[float(word) for word in line.split()] for line in output.splitlines()]


def combining(first, keys=""):
    text = PARAMS + first + source("second", 'sample_rate = "$other", channels = 0')
    text += use("sum", "own.add") + keys + use("thin", "own.thin", sample_rate="$typed")
    text += (
        show("show", "in.sample_rate / 1000") + queue("first.out", "sum.in0") + queue("second.out", "sum.in1")
    )
    return text + queue("sum.out", "thin.in") + queue("thin.out", "show.in")


@pytest.mark.parametrize("first", [STATED, LATE], ids=["stated", "late"])
def test_the_program_settles_and_reports_as_the_check_does(danbi, graph, first):
    program = graph(combining(first))
    assert shown(program.run(other=96000)) == [[24000, 2, 12000, 2, 24]]
    assert shown(program.run(rate=0, channels=0, other=1000)) == [[500, 0, 250, 1, 0.5]]
    assert shown(program.run(channels=3, other=0, typed=1)) == [[24000, 3, 0.25, 3, 24]]

    warned = program.attempt(other=0, typed=8000)
    assert shown(warned.stdout) == [[4000, 2, 2000, 2, 4]]
    warning = "'thin' takes sample_rate = 8000 from its parameters, but the stream at 'in' is 48 kHz, 2 ch"
    assert warned.stderr.count(warning) == 1
    assert "Compiling" not in warned.stderr

    for params, message in [
        (
            {"rate": 44100, "channels": 1},
            "'sum' cannot combine 44.1 kHz, 1 ch at 'in0' with 48 kHz at 'in1'; "
            "insert dsp.resample with to_rate = 48000 before 'in0'",
        ),
        ({"channels": 5, "other": 0}, "'thin' takes at most 4 channels, but the stream at 'in' has 5"),
        ({"rate": 0, "other": 0}, "needs in.sample_rate, which is unknown: nothing upstream states it"),
    ]:
        refused = program.attempt(**params)
        assert refused.returncode == 2
        assert refused.stderr.count(message) == 1, refused.stderr
        assert ("graph.danbi:" in refused.stderr) == (first == STATED)


def test_a_mismatch_may_only_warn(graph):
    warned = graph(combining(LATE, 'mismatch = "warn"\n')).attempt(other=1000)
    assert (warned.returncode, shown(warned.stdout)) == (0, [[24000, 2, 12000, 2, 24]])
    assert warned.stderr.count("'sum' cannot combine 48 kHz, 2 ch at 'in0' with 1 kHz at 'in1'") == 1


def test_a_header_meets_what_comes_back_round_a_cycle(graph):
    def loop(back):
        text = (
            PARAMS + LATE + use("sum", "own.add") + back + show("show", "0") + queue("first.out", "sum.in1")
        )
        text += queue("sum.out", "back.in") + "feedback = true\ninitial = [0, 0, 0, 0]\n"
        return graph(text + queue("back.out", "sum.in0") + queue("back.out", "show.in"))

    assert shown(loop(use("back", "flow.head", "f32")).run(warns=True)) == [[48000, 2, 0, 2, 0]]
    refused = loop(use("back", "own.thin")).attempt()
    assert refused.returncode == 2
    assert "'sum' cannot combine 24 kHz, 2 ch" in refused.stderr


def test_functions_give_the_program_what_they_give_the_check(danbi, graph):
    x, n = 2.5, -12
    wanted = {
        "sqrt(x) * pi": math.sqrt(x) * math.pi,
        "pow(x, n) + exp(x) - log(x) * log10(x)": x**n + math.exp(x) - math.log(x) * math.log10(x),
        "sin(x) / cos(n)": math.sin(x) / math.cos(n),
        "floor(-x) + 10 * ceil(x) + 100 * round(x) + round(n) / 5": -3 + 30 + 300 - 2,
        "min(n, 3, 5) / 5 + max(n, x) + abs(n) / 5 + abs(-x) + gcd(n, 18)": -2 + x + 2 + x + 6,
        "(mode == 'a\\\\\\\\)' && !flag) + 2 * (mode != 'b' || 1 / (n + 12))": 3,
        "(flag ? in.width * x : 1) / 2 + known(in.height) + min": 7.5,
    }
    text = "[params]\nx = 1.0\nn = 1\nmode = 'a\\\\)'\nflag = false\nmin = 7\n" + source("first", "width = 3")
    for number, expression in enumerate(wanted):
        text += show(f"show{number}", expression) + queue("first.out", f"show{number}.in")
    program = graph(text)
    assert [line[-1] for line in shown(program.run(x=x, n=n))] == list(wanted.values())

    exported = program.exported()
    for params, fault in [
        ({"x": -1}, "needs sqrt(-1), which has no finite value"),
        ({"x": 0.5, "n": -2000}, "needs pow(0.5, -2000), which has no finite value"),
    ]:
        for refused in program.attempt(**params), exported.attempt(**params):
            assert refused.returncode == 2
            assert fault in refused.stderr


def test_a_stub_describes_its_output(danbi, graph):
    text = LATE.replace("header", "fresh") + show("show", "0") + queue("first.out", "show.in")
    program = graph(PARAMS + text)
    danbi.succeed([danbi.program, "stubs", program.graph])
    assert shown(program.run()) == [[48000, 1, 0, 1, 0]]


def test_check_lists_what_is_known_without_running(danbi, graph):
    def listed(first, *flags):
        result = danbi.command("check", "--streams", graph(combining(first)).graph, *flags)
        return result.returncode, [re.split(r" {2,}", line) for line in result.stdout.decode().splitlines()]

    status, rows = listed(STATED, "--param", "other=0")
    assert status == 0
    assert ["second.out", "sum.in1", "unknown"] in rows
    assert ["thin.out", "show.in", "24 kHz, 2 ch, centre 12 kHz"] in rows
    assert ["thin.channels", "2", "first"] in rows
    assert ["thin.channels", "known when it runs", "first"] in listed(LATE)[1]
    status, rows = listed(STATED)
    assert (status, rows[1]) == (2, ["first.out", "sum.in0", "48 kHz, 2 ch"])


def test_a_packs_listing_says_what_follows(danbi, graph):
    assert "= in.channels, or else 1" in danbi.command("kernels", "own.thin").stdout.decode()
    thin = json.loads(danbi.command("kernels", "--json", "own").stdout)["packs"][0]["kernels"][1]
    assert (thin["inputs"][0]["max_channels"], thin["outputs"][0]["like"]) == (4, "in")
    assert thin["params"][1]["follows"] == "in.channels"
