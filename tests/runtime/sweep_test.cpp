// A scope's sweep: a trigger that misses no item, and several queues at one time.
#include "observe/sweep.h"
#include "tests/runtime/every_way.h"

namespace danbi::test {
namespace {

using runtime::Sweep;

DANBI_TEST_EVERY_WAY(Sweeping);

Sweep::Trigger rising_through(std::string_view level, bool is_single, std::uint64_t channel = 0)
{
    return {.is_single = is_single,
            .before = 3,
            .channel = channel,
            .step = 8,
            .arms = runtime::item_test(8, 0, "i64", "<", level),
            .fires = runtime::item_test(8, 0, "i64", ">=", level)};
}

BlockKernel mapping(std::function<std::int64_t(std::int64_t)> map, std::size_t pop = 1)
{
    return {.inputs = {{pop}},
            .outputs = {1},
            .parallel = true,
            .fire = [map = std::move(map), pop](const Block *k, std::size_t n) {
                for (std::size_t i = 0; i < n; ++i)
                    k->out[0][i] = map(k->in[0][i * pop]);
                return DANBI_OK;
            }};
}

// Sets the sweep up before the first firing, and stops the endless run once `is_enough` says so.
void sweep_until(TestGraph &graph, runtime::Settings settings,
                 const std::function<void(std::optional<Sweep> &, const runtime::Run &)> &make,
                 const std::function<bool(const Sweep::Result &)> &is_enough)
{
    settings.paused = true;
    std::optional<Sweep> sweep;
    bool has_begun = false;
    graph.run(settings, [&](runtime::Engine &engine) {
        if (!has_begun && engine.stepper().poll()) {
            has_begun = true;
            make(sweep, engine.run());
            engine.stepper().let_go();
        }
        if (const auto result = sweep ? sweep->take(false) : std::nullopt; result && is_enough(*result)) {
            sweep.reset();
            engine.stop();
        }
    });
}

TEST_P(Sweeping, ASingleShotFindsOneItemInItsChannelAndTheSameTimeInASlowerQueue)
{
    constexpr std::int64_t rare = 300'001;
    graph.count("count", std::nullopt)
        .add("spike", mapping([](std::int64_t i) { return i == rare || i == 1000 ? 1 : -i; }))
        .add("thin", mapping([](std::int64_t i) { return i; }, 4))
        .add("sink", BlockKernel{.inputs = {{1}}})
        .chain({"count", "spike", "thin", "sink"});
    Sweep::Result shot;
    sweep_until(
        graph, settings,
        [](std::optional<Sweep> &sweep, const runtime::Run &run) {
            sweep.emplace(5, std::vector<Sweep::Source>{{&run.queues[1], 2, 1000}, {&run.queues[2], 1, 500}},
                          rising_through("1", true, 1));
        },
        [&](const Sweep::Result &result) {
            shot = result;
            return result.parts[1].first == 74'998 && as_items(result.parts[1]).size() == 3;
        });
    EXPECT_EQ(shot.edge, rare) << "item 1000 is in the other channel";
    EXPECT_EQ(shot.parts[0].first, rare - 7);
    EXPECT_THAT(as_items(shot.parts[0]), ElementsAre(-299'994, -299'995, -299'996, -299'997, -299'998,
                                                     -299'999, -300'000, 1, -300'002, -300'003));
    EXPECT_THAT(as_items(shot.parts[1]), ElementsAre(-299'992, -299'996, -300'000));
}

TEST_P(Sweeping, ANormalTriggerFiresAgainAtLaterEdges)
{
    graph.count("count", std::nullopt)
        .add("saw", mapping([](std::int64_t i) { return i % 1000; }))
        .add("sink", BlockKernel{.inputs = {{1}}})
        .chain({"count", "saw", "sink"});
    std::vector<std::uint64_t> edges;
    sweep_until(
        graph, settings,
        [](std::optional<Sweep> &sweep, const runtime::Run &run) {
            sweep.emplace(20, std::vector<Sweep::Source>{{&run.queues[1]}}, rising_through("500", false));
        },
        [&](const Sweep::Result &result) {
            if (as_items(result.parts[0]).size() < 20)
                return false;
            EXPECT_EQ(as_items(result.parts[0]), sequence(20, 497));
            EXPECT_EQ(result.parts[0].first + 3, result.edge);
            edges.push_back(*result.edge);
            return edges.size() == 3;
        });
    EXPECT_EQ(edges[0], 500);
    EXPECT_TRUE(edges[0] < edges[1] && edges[1] < edges[2]);
}

TEST_P(Sweeping, AFreeSweepShowsTheSameItemsOfTwoQueues)
{
    graph.count("count", std::nullopt).copy("copy").add("sink", BlockKernel{.inputs = {{1}}});
    graph.chain({"count", "copy", "sink"}, 256);
    int aligned = 0;
    sweep_until(
        graph, settings,
        [](std::optional<Sweep> &sweep, const runtime::Run &run) {
            sweep.emplace(50, std::vector<Sweep::Source>{{&run.queues[0]}, {&run.queues[1]}}, std::nullopt);
        },
        [&](const Sweep::Result &result) {
            for (const runtime::Capture &part : result.parts)
                EXPECT_EQ(as_items(part),
                          sequence(std::ssize(as_items(part)), static_cast<std::int64_t>(part.first)));
            aligned +=
                result.parts[0].bytes == result.parts[1].bytes && as_items(result.parts[0]).size() == 50;
            return aligned == 3;
        });
    EXPECT_EQ(aligned, 3);
}

} // namespace
} // namespace danbi::test
