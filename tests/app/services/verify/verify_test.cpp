// `danbi verify` on graphs with planted faults, and on sound ones that might mislead it.
#include "app/services/verify/report.h"
#include "tests/support/danbi_test.h"

#include <csignal>

namespace danbi::test {
namespace {

using verify::Report;
using Verdict = Report::Verdict;

class Verify : public DanbiTest {
protected:
    Verify()
    {
        std::filesystem::create_directory(folder / "tmp");
        environment = {"TMPDIR=" + (folder / "tmp").string()};
    }
    void TearDown() override { EXPECT_TRUE(std::filesystem::is_empty(folder / "tmp")); }

    // No run is cut unless `flags` say so.
    static Words line(const std::filesystem::path &graph, const Words &flags = {})
    {
        Words words{danbi_program(), "verify", graph, "--json"};
        words.insert(words.end(), flags.begin(), flags.end());
        if (std::ranges::count(flags, "--seconds") == 0)
            words.insert(words.end(), {"--seconds", "1000"});
        return words;
    }

    Report report(int status, const Words &words, std::string input = {}) const
    {
        const CommandResult result = run_command(words, here(std::move(input)));
        EXPECT_THAT(result, exits(status)) << result.out;
        return verify::parse_report(result.out).value();
    }

    std::filesystem::path copier(std::string_view input, std::string_view output) const
    {
        return folder.write("graph.danbi",
                            GraphText().io("read", input).io("write", output).queues("read > write"));
    }

    const std::filesystem::path planted = source_folder() / "tests/app/services/verify/kernels/planted.danbi";
};

TEST_F(Verify, ASoundGraphPassesWhateverItsPaddingHolds)
{
    const Report found = report(0, line(planted));
    EXPECT_EQ(found.verdict, Verdict::same);
    EXPECT_EQ(found.items, 300);
    EXPECT_EQ(found.trials.size(), 3);
    EXPECT_TRUE(found.notes.empty());
}

TEST_F(Verify, ARacyParallelKernelIsNamedAndNotThoseAfterIt)
{
    const verify::Difference found = report(1, line(planted, {"--param", "fault=race"})).difference.value();
    EXPECT_EQ(found.from + " " + found.to, "racy.out pack.in");
    EXPECT_EQ(found.item, 40);
    EXPECT_EQ(found.expected, "40");
    EXPECT_GT(std::stoi(found.found.value()), 40);
    EXPECT_EQ(found.found_workers, 2);
    EXPECT_THAT(found.hint, HasSubstr("--sanitize thread"));
}

TEST_F(Verify, ABlockKernelThatKeepsStateIsCaughtInAShortRun)
{
    EXPECT_EQ(report(1, line(planted.parent_path() / "total.danbi")).difference.value().from, "total.out");
}

TEST_F(Verify, ARecordIsShownByItsFields)
{
    const CommandResult result = danbi({"verify", planted, "--param", "fault=field", "--workers", "1,3"});
    EXPECT_THAT(result, exits(1));
    EXPECT_THAT(result.out, HasSubstr("pack.out -> keep.in differs first at item 7, in values[1]"));
    EXPECT_THAT(result.out, ::testing::ContainsRegex("with 3 workers: .tag = 1, values.*7.*-1"));
}

TEST_F(Verify, AStreamThatEndsEarlyDiffersAtItsEnd)
{
    const verify::Difference found = report(1, line(planted, {"--param", "fault=loss"})).difference.value();
    EXPECT_EQ(found.from, "pack.out");
    EXPECT_EQ(found.item, 99);
    EXPECT_THAT(found.expected.value(), HasSubstr("99"));
    EXPECT_EQ(found.found, std::nullopt);
}

TEST_F(Verify, InACycleTheEarliestDifferenceIsNamed)
{
    const verify::Difference found = report(1, line(planted.parent_path() / "loop.danbi")).difference.value();
    EXPECT_EQ(found.from, "echo.out");
    EXPECT_EQ(found.item, 12); // after two initial items
}

TEST_F(Verify, HowFarKernelsGotBeforeTheirReaderEndedDoesNotCount)
{
    const Words flags{"--param", "count=1000000000000", "--param", "take=60"};
    EXPECT_GE(report(0, line(planted, flags)).items, 180);
    Words faulty = flags;
    faulty.insert(faulty.end(), {"--param", "fault=race"});
    EXPECT_EQ(report(1, line(planted, faulty)).difference.value().from, "racy.out");
}

TEST_F(Verify, AnEndlessGraphIsCutOnceEnoughIsKept)
{
    const Report found = report(0, line(planted, {"--param", "count=1000000000000", "--keep", "2400"}));
    EXPECT_EQ(found.items, 300 + 300 + 100);
    EXPECT_EQ(found.trials.at(0).status, "cancelled");
    EXPECT_THAT(found.notes, ::testing::Contains(HasSubstr("cut short")));
}

TEST_F(Verify, AGraphThatWaitsForEverIsCutAtTheTimeLimit)
{
    Command command(line(copier("-", "-"), {"--seconds", "0.1"}), here("abc"));
    const CommandResult result = command.wait();
    EXPECT_THAT(result, exits(0));
    EXPECT_EQ(verify::parse_report(result.out).value().trials.at(2).status, "cancelled");
}

TEST_F(Verify, EveryRunGetsTheSameStandardInput)
{
    std::string bytes;
    for (int i = 0; bytes.size() < 500'000; ++i)
        bytes += std::to_string(i);
    Words words = line(copier("-", "-"));
    EXPECT_EQ(report(0, words, bytes).items, bytes.size());

    folder.write("input", bytes);
    words.insert(words.begin(), {"sh", "-c", "exec \"$@\" <input", "sh"});
    EXPECT_EQ(report(0, words).items, bytes.size());
}

TEST_F(Verify, OutputFilesAreLeftAlone)
{
    folder.write("in", "new");
    folder.write("out", "precious");
    EXPECT_EQ(report(0, line(copier("in", "out"))).items, 3);
    EXPECT_EQ(folder.read("out"), "precious");
}

TEST_F(Verify, AFailedRunIsReportedWithItsMessage)
{
    const Report later = report(1, line(planted, {"--param", "fault=failure"}));
    EXPECT_EQ(later.verdict, Verdict::failed);
    EXPECT_THAT(later.message, ::testing::AllOf(HasSubstr("2 workers"), HasSubstr("planted")));
    EXPECT_THAT(report(1, line(copier("missing", "-"))).message, HasSubstr("missing"));
}

TEST_F(Verify, AnInterruptLeavesNothingBehind)
{
    Command command(line(copier("-", "-")), here());
    ASSERT_TRUE(command.wait_for_error("Running with 1 worker"));
    command.signal(SIGTERM);
    EXPECT_THAT(command.wait(), exits(130));
}

TEST_F(Verify, BadArgumentsAreNamed)
{
    EXPECT_THAT(danbi({"verify", planted, "--workers", "2"}), exits(2, "two counts"));
    EXPECT_THAT(danbi({"verify", planted, "--workers", "1,0"}), exits(2, "--workers"));
    EXPECT_THAT(danbi({"verify", planted, "--keep", "much"}), exits(2, "much"));
}

} // namespace
} // namespace danbi::test
