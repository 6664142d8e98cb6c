// The file of --record-changes and --replay-changes, as a run writes it and as a person edits it.
#include "tests/runtime/every_way.h"
#include "tests/support/temp_folder.h"

#include <limits>

namespace danbi::test {
namespace {

class ChangeFile : public testing::Test {
protected:
    // 'pairs' pops two items a firing, and pushes its gain.
    Outcome run_with(const std::function<void(runtime::Engine &)> &before_start)
    {
        const auto fire = [](const Block *k, std::size_t n) {
            return std::fill_n(k->out[0], n, k->gain), DANBI_OK;
        };
        const auto check = [](const Block *k) { return k->gain == 13 ? danbi_fail(k, "unlucky") : DANBI_OK; };
        const auto change = [this](const Block *k, const Block *) {
            label = k->label ? k->label : "";
            taps.assign(k->taps, k->taps + 2 * k->taps_count);
            return DANBI_OK;
        };
        TestGraph graph;
        gains.clear();
        graph.count("count", 8);
        graph.add(
            "pairs",
            BlockKernel{
                .inputs = {{2}}, .outputs = {1}, .fire = fire, .check_change = check, .change = change});
        graph.live().collect("sink", gains).chain({"count", "pairs", "sink"}).before_start = before_start;
        return graph.run(with_workers(1));
    }

    Outcome replay(const std::string &text)
    {
        return run_with([&](runtime::Engine &engine) { engine.changes().replay("file", text); });
    }

    std::string fault_of(const std::function<void(runtime::Engine &)> &before_start)
    {
        try {
            const Outcome outcome = run_with(before_start);
            return outcome.status == runtime::exit_invalid && gains.empty()
                       ? outcome.messages(Event::Kind::failure)
                       : "";
        } catch (const runtime::Error &error) {
            return error.status == runtime::exit_invalid ? error.what() : "";
        }
    }

    Items gains;
    std::string label;
    std::vector<float> taps;
};

TEST_F(ChangeFile, TakesLinesInAnyOrderHoweverTheyWereSaved)
{
    const Outcome outcome =
        replay("\ufeff# Mine\r\n\r\n  pairs\t0x6  gain=3 # loud\r\npairs 1 gain=9\rpairs 1 gain=1_000");
    EXPECT_THAT(gains, ElementsAre(0, 1000, 1000, 3));
    EXPECT_THAT(outcome.changes, testing::EndsWith("\npairs 2 gain=9\npairs 2 gain=1000\npairs 6 gain=3\n"));
    EXPECT_EQ(outcome.messages(Event::Kind::warning), "");
}

TEST_F(ChangeFile, ValuesReadBackExactly)
{
    const std::string line = "pairs 0 gain=-9223372036854775808 level=0.30000000000000004 is_on=true "
                             "label=\"a \\\"b\\\" #\\n\u00e9\" taps=1e-45-0j,0.1+3.4028235e+38j\n";
    EXPECT_THAT(replay(line).changes, testing::EndsWith(line));
    EXPECT_EQ(label, "a \"b\" #\n\u00e9");
    using Limits = std::numeric_limits<float>;
    EXPECT_THAT(taps, ElementsAre(Limits::denorm_min(), 0, 0.1F, Limits::max()));

    const std::string emptied = "pairs 2 is_on=false label= taps=\n";
    EXPECT_THAT(replay(line + emptied).changes, testing::EndsWith(emptied));
    EXPECT_EQ(label, "");
    EXPECT_THAT(taps, IsEmpty());
}

TEST_F(ChangeFile, ABadLineIsRefusedBeforeAnyFiring)
{
    const std::pair<std::string, std::string> cases[]{
        {"pears 0 gain=1", "there is no kernel 'pears'"},
        {"sink 0 gain=1", "'sink' has no live parameter 'gain'; it has none"},
        {"pairs 0 gian=1", "'pairs' has no live parameter 'gian'; it has gain, level"},
        {"pairs gain=1", "expected a position in items after 'pairs'"},
        {"pairs -4 gain=1", "expected a position"},
        {"pairs 1.5 gain=1", "expected a position"},
        {"pairs 24,000 gain=1", "expected a position"},
        {"pairs 18446744073709551615 gain=1", "no stream reaches"},
        {"pairs 0", "expected NAME=VALUE"},
        {"pairs 0 gain = 1", "expected NAME=VALUE"},
        {"pairs 0 gain=loud", "parameter 'pairs.gain' takes a whole number"},
        {"pairs 0 level=nan", "parameter 'pairs.level' takes only finite numbers"},
        {"pairs 0 gain=1 gain=2", "'gain' is given twice"},
        {"pairs 0 label=\"open", "the value of 'label' lacks its closing quote"},
        {std::string("p\0a\0", 4), "this is no plain text"},
        {"pairs 6 gain=13", "'pairs' refuses the change: unlucky"},
        {"pairs 6 gain=101", "gain is at most 100"}};
    for (const auto &[line, fault] : cases) {
        const auto replay_it = [&text = line](runtime::Engine &engine) {
            engine.changes().vet = [](std::size_t, const std::vector<param_value::Assignment> &values) {
                if (values[0].value == "101")
                    throw runtime::Error(runtime::exit_invalid, "gain is at most 100");
            };
            engine.changes().replay("file", "pairs 2 gain=1\r\n\n" + text);
        };
        EXPECT_THAT(fault_of(replay_it), testing::StartsWith("file:3: " + fault));
    }
}

TEST_F(ChangeFile, APositionThatIsNeverReachedIsReported)
{
    EXPECT_EQ(replay("pairs 50 gain=3\npairs 8 gain=1\npairs 9 gain=2\n").messages(Event::Kind::warning),
              "pairs: file:3: it ended before position 9, so this change and 1 later one were not made\n");
}

TEST_F(ChangeFile, TheRecordReplacesAnOldOneOnlyIfTheRunBeganAndNeverTheReplay)
{
    const TempFolder folder;
    const auto with_files = [&](const char *record, const char *replayed) {
        return [=, &folder](runtime::Engine &engine) {
            engine.changes().use_files(folder / record, folder / replayed);
        };
    };
    folder.write("good", "pairs 4 gain=2\n");
    folder.write("bad", "pairs 4 gain=13\n");
    folder.write("record", "old");
    EXPECT_THAT(fault_of(with_files("./good", "good")), HasSubstr("would overwrite it"));
    EXPECT_THAT(fault_of(with_files("record", "missing")), HasSubstr("cannot read the changes"));
    EXPECT_THAT(fault_of(with_files("no/folder", "good")), HasSubstr("cannot write the changes"));
    EXPECT_THAT(fault_of(with_files("record", "bad")), HasSubstr("unlucky"));
    EXPECT_EQ(folder.read("good"), "pairs 4 gain=2\n");
    EXPECT_EQ(folder.read("record"), "old");

    const Outcome outcome = run_with(with_files("record", "good"));
    EXPECT_THAT(outcome.changes, testing::EndsWith("\npairs 4 gain=2\n"));
    EXPECT_EQ(folder.read("record"), outcome.changes);
}

} // namespace
} // namespace danbi::test
