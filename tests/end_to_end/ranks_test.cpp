// Runs through mpirun, on this machine's shared memory.
#include "app/services/launch/protocol.h"
#include "tests/end_to_end/graphs.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <csignal>
#include <iterator>
#include <sstream>
#include <thread>

namespace danbi::test {
namespace {

using Ranks = EndToEnd;

const Words three_ranks{"--ranks", "3", "--workers", "1", "--stats", "stats.json"};

Words with(Words flags, const Words &more)
{
    flags.insert(flags.end(), more.begin(), more.end());
    return flags;
}

launch::RunStats stats_in(const std::filesystem::path &file)
{
    std::string error;
    const auto stats = launch::read_stats_file(file, error);
    EXPECT_TRUE(stats) << error;
    return stats.value_or(launch::RunStats{});
}

GraphText endless()
{
    return GraphText()
        .kernel("ramp", uses("ramp", "rank = 1"))
        .kernel("tally", uses("tally", "rank = 2"))
        .queues("ramp > tally");
}

// mpirun is the command's only child, and the ranks are its children.
std::vector<pid_t> children_of(pid_t parent)
{
    std::vector<pid_t> children;
    for (const auto &thread :
         std::filesystem::directory_iterator("/proc/" + std::to_string(parent) + "/task")) {
        std::istringstream listed(read_file(thread.path() / "children"));
        children.insert(children.end(), std::istream_iterator<pid_t>(listed), {});
    }
    return children;
}

// As some containers do. It holds for this thread and the processes that it starts.
bool forbid_reading_other_processes()
{
    std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
                                      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{rules.size(), rules.data()};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

TEST_F(Ranks, StandardInputAndOutputPassWholeThroughAllRanks)
{
    const Items items = sequence(1, 600'000);
    const GraphText graph = GraphText()
                                .io("read", "-", "i64")
                                .kernel("double", smoothing("2") + "\nrank = 2")
                                .kernel("triple", smoothing("3") + "\nrank = 1")
                                .io("write", "-", "i64")
                                .queues("read > double > triple > write");
    const std::string input = bytes_of(items);
    EXPECT_EQ(items_in(output_of(graph, with(three_ranks, {"--trace", "trace.json"}), input)),
              sequence(6, items.size(), 6));

    const launch::RunStats stats = stats_in(folder / "stats.json");
    EXPECT_EQ(stats.processes, 3);
    EXPECT_EQ(stats.workers, 3);
    EXPECT_EQ(stats.kernels.at(1).process, 2);
    EXPECT_EQ(stats.kernels.at(1).firings, items.size());
    for (const launch::QueueStats &queue : stats.queues) {
        EXPECT_TRUE(queue.cut);
        EXPECT_EQ(queue.pushed, items.size());
        EXPECT_EQ(queue.popped, items.size());
    }
    EXPECT_THAT(folder.read("trace.json"),
                testing::AllOf(HasSubstr("rank 2 worker 1"), HasSubstr(R"("ph":"X","name":"double")")));
    EXPECT_EQ(items_in(output_of(graph, {"--ranks", "1"}, input)), sequence(6, items.size(), 6));
}

TEST_F(Ranks, ItemsCrossQuietlyWhereRanksMayNotReadEachOther)
{
    const Items items = sequence(1, 600'000);
    const GraphText graph = GraphText()
                                .io("read", "-", "i64")
                                .kernel("double", smoothing("2") + "\nrank = 2")
                                .io("write", "-", "i64")
                                .queues("read > double > write");
    const std::string input = bytes_of(items);
    std::jthread([&] {
        ASSERT_TRUE(forbid_reading_other_processes());
        const CommandResult result = run(graph, three_ranks, input);
        EXPECT_THAT(result, exits(0));
        EXPECT_THAT(result.err, Not(HasSubstr("errno")));
        EXPECT_EQ(items_in(result.out), sequence(2, items.size(), 2));
    }).join();
}

TEST_F(Ranks, AFaultOnAnyRankEndsTheRunAndNamesItsKernel)
{
    const GraphText graph = ramp_graph("", "[params]\nhow = ''")
                                .kernel("culprit", uses("misbehave", "params.how = '$how'\nrank = 2"))
                                .queues("ramp > culprit > write");
    for (const auto &[how, word] :
         {std::pair{"how=fail", "cannot digest 500"}, {"how=null", "misbehave.c:"}}) {
        const CommandResult result = run(graph, with(three_ranks, {"--param", how}));
        EXPECT_THAT(result, exits(1, "culprit", word));
        EXPECT_THAT(result.err, Not(HasSubstr("mpirun")));
        EXPECT_EQ(stats_in(folder / "stats.json").status, launch::RunStatus::failed);
    }
}

TEST_F(Ranks, ASignalDrainsAllRanks)
{
    Command command(run_line(endless(), three_ranks), here());
    ASSERT_TRUE(command.wait_for_error("tally has begun"));
    kill(-command.pid(), SIGINT); // as a terminal does
    const CommandResult result = command.finish();
    const std::uint64_t pushed = stats_in(folder / "stats.json").queues.at(0).pushed;
    EXPECT_THAT(result, exits(130, "tally: stopped after " + std::to_string(pushed) + " items"));
}

// A survivor would keep the pipes open, and wait() from returning.
TEST_F(Ranks, AKilledRankEndsAllOthers)
{
    for (const std::size_t victim : {0U, 2U}) {
        Command command(run_line(endless(), three_ranks), here());
        ASSERT_TRUE(command.wait_for_error("tally has begun"));
        kill(children_of(children_of(command.pid()).at(0)).at(victim), SIGKILL);
        EXPECT_THAT(command.wait(), exits(1, "has ended without a word"));
    }
}

TEST_F(Ranks, KillingTheCommandOrMpirunLeavesNoRankBehind)
{
    for (const bool is_mpirun : {false, true}) {
        Command command(run_line(endless(), three_ranks), here());
        ASSERT_TRUE(command.wait_for_error("tally has begun"));
        kill(is_mpirun ? children_of(command.pid()).at(0) : command.pid(), SIGKILL);
        EXPECT_THAT(command.wait(), exits(is_mpirun ? 1 : 128 + SIGKILL));
    }
}

TEST_F(Ranks, TheReadersMemoryLimitGivesTheUsualReport)
{
    const GraphText graph =
        ramp_graph("")
            .kernel("late", uses("slice", "params = { to = 9223372036854775807, from = 9000000 }\nrank = 0"))
            .kernel("plus", uses("plus", "rank = 1"))
            .queues("ramp > plus.left", "capacity = 8")
            .queues("ramp > late > plus.right")
            .queues("plus > write");
    const Words flags{"--ranks", "2", "--stats", "stats.json", "--memory-limit"};
    EXPECT_THAT(run(graph, with(flags, {"1M"})),
                exits(4, "'ramp' waits for room", "'plus' waits for 1 item", "memory limit"));
    folder.write("stats.json", "of an earlier run");
    EXPECT_THAT(run(graph, with(flags, {"1K"})), exits(4, "memory limit"));
    EXPECT_EQ(stats_in(folder / "stats.json").status, launch::RunStatus::deadlock);
}

TEST_F(Ranks, ASignalEndsAStartThatHasStalled)
{
    // Rank 1 never joins, as if behind a firewall.
    folder.write(
        "absent",
        "#!/bin/sh\n[ $OMPI_COMM_WORLD_RANK = 0 ] && exec \"$@\"\necho stalled >&2\nexec sleep 600\n");
    environment = {"OMPI_MCA_orte_fork_agent=/bin/sh " + (folder / "absent").string()};
    Command command(run_line(ramp_graph("1").queues("ramp > write"), {"--ranks", "2"}), here());
    ASSERT_TRUE(command.wait_for_error("stalled"));
    command.signal(SIGINT);
    EXPECT_THAT(command.wait(), exits(130));
}

TEST_F(Ranks, WhatCannotRunIsRefusedOnce)
{
    EXPECT_EQ(run(endless(), {"--ranks", "2", "--quiet"}).err,
              "error: 'tally' has rank = 2, but this run has only ranks 0 to 1\n");
    EXPECT_THAT(run(endless(), with(three_ranks, {"--hostfile", "absent"})), exits(2, "hostfile absent"));
    EXPECT_THAT(run(endless(), with(three_ranks, {"--profile", "graph.danbi"})),
                exits(2, "graph.danbi", "'ramp'"));
    EXPECT_THAT(run(endless(), {"--ranks", "3", "--stats", "no/such/folder"}), exits(2, "no/such/folder"));
    environment = {"PATH=" + folder.path().string()};
    EXPECT_THAT(run(endless(), three_ranks), exits(2, "mpirun", "openmpi-bin"));
}

} // namespace
} // namespace danbi::test
