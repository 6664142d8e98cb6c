// Each policy's choices on a graph that only pretends to run. The random graphs show that all give the same
// items.
#include "base/error.h"
#include "policies/chase_lev_deque.h"
#include "policies/manager_tree.h"
#include "policies/partition.h"
#include "policies/work_finder.h"

#include <gmock/gmock.h>

#include <deque>
#include <map>
#include <set>
#include <thread>

namespace danbi::runtime {
namespace {

using testing::ElementsAre;
using Reason = Outcome::Reason;

// Kernels k0 -> k1 -> ..., with queues that hold 100 items.
struct Pipeline : GraphView {
    explicit Pipeline(std::vector<std::uint64_t> held, std::size_t worker_count = 1) : held(std::move(held))
    {
        workers = worker_count;
        for (KernelId kernel = 0; kernel <= this->held.size(); ++kernel) {
            kernels.push_back({.name = concat("k", kernel)});
            if (kernel > 0)
                join({kernel - 1, kernel});
        }
    }
    void join(const Edge &edge)
    {
        kernels[edge.writer].outputs.push_back(queues.size());
        kernels[edge.reader].inputs.push_back(queues.size());
        queues.push_back(edge);
    }
    Policies policies(std::string_view name) { return scheduler_named(name).make_policies(*this); }

    std::uint64_t items(QueueId queue) const override { return held[queue]; }
    std::uint64_t capacity(QueueId) const override { return 100; }
    bool has_ended(KernelId) const override { return false; }
    void notify(WorkerId) override {}
    void charge(Traffic traffic) override { messages += traffic == Traffic::message ? 1 : 0; }

