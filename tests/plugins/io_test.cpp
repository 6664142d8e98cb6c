// io.read and io.write on files, pipes, FIFOs, sockets and terminals.
#include "tests/support/danbi_test.h"

#include <array>
#include <csignal>
#include <random>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::test {
namespace {

class Io : public DanbiTest {
protected:
    void make_fifo(const std::string &name) const { ASSERT_EQ(mkfifo((folder / name).c_str(), 0600), 0); }
};

GraphText copy(std::string_view from, std::string_view to, std::string_view type = "u8",
               std::string_view queue = {})
{
    return GraphText().io("read", from, type).io("write", to, type).queues("read > write", queue);
}

// Beside the copy from standard input to standard output, a second one.
GraphText two_copies(std::string_view from, std::string_view to)
{
    return copy("-", "-")
        .io("read", from, "u8", "read2")
        .io("write", to, "u8", "write2")
        .queues("read2 > write2");
}

std::string noise(std::size_t size)
{
    std::mt19937 random(size);
    std::string bytes(size, '\0');
    for (char &byte : bytes)
        byte = static_cast<char>(random());
    return bytes;
}

TEST_F(Io, CopiesFilesAndPipesWhole)
{
    for (const std::size_t size : {2'500'003, 1, 0}) { // each output replaces a longer one
        const std::string bytes = noise(size);
        folder.write("in", bytes);
        EXPECT_TRUE(output_of(copy("-", "-"), {}, bytes) == bytes) << size;
        EXPECT_EQ(output_of(copy("in", "out")), "");
        EXPECT_TRUE(folder.read("out") == bytes) << size;
    }
}

TEST_F(Io, FitsAQueueOfOneItemWithoutGrowingIt)
{
    const std::string bytes = noise(4000);
    EXPECT_TRUE(output_of(copy("-", "-", "f32", "capacity = 1"), {"--strict"}, bytes) == bytes);
}

TEST_F(Io, CarriesRecordsOfAnySizeAndName)
{
    constexpr std::size_t record = 300'001; // more than one read or write takes
    const std::string bytes = noise(5 * record + 700 * 3);
    const GraphText graph =
        copy("-", "-", "stat")
            .table("type", "name = 'stat'\nfields = [{ name = 'x', type = 'u8', count = 300001 }]")
            .io("read", "in", "cf64", "numbers")
            .io("write", "out", "cf64", "kept")
            .queues("numbers > kept");
    folder.write("in", noise(160));
    const CommandResult result = run(graph, {}, bytes);
    EXPECT_THAT(result, exits(0, "standard input", "2100 of 300001 bytes"));
    EXPECT_TRUE(result.out == bytes.substr(0, 5 * record));
    EXPECT_EQ(folder.read("out"), noise(160));
}

TEST_F(Io, JoinsAnItemThatArrivesInPieces)
{
    Command command(run_line(copy("-", "-", "u32")), here("abcdef"));
    ASSERT_TRUE(command.wait_for_output("abcd"));
    command.send("gh");
    EXPECT_EQ(command.finish().out, "abcdefgh");
}

TEST_F(Io, ASilentPipeEndsAtCtrlC)
{
    Command command(run_line(copy("-", "-"), {"--workers", "1"}), here("!"));
    ASSERT_TRUE(command.wait_for_output("!"));
    command.signal(SIGINT);
    EXPECT_THAT(command.wait(), exits(130));
}

TEST_F(Io, FifosWithNoPeerHoldUpNothingElse)
{
    make_fifo("in");
    make_fifo("out");
    Command command(run_line(two_copies("in", "out"), {"--workers", "1"}), here("first"));
    ASSERT_TRUE(command.wait_for_output("first"));
    EXPECT_EQ(run_command({"sh", "-c", "printf late > in; cat out"}, here()).out, "late");
    EXPECT_THAT(command.finish(), exits(0));
}

TEST_F(Io, AFullPipeHoldsUpNothingElse)
{
    // Standard output is read only once the other copy is complete.
    make_fifo("done");
    folder.write("big", noise(3'000'000));
    const CommandResult result = run_in_shell(R"("$@" < big | { cmp done big && cmp - big && echo same; })",
                                              two_copies("big", "done"), {"--workers", "1"});
    EXPECT_EQ(result.out, "same\n") << result.err;
}

TEST_F(Io, LeavesTheFlagsOfInheritedStreamsAlone)
{
    const std::string script = R"sh(
        flags() { grep -h flags /proc/$$/fdinfo/0 /proc/$$/fdinfo/3; }
        exec 3>&1
        before=$(flags) && "$@" && test "$before" = "$(flags)"
    )sh";
    EXPECT_THAT(run_in_shell(script, copy("-", "-")), exits(0));
}

