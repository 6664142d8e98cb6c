// The plan: library kernels, subgraphs, and values that stay out of the wiring.
#include "graphs/model/items.h"
#include "graphs/model/names.h"
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

std::string text_of(const Expression &expression)
{
    constexpr const char *operators[] = {"",  "",  "#", "buffer ", "#buffer ", "real", "-",
                                         "+", "-", "*", "/",       "%",        "",     "?"};
    std::string text =
        operators[static_cast<int>(expression.kind)] + expression.name + write_value(expression.value);
    for (const Expression &operand : expression.operands)
        text += ' ' + text_of(operand);
    return expression.operands.empty() ? text : '(' + text + ')';
}

Value default_of(const Plan &plan, const Expression &expression)
{
    return find_name(plan.params, expression.name)->value;
}

std::string user(const std::string &name, const std::string &use, const std::string &more = {})
{
    return block(name, "", "", "use = '" + use + "'\n" + more);
}

std::string own_ports(const std::string &to, const std::string &from)
{
    return "[[input]]\nname = 'in'\nto = [" + to + "]\n[[output]]\nname = 'out'\nfrom = '" + from + "'\n";
}

std::string around(const std::string &kernel)
{
    return "[params]\nn = 4\n" + block("source", "", "1") + kernel + block("sink", "1", "") +
           queue("source.out", "band.in", "capacity = 64") + queue("band.out", "sink.in");
}

const std::string band =
    "[params]\nstep = 1\ngain = 0.5\nfile = 'a.raw'\n" + own_ports("'low.in', 'tap.in'", "high.out") +
    block("low", "'$(step + 1)'", "1", "params = { half = '$(gain / 2)', path = '$file', label = '$file' }") +
    block("high", "1", "1", "buffers = { table = 'table' }") + block("tap", "1", "") +
    queue("low.out", "high.in") + "[[buffer]]\nname = 'table'\ntype = 'u8'\nfile = 'table.raw'\n";

class Planning : public Checking {
protected:
    Planning()
    {
        folder.write("parts/band.danbi", band);
        folder.write("parts/table.raw", "x");
    }
};

TEST_F(Planning, HoldsWhatTheGraphSays)
{
    const Plan plan = plan_of(everything);
    EXPECT_EQ(plan.name, "all of it");
    EXPECT_TRUE(plan.is_subgraph);
    EXPECT_EQ(plan.functions[0].source, context.folder() / "src/blend.c");
    EXPECT_EQ(plan.functions[0].params, (std::vector<PlanField>{{"rate", "f64"}, {"taps", "f64[]"}}));
    EXPECT_EQ(plan.functions[1].form, Form::paper);
    EXPECT_EQ(plan.kernels[0].stack, 16U << 20);
    EXPECT_EQ(text_of(*plan.kernels[0].inputs[0].peek), "(+ window #taps)");
    EXPECT_EQ(text_of(*plan.kernels[0].inputs[1].peek), "1");
    EXPECT_TRUE(field_of(plan.queues[0].initial.items()[0], plan.records[0], 0).is_none());
    EXPECT_EQ(field_of(plan.queues[0].initial.items()[0], plan.records[0], 1), 7);
    EXPECT_EQ(plan_of(pipeline).name, "graph");
}

TEST_F(Planning, AChangedValueChangesOnlyTheParams)
{
    const auto plan_with = [&](const std::string &n, const std::string &x) {
        return plan_of(replaced(replaced(pipeline, "n = 4", "n = " + n), "parallel = true",
                                "params = { a = '$(n * 1.5)', b = " + x + " }"));
    };
    const Plan first = plan_with("4", "'$$text'"), second = plan_with("5", "''");
    EXPECT_EQ(first.kernels[1].params, second.kernels[1].params);
    EXPECT_EQ(text_of(first.kernels[1].params[0]), "(* (real n) 1.5)");
    EXPECT_EQ(text_of(first.kernels[1].params[1]), "square.b");
    EXPECT_EQ(default_of(first, first.kernels[1].params[1]), Value("$text"));
}

TEST_F(Planning, KernelsShareAFunctionWhateverTheOrderOfTheirParams)
{
    const Plan plan = plan_of(block("a", "", "", "params = { x = 1, y = 2.0 }") +
                              block("b", "", "", "function = 'a'\nparams = { y = 3.0, x = 4 }"));
    EXPECT_EQ(plan.functions.size(), 1U);
    EXPECT_EQ(text_of(plan.kernels[1].params[0]), "b.x");
}

