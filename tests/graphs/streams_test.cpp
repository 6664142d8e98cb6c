// How descriptions flow through a graph, and what a check says of them.
#include "graphs/layout/dot_text.h"
#include "graphs/model/edits.h"
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

std::string described(const std::string &name, const std::string &keys)
{
    return block(name, "", "1" + (keys.empty() ? "" : ", " + keys));
}

std::string using_kernel(const std::string &name, const std::string &use, const std::string &more = {})
{
    return "\n[[kernel]]\nname = '" + name + "'\nuse = '" + use + "'\n" + more + '\n';
}

const std::string stereo_source = described("source", "sample_rate = 48000, channels = 2");

class Streams : public Checking {
protected:
    Streams()
    {
        folder.write("built-in/dsp/pack.toml", R"toml(format = 2
[[kernel]]
name = "resample"
types = ["i64"]
inputs = [{ name = "in", type = "i64" }]
outputs = [{ name = "out", type = "i64", like = "in", sample_rate = "$to_rate" }]
params.to_rate = { type = "f64" }

[[kernel]]
name = "filter"
inputs = [{ name = "in", type = "i64", pop = "$channels", peek = "$(channels * span)" }]
outputs = [{ name = "out", type = "i64", push = "$channels", like = "in" }]
params.sample_rate = { type = "f64", value = 1, follows = "in.sample_rate" }
params.channels = { type = "i64", value = 1, max = 8, follows = "in.channels" }
params.span = { type = "i64", value = 3, follows = "ceil(sample_rate / 1000)" }

[[kernel]]
name = "add"
inputs = [{ name = "in", type = "i64", count = "$weights_count", pop = "$weights", like = "in" }]
outputs = [{ name = "out", type = "i64", push = 1, like = "in0" }]
params.weights = { type = "i64[]", value = [1, 1], fixed = true }
)toml");
        folder.write("built-in/flow/pack.toml", R"toml(format = 2
[[kernel]]
name = "duplicate"
inputs = [{ name = "in", type = "$type", pop = 1 }]
outputs = [{ name = "out", type = "$type", push = "$copies", like = "in", channels = "$(in.channels * copies)" }]
params.copies = 2

[[kernel]]
name = "pick"
inputs = [{ name = "in", type = "$type", pop = "$(in.channels)" }]
outputs = [{ name = "out", type = "$type", push = "$which_count", like = "in", channels = "$which_count" }]
params.which = [0]

[[kernel]]
name = "convert"
inputs = [{ name = "in", type = "$type", pop = 1 }]
outputs = [{ name = "out", type = "$to", push = 1 }]
params.to = { type = "type", value = "f32" }
)toml");
    }

    std::string carried_to(const std::string &input) const
    {
        const auto found = result.flat_streams.find(input);
        return found == result.flat_streams.end() ? "unknown" : streams::stream_text(found->second);
    }

    // The problems of source -> middle -> sink.
    std::string around(const std::string &middle, const std::string &source = stereo_source)
    {
        return problems_of("format = 2\n" + source + middle + block("sink", "1", "") +
                           queue("source.out", "middle.in") + queue("middle.out", "sink.in"));
    }

    std::string sum_of(const std::vector<std::string> &sources, const std::string &more = {})
    {
        std::string text = "format = 2\n" + using_kernel("sum", "dsp.add", more) + block("sink", "1", "");
        for (std::size_t i = 0; i < sources.size(); ++i) {
            const std::string number = std::to_string(i);
            text += described("s" + number, sources[i]) + queue("s" + number + ".out", "sum.in" + number);
        }
        return problems_of(text + queue("sum.out", "sink.in"));
    }

    std::string after_the_fix()
    {
        result.problems.at(0).fix.value().apply(graph);
        return problems();
    }

    std::string inherited(const std::string &kernel) const
    {
        std::string text;
        for (const Inherited &each : result.inherited.at(kernel))
            text += each.param + '=' + write_value(each.value) + '@' + each.origin + ' ';
        return text;
    }
};

