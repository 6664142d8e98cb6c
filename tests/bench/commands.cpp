#include "tests/bench/commands.h"

#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <stdexcept>

#include <sched.h>

namespace danbi::bench {
namespace {

test::CommandResult succeed(const Words &command, const test::CommandOptions &options)
{
    test::CommandResult result = test::run_command(command, options);
    check(result.status == 0,
          fmt::format("{} ended with status {}:\n{}", command[0], result.status, result.err));
    return result;
}

} // namespace

Words danbi_run(const std::filesystem::path &graph, int workers, const Words &params)
{
    Words words{test::danbi_program(), "run", test::source_folder() / graph, "--workers",
                std::to_string(workers)};
    for (const std::string &param : params)
        words.insert(words.end(), {"--param", param});
    return words;
}

std::string built_program(const std::string &name)
{
    const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
    check(std::filesystem::exists(program), name + " is not built; ./run bench installs what it needs");
    return program;
}

Timed timed(const Words &command, const test::CommandOptions &options)
{
    const Stopwatch stopwatch;
    test::CommandResult result = succeed(command, options);
    return {stopwatch.seconds(), std::move(result.out)};
}

Timed timed_graph(Words command)
{
    const test::TempFolder folder;
    command.insert(command.end(), {"--stats", folder / "stats", "--no-history"});
    std::string output = succeed(command, {}).out, fault;
    const auto stats = launch::read_stats_file(folder / "stats", fault);
    check(stats.has_value(), fault);
    return {stats->seconds, std::move(output), *stats};
}

Timed timed_peer(const Words &command, const test::CommandOptions &options)
{
    constexpr std::string_view mark = "seconds ";
    test::CommandResult result = succeed(command, options);
    const std::size_t place = result.err.rfind(mark);
    check(place != std::string::npos, command[0] + " did not say how long it took");
    return {std::stod(result.err.substr(place + mark.size())), std::move(result.out)};
}

std::array<int, 2> two_cpus()
{
    cpu_set_t mask;
    check(sched_getaffinity(0, sizeof mask, &mask) == 0 && CPU_COUNT(&mask) >= 2, "this needs two CPUs");
    std::array<int, 2> cpus{};
    for (int cpu = 0, found = 0; found < 2; ++cpu)
        if (CPU_ISSET(cpu, &mask))
            cpus.at(found++) = cpu;
    return cpus;
}

Words on_two_cpus(Words command)
{
    const auto [first, second] = two_cpus();
    command.insert(command.begin(), {"taskset", "-c", fmt::format("{},{}", first, second)});
    return command;
}

std::string danbi_with(int workers)
{
    return fmt::format("DANBI, {} worker{}", workers, workers == 1 ? "" : "s");
}

void check(bool holds, const std::string &fault)
{
    if (!holds)
        throw std::runtime_error(fault);
}

} // namespace danbi::bench