TEST_F(Planning, RecordsComeAfterThoseThatTheyContain)
{
    const Plan plan = plan_of("[[type]]\nname = 'outer'\nfields = [{ name = 'x', type = 'inner' }]\n"
                              "[[type]]\nname = 'inner'\nfields = [{ name = 'x', type = 'u8' }]");
    EXPECT_EQ(listed(names_in(plan.records)), "inner and outer");
}

TEST_F(Planning, ALibraryKernelTakesItsPortsAndDefaultsFromItsPack)
{
    const Plan plan =
        plan_of(around(user("band", "dsp.fir", "type = 'i64'\nparams = { taps = [1, 2, 3], gain = '$n' }")));
    EXPECT_EQ(interface_of("band").inputs[0],
              (ResolvedPort{.name = "in", .type = "i64", .pop = 1, .peek = 3}));
    EXPECT_TRUE(interface_of("band").parallel);
    EXPECT_EQ(plan.functions[1].name, "dsp_fir");
    EXPECT_EQ(plan.functions[1].unique_name, "dsp_fir_i64");
    EXPECT_EQ(plan.functions[1].source, folder / "built-in/dsp/fir.c");
    EXPECT_EQ(plan.libraries, std::vector<std::string>{"fftw3"});
    EXPECT_EQ(text_of(*plan.kernels[1].inputs[0].pop), "band.step");
    EXPECT_EQ(text_of(plan.kernels[1].params[2]), "(real n)");
}

TEST_F(Planning, ABrokenPackIsReportedAndTheOthersLoad)
{
    folder.write("packs/bad/pack.toml", "format = 1\n[[kernel]]\nname = 'k'\nparalel = true");
    const auto packs = context.packs.all(folder.path());
    EXPECT_EQ(context.packs.find("dsp", folder.path())->kernels.size(), 2U);
    EXPECT_EQ(packs.at(0)->problems.size(), 1U);
    EXPECT_TRUE(
        contains(problems_of(user("a", "bad.k")), "packs/bad/pack.toml:4:1: error: unknown key 'paralel'"));
    EXPECT_EQ(result.problems.back().element, graph.kernels[0].id);

    folder.write("packs/bad/pack.toml", "format = 1\n[[kernel]]\nname = 'k'");
    EXPECT_EQ(problems(), "");
}

TEST_F(Planning, PacksBesideTheGraphHideThoseOnThePathWhichHideBuiltInOnes)
{
    folder.write("shared/dsp/pack.toml", "note = 'shared'");
    setenv("DANBI_PATH", ("::" + (folder / "shared").string()).c_str(), 1);
    PackLibrary library(folder / "built-in");
    unsetenv("DANBI_PATH");
    EXPECT_EQ(library.find("dsp", folder.path())->note, "shared");
    folder.write("dsp/pack.toml", "note = 'beside'");
    EXPECT_EQ(library.find("dsp", folder.path())->note, "beside");
}

TEST_F(Planning, UnfoldsASubgraph)
{
    const Plan plan = plan_of(around(user("band", "./parts/band.danbi", "params = { gain = '$n' }")));
    EXPECT_EQ(listed(names_in(plan.kernels)), "source, band/low, band/high, band/tap and sink");
    EXPECT_EQ(interface_of("band").outputs, (std::vector<ResolvedPort>{{.name = "out", .type = "i64"}}));
    EXPECT_EQ(result.files, std::vector{context.folder() / "parts/band.danbi"});

    const PlanKernel &low = plan.kernels[1];
    EXPECT_EQ(low.element, graph.kernels[1].id);
    EXPECT_EQ(text_of(*low.inputs[0].pop), "(+ band.step 1)");
    EXPECT_EQ(text_of(low.params[0]), "(/ (real n) 2.0)");

    ASSERT_EQ(plan.queues.size(), 4U);
    EXPECT_EQ(plan.queues[1].to.text(), "band/tap.in");
    EXPECT_EQ(text_of(*plan.queues[1].capacity), "64");
    EXPECT_EQ(plan.queues[1].legs, (std::vector<QueueLeg>{{"", {"source", "out"}, {"band", "in"}},
                                                          {"band", {"", "in"}, {"tap", "in"}}}));
    EXPECT_EQ(plan.queues[2].legs.at(0), (QueueLeg{"band", {"high", "out"}, {"", "out"}}));
    EXPECT_EQ(plan.queues[3].from.text(), "band/low.out");
}

