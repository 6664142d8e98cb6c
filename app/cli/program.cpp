#include "app/cli/program.h"

#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/services/launch/cache.h"
#include "app/services/verify/recording.h"
#include "codegen/graph_files.h"
#include "runtime/src/base/stop_signals.h"

#include <csignal>

#include <unistd.h>

namespace danbi::cli {

Runnable load_runnable(const std::string &file, const std::vector<std::string> &params, bool is_library)
{
    const auto graph = read_graph_file(file);
    if (!graph)
        return {bad_input};
    graphs::CheckResult checked = check_graph(*graph, file, params);
    if (!checked.plan)
        return {bad_input};
    if (const int status = refuse_incomplete(*checked.plan, file, is_library))
        return {status};
    return {success, std::move(*checked.plan), codegen::graph_files(*graph, file, checked.files)};
}

launch::BuildOptions build_options(const RunArguments &arguments)
{
    const char *no_colour = std::getenv("NO_COLOR");
    launch::BuildOptions options{.cache = launch::Cache::default_folder(),
                                 .sanitizer = arguments.sanitizer,
                                 .colour = isatty(STDERR_FILENO) && !(no_colour && *no_colour),
                                 .on_output = say,
                                 .with_mpi = arguments.ranks > 1};
    if (!arguments.quiet) {
        options.on_compile = [](const std::filesystem::path &source) { say("Compiling " + shown(source)); };
        options.on_compile_runtime = [] {
            say("Compiling the runtime for this sanitizer, which is needed only once");
        };
    }
    return options;
}

int status_of_trials(const std::function<int()> &trials)
{
    try {
        return trials();
    } catch (const verify::Interrupted &) {
        return interrupted;
    } catch (const std::runtime_error &fault) {
        say_error(fault.what());
        return build_failed;
    }
}

void end_when_interrupted()
{
    for (const int number : runtime::stop_signals())
        std::signal(number, [](int) { _exit(interrupted); });
}

} // namespace danbi::cli