TEST_F(Io, WorksOnASocket)
{
    std::array<int, 2> sockets{};
    ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
    ASSERT_EQ(write(sockets[0], "echo", 4), 4);
    shutdown(sockets[0], SHUT_WR);
    const std::string theirs = std::to_string(sockets[1]);
    Words line = run_line(copy("-", "-"));
    line.insert(line.begin(), {"bash", "-c", "exec \"$@\" <&" + theirs + " >&" + theirs, "bash"});
    EXPECT_THAT(run_command(line, here()), exits(0));
    close(sockets[1]);
    std::array<char, 8> reply{};
    EXPECT_EQ(read(sockets[0], reply.data(), reply.size()), 4);
    EXPECT_STREQ(reply.data(), "echo");
    close(sockets[0]);
}

TEST_F(Io, WorksOnATerminal)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_EQ(unlockpt(terminal), 0);
    const std::string device = ptsname(terminal);
    const int held = open(device.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_EQ(write(terminal, "typed\n\x04", 7), 7);
    EXPECT_THAT(run_in_shell("exec \"$@\" <" + device + " >" + device, copy("-", "-")), exits(0));
    close(held);
    std::string shown;
    for (char each = 0; read(terminal, &each, 1) == 1;)
        shown += each;
    EXPECT_EQ(shown, "typed\r\ntyped\r\n"); // the terminal's echo, then the copy
    close(terminal);
}

TEST_F(Io, AnEmptyPathGivesNothingAndTakesEverything)
{
    EXPECT_EQ(output_of(copy("", "-"), {}, "unread"), "");
    EXPECT_EQ(output_of(copy("-", ""), {}, noise(1'000'000)), "");
}

TEST_F(Io, AReaderThatLeavesEndsAnEndlessRun)
{
    Command command(run_line(copy("/dev/zero", "-")), here());
    ASSERT_TRUE(command.wait_for_output(std::string(1, '\0')));
    command.close_output();
    EXPECT_THAT(command.wait(), exits(0, "standard output was closed"));
}

TEST_F(Io, FailuresNameTheFileAndTheCause)
{
    EXPECT_THAT(run(copy("absent.raw", "-")), exits(1, "absent.raw", "No such file"));
    EXPECT_THAT(run(copy("/", "-")), exits(1, "Is a directory"));
    EXPECT_THAT(run(copy("-", "nowhere/out")), exits(1, "nowhere/out", "No such file"));
    EXPECT_THAT(run(copy("-", "/dev/full"), {}, "x"), exits(1, "/dev/full", "No space"));
    EXPECT_THAT(run_in_shell("echo x | \"$@\" >&-", copy("-", "-")), exits(1, "standard output"));
}

TEST_F(Io, ARunThatCannotStartTouchesNoOutput)
{
    folder.write("old", "precious");
    for (const char *output : {"old", "new"})
        EXPECT_THAT(run(GraphText().io("write", output).io("read", "absent").queues("read > write")),
                    exits(1, "absent"));
    EXPECT_EQ(folder.read("old"), "precious");
    EXPECT_FALSE(folder.has("new"));
}

TEST_F(Io, AnOutputThatIsAlsoAnInputIsRefused)
{
    folder.write("data", "precious");
    std::filesystem::create_hard_link(folder / "data", folder / "alias");
    const auto refused = exits(1, "both an input and an output");
    EXPECT_THAT(run(copy("data", "alias")), refused);
    EXPECT_THAT(run(GraphText().io("write", "data").io("read", "./data").queues("read > write")), refused);
    EXPECT_THAT(run_in_shell("\"$@\" < data", copy("-", "data")), refused);
    EXPECT_THAT(run_in_shell("\"$@\" >> data", copy("data", "-")), refused);

    const GraphText mapped = copy("-", "data")
                                 .table("buffer", "name = 'b'\ntype = 'u8'\nfile = 'data'")
                                 .kernel("user", "buffers.b = 'b'");
    folder.write("graph.danbi", mapped);
    ASSERT_THAT(danbi({"stubs", "graph.danbi"}), exits(0));
    EXPECT_THAT(run(mapped), refused);
    EXPECT_THAT(run(copy("-", "data").io("write", "alias", "u8", "again").queues("read > again")),
                exits(1, "already written by"));
    EXPECT_EQ(folder.read("data"), "precious");
}

} // namespace
} // namespace danbi::test