TEST_F(Planning, PathsAreRelativeToTheFileThatSpellsThem)
{
    Plan plan = plan_of(around(user("band", "parts/band.danbi")));
    EXPECT_EQ(plan.functions[1].source, context.folder() / "parts/low.c");
    EXPECT_EQ(plan.buffers.at(0).file, "parts/table.raw");
    EXPECT_EQ(default_of(plan, plan.kernels[1].params[1]), Value("parts/a.raw"));
    EXPECT_EQ(default_of(plan, plan.kernels[1].params[2]), Value("a.raw"));

    plan = plan_of(around(user("band", "parts/band.danbi", "params.file = 'b.raw'")));
    EXPECT_EQ(default_of(plan, plan.kernels[1].params[1]), Value("b.raw"));
}

TEST_F(Planning, SubgraphsNestAndKeepTheirOwnFunctions)
{
    folder.write("twice.danbi", own_ports("'a.in'", "low.out") + user("a", "parts/band.danbi") +
                                    user("b", "parts/band.danbi") + block("low", "1", "1") +
                                    queue("a.out", "b.in") + queue("b.out", "low.in"));
    const Plan plan = plan_of(around(user("band", "twice.danbi")));
    const auto function_of = [&](const char *kernel) {
        return plan.functions[find_name(plan.kernels, kernel)->function].unique_name;
    };
    EXPECT_EQ(function_of("band/a/low"), "low");
    EXPECT_EQ(function_of("band/b/low"), "low");
    EXPECT_EQ(function_of("band/low"), "low_2");
    EXPECT_EQ(plan.queues[0].legs.size(), 3U);
}

TEST_F(Planning, AFaultInASubgraphPointsIntoItsFileAndAtItsCard)
{
    EXPECT_EQ(problems_of(around(user("band", "parts/band.danbi", "params.step = -1"))),
              "parts/band.danbi:14:40: error: pop of 'low.in': it must be at least 1, not 0 (in 'band')\n");
    EXPECT_EQ(result.problems[0].element, graph.kernels[1].id);
    folder.write("parts/band.danbi", "not toml");
    EXPECT_TRUE(contains(problems(), "parts/band.danbi:1:5: error: not valid TOML"));
    std::filesystem::remove(folder / "parts/band.danbi");
    EXPECT_TRUE(contains(problems(), "cannot find the subgraph"));
}

TEST_F(Planning, ACycleThroughASubgraphIsBlamedOnTheOuterQueue)
{
    EXPECT_TRUE(contains(problems_of(user("band", "parts/band.danbi") + queue("band.out", "band.in")),
                         "band/low -> band/high -> band/low"));
    EXPECT_EQ(result.problems[0].element, graph.queues[0].id);
}

TEST_F(Planning, RecordsOfOneNameMustAgreeAcrossFiles)
{
    const std::string record = "[[type]]\nname = 'r'\nfields = [{ name = 'x', type = 'u8' }]\n";
    folder.write("inner.danbi", record);
    EXPECT_EQ(plan_of(record + user("a", "inner.danbi")).records.size(), 1U);
    EXPECT_TRUE(
        contains(problems_of(replaced(record, "u8", "i8") + user("a", "inner.danbi")), "has other fields"));
}

TEST_F(Planning, AGraphCannotIncludeItself)
{
    std::filesystem::create_directory_symlink(".", folder / "again");
    folder.write("other.danbi", user("back", "./graph.danbi"));
    for (const char *use : {"./graph.danbi", "again/again/graph.danbi", "other.danbi"})
        EXPECT_TRUE(contains(problems_of(user("a", use)), "includes itself"));
}

TEST_F(Planning, RefusesNestingThatExplodes)
{
    const auto name = [](int level) { return std::to_string(level) + ".danbi"; };
    folder.write(name(0), block("k", "", ""));
    for (int level = 1; level < 40; ++level)
        folder.write(name(level), user("a", name(level - 1)) + user("b", name(level - 1)));
    EXPECT_TRUE(contains(problems_of(user("a", name(30))), "more than 100000 kernels"));
    for (int level = 1; level < 40; ++level)
        folder.write(name(level), "[params]\nn = 1\n" +
                                      user("a", name(level - 1), level > 1 ? "params.n = '$(n + n)'" : ""));
    EXPECT_TRUE(contains(problems_of(user("a", name(30))), "more than 1000 terms"));
    EXPECT_TRUE(contains(problems_of(user("a", name(39))), "nested more than 32 deep"));
}

} // namespace
} // namespace danbi::graphs
