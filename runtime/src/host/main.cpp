// Implements danbi_main, which leads from the arguments to the exit status.
#include "base/descriptor.h"
#include "base/float_mode.h"
#include "fibers/sanitizers.h"
#include "host/setup.h"
#include "host/supervisor.h"
#include "host/tuner.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace danbi::runtime {

namespace {

// Says whether mpirun or srun has started this process as a rank, and warns if it cannot act as one.
bool is_rank(const Options &options)
{
    const bool has_mpi = &danbi_rank_roles != nullptr;
    const char *slurm_task = std::getenv("SLURM_PROCID");
    if (has_mpi && !rank_in_environment() && slurm_task && std::string_view(slurm_task) == "1")
        std::fputs("warning: srun has not connected its tasks, so each runs the whole graph by itself; use "
                   "srun --mpi=pmix\n",
                   stderr);
    if (!options.launcher.empty() || options.ranks || !rank_in_environment())
        return !options.launcher.empty() && has_mpi;
    if (!has_mpi && rank_in_environment() == 1U)
        std::fputs(
            "warning: this program was built without MPI, so each rank runs the whole graph by itself; "
            "use `danbi run --ranks`, or build the export with -DDANBI_MPI=ON\n",
            stderr);
    return has_mpi;
}

// A source that has a path reads only that file, so it cannot want the terminal.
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
        return danbi_rank_roles.run_rank(program, built_in_defaults, options);
    const bool launches = options.ranks.value_or(1) > 1;
    std::vector<std::string> defaults =
        read_defaults(built_in_defaults,
                      launches && options.defaults_fd >= 0 ? dup(options.defaults_fd) : options.defaults_fd);
    std::vector<GraphFile> files = take_marked(defaults, '@');
    if (options.help) {
        std::fputs(help_text(program, defaults).c_str(), stdout);
        return exit_finished;
    }

    danbi_graph graph;
    wire(graph, program, std::move(defaults), options);
    std::fputs(graph.warnings.c_str(), stderr);
    if (launches && &danbi_rank_roles == nullptr)
        throw Error(exit_invalid,
                    "--ranks needs MPI, and this program was built without it; build it again with "
                    "-DDANBI_MPI=ON, or with make MPI=1");
    if (launches)
        return danbi_rank_roles.launch(options, arguments, may_read_standard_input(graph));
    const Settings settings = settings_for(options);
    std::optional<Engine> engine;
    try {
        engine.emplace(std::move(graph.description), settings);
    } catch (const Error &error) {
        write_stats_of_no_run(error.status, options, settings);
        throw;
    }
    Tuner tuner(program, graph, *engine);
    engine->changes().use_files(options.record_changes, options.replay_changes);
    Supervisor supervisor(*engine, {program.name, std::move(files), graph.parameters.names_standard_stream()},
                          options);
    supervisor.run();
    engine->run().settle_files();
    return supervisor.report(engine->stats(true), engine->run().status());
}

} // namespace

std::optional<std::size_t> rank_in_environment()
{
    for (const char *variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"})
        if (const char *rank = std::getenv(variable))
            return std::strtoul(rank, nullptr, 10);
    return std::nullopt;
}

} // namespace danbi::runtime

extern "C" int danbi_main(const danbi_program *program, const char *const *defaults, int argc, char **argv)
{
    using namespace danbi::runtime;
    const DefaultFloatMode mode; // Start-up code, such as that of -ffast-math, may have set another mode.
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

// A sanitizer's finding fails the run. Leaks do not count, since a kernel's state may last to the end.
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