TEST_F(Streams, PassThroughKernelsByTheirRatesAndKeys)
{
    const std::string radio =
        described("source", "sample_rate = 2.4e6, channels = 2, centre_frequency = 100.1e6, "
                            "width = 640, height = 480");
    for (const auto &[pop, push, wanted] : std::vector<std::array<std::string, 3>>{
             {"3", "3", "2.4 MHz, 2 ch, centre 100.1 MHz, 640 x 480"},
             {"4", "1", "1.2 MHz"},
             {"2", "6, channels = 6", "2.4 MHz, 6 ch"},
             {"6", "2, like = 'in'", "800 kHz, 2 ch, centre 100.1 MHz"},
             {"2", "1, like = 'in', centre_frequency = 0", "2.4 MHz, 1 ch, 640 x 480"},
             {"3", "1, like = 'in', centre_frequency = '$(in.centre_frequency - 1e5)'",
              "1.6 MHz, centre 100 MHz"},
             {"'$(in.channels * in.width)'", "1, sample_rate = '$(in.sample_rate / in.width)', height = 9",
              "3.75 kHz, 9 high"},
             {"1", "1, described = true", ""},
         }) {
        EXPECT_EQ(around(block("middle", pop, push), radio), "") << push;
        EXPECT_EQ(carried_to("sink.in"), wanted) << push;
    }
    EXPECT_EQ(streams::stream_text(result.streams.at(graph.queues[0].id)), carried_to("middle.in"));
    EXPECT_TRUE(contains(dot_text(graph, result), carried_to("middle.in")));

    const auto dynamic = [](const std::string &keys) {
        return "[[kernel]]\nname = 'middle'\ninputs = [{ name = 'in', type = 'i64' }]\n"
               "outputs = [{ name = 'out', type = 'i64'" +
               keys + " }]\n";
    };
    EXPECT_EQ(around(dynamic("")), "");
    EXPECT_EQ(carried_to("sink.in"), "unknown");
    EXPECT_EQ(around(dynamic(", like = 'in', channels = 1")), "");
    EXPECT_EQ(carried_to("sink.in"), "48 kHz, 1 ch");
}

TEST_F(Streams, AnUnknownIsUnknownInAKeyAndAnErrorElsewhere)
{
    const std::string plain = described("source", "");
    EXPECT_EQ(around(block("middle", "'$(in.channels)'",
                           "1, sample_rate = '$(1 / in.sample_rate)', "
                           "channels = '$(in.channels + 1)'",
                           "params.x = '$(known(in.sample_rate) ? in.sample_rate : 2)'"),
                     plain),
              "");
    EXPECT_EQ(carried_to("sink.in"), "unknown");
    EXPECT_EQ(interface_of("middle").inputs[0].pop, 1);

    const std::string needy = block("middle", "1", "1", "params.x = '$(in.sample_rate / 2)'");
    EXPECT_TRUE(contains(around(needy, plain),
                         "parameter 'x' of 'middle': it needs in.sample_rate, which is unknown"));
    EXPECT_EQ(around(needy, described("source", "described = true")), "");
}

TEST_F(Streams, ParametersFollowUnlessTheyAreTyped)
{
    const auto filter = [](const std::string &params) {
        return using_kernel("middle", "dsp.filter", params);
    };
    EXPECT_EQ(around(filter("")), "");
    EXPECT_EQ(inherited("middle"), "sample_rate=48000.0@source channels=2@source span=48@source ");
    EXPECT_EQ(interface_of("middle").inputs[0].peek, 96);

    EXPECT_EQ(around(filter(""), described("source", "")), "");
    EXPECT_EQ(inherited("middle"), "sample_rate=1.0@ channels=1@ span=1@ ");
    EXPECT_EQ(around(filter(""), described("source", "described = true")), "");
    EXPECT_EQ(inherited("middle"), "sample_rate=@source channels=@source span=@source ");

    for (const auto &[params, wanted] : std::vector<std::pair<std::string, std::string>>{
             {"params.sample_rate = 1", "48 kHz, 2 ch"},
             {"params = { sample_rate = 0, channels = 2 }", "48 kHz, 2 ch"},
             {"params.sample_rate = '$(in.sample_rate * 2)'", "96 kHz, 2 ch"},
         }) {
        EXPECT_EQ(around(filter(params)), "") << params;
        EXPECT_EQ(carried_to("sink.in"), wanted) << params;
    }
    EXPECT_EQ(interface_of("middle").inputs[0].peek, 192);

    EXPECT_EQ(around(filter("params.channels = 3"), described("source", "sample_rate = 48000")), "");
    EXPECT_EQ(carried_to("sink.in"), "16 kHz, 3 ch");

    EXPECT_TRUE(contains(around(filter("params.sample_rate = 44100")),
                         "warning: 'middle' takes sample_rate = 44100 from its parameters, but the stream at "
                         "'in' is 48 kHz, 2 ch\n"));
    EXPECT_EQ(carried_to("sink.in"), "44.1 kHz, 2 ch");
    EXPECT_EQ(after_the_fix(), "");
    EXPECT_TRUE(contains(around(filter(""), described("source", "channels = 9")),
                         "error: parameter 'channels' of 'middle': it must be at most 8, not 9"));
}

