// What a built program reads and writes: flags, parameters, arithmetic, JSON and the viewer's socket.
#include "base/json_object.h"
#include "host/options.h"
#include "host/summary.h"
#include "host/wiring.h"
#include "observe/connection.h"
#include "observe/messages.h"

#include <danbi/paper.h>
#include <gmock/gmock.h>

#include <sys/socket.h>

namespace danbi::runtime {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array params{danbi_param_info{"n", "i64", "How many"}, danbi_param_info{"gain", "f64"},
                            danbi_param_info{"taps", "f64[]"},        danbi_param_info{"input", "string"},
                            danbi_param_info{"write.path", "string"}, danbi_param_info{"fast", "bool"}};
constexpr danbi_program program{.name = "demo", .params = params.data(), .param_count = params.size()};
const std::vector<std::string> defaults{"n=3",          "gain=0.5",           "taps=1,2",
                                        "input=in.raw", "write.path=out.raw", "fast=false"};

Parameters with(const std::vector<std::string> &overrides)
{
    return {program, defaults, overrides, "/graphs"};
}

Options parsed(const std::vector<const char *> &arguments)
{
    return parse_options(arguments);
}

TEST(Options, TakeBothSpellingsAndSizes)
{
    const Options options = parsed({"--workers=3", "--param", "a=b=c", "--memory-limit", "1.5k", "--strict"});
    EXPECT_EQ(options.workers, 3U);
    EXPECT_THAT(options.params, ElementsAre("a=b=c"));
    EXPECT_EQ(options.memory_limit, 1536U);
    EXPECT_TRUE(options.strict);
    EXPECT_EQ(parsed({"--memory-limit", "64 MiB"}).memory_limit, 64U << 20);
}

TEST(Options, RefuseWhatTheyCannotMean)
{
    EXPECT_THAT([] { parsed({"--workers", "0"}); },
                ThrowsMessage<Error>(HasSubstr("--workers takes a whole number from 1")));
    EXPECT_THAT([] { parsed({"--workers"}); }, ThrowsMessage<Error>(HasSubstr("needs a value")));
    EXPECT_THAT([] { parsed({"--memory-limit", "lots"}); }, ThrowsMessage<Error>(HasSubstr("such as 64M")));
    EXPECT_THAT([] { parsed({"--scheduler", "x"}); }, ThrowsMessage<Error>(HasSubstr("danbi, qes-pss, qes")));
    EXPECT_THAT([] { parsed({"--wrokers"}); }, ThrowsMessage<Error>(HasSubstr("--wrokers")));
}

TEST(Options, HelpListsTheSettableParameters)
{
    EXPECT_THAT(help_text(program, defaults), testing::AllOf(HasSubstr("n=3  (i64)\n      How many"),
                                                             testing::Not(HasSubstr("write.path"))));
}

TEST(Parameters, AreOverriddenAndConverted)
{
    Parameters parameters = with({"n=-1_000", "gain=2", "taps=[0.5, 1e-42, 3,]", "fast=true"});
    EXPECT_EQ(parameters.integer("n"), -1000);
    EXPECT_EQ(parameters.real("n"), -1000);
    EXPECT_EQ(parameters.real("gain"), 2);
    EXPECT_TRUE(parameters.flag("fast"));
    std::size_t count = 0;
    const auto *taps = static_cast<const float *>(parameters.array("taps", "cf32[]", count));
    EXPECT_THAT(std::vector(taps, taps + 2 * count), ElementsAre(0.5F, 0, 1e-42F, 0, 3, 0));
}

TEST(Parameters, OnlyDefaultPathsStartAtTheGraph)
{
    EXPECT_STREQ(with({}).path("input"), "/graphs/in.raw");
    EXPECT_STREQ(with({"input=mine.raw"}).path("input"), "mine.raw");
    EXPECT_EQ(with({}).from_base("-"), "-");
}

TEST(Parameters, OneWithNoDefaultMustBeGiven)
{
    EXPECT_THAT([] { Parameters(program, {}, {"n=1"}, ""); },
                ThrowsMessage<Error>(HasSubstr("--param gain=VALUE")));
}

TEST(Parameters, BadValuesAreNamed)
{
    const std::vector<std::pair<std::string, std::string>> cases{
        {"n=1.5", "'n' takes a whole number"},
        {"n=99999999999999999999", "out of range"},
        {"gain=0,5", "such as 0.5"},
        {"taps=1,,2", "'taps' lacks a number"},
        {"fast=2", "true or false"},
        {"n", "NAME=VALUE"},
        {"write.path=x", "this graph has n, gain, taps, input, fast"}};
    for (const auto &each : cases)
        EXPECT_THAT([&] { with({each.first}); }, ThrowsMessage<Error>(HasSubstr(each.second)));
}

TEST(Wiring, ArithmeticFollowsCAndNamesItsFaults)
{
    const auto fault_of = [](void (*wire)(danbi_graph *)) {
        danbi_graph graph;
        danbi_computing(&graph, "the peek");
        wire(&graph);
        return graph.fault ? std::string(graph.fault->what()) : "";
    };
    danbi_graph graph;
    EXPECT_EQ(danbi_divide(&graph, -7, 2), -3);
    EXPECT_EQ(danbi_remainder(&graph, -7, 2), -1);
    EXPECT_EQ(fault_of([](danbi_graph *g) { danbi_divide(g, INT64_MIN, -1); }), "the peek overflows");
    EXPECT_EQ(fault_of([](danbi_graph *g) { danbi_multiply(g, INT64_MAX, 2); }), "the peek overflows");
    EXPECT_EQ(fault_of([](danbi_graph *g) { danbi_count(g, danbi_remainder(g, 1, 0), 1); }),
              "the peek divides by zero");
    EXPECT_EQ(fault_of([](danbi_graph *g) { danbi_count(g, 0, 1); }),
              "the peek is 0, but must be at least 1");
}

TEST(Json, KeepsAnyBytesValid)
{
    EXPECT_EQ(event_json({Event::Kind::failure, "k", "\"단\\\n\xff\xed\xa0\x80"}),
              R"({"type": "failure", "message": "\"단\\\u000a\ufffd\ufffd\ufffd\ufffd", "kernel": "k"})"
              "\n");
}

