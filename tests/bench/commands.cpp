#include "tests/bench/commands.h"

#include <fmt/core.h>

#include <stdexcept>

namespace danbi::bench {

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
    test::CommandResult result = test::run_command(command, options);
    const double seconds = stopwatch.seconds();
    check(result.status == 0,
          fmt::format("{} ended with status {}:\n{}", command[0], result.status, result.err));
    return {seconds, std::move(result.out)};
}

void check(bool holds, const std::string &fault)
{
    if (!holds)
        throw std::runtime_error(fault);
}

} // namespace danbi::bench
