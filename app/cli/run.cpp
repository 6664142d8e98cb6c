// danbi run: checks, builds, and then becomes the program. So signals, streams and the exit status are
// the run's own, and it cannot outlive the command.
#include "app/cli/commands.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/launch/build.h"
#include "app/launch/cache.h"
#include "app/launch/toolchain.h"

#include <csignal>

#include <sys/mman.h>
#include <unistd.h>

namespace danbi::cli {
namespace {

// Until the program has handlers of its own. Compilers end with this process.
void end_when_interrupted()
{
    for (const int number : {SIGINT, SIGTERM})
        std::signal(number, [](int) { _exit(interrupted); });
}

// The program lets them through once it can act on them.
void hold_interrupts()
{
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigprocmask(SIG_BLOCK, &held, nullptr);
}

std::filesystem::path build(const graphs::Plan &plan, const RunArguments &arguments)
{
    const char *no_colour = std::getenv("NO_COLOR");
    launch::BuildOptions options{.cache = launch::Cache::default_folder(),
                                 .sanitizer = arguments.sanitizer,
                                 .colour = isatty(STDERR_FILENO) && !(no_colour && *no_colour),
                                 .on_output = say};
    if (!arguments.quiet)
        options.on_compile = [](const std::filesystem::path &source) { say("Compiling " + shown(source)); };
    return launch::build_program(plan, options);
}

// An inherited file, because a long array would not fit on a command line.
int defaults_file(const graphs::Plan &plan)
{
    std::string text;
    for (const std::string &assignment : codegen::default_values(plan))
        text += assignment + '\0';
    const int file = memfd_create("defaults", 0);
    if (file < 0 || pwrite(file, text.data(), text.size(), 0) != std::ssize(text))
        throw std::system_error(errno, std::generic_category(), "cannot pass the parameters on");
    return file;
}

} // namespace

int run(const RunArguments &arguments)
{
    end_when_interrupted();
    const auto plan = load_plan(arguments.graph, arguments.params);
    if (!plan)
        return bad_input;
    if (const int status = refuse_incomplete(*plan, arguments.graph))
        return status;
    try {
        launch::CommandLine command{build(*plan, arguments), "--base", plan->folder};
        launch::append(command, {"--defaults-fd", std::to_string(defaults_file(*plan))});
        for (const std::string &assignment : arguments.params)
            launch::append(command, {"--param", assignment});
        launch::append(command, arguments.passed_on);
        if (arguments.quiet)
            command.emplace_back("--quiet");
        hold_interrupts();
        launch::become(command);
    } catch (const std::runtime_error &fault) {
        say_error(fault.what());
        return build_failed;
    }
}

} // namespace danbi::cli
