// Which names a run can set, and the bounds of parameters.
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

class Tunables : public Checking {
protected:
    // A source and a sink around the kernel `mid`, in a graph with these [params].
    static std::string graph_with(const std::string &params, const std::string &mid,
                                  const std::string &on_queue = {})
    {
        return "[params]\n" + params + '\n' + block("source", "", "1") + mid + block("sink", "1", "") +
               queue("source.out", "mid.in", on_queue) + queue("mid.out", "sink.in");
    }

    static std::string own(const std::string &params, const std::string &pop = "1")
    {
        return block("mid", pop, "1", "params = { " + params + " }");
    }

    std::string verdict(const std::string &name) const
    {
        const Tunable *tunable = find_name(result.tunables(), name);
        return !tunable ? "unknown" : tunable->is_live() ? "live" : tunable->fixed_by;
    }
};

TEST_F(Tunables, AParameterIsLiveIfAllItsUsesAre)
{
    EXPECT_EQ(
        problems_of("latency = '$wait'\n" +
                    graph_with("a = 1.0\nb = 1.0\nstep = 1\nroom = 64\nwait = 0.1\nspare = 1",
                               own("x = { value = '$(a * b * step * room * wait)', live = true }, y = '$b'",
                                   "'$step'"),
                               "capacity = '$room'")),
        "");
    EXPECT_EQ(verdict("a"), "live");
    EXPECT_EQ(verdict("mid.x"), "live");
    EXPECT_EQ(verdict("b"), "it sets 'y' of 'mid', which is not live");
    EXPECT_EQ(verdict("step"), "it sets pop of 'mid.in'");
    EXPECT_EQ(verdict("room"), "it sets the capacity of the queue to 'mid.in'");
    EXPECT_EQ(verdict("wait"), "it sets the latency");
    EXPECT_EQ(verdict("spare"), "no kernel uses it");
    EXPECT_EQ(verdict("mid.y"), "unknown");
    EXPECT_EQ(find_name(result.plan->kernels, "mid")->tuned_by, (std::vector<std::string>{"mid.x", "a"}));
}

TEST_F(Tunables, UsesInsideASubgraphCount)
{
    folder.write("inner.danbi", "[params]\ngain = 1.0\nstep = 1\n[[input]]\nname = 'in'\nto = ['mid.in']\n"
                                "[[output]]\nname = 'out'\nfrom = 'mid.out'\n" +
                                    own("x = { value = '$(gain * step)', live = true }", "'$step'"));
    const std::string card =
        block("mid", "", "", "use = './inner.danbi'\nparams = { gain = '$(2 * a)', step = '$n' }");
    plan_of(graph_with("a = 1\nn = 2", card));
    for (const char *name : {"a", "mid.gain", "mid/mid.x"})
        EXPECT_EQ(verdict(name), "live") << name;
    for (const char *name : {"n", "mid.step"})
        EXPECT_EQ(verdict(name), "it sets pop of 'mid/mid.in'") << name;
    EXPECT_EQ(find_name(result.tunables(), "mid.gain")->follows, std::vector<std::string>{"a"});
    EXPECT_EQ(find_name(result.tunables(), "mid/mid.x")->value, Value(4.0));
}

TEST_F(Tunables, AnArrayWhoseLengthIsARateKeepsThatLength)
{
    plan_of(graph_with("taps = [1, 2]\nfree = [1]",
                       own("x = { value = '$taps', live = true }, y = { value = '$free', live = true }",
                           "'$(taps_count)'")));
    EXPECT_EQ(verdict("taps"), "live");
    EXPECT_TRUE(find_name(result.tunables(), "taps")->keeps_length);
    EXPECT_FALSE(find_name(result.tunables(), "free")->keeps_length);
}

TEST_F(Tunables, AreKnownInAGraphWithErrors)
{
    EXPECT_NE(problems_of(graph_with("a = 1.0", own("x = { value = '$a', live = true }, y = '$missing'"))),
              "");
    EXPECT_EQ(verdict("a"), "live");
}

