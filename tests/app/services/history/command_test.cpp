// What `danbi run` records, and what `danbi runs` makes of it.
#include "app/services/history/database.h"
#include "tests/support/danbi_test.h"

#include <nlohmann/json.hpp>

#include <csignal>
#include <list>

#include <unistd.h>

namespace danbi::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class Runs : public DanbiTest {
protected:
    Runs() { environment = {"XDG_DATA_HOME=" + (folder / "data").string()}; }

    CommandResult copy(const Words &flags = {}) const { return run(graph, flags, "abc"); }

    Json json(Words words) const
    {
        words.insert(words.begin(), {"runs", "--json"});
        const CommandResult result = danbi(words);
        EXPECT_THAT(result, exits(0));
        return Json::parse(result.out);
    }

    std::vector<int> ids() const
    {
        const Json list = json({"--all"});
        std::vector<int> found;
        for (const Json &run : list["runs"])
            found.push_back(run["id"]);
        return found;
    }

    // Root may write to anything, unless it gives that up.
    CommandResult as_plain_user(Words line) const
    {
        if (geteuid() == 0)
            line.insert(line.begin(),
                        {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"});
        return run_command(line, here("abc"));
    }

    GraphText graph = GraphText("[params]\ninput = \"-\"\nlabel = \"x\"")
                          .io("read", "$input")
                          .io("write", "-")
                          .queues("read > write");
    fs::path database = folder / "data/danbi/runs.db";
};

TEST_F(Runs, ARunIsRecordedWithItsGraphParametersMachineAndStatistics)
{
    ASSERT_THAT(copy({"--workers", "3", "--param", "label=a\033[2Jb\xff", "--strict"}), exits(0));
    const Json run = json({"show"});
    EXPECT_EQ(run["graph"], fs::canonical(folder / "graph.danbi").string());
    EXPECT_EQ(run["workers"], 3);
    EXPECT_EQ(run["status"], "finished");
    EXPECT_EQ(run["flags"], Json({"--strict"}));
    EXPECT_EQ(run["parameters"][1], Json({{"name", "label"}, {"value", "a\033[2Jb\uFFFD"}, {"given", true}}));
    EXPECT_THAT(run["files"][0]["text"].get<std::string>(), HasSubstr("io.read"));
    EXPECT_EQ(run["files"][1]["name"], "packs/io/pack.toml");
    EXPECT_GE(run["machine"]["cpus"], 1);
    EXPECT_EQ(run["stats"]["queues"][0]["pushed"], 3);
    for (const char *action : {"list", "show"})
        EXPECT_THAT(danbi({"runs", action}).out,
                    ::testing::AllOf(HasSubstr("finished"), HasSubstr("a [2Jb")));
}

TEST_F(Runs, FailedAndStoppedRunsAreRecordedToo)
{
    EXPECT_THAT(copy({"--param", "input=missing"}), exits(1));
    EXPECT_EQ(json({"show", "last"})["status"], "failed");

    Command endless(run_line(graph), here("abc"));
    ASSERT_TRUE(endless.wait_for_output("abc"));
    endless.signal(SIGINT);
    EXPECT_THAT(endless.wait(), exits(130));
    EXPECT_EQ(json({"show", "last"})["status"], "stopped");
}

TEST_F(Runs, RecordingCanBeTurnedOff)
{
    EXPECT_THAT(copy({"--no-history"}), exits(0));
    environment.emplace_back("DANBI_HISTORY=off");
    EXPECT_THAT(copy(), exits(0));
    environment.back() = "DANBI_HISTORY=1";
    EXPECT_THAT(copy(), exits(0, "not recorded", "DANBI_HISTORY"));
    EXPECT_FALSE(folder.has("data"));
    EXPECT_THAT(danbi({"runs"}), exits(0, "No run"));
}

TEST_F(Runs, RunsArePinnedPrunedAndDeleted)
{
    for (int i = 0; i < 4; ++i)
        copy();
    EXPECT_THAT(danbi({"runs", "pin", "1", "2"}), exits(0));
    EXPECT_THAT(danbi({"runs", "unpin", "2"}), exits(0));
    EXPECT_THAT(danbi({"runs", "delete", "3", "9"}), exits(2, "no run 9"));
    EXPECT_THAT(danbi({"runs", "delete", "last"}), exits(0));
    EXPECT_EQ(ids(), std::vector({3, 2, 1}));

    environment.emplace_back("DANBI_HISTORY=1K");
    copy();
    EXPECT_EQ(ids(), std::vector({5, 1}));
    EXPECT_THAT(danbi({"runs", "delete", "--all"}), exits(0));
    EXPECT_EQ(ids(), std::vector({1}));
}

TEST_F(Runs, AComparisonShowsWhatChanged)
{
    copy({"--workers", "1"});
    EXPECT_THAT(danbi({"runs", "compare"}), exits(2, "only one"));
    run(graph, {"--workers", "2", "--param", "label=y"}, "abcde");

    const Json comparison = json({"compare"});
    EXPECT_EQ(comparison["settings"], Json::parse(R"([{"name": "workers", "before": "1", "after": "2"},
                                                      {"name": "param label", "before": "x", "after": "y"}])"));
    EXPECT_EQ(comparison["queues"][0]["after"]["pushed"], 5);
    EXPECT_THAT(danbi({"runs", "compare", "2", "1"}).out, ::testing::ContainsRegex("param label +y +x"));
}

TEST_F(Runs, MistakesAreNamed)
{
    EXPECT_THAT(danbi({"runs", "shwo"}), exits(2, "shwo", "show"));
    EXPECT_THAT(danbi({"runs", "show"}), exits(2, "No run"));
    EXPECT_THAT(danbi({"runs", "show", "1x"}), exits(2, "1x"));
    EXPECT_THAT(danbi({"runs", "delete"}), exits(2, "needs a run"));
    EXPECT_THAT(run_command({"sh", "-c", "\"$0\" runs --json >/dev/full", danbi_program()}, here()),
                exits(2, "No space"));
    EXPECT_THAT(copy({"--stats", "./graph.danbi"}), exits(2, "would overwrite"));
}

TEST_F(Runs, RunsThatEndAtOnceAreAllRecorded)
{
    const Words line = run_line(graph);
    std::list<Command> runs;
    for (int i = 0; i < 4; ++i)
        ASSERT_TRUE(runs.emplace_back(line, here("abc")).wait_for_output("abc"));
    for (const Command &each : runs)
        each.signal(SIGINT);
    for (Command &each : runs)
        EXPECT_THAT(each.wait().err, Not(HasSubstr("not recorded")));
    EXPECT_EQ(ids().size(), 4);
}

TEST_F(Runs, AFileThatIsNoDatabaseIsSetAside)
{
    const std::string garbage(10'000, 'x');
    folder.write(database, garbage);
    EXPECT_THAT(copy(), exits(0, "damaged-1.db"));
    EXPECT_EQ(folder.read("data/danbi/damaged-1.db"), garbage);
    EXPECT_EQ(ids().size(), 1);
}

TEST_F(Runs, AReadOnlyHistoryCanBeReadAndFailsNoGraph)
{
    copy();
    for (const fs::path &path : {database, database.parent_path()}) {
        fs::permissions(path, fs::perms::owner_write, fs::perm_options::remove);
        const CommandResult result = as_plain_user(run_line(graph));
        EXPECT_THAT(result, exits(0, "not recorded", "read-only"));
        EXPECT_EQ(result.out, "abc");
        EXPECT_THAT(as_plain_user({danbi_program(), "runs"}).out, HasSubstr("finished"));
        fs::permissions(path, fs::perms::owner_write, fs::perm_options::add);
    }
    as_plain_user(run_line(graph));
    EXPECT_EQ(ids(), std::vector({2, 1}));
}

TEST_F(Runs, AHistoryThatStaysLockedFailsNoGraph)
{
    copy();
    history::Database other(database, history::Database::Mode::read_write);
    other.execute("BEGIN IMMEDIATE");
    EXPECT_THAT(copy(), exits(0));
    EXPECT_EQ(ids().size(), 1);
}

} // namespace
} // namespace danbi::test
