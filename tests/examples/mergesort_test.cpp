// The mergesort example against std::sort.
#include "tests/examples/example.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace danbi::test {
namespace {

using Keys = std::vector<std::int32_t>;
using testing::HasSubstr;

// Short runs give many rounds of merging, and pieces that do not divide them.
const Params short_runs{"chunk=100", "piece=37", "room=30000"};

std::string bytes_of(const Keys &keys)
{
    return {reinterpret_cast<const char *>(keys.data()), keys.size() * sizeof keys[0]};
}

Keys keys_of(const std::string &bytes)
{
    Keys keys(bytes.size() / sizeof(std::int32_t));
    std::ranges::copy(bytes.substr(0, keys.size() * sizeof keys[0]), reinterpret_cast<char *>(keys.data()));
    return keys;
}

std::string sorted(Keys keys)
{
    std::sort(keys.data(), keys.data() + keys.size());
    return bytes_of(keys);
}

Keys random_keys(std::size_t count, std::int32_t lowest = INT32_MIN, std::int32_t highest = INT32_MAX)
{
    std::mt19937 random(count);
    std::uniform_int_distribution<std::int32_t> draw(lowest, highest);
    Keys keys(count);
    std::ranges::generate(keys, [&] { return draw(random); });
    return keys;
}

class Mergesort : public AtEachWorkerCount {
protected:
    testing::AssertionResult sorts(const Keys &keys, const Params &params = {}) const
    {
        return same_bytes(graph_.on_file(bytes_of(keys), params), sorted(keys));
    }

    Example graph_{"mergesort", GetParam()};
};

TEST_P(Mergesort, SortsLessThanAChunk)
{
    for (const std::size_t count : {0, 1, 2, 1001})
        EXPECT_TRUE(sorts(random_keys(count))) << count << " keys";
}

TEST_P(Mergesort, SortsSeveralChunksWithItsDefaults)
{
    EXPECT_TRUE(sorts(random_keys(2'700'001)));
}

TEST_P(Mergesort, SortsLengthsAroundEachRound)
{
    for (const std::size_t count :
         {99, 100, 101, 199, 200, 201, 300, 400, 401, 700, 1599, 1600, 1601, 25'601})
        EXPECT_TRUE(sorts(random_keys(count), short_runs)) << count << " keys";
}

TEST_P(Mergesort, SortsWithChunksAndPiecesOfOneKey)
{
    EXPECT_TRUE(sorts(random_keys(333), {"chunk=1", "piece=1", "room=333"}));
}

TEST_P(Mergesort, SortsRepeatedAndExtremeKeys)
{
    EXPECT_TRUE(sorts(Keys(5000, INT32_MAX), short_runs));
    EXPECT_TRUE(sorts(random_keys(5000, -2, 2), short_runs));

    Keys extremes = random_keys(5000, 0, 1);
    std::ranges::replace(extremes, 0, INT32_MIN);
    std::ranges::replace(extremes, 1, INT32_MAX);
    EXPECT_TRUE(sorts(extremes, short_runs));
}

TEST_P(Mergesort, SortsKeysThatAreInOrderOrInReverse)
{
    Keys keys(5000);
    std::iota(keys.begin(), keys.end(), -2500);
    EXPECT_TRUE(sorts(keys, short_runs));
    std::ranges::reverse(keys);
    EXPECT_TRUE(sorts(keys, short_runs));
}

TEST_P(Mergesort, SortsAPipe)
{
    const Keys keys = random_keys(29'999);
    EXPECT_TRUE(same_bytes(graph_.on_pipe(bytes_of(keys), short_runs), sorted(keys)));
}

TEST_P(Mergesort, SortsMoreThanItsRoomByGrowing)
{
    const Keys keys = random_keys(100'003);
    const CommandResult result =
        graph_.attempt({"input=-", "output=-", "chunk=100", "piece=37", "room=100"}, bytes_of(keys));
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_THAT(result.err, HasSubstr("merge.again"));
    EXPECT_TRUE(same_bytes(result.out, sorted(keys)));
}

TEST_P(Mergesort, MakesKeysOverTheWholeRangeAndSortsThemAcrossBatches)
{
    const Keys keys = keys_of(graph_.on_its_own_data({"count=10001", "chunk=100", "piece=37", "room=2950"}));
    ASSERT_EQ(keys.size(), 10'001U);
    EXPECT_TRUE(std::ranges::is_sorted(keys));
    EXPECT_LT(keys.front(), INT32_MIN / 10 * 9);
    EXPECT_GT(keys.back(), INT32_MAX / 10 * 9);
}

TEST_P(Mergesort, WritesNothingUnlessAsked)
{
    const CommandResult result = graph_.attempt({"count=1000"});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.out, "");
    EXPECT_TRUE(std::filesystem::is_empty(graph_.folder().path()));
}

INSTANTIATE_TEST_SUITE_P(Workers, Mergesort, Mergesort::counts(), testing::PrintToStringParamName());

TEST(MergesortErrors, NamesTheBadParameter)
{
    const Example graph("mergesort", 2);
    graph.expect_refusal("input=absent.i32", "absent.i32");
    graph.expect_refusal("count=-1", "count is -1");
    graph.expect_refusal("chunk=0", "at least 1");
    graph.expect_refusal("piece=0", "at least 1");
    graph.expect_refusal("room=0", "capacity");
}

} // namespace
} // namespace danbi::test
