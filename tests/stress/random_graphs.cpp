// Runs seeded random graphs at 1, 2, 3 and 8 workers, with random delays at the scheduling points, and
// compares them with the interpreter. One run in eight is also paused and stepped, and one graph in four also
// runs on two or three ranks. One graph in 16 is among those whose generated loops are linked in.
//
// In every other graph most kernels are live. Each run of it replays the record of the one before, and some
// make further changes as they go.
//
//     danbi_random_graphs COUNT [FIRST_SEED]
#include "base/error.h"
#include "policies/policy.h"
#include "tests/stress/compiled_loops.h"
#include "tests/stress/knobs.h"
#include "tests/stress/recipe.h"

#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <random>

namespace danbi::test {

namespace {

using runtime::concat;

constexpr unsigned seconds_until_hung = 120;

std::string trial_in_progress; // changed only while no worker runs and no alarm is set

std::uint64_t live_changes = 0;

void report_trial(int signal)
{
    const char *what = signal == SIGALRM ? "hung: " : "crashed: ";
    [[maybe_unused]] ssize_t written = write(STDERR_FILENO, what, std::strlen(what));
    written = write(STDERR_FILENO, trial_in_progress.data(), trial_in_progress.size());
    std::signal(SIGABRT, SIG_DFL);
    std::abort();
}

void delay_at_random()
{
    thread_local std::minstd_rand random(static_cast<unsigned>(gettid()));
    const auto draw = random() % 4096;
    if (draw == 0)
        usleep(50);
    else if (draw < 32)
        sched_yield();
    else if (draw < 256)
        runtime::spin_until(static_cast<runtime::Nanos>(8 * draw), [] { return false; });
}

// Streams this short would never reach the real thresholds, so they are drawn too.
runtime::Settings random_settings(std::uint64_t seed, std::size_t workers)
{
    std::mt19937_64 random(seed * 16 + workers);
    const auto one_of = [&random]<typename Value>(std::initializer_list<Value> values) {
        return values.begin()[random() % values.size()];
    };
    runtime::Settings settings = with_workers(workers);
    const auto schedulers = runtime::schedulers();
    settings.scheduler = schedulers[one_of({0UL, random() % schedulers.size()})].name; // mostly the default
    settings.tuning = {.slice = one_of({2, 100, 100'000}) * runtime::microsecond,
                       .batch_bytes = one_of({64U, 256U, 4096U}),
                       .fuse_below = one_of({0.0, 40.0, 1e9, 1e9}),
                       .boundary_share = one_of({0.125, 1.0, 1e3, 1e3}),
                       .tile_bytes = one_of({8U, 32U, 200U}),
                       .tile_below = one_of({0.0, 40.0, 1e9, 1e9}),
                       .share_above = one_of({0, 0, 1, 1'000'000}) * runtime::microsecond,
                       .run_round_below = one_of({0, 4, 1'000'000, 1'000'000}) * runtime::microsecond,
                       .offload_above = one_of({0.0, 0.0, 40.0}),
                       .offload_slice = one_of({1, 1, 50}) * runtime::microsecond,
                       .transfer_bytes = one_of({8U, 100U, 4096U}),
                       .report_period = runtime::millisecond,
                       .first_position = one_of({0UL, (1UL << 31) - 20, (1UL << 32) - 20}),
                       .rescues = one_of({false, false, false, true}),
                       .on_lost_wakeup = abort_for_lost_wakeup,
                       .jitter = delay_at_random};
    settings.paused = random() % 8 == 0;
    return settings;
}

std::string difference(const Streams &got, const Streams &wanted)
{
    for (std::size_t node = 0; node < got.sinks.size(); ++node)
        if (got.sinks[node] != wanted.sinks[node])
            return concat("k", node, " got other items: ", got.sinks[node].size(), " for ",
                          wanted.sinks[node].size());
    // Fewer is right when the readers ended first.
    for (std::size_t edge = 0; edge < got.pushed.size(); ++edge)
        if (got.pushed[edge] > wanted.pushed[edge])
            return concat("queue ", edge, " counts ", got.pushed[edge], " items pushed, of at most ",
                          wanted.pushed[edge]);
    return "";
}

// A graph with no steady state, which the static scheduler refuses, gets the default one.
Streams execute_if_accepted(const Recipe &recipe, const Retuning &retuning, runtime::Settings settings,
                            std::size_t ranks, std::uint64_t seed, std::string &failure)
{
    constexpr std::string_view refusal = "no steady state";
    try {
        // Where kernels settle late, so does the refusal.
        if (Streams streams = execute(recipe, retuning, settings, ranks, seed, failure);
            failure.find(refusal) == failure.npos)
            return streams;
    } catch (const runtime::Error &error) {
        if (std::string_view(error.what()).find(refusal) == std::string_view::npos)
            throw;
    }
    settings.scheduler = runtime::schedulers().front().name;
    return execute(recipe, retuning, settings, ranks, seed, failure);
}

bool passes(std::uint64_t seed)
{
    const Recipe recipe =
        seed % 16 == 0 ? fusable_recipe(seed / 16 % recipes_with_loops) : random_recipe(seed);
    Retuning retuning = random_retuning(recipe, seed);
    Streams wanted = interpret(recipe, changes_in(retuning.replay));
    std::vector<std::pair<std::size_t, std::size_t>> trials;
    trials.reserve(worker_counts.size() + 1);
    for (const std::size_t workers : worker_counts)
        trials.emplace_back(workers, 1);
    if (const auto draw = static_cast<std::size_t>(mix(0, static_cast<std::int64_t>(seed))); draw % 4 == 0)
        trials.emplace_back(1 + draw / 4 % 2, 2 + draw / 8 % 2);
    for (const auto &[workers, ranks] : trials) {
        runtime::Settings settings = random_settings(seed, workers);
        settings.paused = settings.paused && ranks == 1;
        if (recipe.loops && workers != 3) { // Most thresholds would leave the loops unused.
            settings.tuning.slice = settings.tuning.run_round_below = 100 * runtime::millisecond;
            settings.tuning.batch_bytes = 4096;
            settings.tuning.fuse_below = settings.tuning.tile_below = 1e9;
        }
        retuning.turns_knobs =
            !retuning.live_nodes.empty() &&
            mix(static_cast<std::int64_t>(seed), static_cast<std::int64_t>(workers + ranks)) % 2 == 0;
        trial_in_progress = concat("seed ", seed, " at ", ranks, " x ", workers, " workers under ",
                                   settings.scheduler, "\n", describe(recipe), retuning.replay);
        std::string failure;
        alarm(seconds_until_hung);
        const Streams got = execute_if_accepted(recipe, retuning, settings, ranks, seed, failure);
        alarm(0);
        if (retuning.turns_knobs) {
            const std::vector<GainChange> made = changes_in(got.changes);
            live_changes +=
                static_cast<std::uint64_t>(std::ranges::count_if(made, [&](const GainChange &change) {
                    return retuning.replay.find(concat("=", change.gain, "\n")) == std::string::npos;
                }));
            retuning.replay = got.changes;
            wanted = interpret(recipe, made);
        }
        if (failure.empty())
            failure = difference(got, wanted);
        if (!failure.empty()) {
            std::fprintf(stderr, "%s\n%s\n%s\n", failure.c_str(), trial_in_progress.c_str(),
                         got.changes.c_str());
            return false;
        }
    }
    return true;
}

} // namespace

} // namespace danbi::test

int main(int argc, char **argv)
{
    const std::uint64_t count = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 0;
    const std::uint64_t first = argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1;
    if (count == 0) {
        std::fputs("usage: danbi_random_graphs COUNT [FIRST_SEED]\n", stderr);
        return 2;
    }
    for (const int signal : {SIGALRM, SIGABRT})
        std::signal(signal, danbi::test::report_trial);

    std::uint64_t failed = 0;
    for (std::uint64_t done = 1; done <= count; ++done) {
        failed += danbi::test::passes(first + done - 1) ? 0 : 1;
        if (done % 10'000 == 0 || done == count)
            std::fprintf(stderr, "%lu random graphs, %lu failed\n", done, failed);
    }
    const auto &[in_cycles, in_stages] = danbi::test::loop_calls;
    std::fprintf(stderr, "compiled loops made %lu calls in cycles, and %lu in chains and fan-outs\n",
                 in_cycles.load(), in_stages.load());
    const std::uint64_t changes = danbi::test::live_changes;
    std::fprintf(stderr, "%lu changes took effect while their graphs ran\n", changes);
    return failed == 0 && (count < 1000 || (in_cycles > 0 && in_stages > 0 && changes > 0)) ? 0 : 1;
}