TEST_F(Streams, CombinedInputsTellEachOtherWhatTheyKnow)
{
    EXPECT_EQ(sum_of({"", "sample_rate = 48000, channels = 2"}), "");
    EXPECT_EQ(carried_to("sink.in"), "48 kHz, 2 ch");
    EXPECT_EQ(sum_of({"sample_rate = 96000, centre_frequency = 5", "channels = 2, centre_frequency = 7"}),
              "");
    EXPECT_EQ(carried_to("sink.in"), "48 kHz, 2 ch, centre 5 Hz");
    EXPECT_EQ(sum_of({"", "sample_rate = 300, channels = 2"}, "params.weights = [1, 2]"), "");
    EXPECT_EQ(carried_to("sink.in"), "300 Hz");
    EXPECT_EQ(sum_of({"described = true", "sample_rate = 8000"}), "");
}

TEST_F(Streams, AContradictionComesWithTheKernelThatMendsIt)
{
    struct Case {
        std::vector<std::string> sources;
        std::string more, message, mended;
    };
    for (const Case &each : std::vector<Case>{
             {{"sample_rate = 44100", "sample_rate = 48000"},
              "",
              "error: 'sum' cannot combine 44.1 kHz at 'in0' with 48 kHz at 'in1'; insert dsp.resample with "
              "to_rate = 48000 before 'in0'\n",
              "48 kHz"},
             {{"", "sample_rate = 9, channels = 2", "sample_rate = 8, channels = 2"},
              "params.weights = [1, 1, 1]",
              "at 'in1' with 8 Hz, 2 ch at 'in2'; insert dsp.resample with to_rate = 9 before 'in2'",
              "9 Hz, 2 ch"},
             {{"sample_rate = 100", "sample_rate = 100"},
              "params.weights = [1, 2]",
              "in the ratio 1:2; insert dsp.resample with to_rate = 200 before 'in1'",
              "100 Hz"},
             {{"sample_rate = 8, channels = 2", "sample_rate = 8, channels = 1"},
              "",
              "insert flow.duplicate with copies = 2 before 'in1'",
              "8 Hz, 2 ch"},
             {{"sample_rate = 8", "sample_rate = 8, channels = 3"},
              "",
              "copies = 3 before 'in0'",
              "8 Hz, 3 ch"},
             {{"channels = 6", "channels = 2"}, "", "insert flow.pick before 'in0'", "2 ch"},
             {{"sample_rate = 48000", "sample_rate = 48000.001"},
              "mismatch = 'warn'",
              "warning: 'sum' cannot combine 48 kHz at 'in0' with 48.000001 kHz",
              "48 kHz"},
         }) {
        EXPECT_TRUE(contains(sum_of(each.sources, each.more), each.message));
        ASSERT_EQ(result.problems.size(), 1) << each.message;
        ASSERT_TRUE(result.problems[0].insertion) << each.message;
        EXPECT_EQ(result.problems[0].insertion->queue, result.problems[0].element);
        EXPECT_EQ(after_the_fix(), "") << each.message;
        EXPECT_EQ(carried_to("sink.in"), each.mended);
    }
    EXPECT_TRUE(contains(sum_of({"sample_rate = 7, channels = 2", "sample_rate = 8, channels = 1"}),
                         "copies = 2 before 'in1', and dsp.resample with to_rate = 8 before 'in0'\n"));
    EXPECT_TRUE(contains(after_the_fix(), "; insert dsp.resample"));
    EXPECT_EQ(after_the_fix(), "");
    EXPECT_TRUE(contains(sum_of({"width = 4", "width = 5"}),
                         "cannot combine 4 wide at 'in0' with 5 wide at 'in1'\n"));
    EXPECT_FALSE(result.problems.at(0).fix);
}