TEST(Json, PadsBase64)
{
    EXPECT_EQ(JsonObject().base64("a", "").base64("b", "\xff").base64("c", "fo").base64("d", "foob").close(),
              R"({"a": "", "b": "/w==", "c": "Zm8=", "d": "Zm9vYg=="})");
}

TEST(Json, StatisticsLeaveOutWhatDoesNotApply)
{
    Stats stats{.kernels = {{.name = "k", .histogram = {0, 2}}}, .queues = {{.from = "k.out", .to = "k.in"}}};
    const auto keys = [&](std::string_view type) {
        std::string found;
        for (const char *key : {"type", "ranks", "progress", "rank", "spread_firings", "histogram", "cut"})
            if (stats_json(stats, type).find(concat("\"", key, "\": ")) != std::string::npos)
                found += concat(key, " ");
        return found;
    };
    EXPECT_EQ(keys(""), "histogram ");
    EXPECT_EQ(keys("sample"), "type ");
    stats.processes = 2;
    stats.progress = 0;
    stats.queues[0].cut = true;
    EXPECT_EQ(keys("end"), "type ranks progress rank spread_firings histogram cut ");
}

TEST(Summary, GivesTimeThroughputTheBusiestKernelWhatIsLeftAndTheVerdict)
{
    const Stats stats{
        .status = RunStatus::finished,
        .workers = 2,
        .seconds = 2.0,
        .kernels = {{.name = "read", .work_seconds = 1}, {.name = "sum", .firings = 1000, .work_seconds = 3}},
        .queues = {{.from = "read.out", .to = "sum.in", .item_size = 4, .popped = 4'000'000, .left = 7}}};
    EXPECT_EQ(summary("demo", stats),
              "demo: finished in 2.00 s on 2 workers\n"
              "  throughput: 4,000,000 items from read.out, 2.0 Mitems/s, 8.0 MB/s\n"
              "  busiest:    sum, 75% of the work in 1,000 firings\n"
              "  left over:  7 in read.out -> sum.in\n"
              "  delay:      about 3.0 ms from read to sum\n"
              "  verdict:    sum is the bottleneck: it is sequential and works 100% of the time.\n");
    Stats brief = stats;
    brief.seconds = 98e-6;
    EXPECT_THAT(summary("demo", brief),
                testing::AllOf(testing::HasSubstr("in 98 us"), testing::Not(testing::HasSubstr("verdict"))));
}

TEST(Connection, NeverBlocksAndNoticesAVanishedViewer)
{
    std::array<int, 2> ends{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
    Connection link(ends[0]);
    link.send(std::string(8 << 20, 'x'));
    EXPECT_GT(link.backlog(), 0U);

    ASSERT_EQ(write(ends[1], "nonsense\nstop\ncan", 17), 17);
    EXPECT_THAT(link.exchange(), ElementsAre("nonsense", "stop"));
    close(ends[1]);
    EXPECT_THAT(link.exchange(), ElementsAre());
    EXPECT_FALSE(link.is_open());
}

} // namespace
} // namespace danbi::runtime
