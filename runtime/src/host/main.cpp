// danbi_main: from the arguments to the exit status.
#include "base/float_mode.h"
#include "fibers/sanitizers.h"
#include "host/launcher.h"
#include "host/rank.h"
#include "host/setup.h"
#include "host/supervisor.h"
#include "host/wiring.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace danbi::runtime {

namespace {

// A closed standard descriptor would be the next one opened, and kernels would print into ours. These
// stand-ins are open the wrong way round, so using them still fails.
void occupy_standard_descriptors()
{
    for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

// A source with a path reads only that.
bool may_read_standard_input(const danbi_graph &graph)
{
    return graph.parameters.names_standard_stream() ||
           std::ranges::any_of(graph.description.kernels, [](const KernelDescription &kernel) {
               return kernel.spec.function->input_count == 0 && !kernel.takes_path;
           });
}

ExitStatus run_program(const danbi_program &program, const char *const *built_in_defaults,
                       std::span<const char *const> arguments)
{
    if (program.version > DANBI_PROGRAM_VERSION)
        throw Error(exit_invalid, "this program needs a newer runtime: its wiring has version ",
                    program.version);
    occupy_standard_descriptors();
    const Options options = parse_options(arguments);
    if (is_rank(options) && !options.help)
        return run_rank(program, built_in_defaults, options);
    const bool launches = options.ranks.value_or(1) > 1;
    std::vector<std::string> defaults =
        read_defaults(built_in_defaults,
                      launches && options.defaults_fd >= 0 ? dup(options.defaults_fd) : options.defaults_fd);
    std::vector<GraphFile> files = take_graph_files(defaults);
    if (options.help) {
        std::fputs(help_text(program, defaults).c_str(), stdout);
        return exit_finished;
    }

    danbi_graph graph;
    wire(graph, program, std::move(defaults), options);
    std::fputs(graph.warnings.c_str(), stderr);
    if (launches)
        return launch_ranks(options, arguments, may_read_standard_input(graph));
    const Settings settings = settings_for(options);
    std::optional<Engine> engine;
    try {
        engine.emplace(std::move(graph.description), settings);
    } catch (const Error &error) {
        write_stats_of_no_run(error.status, options, settings);
        throw;
    }
    return Supervisor(*engine, {program.name, std::move(files), graph.parameters.names_standard_stream()},
                      options)
        .run();
}

} // namespace

} // namespace danbi::runtime

extern "C" int danbi_main(const danbi_program *program, const char *const *defaults, int argc, char **argv)
{
    using namespace danbi::runtime;
    const DefaultFloatMode mode; // start-up code, such as that of -ffast-math, may have set another
    try {
        return run_program(
            *program, defaults,
            std::span<const char *const>(argv, static_cast<std::size_t>(argc)).subspan(argc > 0 ? 1 : 0));
    } catch (const Error &error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return error.status;
    } catch (const std::bad_alloc &) {
        std::fputs("error: out of memory\n", stderr);
        return exit_stuck;
    }
}

// A finding fails the run like any other fault. Leaks are not findings: a kernel's state may last to the end.
// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names
#if DANBI_ADDRESS_SANITIZER
extern "C" const char *__asan_default_options()
{
    return "detect_leaks=0";
}
#elif DANBI_THREAD_SANITIZER
extern "C" const char *__tsan_default_options()
{
    return "exitcode=1:halt_on_error=1";
}
#endif
// NOLINTEND(bugprone-reserved-identifier)
