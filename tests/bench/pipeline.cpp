// What the runtime costs for each item, from kernels that cost next to nothing to ones that sleep.
#include "tests/bench/pipeline.h"

#include "tests/bench/benchmarks.h"
#include "tests/bench/graphs/pipeline/stages.h"
#include "tests/bench/graphs/pipeline/work.h"

#include <fmt/core.h>

#include <map>
#include <memory>

namespace danbi::bench {
namespace {

using std::to_string;

const std::filesystem::path graphs = "tests/bench/graphs/pipeline";

// How to run so many items, and how to check what that prints.
using Run = std::function<Timed(std::uint64_t items)>;
using Check = std::function<void(const std::string &output, std::uint64_t items)>;

Job checked(const std::string &name, const Run &run, const Check &check_output)
{
    return {name, [=](std::uint64_t items) {
                const Timed result = run(items);
                check_output(result.output, items);
                return result.seconds;
            }};
}

// Works out each digest once, going on from the longest one before it.
Check digest_check(const std::function<std::uint64_t(std::uint64_t item)> &stages)
{
    const auto known = std::make_shared<std::map<std::uint64_t, std::uint64_t>>();
    known->emplace(0, 0);
    return [=](const std::string &output, std::uint64_t items) {
        auto [done, digest] = std::pair<std::uint64_t, std::uint64_t>(*std::prev(known->upper_bound(items)));
        for (; done < items; ++done)
            digest = fold(digest, stages(done));
        known->emplace(items, digest);
        check(output == to_string(digest) + '\n', "a pipeline gave a wrong digest");
    };
}

// A program that takes ITEMS and then `arguments`.
Run peer(const std::string &program, const Words &arguments)
{
    return [=](std::uint64_t items) {
        Words command{built_program(program), to_string(items)};
        command.insert(command.end(), arguments.begin(), arguments.end());
        return timed_peer(on_two_cpus(command), {.timeout = std::chrono::seconds(20)});
    };
}

Job best_of_tbb(const std::string &kind, int threads, const Check &check_output, const Words &load = {})
{
    std::vector<Job> settings;
    for (const int tokens : {1, 2, 8, 1024, 64}) {
        Words arguments{to_string(threads), to_string(tokens)};
        arguments.insert(arguments.end(), load.begin(), load.end());
        settings.push_back(checked(fmt::format("oneTBB {}, {} thread{}, {} in flight", kind, threads,
                                               threads > 1 ? "s" : "", tokens),
                                   peer(kind == "pipeline" ? "tbb_pipeline" : "tbb_flow_graph", arguments),
                                   check_output));
    }
    return fastest(settings);
}

void compare_trivial(const std::string &form, double speedup_at_one, double speedup_at_two,
                     const Job &another)
{
    const auto costs =
        compare("The trivial pipeline of " + form + " kernels", "ns an item",
                {per_item(trivial_job(form, 1)), per_item(trivial_job(form, 2)),
                 per_item(best_of_tbb("pipeline", 1, check_trivial_digest)),
                 per_item(best_of_tbb("pipeline", 2, check_trivial_digest)), per_item(another)});
    goal("Speed over oneTBB's pipeline, 1 worker", costs[2] / costs[0], at_least(speedup_at_one, "x"));
    goal("Speed over oneTBB's pipeline, 2 workers", costs[3] / costs[1], at_least(speedup_at_two, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

// The contenders that do one workload.
class Working {
public:
    Working(double stage_nanoseconds, bool skewed, bool sleeps = false)
        : load_{rounds_for(stage_nanoseconds), skewed, sleeps},
          check_(digest_check([awake = workload{load_.rounds, skewed, false}](std::uint64_t item) {
              return work_stage(awake, 2, work_stage(awake, 1, work_stage(awake, 0, item)));
          }))
    {}

    Job danbi(const std::string &form, int workers) const
    {
        const auto run = [=, load = load_](std::uint64_t items) {
            const Words command =
                danbi_run(graphs / (form + "_work.danbi"), workers,
                          {fmt::format("items={}", items), fmt::format("rounds={}", load.rounds),
                           fmt::format("skewed={}", load.skewed), fmt::format("sleeps={}", load.sleeps)});
            return timed_graph(workers == 2 ? on_two_cpus(command) : command);
        };
        return checked(danbi_with(workers) + ", " + form, run, check_);
    }

    Job two_threads() const
    {
        std::vector<Job> settings;
        for (const int block : {1, 16, 1024})
            settings.push_back(checked(fmt::format("Two independent threads, blocks of {}", block),
                                       peer("threads", {"2", to_string(block), rounds(), skewed()}), check_));
        return fastest(settings);
    }

    Job tbb() const { return best_of_tbb("pipeline", 2, check_, {rounds(), skewed()}); }

private:
    static std::int64_t rounds_for(double nanoseconds)
    {
        constexpr std::int64_t tried = 1'000'000;
        double least = 1;
        for (int i = 0; i < 20; ++i) {
            volatile std::uint64_t value = 1; // keeps the work between the two readings of the clock
            const Stopwatch stopwatch;
            value = work_stage({tried, false, false}, 0, value);
            least = std::min(least, stopwatch.seconds());
        }
        return static_cast<std::int64_t>(nanoseconds * 1e-9 / least * tried);
    }

    std::string rounds() const { return to_string(load_.rounds); }
    std::string skewed() const { return load_.skewed ? "1" : "0"; }

    workload load_;
    Check check_;
};

} // namespace

Words trivial_pipeline(const std::string &form, int workers, std::uint64_t items)
{
    return danbi_run(graphs / (form + ".danbi"), workers, {fmt::format("items={}", items)});
}

void check_trivial_digest(const std::string &output, std::uint64_t items)
{
    static std::map<std::uint64_t, std::uint64_t> known;
    if (!known.contains(items))
        known[items] = digest_by_plain_loop(items);
    check(output == to_string(known[items]) + '\n', "a pipeline gave a wrong digest");
}

Job trivial_job(const std::string &form, int workers)
{
    return checked(
        danbi_with(workers),
        [=](std::uint64_t items) { return timed_graph(trivial_pipeline(form, workers, items)); },
        check_trivial_digest);
}

void block_pipeline()
{
    compare_trivial("block", 30, 30, checked("A plain loop", peer("plain_loop", {}), check_trivial_digest));
}

void dynamic_pipeline()
{
    compare_trivial("dynamic", 3, 4, best_of_tbb("flow graph", 2, check_trivial_digest));
}

void pipeline_with_work()
{
    const Working work(75, false);
    const auto costs = compare("The pipeline with 75 ns of work in each stage", "ns an item",
                               {per_item(work.danbi("block", 1)), per_item(work.danbi("block", 2)),
                                per_item(work.danbi("dynamic", 1)), per_item(work.danbi("dynamic", 2)),
                                per_item(work.two_threads()), per_item(work.tbb())});
    goal("Share of two independent threads' speed, block", 100 * costs[4] / costs[1], at_least(95, "%"));
    goal("Share of two independent threads' speed, dynamic", 100 * costs[4] / costs[3], at_least(85, "%"));
    goal_of_second_worker(costs[0], costs[1], "block");
    goal_of_second_worker(costs[2], costs[3], "dynamic");
}

void skewed_pipeline()
{
    for (const auto &[nanoseconds, cost] : {std::pair{75, "75 ns"}, {1000, "1 us"}}) {
        const Working work(nanoseconds, true);
        const auto costs = compare(
            fmt::format("Stages of {} in which one item in 20 costs 100 times as much", cost), "ns an item",
            {per_item(work.danbi("dynamic", 1)), per_item(work.danbi("dynamic", 2)),
             per_item(work.two_threads()), per_item(work.tbb())});
        goal(fmt::format("Share of two independent threads' speed, {}", cost), 100 * costs[2] / costs[1],
             at_least(95, "%"));
        goal_of_second_worker(costs[0], costs[1], cost);
    }
}

void sleeping_pipeline()
{
    // Enough that filling and draining the pipeline is about 1% of the time.
    const std::uint64_t alone = 20, together = effort().is_quick ? 2000 : 4000;
    const Working work(0, false, true);
    const auto costs =
        compare("Stages that sleep for 1, 4 and 2 ms", "ns an item",
                {per_item(work.danbi("block", 1), alone), per_item(work.danbi("block", 40), together),
                 per_item(work.danbi("dynamic", 1), alone), per_item(work.danbi("dynamic", 40), together)});
    goal("Speed of 40 workers over 1, block", costs[0] / costs[1], at_least(36, "x"));
    goal("Speed of 40 workers over 1, dynamic", costs[2] / costs[3], at_least(36, "x"));
}

// What is left is what two threads get that never wait for each other.
void pipeline_on_a_shared_core()
{
    const Working work(75, false);
    const test::Command busy({"taskset", "-c", to_string(two_cpus()[1]), "sh", "-c", "while :; do :; done"});
    const auto costs = compare(
        "75 ns of work in each stage, while another process keeps one core busy", "ns an item",
        {per_item(work.danbi("block", 2)), per_item(work.danbi("dynamic", 2)), per_item(work.two_threads())});
    goal("Share of the capacity that is left, block", 100 * costs[2] / costs[0], at_least(85, "%"));
    goal("Share of the capacity that is left, dynamic", 100 * costs[2] / costs[1], at_least(85, "%"));
}

} // namespace danbi::bench
