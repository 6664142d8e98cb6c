// How a run ends when it cannot finish: deadlocks, faults, signals, and peers that go away.
#include "app/services/launch/protocol.h"
#include "tests/end_to_end/graphs.h"

#include <array>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

namespace danbi::test {
namespace {

using Endings = EndToEnd;

// plus.left must hold `lag` items before plus.right gets its first.
GraphText lagging(const std::string &firings, const std::string &lag)
{
    return ramp_graph(firings)
        .kernel("late", uses("slice", "params = { to = 9223372036854775807, from = " + lag + " }"))
        .kernel("plus", uses("plus"))
        .queues("ramp > plus.left", "capacity = 8")
        .queues("ramp > late > plus.right", "capacity = 8")
        .queues("plus > write");
}

GraphText misbehaving(const std::string &more = {})
{
    return ramp_graph("2000", "[params]\nhow = ''")
        .kernel("culprit", uses("misbehave", "params.how = '$how'\n" + more))
        .queues("ramp > culprit > write");
}

GraphText endless()
{
    return GraphText().kernel("ramp", uses("ramp")).kernel("tally", uses("tally")).queues("ramp > tally");
}

void interrupt_twice(Command &command, const std::string &answer_to_first)
{
    command.signal(SIGINT);
    ASSERT_TRUE(command.wait_for_error(answer_to_first));
    std::this_thread::sleep_for(std::chrono::milliseconds(50)); // signals within 10 ms count as one
    command.signal(SIGINT);
}

TEST_F(Endings, AQueueThatIsTooSmallGrowsAndSaysSo)
{
    expect_items(lagging("41000", "40000"), sequence(40'000, 1000, 2));
    EXPECT_THAT(run(lagging("41000", "40000")), exits(0, "plus.left", "capacity"));
}

TEST_F(Endings, ARequestMayExceedTheCapacity)
{
    expect_items(ramp_graph("70000")
                     .kernel("batches", uses("batches", "params.size = 50000"))
                     .queues("ramp > batches > write", "capacity = 4"),
                 {50'000, 20'000, 0});
}

TEST_F(Endings, WithoutGrowthTheDeadlockIsExplained)
{
    EXPECT_THAT(run(lagging("41000", "40000"), {"--strict"}), exits(4, "plus.left", "plus.right"));
    EXPECT_THAT(run(lagging("", "1000000000000"), {"--memory-limit", "8M"}), exits(4, "plus.left"));
}

TEST_F(Endings, ACycleWithNothingToStartOnIsADeadlock)
{
    EXPECT_THAT(run(ramp_graph("9")
                        .kernel("plus", uses("plus"))
                        .queues("ramp > plus.left")
                        .queues("plus > write")
                        .queues("plus > plus.right", "feedback = true")),
                exits(4, "plus.right"));
}

TEST_F(Endings, EveryFaultNamesItsKernel)
{
    const std::vector<std::pair<std::string, std::string>> faults{{"fail", "cannot digest 500"},
                                                                  {"keep open", "in"},
                                                                  {"open twice", "in"},
                                                                  {"commit twice", "in"},
                                                                  {"push twice", "danbi_keep_ticket"},
                                                                  {"abort", "SIGABRT"},
                                                                  {"null", "SIGSEGV"},
                                                                  {"deep", "stack"}};
    for (const auto &[how, word] : faults)
        for (const char *workers : {"1", "3"})
            EXPECT_THAT(run(misbehaving(), {"--quiet", "--param", "how=" + how, "--workers", workers}),
                        exits(1, "culprit", word))
                << how << " with " << workers << " workers";
}

TEST_F(Endings, AKernelMayAskForALargerStack)
{
    EXPECT_THAT(run(misbehaving("stack = '32M'"), {"--param", "how=deep"}), exits(0));
}

TEST_F(Endings, ACrashIsTracedToItsLine)
{
    const std::string source = read_file(source_folder() / "tests/end_to_end/kernels/misbehave.c");
    const auto line =
        1 + std::count(source.begin(), source.begin() + source.find("a backtrace must name"), '\n');
    EXPECT_THAT(run(misbehaving(), {"--param", "how=null"}), exits(1, "misbehave.c:" + std::to_string(line)));
}

TEST_F(Endings, TheAddressSanitizerFindsAnOverrun)
{
    EXPECT_THAT(run(misbehaving(), {"--sanitize", "address"}), exits(0));
    EXPECT_THAT(run(misbehaving(), {"--sanitize", "address", "--param", "how=overrun"}),
                exits(1, "misbehave.c:"));
}

TEST_F(Endings, TheThreadSanitizerFindsStateInAParallelKernel)
{
    // Its firings are long enough to be given to both workers.
    folder.write("racy.c", R"(#include "racy.gen.h"
        static volatile int shared;
        danbi_status racy_fire(const racy_kernel *k)
        {
            if (!danbi_reserve_pop(k->in, 1))
                return DANBI_DONE;
            for (int i = 0; i < 100000; ++i)
                shared = i;
            danbi_commit_pop(k->in);
            return DANBI_OK;
        })");
    const auto graph = [](const std::string &parallel) {
        return GraphText()
            .kernel("ramp", uses("ramp", "firings = 100"))
            .kernel("racy", "inputs = [{ name = 'in', type = 'i64' }]\nparallel = " + parallel)
            .queues("ramp > racy");
    };
    const Words flags{"--sanitize", "thread", "--workers", "2"};
    EXPECT_THAT(run(graph("false"), flags), exits(0));
    EXPECT_THAT(run(graph("true"), flags), exits(1, "data race", "racy.c:"));
}

TEST_F(Endings, ASignalDrainsTheGraph)
{
    for (const int signal : {SIGINT, SIGTERM}) {
        Command command(run_line(endless(), {"--stats", "stats.json"}), here());
        ASSERT_TRUE(command.wait_for_error("tally has begun"));
        command.signal(signal);
        const CommandResult result = command.finish();

        std::string error;
        const auto stats = launch::read_stats_file(folder / "stats.json", error);
        ASSERT_TRUE(stats) << error;
        EXPECT_EQ(stats->status, launch::RunStatus::stopped);
        EXPECT_THAT(result, exits(130, "tally: stopped after " + std::to_string(stats->queues.at(0).pushed) +
                                           " items"));
    }
}

TEST_F(Endings, ASecondSignalCancelsAGraphThatCannotDrain)
{
    // `stuck` says when the first signal has been seen, and then waits for what never comes.
    folder.write("stuck.c", R"(#include "stuck.gen.h"
        #include <poll.h>
        #include <stdio.h>
        danbi_status stuck_fire(const stuck_kernel *k)
        {
            fputs("waiting\n", stderr);
            danbi_wait_fd(k, 0, POLLIN);
            fputs("draining\n", stderr);
            danbi_wait_fd_draining(k, 0, POLLIN);
            fputs(danbi_run_state(k) == DANBI_CANCELLED ? "saw the cancel\n" : "", stderr);
            return DANBI_DONE;
        })");
    Command command(
        run_line(
            endless().kernel("stuck", "inputs = [{ name = 'in', type = 'i64' }]").queues("ramp > stuck")),
        here());
    ASSERT_TRUE(command.wait_for_error("waiting\n"));
    ASSERT_NO_FATAL_FAILURE(interrupt_twice(command, "draining\n"));
    EXPECT_THAT(command.wait(), exits(130, "saw the cancel"));
}

TEST_F(Endings, ASecondSignalEndsTheWaitForAStalledReader)
{
    // It prints to a pipe of its own that nobody reads, and leaves the flush to the runtime.
    folder.write("talk.c", R"(#include "talk.gen.h"
        #include <stdio.h>
        #include <unistd.h>
        danbi_status talk_fire(const talk_kernel *k)
        {
            static char buffer[1 << 21];
            int ends[2];
            if (pipe(ends) != 0 || dup2(ends[1], 1) < 0 || setvbuf(stdout, buffer, _IOFBF, sizeof buffer) != 0)
                return danbi_fail(k, "cannot make a pipe");
            printf("%1500000s", "");
            fputs("printed\n", stderr);
            return DANBI_DONE;
        })");
    Command command(run_line(GraphText().kernel("talk", ""), {"--stats", "stats.json"}), here());
    ASSERT_TRUE(command.wait_for_error("printed\n"));
    ASSERT_NO_FATAL_FAILURE(interrupt_twice(command, "stopping"));
    EXPECT_THAT(command.wait(), exits(130, "standard output is lost"));
    EXPECT_THAT(folder.read("stats.json"), testing::HasSubstr("cancelled"));
}

TEST_F(Endings, StatisticsAreWrittenIfTheQueuesDoNotEvenFit)
{
    EXPECT_THAT(run(endless(), {"--memory-limit", "1K", "--stats", "stats.json"}), exits(4, "memory limit"));
    EXPECT_THAT(folder.read("stats.json"), testing::HasSubstr("deadlock"));
}

TEST_F(Endings, ABlockingSourceHoldsUpNoWorkerAndIsInterrupted)
{
    const GraphText graph =
        GraphText().kernel("doze", uses("doze")).io("write", "-", "i64").queues("doze > write");
    Command command(run_line(graph, {"--workers", "1"}), here("A"));
    ASSERT_TRUE(command.wait_for_output("A"));
    command.signal(SIGINT);
    const CommandResult result = command.wait();
    EXPECT_THAT(result, exits(130));
    EXPECT_EQ(items_in(result.out), Items{'A'});
}

TEST_F(Endings, ManyWorkersShareOneCore)
{
    const GraphText graph =
        ramp_graph("20000").kernel("smooth", smoothing("2")).queues("ramp > smooth > write", "capacity = 9");
    const CommandResult result = run_in_shell("exec taskset -c " + std::to_string(sched_getcpu()) + " \"$@\"",
                                              graph, {"--workers", "12"});
    EXPECT_THAT(result, exits(0));
    EXPECT_EQ(items_in(result.out), sequence(0, 20'000, 2));
}

TEST_F(Endings, KillingTheCommandLeavesNoRunBehind)
{
    Command command(run_line(endless()), here());
    ASSERT_TRUE(command.wait_for_error("tally has begun"));
    command.signal(SIGKILL);
    EXPECT_THAT(command.wait(), exits(128 + SIGKILL)); // a survivor would keep the pipes open
}

TEST_F(Endings, ARunEndsWithTheEditorThatWatchesIt)
{
    std::array<int, 2> sockets{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
    fcntl(sockets[0], F_SETFD, FD_CLOEXEC);
    Command command(run_line(endless(), {"--monitor-fd", std::to_string(sockets[1])}), here());
    close(sockets[1]);

    launch::MessageReader reader;
    std::vector<launch::Message> messages;
    for (char byte = 0; messages.size() < 2 && read(sockets[0], &byte, 1) == 1;)
        std::ranges::move(reader.feed({&byte, 1}), std::back_inserter(messages));
    ASSERT_TRUE(command.wait_for_error("tally has begun")); // the first sample may come before any init
    close(sockets[0]);

    EXPECT_THAT(command.wait(), exits(130, "tally: cancelled"));
    ASSERT_EQ(messages.size(), 2U);
    EXPECT_EQ(std::get<launch::Hello>(messages[0]).pid, command.pid());
    EXPECT_EQ(std::get<launch::Sample>(messages[1]).stats.queues.at(0).to, "tally.in");
}

} // namespace
} // namespace danbi::test
