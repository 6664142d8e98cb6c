#include "app/launch/invocation.h"

#include "app/launch/toolchain.h"
#include "codegen/graph_files.h"

#include <sys/mman.h>
#include <unistd.h>

namespace danbi::launch {

int inherited_file(std::string_view contents)
{
    const int file = memfd_create("danbi", 0);
    if (file < 0 || write(file, contents.data(), contents.size()) != std::ssize(contents))
        throw std::system_error(errno, std::generic_category(), "cannot pass the graph on to its program");
    return file;
}

sigset_t hold_interrupts()
{
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGINT);
    sigaddset(&held, SIGTERM);
    sigprocmask(SIG_BLOCK, &held, nullptr);
    return held;
}

CommandLine invocation(const std::filesystem::path &program, const graphs::Plan &plan,
                       std::span<const codegen::GeneratedFile> files, std::span<const std::string> params)
{
    std::string defaults; // a long array would not fit on a command line
    for (const std::string &assignment : codegen::default_values(plan))
        defaults += assignment + '\0';
    for (const codegen::GeneratedFile &file : files)
        defaults += codegen::file_default(file) + '\0';

    CommandLine command{program, "--base", plan.folder, "--defaults-fd",
                        std::to_string(inherited_file(defaults))};
    for (const std::string &assignment : params)
        append(command, {"--param", assignment});
    return command;
}

} // namespace danbi::launch