TEST_F(Tunables, BadBoundsAndValuesOutsideThemAreErrors)
{
    for (const auto &[param, message] : std::vector<std::pair<std::string, std::string>>{
             {"{ value = 3, max = 2 }", "it must be at most 2, not 3"},
             {"{ value = nan, min = 0 }", "it must be at least 0, not nan"},
             {"{ value = [1, -1], min = 0 }", "it must be at least 0, not -1"},
             {"{ value = 3.0, choices = [1, 2.5] }", "it must be 1 or 2.5, not 3"},
             {"{ value = 'c', choices = ['a', 'b'] }", R"(it must be "a" or "b", not "c")"},
             {"{ value = 1, min = 2, max = 0 }", "'max' is 0, which is less than 'min', 2"},
             {"{ value = 1, min = 'low' }", "'min' must be a number"},
             {"{ value = 'a', min = 1 }", "a string has no 'min'"},
             {"{ value = 1, choices = 1 }", "'choices' must be an array"},
             {"{ type = 'i64', value = 1, choices = [1, 1.5] }", "each of the 'choices' must be an integer"},
             {"{ value = 1, max = 1, choices = [1, 2] }", "one of the 'choices' is out of bounds"},
             {"{ value = true, choices = [true] }", "only an i64, an f64 or a string has 'choices'"}}) {
        EXPECT_TRUE(contains(problems_of(graph_with("a = " + param, own(""))), "parameter 'a': " + message));
        EXPECT_TRUE(
            contains(problems_of(graph_with("", own("a = " + param))), "parameter 'a' of 'mid': " + message));
    }
}

TEST_F(Tunables, AnIntegerWithFractionsInItsBoundsTakesFractions)
{
    plan_of(graph_with("a = { value = 0, min = -0.5 }\nb = { value = 1, max = 2.5 }\n"
                       "c = { value = 1, choices = [0.5, 1] }\nn = { value = 1, min = -inf, max = 1e6 }",
                       own("x = { value = '$(a + b + c + n)', live = true }")));
    for (const char *name : {"a", "b", "c"})
        EXPECT_EQ(find_name(result.tunables(), name)->type, "f64") << name;
    EXPECT_EQ(find_name(result.tunables(), "n")->type, "i64");
}

TEST_F(Tunables, AnOverrideIsHeldToTheBounds)
{
    const std::string text =
        graph_with("a = { value = 1.0, min = 0, max = 2 }", own("x = { value = '$a', live = true }"));
    context.overrides = {"a=2"};
    plan_of(text);
    EXPECT_EQ(find_name(result.tunables(), "a")->value, Value(2.0));
    context.overrides = {"a=2.5"};
    EXPECT_TRUE(contains(problems_of(text), "--param a: it must be at most 2, not 2.5"));
}

TEST_F(Tunables, WhatCannotBeLiveSaysWhy)
{
    EXPECT_TRUE(contains(problems_of(graph_with("a = { value = 1, live = true }", own("", "'$a'"))),
                         "'a' cannot be live: it sets pop of 'mid.in'"));
    EXPECT_TRUE(contains(problems_of(graph_with("", own("path = { value = 'a', live = true }"))),
                         "cannot be live, since it is a path"));
}

TEST_F(Tunables, TheLatencyIsSecondsAboveZero)
{
    for (const std::string latency : {"0", "-1.0", "nan", "inf", "'soon'"})
        EXPECT_TRUE(contains(problems_of("latency = " + latency + '\n' + pipeline), "the latency"))
            << latency;
    EXPECT_EQ(problems_of("latency = 1\n" + pipeline), "");
}

TEST_F(Tunables, SavingKeepsTheirKeys)
{
    const std::string text =
        "format = 2\nlatency = 5e-3\n\n[params]\na = { value = 1, min = 0, max = 1e3, choices = [1, 2] }\n\n"
        "[[kernel]]\nname = \"mid\"\nclock = true\nparams = { x = { value = \"$a\", live = true } }\n";
    EXPECT_EQ(formatted(text), text);
    Graph edited = parsed("[params]\na = 1\n");
    edited.params[0].max = 3;
    EXPECT_TRUE(contains(write_graph(edited), "a = { value = 1, max = 3 }"));
}

} // namespace
} // namespace danbi::graphs
