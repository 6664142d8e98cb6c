// `danbi advise` and `danbi compare`, on real runs.
#include "app/services/advice/simulation.h"
#include "app/services/compare/results.h"
#include "tests/support/danbi_test.h"

#include <nlohmann/json.hpp>

namespace danbi::test {
namespace {

class Advise : public DanbiTest {
protected:
    // Its times are replaced, so that the machine's load changes nothing.
    void SetUp() override
    {
        ASSERT_THAT(danbi({"run", graph, "--workers", "1", "--stats", "stats.json"}), exits(0));
        auto stats = nlohmann::json::parse(folder.read("stats.json"));
        for (auto &kernel : stats["kernels"])
            kernel["work_seconds"] = kernel["name"] == "digest"   ? 1.0
                                     : kernel["name"] == "second" ? 7.0
                                                                  : 0.0;
        for (auto &kernel : stats["kernels"])
            for (const char *key : {"histogram", "cpu_seconds", "core_wait_seconds"})
                kernel.erase(key);
        stats.erase("breakdown");
        folder.write("stats.json", stats.dump());
    }

    CommandResult advise(Words flags) const
    {
        flags.insert(flags.begin(), {"advise", graph, "--stats", "stats.json"});
        return danbi(flags);
    }

    const std::string graph = source_folder() / "tests/bench/graphs/pipeline/dynamic_work.danbi";
};

TEST_F(Advise, NamesTheBottleneckAndPredictsEachCount)
{
    const auto advice = nlohmann::json::parse(advise({"--workers", "1,4,40", "--json"}).out);
    EXPECT_EQ(advice["bottleneck"], "digest");
    ASSERT_EQ(advice["predictions"].size(), 3);
    EXPECT_EQ(advice["predictions"][1]["workers"], 4);
    EXPECT_NEAR(advice["predictions"][1]["seconds"].get<double>(), 2, 0.2);
    EXPECT_NEAR(advice["predictions"][2]["seconds"].get<double>(), 1, 0.1);

    const auto faster =
        nlohmann::json::parse(advise({"--workers", "40", "--faster", "digest=4", "--json"}).out);
    // Between the two kernels overlapping fully, and not at all.
    EXPECT_THAT(faster["predictions"][0]["seconds"].get<double>(),
                testing::AllOf(testing::Ge(0.25), testing::Lt(0.25 + 7.0 / 40)));
    EXPECT_THAT(advise({}).out, HasSubstr("Predicted, not measured"));
}

TEST_F(Advise, SaysWhatIsWrongWithAQuestion)
{
    EXPECT_THAT(advise({"--parallel", "nobody"}), exits(2, "no kernel 'nobody'"));
    EXPECT_THAT(advise({"--faster", "digest=fast"}), exits(2, "'digest=fast'"));
    EXPECT_THAT(advise({"--line-ns", "nan"}), exits(2, "not a number"));
    EXPECT_THAT(advise({"--workers", "257"}), exits(2, "257"));
    EXPECT_THAT(advise({"--scheduler", "static"}), exits(2, "no steady state"));
    EXPECT_THAT(danbi({"advise", source_folder() / "graphs/examples/fft/fft.danbi", "--stats", "stats.json"}),
                exits(2, "run this graph again"));
    folder.write("stats.json", "{");
    EXPECT_THAT(advise({}), exits(2, "stats.json"));
}

class Compare : public DanbiTest {
protected:
    compare::Results compare(const std::filesystem::path &graph, Words flags, std::string input = {}) const
    {
        flags.insert(flags.begin(), {"compare", graph, "--json", "--workers", "3"});
        const CommandResult result = run_danbi(flags, here(std::move(input)));
        EXPECT_THAT(result, exits(0));
        return compare::parse_results(result.out).value();
    }

    const std::filesystem::path pipelines = source_folder() / "tests/bench/graphs/pipeline";
};

TEST_F(Compare, RunsEverySchedulerAndSaysWhyOneRefuses)
{
    const compare::Results results = compare(pipelines / "dynamic_work.danbi", {"--seconds", "1000"});
    EXPECT_EQ(results.workers, 3);
    ASSERT_EQ(results.schedulers.size(), advice::scheduler_names().size());
    EXPECT_EQ(results.schedulers.front().speed, 1);
    for (const compare::Result &each : std::span(results.schedulers).first(results.schedulers.size() - 1)) {
        EXPECT_EQ(each.failure, "");
        EXPECT_NEAR(each.speed * each.seconds, results.schedulers.front().seconds, 1e-9);
        EXPECT_GT(each.utilisation, 0);
    }
    EXPECT_THAT(results.schedulers.back().failure, HasSubstr("no steady state at kernel 'first'"));
}

TEST_F(Compare, CutsAnEndlessGraph)
{
    const compare::Results results =
        compare(pipelines / "block.danbi",
                {"--param", "items=1000000000000000", "--seconds", "0", "--schedulers", "static,steal"});
    ASSERT_EQ(results.schedulers.size(), 2);
    EXPECT_TRUE(results.schedulers[0].was_cut && results.schedulers[1].was_cut);
    EXPECT_THAT(results.notes, testing::Contains(HasSubstr("cut")));
}

TEST_F(Compare, LeavesTheGraphsOutputAlone)
{
    folder.write("out", "kept");
    compare(
        folder.write("graph.danbi", GraphText().io("read", "-").io("write", "out").queues("read > write")),
        {"--schedulers", "danbi"}, "input");
    EXPECT_EQ(folder.read("out"), "kept");
    EXPECT_THAT(danbi({"compare", "graph.danbi", "--schedulers", "fast"}), exits(2, "fast", "occupancy"));
    EXPECT_THAT(danbi({"compare", "graph.danbi", "--workers", "none"}), exits(2, "--workers"));
}

} // namespace
} // namespace danbi::test
