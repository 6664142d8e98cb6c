// The seven programs of the DANBI paper, on data that they make, beside a plain loop over the same kernels.
#include "app/services/launch/build.h"
#include "app/services/launch/invocation.h"
#include "app/services/launch/resources.h"
#include "runtime/src/base/descriptor.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <algorithm>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

Words params_for(std::uint64_t count, const fs::path &output)
{
    return {"input=", "output=" + output.string(), fmt::format("count={}", count)};
}

// The graph's own objects, linked with tests/bench/plain in place of the runtime's engine.
class PlainLoop {
public:
    explicit PlainLoop(const fs::path &file) : plan_(plan_of(file))
    {
        const fs::path cache = launch::resources().libraries.parent_path() / "tests/home/cache/danbi";
        fs::create_directories(cache);
        program_ = launch::build_program(
            plan_, {.cache = cache,
                    .on_output = [](std::string_view text) { fmt::print(stderr, "{}", text); },
                    .first_library = launch::resources().libraries / "libplain_driver.a"});
    }

    double seconds(std::size_t block_bytes, const Words &params) const
    {
        const Words command = launch::invocation(program_, plan_, {}, params);
        const runtime::Descriptor defaults(std::stoi(std::ranges::find(command, "--defaults-fd")[1]));
        return timed_peer(command, {.environment = {fmt::format("PLAIN_BLOCK_BYTES={}", block_bytes)}})
            .seconds;
    }

private:
    graphs::Plan plan_;
    launch::BuiltProgram program_;
};

// Queues, the scheduler and waiting for a turn, as a share of the workers' time.
double overhead_percent(const launch::RunStats &stats)
{
    const launch::Breakdown &time = stats.breakdown;
    return 100 * (time.queue_seconds + time.scheduler_seconds + time.stall_seconds) /
           (stats.workers * stats.seconds);
}

// Timed runs discard their output, so that the file system is not what is measured. These keep it.
void check_outputs(const std::string &name, const PlainLoop &loop, std::uint64_t count)
{
    const test::TempFolder folder;
    loop.seconds(16 << 10, params_for(count, folder / "plain"));
    const std::string expected = folder.read("plain");
    for (const int workers : {1, 2}) {
        timed_graph(danbi_run(example_file(name), workers, params_for(count, folder / "ours")));
        check(!expected.empty() && folder.read("ours") == expected,
              name + " and its plain loop give different outputs");
    }
}

} // namespace

void program_of_the_paper(const char *name)
{
    const PlainLoop loop(example_file(name));
    std::vector<double> overheads;
    const auto ours = [&](int workers) {
        return Job{danbi_with(workers), [&, workers](std::uint64_t count) {
                       const Timed run =
                           timed_graph(danbi_run(example_file(name), workers, params_for(count, "")));
                       if (workers == 2)
                           overheads.push_back(overhead_percent(run.stats));
                       return run.seconds;
                   }};
    };
    std::vector<Job> settings;
    for (const std::size_t kibibytes : {4, 256, 64, 16})
        settings.push_back(
            {fmt::format("A plain loop, blocks of {} KiB", kibibytes), [&, kibibytes](std::uint64_t count) {
                 return loop.seconds(kibibytes << 10, params_for(count, ""));
             }});

    const std::uint64_t count = items_for(ours(1), 2 * usual_seconds);
    check_outputs(name, loop, count / 4 + 1);
    const auto whole = [&](const Job &job) { return Contender{job.name, [=] { return job.run(count); }}; };
    const auto costs = compare(fmt::format("{} with count={}", name, count), "s",
                               {whole(ours(1)), whole(ours(2)), whole(fastest(settings))});
    std::ranges::sort(overheads);
    goal("Speed of 2 workers over 1", costs[0] / costs[1], at_least(1.8, "x"));
    goal("Time on 1 worker over that of a plain loop", 100 * costs[0] / costs[2], at_most(110, "%"));
    goal("The runtime's share of 2 workers' time", overheads[overheads.size() / 2], at_most(5, "%"));
}

} // namespace danbi::bench
