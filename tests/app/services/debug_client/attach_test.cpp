// Viewers of a run that listens on a socket: `danbi debug`, and others that are slow, die or send garbage.
#include "app/services/debug_client/run_client.h"
#include "app/services/launch/socket.h"
#include "tests/app/services/debug_client/debug_test.h"

#include <random>
#include <thread>

#include <unistd.h>

namespace danbi::test {
namespace {

class Attach : public DebugTest {
protected:
    // The run lasts until its input is closed. Returns once it listens.
    void start()
    {
        folder.write("parts/copy.danbi", GraphText()
                                             .table("input", "name = 'in'\nto = ['inner.in']")
                                             .table("output", "name = 'out'\nfrom = 'inner.out'")
                                             .kernel("inner", smoothing("1")));
        const Words line = run_line(GraphText()
                                        .io("read", "-", "i64")
                                        .kernel("part", "use = './parts/copy.danbi'")
                                        .io("write", "-", "i64")
                                        .queues("read > part > write"),
                                    {"--listen", "socket"});
        running = std::make_unique<Command>(line, here());
        close(connect());
    }

    int connect() const
    {
        const auto deadline = std::chrono::steady_clock::now() + CommandOptions().timeout;
        std::string error;
        while (std::chrono::steady_clock::now() < deadline) {
            if (const int socket = launch::connect_to_run(folder / "socket", error); socket >= 0)
                return socket;
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        throw std::runtime_error(error);
    }

    static Words attach_line() { return {danbi_program(), "debug", "--attach", "socket"}; }

    void expect_the_run_to_finish_whole() const
    {
        const Items items = sequence(0, 300'000);
        running->send({reinterpret_cast<const char *>(items.data()), items.size() * sizeof items[0]});
        const CommandResult result = running->finish();
        EXPECT_THAT(result, exits(0));
        EXPECT_TRUE(items_in(result.out) == items);
    }

    std::unique_ptr<Command> running;
};

TEST_F(Attach, TheGraphComesFromTheRunWhichGoesOnAfterwards)
{
    start();
    std::filesystem::remove(folder / "graph.danbi");
    std::filesystem::remove_all(folder / "parts");
    EXPECT_THAT(run_command(attach_line(), here("break part/inner if value == 5\nqueues\nitems write\n")),
                exits(0, "Set breakpoint 1: part/inner.in if value == 5", "write.in is empty"));
    expect_the_run_to_finish_whole();
}

TEST_F(Attach, AViewerThatDiesInAPauseLeavesNeitherItNorItsBreakpoints)
{
    start();
    const debug_client::RunClient onlooker(connect());
    Command viewer(attach_line(), here("break part/inner firing 3\n"));
    ASSERT_TRUE(viewer.wait_for_error("Set breakpoint 1"));
    viewer.signal(SIGKILL);
    expect_the_run_to_finish_whole();
}

TEST_F(Attach, AViewerIsToldWhenTheRunDies)
{
    start();
    Command viewer(attach_line(), here("kernels\n"));
    ASSERT_TRUE(viewer.wait_for_error("in flight"));
    running->signal(SIGKILL);
    EXPECT_THAT(viewer.wait(), exits(1, "closed before the run had ended"));
}

TEST_F(Attach, AViewerThatNeverReadsStallsNothing)
{
    start();
    const debug_client::RunClient viewer(connect());
    viewer.send("calls on");
    viewer.send("probe 1 write.in 100000 0");
    for (int i = 0; i < 2000; ++i) // far more answers than the socket holds
        viewer.send("graph");
    expect_the_run_to_finish_whole();
}

TEST_F(Attach, ACommandHasAtMost4096Bytes)
{
    start();
    debug_client::RunClient viewer(connect());
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    for (const std::size_t bytes : {4096, 4097}) {
        viewer.send("step firing nobody" + std::string(bytes - 18, ' '));
        debug_client::RunClient::Event event;
        while (!std::holds_alternative<launch::Refused>(event.message)) {
            event = viewer.next(deadline);
            ASSERT_EQ(event.kind, debug_client::RunClient::Event::Kind::message);
        }
        EXPECT_THAT(std::get<launch::Refused>(event.message).message,
                    testing::HasSubstr(bytes == 4096 ? "nobody" : "at most 4096 bytes"));
    }
    expect_the_run_to_finish_whole();
}

TEST_F(Attach, GarbageIsRefusedAndChangesNothing)
{
    start();
    debug_client::RunClient viewer(connect());
    const Words garbage{"step firing nobody",
                        "break 1 item write.in 18446744073709551615 i64 > 0",
                        "break 1 item write.in 1 i64 > 0",
                        "break 1 item write.in 0 i128 > 0",
                        "break -1 firing",
                        "items write.in 0 99999999999999999999999",
                        "probe 1 write.in",
                        "graph" + std::string(5000, ' '),
                        "{\"type\":\"stop\"}",
                        "\xff\xfe\"\\"};
    for (const std::string &line : garbage) {
        viewer.send(line);
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
        for (debug_client::RunClient::Event event; !std::holds_alternative<launch::Refused>(event.message);) {
            event = viewer.next(deadline);
            ASSERT_EQ(event.kind, debug_client::RunClient::Event::Kind::message) << line;
        }
    }
    std::mt19937 random(1);
    std::string noise(300'000, '\0');
    std::ranges::generate(noise, random);
    viewer.send(noise);
    viewer.send(std::string(1 << 20, 'x'));
    expect_the_run_to_finish_whole();
}

} // namespace
} // namespace danbi::test
