// The danbi command's entry, which turns whatever goes wrong into a message and a status.
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/python_host.h"
#include "runtime/src/base/descriptor.h"

#include <csignal>

int main(int argc, char **argv)
{
    using namespace danbi::cli;
    danbi::runtime::occupy_standard_descriptors();
    std::signal(SIGCHLD, SIG_DFL); // if it came ignored, no compiler could be waited for
    try {
        if (argc == 2 && argv[1] == std::string_view("record-run")) // for programs, so no help lists it
            return record_run();
        prefer_own_interpreter();
        if (argc == 3 && argv[1] == std::string_view("--from-python"))
            take_arguments_of_python(argc, argv);
        const int status = call_subcommand(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout))
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        return status;
    } catch (const Refusal &refusal) {
        if (*refusal.what())
            say_error(refusal.what());
        return refusal.status;
    } catch (const std::bad_alloc &) {
        say_error("out of memory");
        return bad_input;
    } catch (const std::exception &fault) {
        say_error(fault.what());
        return bad_input;
    }
}