    std::vector<std::uint64_t> held;
    int messages = 0;
};

void offer(Policy &policy, const std::vector<KernelId> &kernels)
{
    policy.offer(kernels);
}

std::map<KernelId, double> moves_after_firing(std::string_view name, Pipeline graph, int stalls = 0)
{
    constexpr int draws = 20'000;
    const Policies policies = graph.policies(name);
    std::map<KernelId, double> shares;
    for (int i = 0; i < draws; ++i) {
        for (int stall = 0; stall < stalls; ++stall)
            policies[0]->next({1, Reason::waiting_for_turn});
        shares[policies[0]->next({1}).kernel] += 1.0 / draws;
    }
    return shares;
}

TEST(Policy, QueueEventsLeadToTheKernelThatCanHelp)
{
    Pipeline graph({50, 50});
    for (const char *name : {"danbi", "qes-pss", "qes"}) {
        const Policies policies = graph.policies(name);
        EXPECT_EQ(policies[0]->next({1, Reason::input_empty, 0}).kernel, 0U);
        EXPECT_EQ(policies[0]->next({1, Reason::output_full, 1}).kernel, 2U);
        EXPECT_EQ(policies[0]->next({1, Reason::waiting_for_turn}).kernel, 1U);
    }
}

TEST(Policy, SpeculationFollowsTheFills)
{
    auto shares = moves_after_firing("qes-pss", Pipeline({25, 90}));
    EXPECT_NEAR(shares[0], 0.25, 0.02);
    EXPECT_NEAR(shares[2], 0.4, 0.02);
    EXPECT_EQ(moves_after_firing("qes-pss", Pipeline({50, 50})).size(), 1U);
    EXPECT_EQ(moves_after_firing("qes", Pipeline({0, 100})).size(), 1U);
}

TEST(Policy, LongStallsLeadToRandomMoves)
{
    const Pipeline balanced({50, 50});
    EXPECT_EQ(moves_after_firing("danbi", balanced).size(), 1U);
    EXPECT_NEAR(moves_after_firing("danbi", balanced, 32)[0], 1.0 / 6, 0.02);
    EXPECT_EQ(moves_after_firing("qes-pss", balanced, 32).size(), 1U);
}

TEST(Stealing, TheOwnerTakesTheNewestAndAThiefTheOldest)
{
    Pipeline graph({0, 0}, 2);
    const Policies policies = graph.policies("steal");
    offer(*policies[0], {0, 1, 2, 1});
    const Choice stolen = policies[1]->next({});
    EXPECT_EQ(stolen.kernel, 0U);
    EXPECT_EQ(stolen.rule, Rule::steal);
    for (const KernelId own : {KernelId{2}, KernelId{1}, no_kernel})
        EXPECT_EQ(policies[0]->next({}).kernel, own);
}

TEST(Stealing, TheNearestVictimComesFirst)
{
    Pipeline graph({0, 0}, 8);
    const Policies policies = graph.policies("steal-nearest");
    offer(*policies[4], {0});
    offer(*policies[0], {1});
    offer(*policies[2], {2});
    for (const KernelId kernel : {2, 1, 0})
        EXPECT_EQ(policies[3]->next({}).kernel, kernel);
}

TEST(Stealing, EveryTaskIsTakenOnceUnderContention)
{
    constexpr std::size_t count = 20'000;
    ChaseLevDeque deque(count);
    std::vector<std::atomic<int>> taken(count);
    const auto take = [&](KernelId kernel) { return kernel != no_kernel && ++taken[kernel] > 0; };
    {
        const auto steal = [&](const std::stop_token &stop) {
            while (!stop.stop_requested())
                take(deque.steal());
        };
        const std::jthread first(steal), second(steal);
        for (KernelId kernel = 0; kernel < count; ++kernel) {
            deque.push(kernel);
            while (kernel % 2 == 1 && take(deque.pop())) {
            }
        }
    }
    EXPECT_EQ(std::ranges::count_if(taken, [](const auto &times) { return times == 1; }), count);
}

TEST(Messages, AHungryWorkerGetsHalfAcrossTheTree)
{
    for (const WorkerId thief : {1, 9, 69}) {
        Pipeline graph({0, 0, 0, 0, 0}, 70);
        const Policies policies = graph.policies("messages-fifo");
        offer(*policies[0], {0, 1, 2, 3, 4, 5});
        EXPECT_TRUE(policies[thief]->next({}).waits);
        policies[0]->poll();
        for (const KernelId kernel : {0, 1, 2}) {
            EXPECT_EQ(policies[thief]->next({}).kernel, kernel);
            EXPECT_EQ(policies[0]->next({}).kernel, kernel + 3);
        }
    }
}

TEST(Messages, CountsAreReportedOnlyAsTheyDouble)
{
    Pipeline graph(std::vector<std::uint64_t>(99), 2);
    const Policies policies = graph.policies("messages");
    for (KernelId kernel = 0; kernel < 100; ++kernel)
        offer(*policies[0], {kernel});
    EXPECT_EQ(graph.messages, 7);
    EXPECT_EQ(policies[0]->next({}).kernel, 99U);
}

TEST(Messages, WorkersAreUnblockedOnceAllAreHungry)
{
    Pipeline graph({0}, 2);
    const Policies policies = graph.policies("messages");
    EXPECT_TRUE(policies[0]->next({}).waits);
    policies[1]->next({});
    EXPECT_FALSE(policies[0]->next({}).waits);
}

TEST(Occupancy, TheKernelInHandStaysUnlessAnotherIsMuchBetter)
{
    Pipeline graph({90, 20});
    const Policies policies = graph.policies("occupancy");
    const Choice first = policies[0]->next({.reason = Reason::idle});
    EXPECT_EQ(first.kernel, 1U);
    EXPECT_EQ(first.most_firings, 80U);
    graph.held = {45, 60};
    EXPECT_EQ(policies[0]->next({.kernel = 1, .firings = 80}).kernel, 1U);
    graph.held = {20, 90};
    EXPECT_EQ(policies[0]->next({.kernel = 1, .firings = 40}).kernel, 2U);
}

TEST(SteadyState, BalancesTheRatesAndPrimesThePeeks)
{
    Pipeline graph({0, 0});
    graph.queues = {{.writer = 0, .reader = 1, .push = 2, .pop = 3, .peek = 3},
                    {.writer = 1, .reader = 2, .push = 1, .pop = 2, .peek = 7}};
    const SteadyState steady(graph);
    EXPECT_THAT(steady.repeats, ElementsAre(3, 2, 1));
    EXPECT_THAT(steady.priming, ElementsAre(8, 5, 0));
}

TEST(SteadyState, IsRefusedWithTheKernelsName)
{
    const auto names = [](const char *words) {
        return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
    };
    Pipeline graph({0, 0});
    graph.kernels[0].dynamic = graph.kernels[2].dynamic = true;
    EXPECT_EQ(graph.policies("static").size(), 1U);
    graph.kernels[1].dynamic = true;
    EXPECT_THAT([&] { graph.policies("static"); }, names("'k1': it declares no rates"));

    Pipeline uneven({0});
    uneven.join({.writer = 0, .reader = 1, .push = 2});
    EXPECT_THAT([&] { uneven.policies("static"); }, names("'k1': its queues call for different"));
}

TEST(Partition, ReplicatesTheParallelKernelUntilTheLoadsAreEven)
{
    Pipeline graph({0, 0}, 4);
    graph.kernels[1].parallel = true;
    const std::vector<MeasuredCost> costs{{100}, {1000}, {200}};
    std::vector<double> loads;
    std::vector<std::uint64_t> firings(3), hosts(3);
    for (const auto &quotas : partition(graph, SteadyState(graph), costs, 10'000)) {
        double &load = loads.emplace_back();
        for (const Quota &quota : quotas) {
            load += costs[quota.kernel].per_firing * static_cast<double>(quota.firings);
            firings[quota.kernel] += quota.firings;
            ++hosts[quota.kernel];
        }
    }
    EXPECT_THAT(hosts, ElementsAre(1, 4, 1));
    EXPECT_THAT(firings, testing::Each(firings[0]));
    EXPECT_LE(std::ranges::max(loads) - std::ranges::min(loads), costs[1].per_firing);
}

// ---- Finding work, with a policy that follows a script and groups of one kernel each ----

using Next = WorkFinder::Next;

struct ScriptedPolicy : Policy {
    explicit ScriptedPolicy(std::deque<Choice> choices) : choices(std::move(choices)) {}

    // The last choice repeats.
    Choice next(const Outcome &) override
    {
        const Choice choice = choices.front();
        if (choices.size() > 1)
            choices.pop_front();
        return choice;
    }

    std::deque<Choice> choices;
};

struct FakeSource {
    struct Group {
        std::size_t index;
    };

    Nanos clock() const { return time; }
    bool read_notices() { return std::exchange(has_notice, false); }
    Group *group_of(KernelId kernel) { return &groups[kernel]; }
    bool is_ready(const Group &group) const { return ready.contains(group.index); }
    Group *first_ready_from(std::size_t index)
    {
        const auto found = ready.lower_bound(index);
        return found == ready.end() ? nullptr : &groups[*found];
    }
    Group *ready_nearby(std::size_t)
    {
        return nearby && ready.contains(*nearby) ? &groups[*nearby] : nullptr;
    }
    static Group *pop_woken() { return nullptr; }
    static void schedule_woken() {}
    bool take(const Group &group, const TaskRequest &)
    {
        if (is_ready(group))
            taken.push_back(group.index);
        return is_ready(group);
    }
    void count_decision(Rule rule) { fallbacks += rule == Rule::fallback ? 1 : 0; }

    std::set<std::size_t> ready;
    std::vector<Group> groups{{0}, {1}, {2}, {3}};
    std::vector<std::size_t> taken;
    Nanos time = 0;
    bool has_notice = false;
    std::optional<std::size_t> nearby;
    int fallbacks = 0;
};

// A finder whose first fair round is over, since no group was ready for it.
WorkFinder finder_for(std::string_view scheduler, std::deque<Choice> choices)
{
    choices.emplace_front();
    WorkFinder finder(scheduler_named(scheduler), std::make_unique<ScriptedPolicy>(std::move(choices)));
    FakeSource nothing_ready;
    EXPECT_EQ(finder.find(nothing_ready, {}), Next::sleep);
    return finder;
}

TEST(WorkFinder, AFairRoundVisitsTheGroupsThatThePolicyNeverChooses)
{
    WorkFinder finder = finder_for("danbi", {{1}});
    FakeSource source{{0, 1, 3}};
    finder.find(source, {});
    source.time = 2 * millisecond;
    for (int i = 0; i < 5; ++i)
        finder.find(source, {});
    EXPECT_THAT(source.taken, testing::ElementsAre(1, 0, 1, 3, 1, 1));
}

TEST(WorkFinder, FallsBackDownstreamUnlessThePolicyListsTasks)
{
    for (const bool lists_tasks : {false, true}) {
        WorkFinder finder = finder_for(lists_tasks ? "steal" : "danbi", {{1}, {2}, {0}});
        FakeSource source{{0, 1, 3}};
        finder.find(source, {});
        finder.find(source, {});
        EXPECT_THAT(source.taken, testing::ElementsAre(1, lists_tasks ? 0 : 3));
        EXPECT_EQ(source.fallbacks, lists_tasks ? 0 : 1);
    }
}

TEST(WorkFinder, FallsBackOnWhatANeighbourHasFedFirst)
{
    WorkFinder finder = finder_for("danbi", {{0}});
    FakeSource source{.ready = {1, 3}, .nearby = 3};
    finder.find(source, {});
    EXPECT_THAT(source.taken, testing::ElementsAre(3));
}

TEST(WorkFinder, AfterAWaitInVainItWaitsAgainOnlyOnceNotified)
{
    WorkFinder finder = finder_for("messages", {{.waits = true}});
    FakeSource source{{2}};
    EXPECT_EQ(finder.find(source, {}), Next::wait);
    EXPECT_EQ(finder.end_wait(source, false), Next::run);
    EXPECT_EQ(finder.find(source, {}), Next::run);
    source.has_notice = true;
    EXPECT_EQ(finder.find(source, {}), Next::wait);
}

} // namespace
} // namespace danbi::runtime