TEST_F(Streams, TooManyChannelsAndOtherTypesAreMendedToo)
{
    EXPECT_TRUE(contains(around(block("middle", "1, max_channels = 1", "1")),
                         "error: 'middle' takes one channel, but the stream at 'in' has 2; insert math.mix"));
    EXPECT_EQ(after_the_fix(), "");
    EXPECT_EQ(carried_to("sink.in"), "48 kHz, 1 ch");

    EXPECT_TRUE(
        contains(around(block("middle", "1", "1"), replaced(stereo_source, "i64", "f32")), "gives f32"));
    result.problems.at(0).insertion.value().apply(graph);
    EXPECT_EQ(problems(), "");
    EXPECT_EQ(carried_to("sink.in"), "48 kHz, 2 ch");
}

TEST_F(Streams, GoRoundACycleWhereverItsFeedbackQueueIs)
{
    const std::string closing = "feedback = true\ninitial = [0, 0]";
    const auto loop = [&](const std::string &inner, bool closes_first) {
        return problems_of("format = 2\n" + inner + using_kernel("sum", "dsp.add") + stereo_source +
                           queue("source.out", "sum.in1") +
                           queue("sum.out", "inner.in", closes_first ? closing : "") +
                           queue("inner.out", "sum.in0", closes_first ? "" : closing));
    };
    for (const bool closes_first : {false, true}) {
        EXPECT_EQ(loop(using_kernel("inner", "dsp.filter", "params.span = 1"), closes_first), "");
        EXPECT_EQ(carried_to("sum.in0"), "48 kHz, 2 ch");
        EXPECT_EQ(interface_of("inner").inputs[0].pop, 2);
        EXPECT_TRUE(contains(
            loop(using_kernel("inner", "dsp.resample", "type = 'i64'\nparams.to_rate = 8000"), closes_first),
            "error: 'sum' cannot combine 8 kHz, 2 ch at 'in0' with 48 kHz, 2 ch at 'in1'"));
    }

    EXPECT_TRUE(
        contains(loop(using_kernel("inner", "dsp.filter"), false), "starts with 2 and needs at least 96"));
    EXPECT_EQ(loop(block("inner", "1, peek = 10, pad_before = '$(4 * in.channels)'", "1"), false), "");
    EXPECT_TRUE(
        contains(loop(block("inner", "1, peek = 10, pad_before = 7", "1"), false), "needs at least 3"));
    for (Queue &each : graph.queues)
        each.initial = {};
    graph.kernels[0].inputs[0].pad_before = 20;
    EXPECT_TRUE(contains(problems(), "starts with 0 and needs at least 1"));

    EXPECT_EQ(problems_of("format = 2\n" + stereo_source + R"(
[[kernel]]
name = "own"
inputs = [{ name = "back", type = "i64", pop = 1 }, { name = "in", type = "i64", pop = 1 }]
outputs = [{ name = "out", type = "i64", push = 1 }]
)" + queue("source.out", "own.in") +
                          queue("own.out", "own.back", closing)),
              "");
    EXPECT_EQ(carried_to("own.back"), "48 kHz, 2 ch");
}

TEST_F(Streams, ReachIntoSubgraphsWhoseInputsMayStateTheirOwn)
{
    const auto inner = [&](const std::string &keys, const std::string &state = {}) {
        return "format = 2\nparams.rate = 8000\n[[input]]\nname = 'in'\nto = ['a.in']\n" + keys +
               "\n[[output]]\nname = 'out'\nfrom = 'b.out'\n" + using_kernel("a", "dsp.filter", state) +
               using_kernel("b", "dsp.filter") + queue("a.out", "b.in");
    };
    folder.write("plain.danbi", inner(""));
    EXPECT_EQ(around(using_kernel("middle", "./plain.danbi")), "");
    EXPECT_EQ(carried_to("sink.in"), "48 kHz, 2 ch");
    EXPECT_EQ(inherited("middle/b"), "sample_rate=48000.0@source channels=2@source span=48@source ");
    EXPECT_TRUE(contains(around(using_kernel("middle", "./plain.danbi", "params.rate = '$(in.channels)'")),
                         "use it at the kernels inside"));

    folder.write("stated.danbi", inner("sample_rate = '$rate'", "bypass = true"));
    EXPECT_EQ(around(using_kernel("middle", "./stated.danbi", "params.rate = 48000")), "");
    EXPECT_TRUE(contains(around(using_kernel("middle", "./stated.danbi")),
                         "warning: 'middle/b' takes sample_rate = 8000 from the input 'in' of 'middle'"));
    EXPECT_EQ(carried_to("sink.in"), "8 kHz, 2 ch");

    context.overrides = {"rate=11025"};
    EXPECT_EQ(problems_of(inner("sample_rate = '$rate'\nchannels = 4")), "");
    EXPECT_EQ(streams::stream_text(result.streams.at(graph.outputs[0].id)), "11.025 kHz, 4 ch");
}

