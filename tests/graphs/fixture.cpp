// The sample graphs and the sample pack.
#include "tests/graphs/fixture.h"

namespace danbi::graphs {

Graph parsed(const std::string &text)
{
    ReadResult read = read_unmigrated_graph(text);
    if (!read.graph)
        throw std::runtime_error(to_string(read.problem) + " in\n" + text);
    return std::move(*read.graph);
}

std::string formatted(const std::string &text)
{
    return write_graph(parsed(text));
}

std::string replaced(std::string text, const std::string &from, const std::string &to)
{
    return text.replace(text.find(from), from.size(), to);
}

testing::AssertionResult contains(const std::string &text, const std::string &part)
{
    if (text.find(part) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "no\n" << part << "\nin\n" << text;
}

std::string block(const std::string &name, const std::string &pop, const std::string &push,
                  const std::string &more)
{
    return "\n[[kernel]]\nname = \"" + name + "\"\n" +
           (pop.empty() ? "" : R"(inputs = [{ name = "in", type = "i64", pop = )" + pop + " }]\n") +
           (push.empty() ? "" : R"(outputs = [{ name = "out", type = "i64", push = )" + push + " }]\n") +
           (more.empty() ? "" : more + '\n');
}

std::string queue(const std::string &from, const std::string &to, const std::string &more)
{
    return "\n[[queue]]\nfrom = \"" + from + "\"\nto = \"" + to + "\"\n" + (more.empty() ? "" : more + '\n');
}

const std::string pipeline = "format = 1\n\n[params]\nn = 4\n" + block("source", "", "1") +
                             block("square", "2", "3", "parallel = true") + block("sink", "5", "") +
                             queue("source.out", "square.in") + queue("square.out", "sink.in");

const std::string everything = R"toml(# A graph with one of everything.

format = 1
name = "all of it"
note = """
Two "lines"
of text"""
libraries = ["zlib"] # for crc32

[params]
rate = 250e6
window = { type = "i64", value = 0x10, note = "in items" }
# the filter
taps = [0.25, 0.5, 0.25]

[[type]]
name = "point"
fields = [{ name = "x", type = "f32", count = 2 }, { name = "id", type = "u8" }]

[[buffer]]
name = "corners"
type = "point"
values = [
    { x = [0, 0], id = 1 }, # the origin
    { x = [1, 1], id = 2 },
]

[[input]]
name = "in"
to = ["mix.in"]

# The heart.
[[kernel]] # beside a header
name = "mix"
label = "Mix"
function = "blend"
source = "src/blend.c"
parallel = true
stack = "16M"
inputs = [
    { name = "in", type = "f32", pop = 1, peek = "$(window + taps_count)" },
    # from last time
    { name = "back", type = "point", pop = 1 },
]
outputs = [{ name = "out", type = "f32", push = 1 }, { name = "again", type = "point", push = 1 }]
firings = "$(2 * window)"
params.rate = "$rate" # in Hz
params.taps = "$taps"
buffers = { table = "corners" }

[[queue]]
from = "mix.again"
to = "mix.back"
capacity = "$window"
feedback = true
initial = [{ id = 7 }]
# capacity = 4

[[kernel]]
name = "old"
style = "paper"
blocking = true
inputs = [{ name = "in", type = "f32" }]

[[queue]]
from = "mix.out"
to = "old.in"

[[output]]
name = "out"
from = "mix.out"

[[ticket]]
issuer = "mix.in"
servers = ["mix.back", "mix.out"]

[[sticky]]
name = "hello"
width = 200
text = "<b>단비</b> # no comment"

[layout]
mix = [0, -10.5] # middle

old = [320, 0]

"buffer.corners" = [-300, 200]

"input.in" = [-300, 0]

"output.out" = [640, 0]

"sticky.hello" = [0, -200]

# The end.
)toml";

Checking::Checking() : context(folder / "graph.danbi", folder / "built-in")
{
    folder.write("built-in/dsp/pack.toml", R"toml(format = 1
libraries = ["fftw3"]

[[kernel]]
name = "fir"
note = "Filters."
parallel = true
types = ["f32", "int64_t"]
inputs = [{ name = "in", type = "$type", pop = "$step", peek = "$(taps_count)" }]
outputs = [{ name = "out", type = "$type", push = 1 }]
params = { taps = { type = "f32[]" }, step = { type = "i64", value = 1 }, gain = { type = "f64", value = 1 } }

[[kernel]]
name = "load"
outputs = [{ name = "out", type = "$type" }]
params = { path = { type = "string", value = "-" } }
buffers = [{ name = "table", type = "$type" }]
)toml");
}

std::string Checking::problems_of(const std::string &text)
{
    graph = parsed(text);
    return problems();
}

std::string Checking::problems()
{
    result = check(graph, context);
    EXPECT_EQ(result.plan.has_value(), !has_errors(result.problems));
    EXPECT_EQ(result.interfaces.size(), graph.kernels.size());
    std::string lines;
    for (Problem problem : result.problems) {
        problem.file = std::filesystem::path(problem.file).lexically_relative(folder.path()).string();
        lines += to_string(problem) + '\n';
    }
    return lines;
}

Plan Checking::plan_of(const std::string &text)
{
    if (const std::string lines = problems_of(text); !lines.empty())
        throw std::runtime_error(lines);
    return *result.plan;
}

const Interface &Checking::interface_of(const std::string &kernel)
{
    return result.interfaces.at(find_name(graph.kernels, kernel)->id);
}

} // namespace danbi::graphs
