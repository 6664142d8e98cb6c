#include "host/recorder.h"

#include "base/child_process.h"
#include "base/descriptor.h"

namespace danbi::runtime {

void hand_to_recorder(const std::string &program, int file, std::string_view stats)
{
    if (lseek(file, 0, SEEK_END) < 0 || !write_all(file, stats) || lseek(file, 0, SEEK_SET) < 0)
        return;
    const pid_t child = child_process::start(
        {program, "record-run"},
        {.descriptors = {{file, STDIN_FILENO}, {child_process::null_device, STDOUT_FILENO}}});
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    if (child > 0 && !child_process::wait_until(child, deadline))
        kill(child, SIGKILL);
}

} // namespace danbi::runtime
