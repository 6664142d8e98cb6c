// io.read and io.write as parallel block kernels, which is what they become on regular files.
#include "tests/support/danbi_test.h"

#include <csignal>
#include <numeric>

namespace danbi::test {
namespace {

class BlockForms : public DanbiTest {
protected:
    // The names of the kernels that the last run has reported as parallel.
    Words in_block_form() const
    {
        const std::string stats = folder.read("stats.json");
        Words names;
        for (std::size_t at = 0; (at = stats.find("\"parallel\"", at + 1)) != stats.npos;) {
            if (stats[stats.find_first_not_of(": ", stats.find(':', at))] != 't')
                continue;
            const std::size_t name = stats.find('"', stats.find(':', stats.rfind("\"name\"", at))) + 1;
            names.push_back(stats.substr(name, stats.find('"', name) - name));
        }
        return names;
    }
};

std::string counting(std::size_t count)
{
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 1);
    return {reinterpret_cast<const char *>(numbers.data()), count * sizeof numbers[0]};
}

GraphText copy_of_numbers(std::string_view from, std::string_view to)
{
    return GraphText().io("read", from, "u32").io("write", to, "u32").queues("read > write");
}

TEST_F(BlockForms, OnlyFilesOfTheKernelsOwnAreMovedInParallel)
{
    using testing::ElementsAre;
    const std::string bytes = counting(2'000'000);
    folder.write("in", bytes + "xy");
    std::filesystem::create_symlink("out", folder / "link");
    const Words options{"--workers", "8", "--stats", "stats.json"};
    for (const char *path : {"out", "link", "", "/dev/null"}) {
        EXPECT_THAT(run(copy_of_numbers("in", path), options), exits(0, "2 of 4 bytes"));
        EXPECT_THAT(in_block_form(), ElementsAre("read", "write")) << path;
        EXPECT_TRUE(folder.read("out") == bytes) << path;
    }
    for (const char *path : {"-", "/dev/stdout"}) {
        folder.write("log", "head");
        EXPECT_THAT(run_in_shell("\"$@\" < in >> log", copy_of_numbers("/dev/stdin", path), options),
                    exits(0));
        EXPECT_THAT(in_block_form(), ElementsAre()) << path;
        EXPECT_TRUE(folder.read("log") == "head" + bytes) << path;
    }
}

TEST_F(BlockForms, OtherWritersDiscardInParallel)
{
    GraphText graph = GraphText().io("read", "-", "f32");
    const Words writers{"write_npy", "write_csv"};
    for (const std::string &writer : writers)
        graph.io(writer, "", "f32").queues("read > " + writer);
    EXPECT_EQ(output_of(graph, {"--stats", "stats.json"}, counting(1000)), "");
    EXPECT_EQ(in_block_form(), writers);
}

// The call that holds item 3,000,000 waits until later ones have been written, and then ends the run.
constexpr std::string_view saboteur = R"(
#include "numbers.gen.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

danbi_status numbers_fire(const numbers_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = k->first + i + 1;
    if (k->first > 3000000 || k->first + n <= 3000000)
        return DANBI_OK;
    struct stat status = {0};
    for (int looks = 0; looks < 1000 && (size_t)status.st_size <= 4 * (k->first + n); ++looks, usleep(1000))
        stat(getenv("WATCHED"), &status);
    const char *ending = getenv("ENDING");
    if (!strcmp(ending, "crash"))
        abort();
    if (!strcmp(ending, "stop") || !strcmp(ending, "cancel"))
        kill(getpid(), SIGINT);
    while (!strcmp(ending, "cancel") && danbi_run_state(k) != DANBI_CANCELLED)
        usleep(20000), kill(getpid(), danbi_run_state(k) == DANBI_CANCELLED ? 0 : SIGINT);
    return strcmp(ending, "fail") ? DANBI_OK : danbi_fail(k, "as planned");
}
)";

TEST_F(BlockForms, ARunThatBreaksOffLeavesNoGap)
{
    folder.write("numbers.c", saboteur);
    const GraphText graph = GraphText()
                                .kernel("numbers", "parallel = true\nfirings = 50_000_000\n"
                                                   "outputs = [{ name = 'out', type = 'u32', push = 1 }]")
                                .io("write", "out", "u32")
                                .queues("numbers > write");
    for (const std::string ending : {"fail", "crash", "cancel", "stop"}) {
        for (const bool replaces : {false, true}) {
            std::filesystem::remove(folder / "out");
            if (replaces)
                folder.write("out", "old");
            const std::string watched = replaces ? "out.partial" : "out";
            const CommandResult result = run_in_shell("ENDING=" + ending + " WATCHED=" + watched + " \"$@\"",
                                                      graph, {"--workers", "4"});
            EXPECT_EQ(result.status, ending == "fail" || ending == "crash" ? 1 : 130) << result.err;
            const std::string written = folder.read(ending == "stop" ? "out" : watched);
            EXPECT_TRUE(written == counting(written.size() / 4)) << ending << ' ' << written.size();
            EXPECT_GT(written.size(), ending == "stop" ? 4 * 3'000'000 : 0) << ending;
        }
    }
}

} // namespace
} // namespace danbi::test