TEST_F(Streams, AManifestsLongArithmeticLeavesRoomForManyKernels)
{
    std::string sum = "in.channels";
    for (int i = 0; i < 60; ++i)
        sum += " + 0";
    folder.write("long/pack.toml", "format = 2\n" + block("k", "1, pad_after = '$(" + sum + ")'", "1"));
    std::string text = "format = 2\n" + described("k0", "sample_rate = 8000") + block("sink", "1", "");
    constexpr int kernels = 8500; // Counted in full, their terms would pass limits::pins.
    for (int i = 1; i <= kernels; ++i)
        text += using_kernel("k" + std::to_string(i), "long.k") +
                queue("k" + std::to_string(i - 1) + ".out", "k" + std::to_string(i) + ".in");
    EXPECT_EQ(problems_of(text + queue("k" + std::to_string(kernels) + ".out", "sink.in")), "");
    EXPECT_EQ(carried_to("sink.in"), "8 kHz");
}

TEST_F(Streams, WrongKeysAreNamed)
{
    for (const auto &[pop, push, fault] : std::vector<std::array<std::string, 3>>{
             {"1, channels = 2", "1", "'middle.in' is an input, and only an output takes 'channels'"},
             {"1", "1, pad_after = 2", "only an input takes 'pad_after'"},
             {"1, pad_before = -1", "1", "pad_before of 'middle.in': it must be at least 0, not -1"},
             {"1, pad_after = '$(1 - in.channels)'", "1",
              "pad_after of 'middle.in': it must be at least 0, not -1"},
             {"'$(in.channels)', peek = 1", "1",
              "peek of 'middle.in': it is 1, which is less than its pop of 2"},
             {"'$(in.sample_rate)'", "1", "expected i64, not f64; round() gives an integer"},
             {"1", "1, like = 'out'", "like of 'middle.out': 'middle' has no input 'out'; it has in"},
             {"1", "1, channels = 1.5", "channels of 'middle.out': expected i64"},
             {"1", "1, sample_rate = '48k'", "sample_rate of 'middle.out': expected f64, not a string"},
             {"1", "1, sample_rate = nan", "it is nan, which no stream has"},
             {"1", "1, sample_rate = '$(-in.sample_rate)'", "it is -48000, which no stream has"},
             {"1", "1, width = '$(inn.width)'", "has no input 'inn'"},
         })
        EXPECT_TRUE(contains(around(block("middle", pop, push)), fault));
    EXPECT_TRUE(contains(sum_of({"", ""}, "firings = '$(in2.channels)'"), "'sum' has no input 'in2'"));
    EXPECT_TRUE(contains(sum_of({"", ""}, "mismatch = 'ignore'"), "must be \"error\" or \"warn\""));
}

TEST_F(Streams, RenamingKeepsKeysAndExpressionsRight)
{
    const auto text = [](const std::string &port, const std::string &param) {
        return formatted("format = 2\nparams." + param +
                         " = 2\n[[kernel]]\nname = 'k'\ninputs = [{ name = '" + port +
                         "', type = 'i64', pad_after = '$" + param +
                         "' }]\noutputs = [{ name = 'out', type = 'i64', like = '" + port + "', width = '$(" +
                         port + ".channels * " + param + ")' }]\n");
    };
    graph = parsed(text("channels", "channels"));
    ASSERT_TRUE(rename_element(graph, graph.kernels[0].inputs[0].id, "sound"));
    ASSERT_TRUE(rename_element(graph, graph.params[0].id, "n"));
    EXPECT_EQ(graph, parsed(text("sound", "n")));
}

} // namespace
} // namespace danbi::graphs
