// The history as a library: what it keeps, and what it survives.
#include "app/services/history/comparison.h"
#include "app/services/history/database.h"
#include "app/services/history/history.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

#include <array>
#include <csignal>
#include <set>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace danbi::history {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string statistics(const std::string &kernel = "only", int workers = 2)
{
    return R"({"format": 1, "status": "stopped", "scheduler": "danbi", "seconds": 1.5, "queues": [], "workers": )" +
           std::to_string(workers) + R"(, "kernels": [{"firings": 7, "name": ")" + kernel + "\"}]}";
}

template <typename Work>
pid_t in_a_process(Work work)
{
    const pid_t pid = fork();
    if (pid != 0)
        return pid;
    try {
        work();
    } catch (const std::exception &fault) {
        std::fputs(fault.what(), stderr);
        _exit(1);
    }
    _exit(0);
}

int end_of(pid_t pid)
{
    int status = 0;
    waitpid(pid, &status, 0);
    return status;
}

class Recorded : public ::testing::Test {
protected:
    Recorded()
    {
        history.on_warning = [this](const std::string &text) { warnings += text; };
    }

    RunId add(const std::string &name, std::size_t bytes = 100,
              std::uint64_t kept = History::default_bytes) const
    {
        return history.add({.name = name, .files = {{"a.danbi", std::string(bytes, '#')}}}, {}, statistics(),
                           kept);
    }

    // Of those that can be loaded in full, the oldest first.
    std::vector<std::string> names() const
    {
        std::vector<std::string> found;
        for (const RunSummary &run : history.list())
            found.insert(found.begin(), history.find(run.id)->setup.name);
        return found;
    }

    test::TempFolder folder;
    History history{folder / "data/danbi"};
    std::string warnings;
};

TEST_F(Recorded, ARunComesBackAsItWasGiven)
{
    const std::string text = "'); DROP TABLE runs; -- \"é\"\n";
    const Machine machine{"host", "cpu", 4, 1 << 30, "Linux", "cc", "1.0"};
    const RunSetup setup{.started = 1234,
                         .name = text,
                         .graph = graph_key(folder / "a.danbi"),
                         .parameters = {{"a", text, true}, {"b", "2", false}},
                         .files = {{"a.danbi", text}}};
    const RunId id = history.add(setup, machine, statistics());
    add("of another graph");

    const RecordedRun run = *history.find(id);
    EXPECT_EQ(run.summary.name, text);
    EXPECT_EQ(run.summary.given, "a=" + text);
    EXPECT_EQ(run.summary.status, launch::RunStatus::stopped);
    EXPECT_EQ(run.setup.parameters, setup.parameters);
    EXPECT_EQ(run.setup.files.at(0).text, text);
    EXPECT_EQ(run.machine, machine);
    EXPECT_EQ(run.stats.kernels.at(0).firings, 7);
    EXPECT_EQ(history.list({.graph = folder / "data/../a.danbi"}).size(), 1);
    EXPECT_EQ(history.list({.most = 1}).at(0).name, "of another graph");
}

TEST_F(Recorded, ReadingCreatesNothing)
{
    EXPECT_TRUE(history.list().empty());
    EXPECT_FALSE(history.find(1) || history.set_pinned(1, true) || history.remove(1));
    EXPECT_FALSE(folder.has("data"));
}

TEST_F(Recorded, TheOldestGoUnlessTheyArePinned)
{
    constexpr std::size_t each = 100'000, kept = 250'000;
    history.set_pinned(add("pinned", each, kept), true);
    for (const char *name : {"a", "b", "c", "d", "e", "f"})
        add(name, each, kept);
    EXPECT_THAT(names(), ElementsAre("pinned", "e", "f"));
    EXPECT_LT(fs::file_size(history.file()), 4 * each);

    const RunId huge = add("huge", 2 * kept, kept);
    EXPECT_THAT(names(), ElementsAre("pinned", "huge"));
    EXPECT_TRUE(history.remove(huge));
    EXPECT_EQ(add("later"), huge + 1);
}

TEST_F(Recorded, ProcessesThatMakeAndFillItAtOnceLoseNothing)
{
    constexpr int writers = 6, runs = 5;
    std::array<pid_t, writers> children{};
    for (int i = 0; i < writers; ++i)
        children[i] = in_a_process([&] {
            for (int j = 0; j < runs; ++j)
                add(std::to_string(i * runs + j));
        });
    for (const pid_t child : children)
        EXPECT_EQ(end_of(child), 0);
    const std::vector<std::string> found = names();
    EXPECT_EQ(std::set(found.begin(), found.end()).size(), writers * runs);
}

