// The gzip example against the gzip command.
#include "tests/examples/example.h"

#include <algorithm>
#include <random>

namespace danbi::test {
namespace {

constexpr std::size_t default_block = 524'288;

std::string noise(std::size_t size)
{
    std::mt19937 random(size);
    std::string bytes(size, '\0');
    std::ranges::generate(bytes, [&] { return static_cast<char>(random()); });
    return bytes;
}

// Repeats itself at every distance, so that matches reach back across the blocks' edges.
std::string text(std::size_t size)
{
    std::mt19937 random(size);
    std::string bytes;
    while (bytes.size() < size)
        bytes += "line " + std::to_string(random() % 2000 * 1'000'003) + " of a log\n";
    bytes.resize(size);
    return bytes;
}

std::string gzip_command(const std::string &option, std::string input)
{
    const CommandResult result = run_command({"gzip", option}, {.input = std::move(input)});
    EXPECT_EQ(result.status, 0) << result.err;
    return result.out;
}

class Gzip : public AtEachWorkerCount {
protected:
    testing::AssertionResult restores(const std::string &input, const Params &params = {}) const
    {
        return same_bytes(gzip_command("-d", graph_.on_file(input, params)), input);
    }

    Example graph_{"gzip", GetParam()};
};

TEST_P(Gzip, RestoresLengthsAroundABlock)
{
    for (const std::size_t size : {0UL, 1UL, default_block - 1, default_block, default_block + 1})
        EXPECT_TRUE(restores(text(size))) << size << " bytes";
}

TEST_P(Gzip, RestoresMoreThanItsQueuesHold)
{
    EXPECT_TRUE(restores(text(20 * default_block + 77), {"level=1", "block=131072"}));
}

TEST_P(Gzip, RestoresBlocksShorterThanTheHistory)
{
    EXPECT_TRUE(restores(text(100'003), {"block=1000"}));
    EXPECT_TRUE(restores(text(300), {"block=1"}));
}

// A first block that was primed with zeros would refer to bytes before the file.
TEST_P(Gzip, RestoresZeros)
{
    EXPECT_TRUE(restores(std::string(3 * default_block, '\0')));
}

TEST_P(Gzip, RestoresNoiseAtEveryKindOfLevel)
{
    for (const char *level : {"level=0", "level=1", "level=9"})
        EXPECT_TRUE(restores(noise(2 * default_block + 5), {level})) << level;
}

TEST_P(Gzip, GivesTheSameBytesFromAPipeAsOneWorkerDoesFromAFile)
{
    const std::string input = text(1'000'003);
    EXPECT_TRUE(same_bytes(graph_.on_pipe(input), Example("gzip", 1).on_file(input)));
}

TEST_P(Gzip, MakesTextOfTheAskedLength)
{
    const std::string made = gzip_command("-d", graph_.on_its_own_data({"count=300001"}));
    EXPECT_EQ(made.size(), 300'001U);
    EXPECT_NE(made.find("the kernel "), std::string::npos);
}

INSTANTIATE_TEST_SUITE_P(Workers, Gzip, Gzip::counts(), testing::PrintToStringParamName());

TEST(GzipSize, IsCloseToThatOfAnUncutStream)
{
    const Example graph("gzip", 2);
    const std::string input = text(2'000'000);
    const std::size_t uncut = gzip_command("-6", input).size();
    EXPECT_LT(graph.on_pipe(input, {"block=131072"}).size(), uncut * 101 / 100);
    EXPECT_LT(graph.on_pipe(input).size(), uncut * 103 / 100);
}

TEST(GzipSize, FollowsTheLevel)
{
    const Example graph("gzip", 2);
    const std::string input = text(500'000);
    EXPECT_GT(graph.on_pipe(input, {"level=0"}).size(), input.size());
    EXPECT_GT(graph.on_pipe(input, {"level=1"}).size(), graph.on_pipe(input, {"level=9"}).size());
}

TEST(GzipErrors, NamesTheBadParameter)
{
    const Example graph("gzip", 2);
    graph.expect_refusal("input=absent.tar", "absent.tar");
    graph.expect_refusal("level=10", "at most 9, not 10");
    graph.expect_refusal("block=0", "at least 1, not 0");
    graph.expect_refusal("count=-2", "at least -1, not -2");
}

} // namespace
} // namespace danbi::test