// A limit on the size of files kills the writer at a chosen byte: first in the journal, then in the database.
TEST_F(Recorded, AKillDuringAWriteLosesNoOtherRun)
{
    add("before", 200'000);
    const std::uintmax_t whole = fs::file_size(history.file());
    std::set<bool> was_torn;
    for (rlim_t limit = 10'000; limit < 400'000; limit += 30'011) {
        const int status = end_of(in_a_process([&] {
            std::signal(SIGXFSZ, [](int) { raise(SIGKILL); });
            const rlimit size{limit, limit};
            setrlimit(RLIMIT_FSIZE, &size);
            add("killed", 200'000);
        }));
        ASSERT_TRUE(WIFSIGNALED(status)) << limit;
        was_torn.insert(fs::file_size(history.file()) != whole);
        {
            Database reader(history.file(), Database::Mode::read_only);
            Statement runs(reader, "SELECT group_concat(name) FROM runs");
            ASSERT_TRUE(runs.step());
            EXPECT_EQ(runs.text(0), "before");
        }
        ASSERT_THAT(names(), ElementsAre("before"));
    }
    add("after");
    EXPECT_THAT(names(), ElementsAre("before", "after"));
    EXPECT_THAT(was_torn, ElementsAre(false, true));
    EXPECT_EQ(warnings, "");
}

TEST_F(Recorded, AWriteAheadLogIsReadWholeAndThenGivenUp)
{
    add("in the file");
    const int status = end_of(in_a_process([&] {
        Database earlier(history.file(), Database::Mode::read_write);
        earlier.execute("PRAGMA journal_mode = WAL; CREATE TEMP TABLE copy AS SELECT * FROM runs; "
                        "UPDATE copy SET id = 2, name = 'in the log'; INSERT INTO runs SELECT * FROM copy");
        raise(SIGKILL);
    }));
    ASSERT_TRUE(WIFSIGNALED(status));
    const std::string log = folder.read("data/danbi/runs.db-wal");
    ASSERT_THAT(log, HasSubstr("in the log"));
    {
        Database reader(history.file(), Database::Mode::read_only);
        Statement count(reader, "SELECT count(*) FROM runs");
        ASSERT_TRUE(count.step());
        EXPECT_EQ(count.integer(0), 2);
    }
    EXPECT_EQ(folder.read("data/danbi/runs.db-wal"), log);

    EXPECT_EQ(history.list().at(0).name, "in the log");
    EXPECT_EQ(add("next"), 3);
    EXPECT_FALSE(folder.has("data/danbi/runs.db-wal") || folder.has("data/danbi/runs.db-shm"));
    Database database(history.file(), Database::Mode::read_write);
    Statement mode(database, "PRAGMA journal_mode");
    ASSERT_TRUE(mode.step());
    EXPECT_EQ(mode.text(0), "delete");
    EXPECT_EQ(warnings, "");
}

TEST_F(Recorded, OneBadPageCostsOnlyTheRunsOnIt)
{
    constexpr std::size_t page = 4096;
    for (int i = 1; i <= 40; ++i)
        add("run-" + std::to_string(i), 1000);
    history.set_pinned(3, true);
    std::string bytes = test::read_file(history.file());
    bytes.replace(bytes.find("run-20") / page * page, page, page, 'x');
    folder.write(history.file(), bytes);

    const std::vector<std::string> found = names();
    EXPECT_THAT(found, ::testing::IsSupersetOf({"run-1", "run-17", "run-23", "run-40"}));
    EXPECT_GE(found.size(), 37);
    EXPECT_TRUE(history.find(3)->summary.pinned);
    EXPECT_THAT(warnings, HasSubstr("damaged-1.db"));
    EXPECT_EQ(folder.read("data/danbi/damaged-1.db"), bytes);
    EXPECT_EQ(add("next"), 41);
}

TEST_F(Recorded, AFileThatWasCutShortKeepsItsEarlyRuns)
{
    for (int i = 1; i <= 40; ++i)
        add("run-" + std::to_string(i), 1000);
    fs::resize_file(history.file(), fs::file_size(history.file()) - 10'000);
    add("next");
    EXPECT_THAT(names(), ::testing::IsSupersetOf({"run-1", "run-30", "next"}));
    EXPECT_THAT(warnings, HasSubstr("damaged"));
}

TEST_F(Recorded, ANewerDatabaseIsLeftAsItIs)
{
    add("first");
    Database(history.file(), Database::Mode::read_write).execute("PRAGMA user_version = 999");
    const std::string bytes = test::read_file(history.file());
    EXPECT_THROW(add("second"), Error);
    EXPECT_THROW(history.list(), Error);
    EXPECT_THROW(history.remove(1), Error);
    EXPECT_EQ(test::read_file(history.file()), bytes);
}

TEST_F(Recorded, AComparisonMatchesByNameAndListsOnlySettingsThatDiffer)
{
    const RunId first = history.add({.parameters = {{"same", "1"}, {"gone", "2"}}}, {}, statistics("old", 1));
    const RunId second = history.add({.parameters = {{"same", "1"}}}, {}, statistics("new", 2));
    const Comparison comparison = compare(*history.find(first), *history.find(second));

    std::string seen;
    for (const auto &[name, before, after] : comparison.settings)
        seen += name + ": " + before.value_or("-") + ' ' + after.value_or("-") + '\n';
    for (const auto &[name, before, after] : comparison.kernels)
        seen += name + (before ? " before" : "") + (after ? " after" : "") + '\n';
    EXPECT_EQ(seen, "workers: 1 2\nparam gone: 2 -\nnew after\nold before\n");
}

} // namespace
} // namespace danbi::history
