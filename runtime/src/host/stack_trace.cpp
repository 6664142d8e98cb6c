#include "host/stack_trace.h"

#include "base/child_process.h"
#include "base/text.h"

#include <link.h>

#include <charconv>
#include <sstream>

namespace danbi::runtime {

namespace {

const link_map *object_at(void *address)
{
    Dl_info info;
    link_map *object = nullptr;
    return dladdr1(address, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) ? object : nullptr;
}

const link_map *own_object()
{
    return object_at(reinterpret_cast<void *>(&own_object));
}

std::string hexadecimal(std::uintptr_t value)
{
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

// The runtime's own frames come first, and then the system's. If that is only the return from a signal
// handler, the faulting instruction follows it. Every other address is one past its call.
std::vector<std::string> offsets_of_calls(std::span<void *const> frames)
{
    const link_map *const own = own_object();
    std::vector<std::string> offsets;
    std::size_t outside = 0;
    for (void *frame : frames) {
        if (!own || object_at(frame) != own)
            ++outside;
        else if (outside > 0)
            offsets.push_back(hexadecimal(reinterpret_cast<std::uintptr_t>(frame) - own->l_addr -
                                          (outside == 1 && offsets.empty() ? 0 : 1)));
    }
    return offsets;
}

std::string output_of(const std::vector<std::string> &command)
{
    std::array<int, 2> pipe_ends{};
    if (pipe2(pipe_ends.data(), O_CLOEXEC) != 0)
        return "";
    const pid_t child = child_process::start(
        command,
        {.descriptors = {{pipe_ends[1], STDOUT_FILENO}, {child_process::null_device, STDERR_FILENO}}});
    close(pipe_ends[1]);

    std::string output;
    std::array<char, 4096> bytes{};
    for (ssize_t count = 0;
         (count = read(pipe_ends[0], bytes.data(), bytes.size())) > 0 || (count < 0 && errno == EINTR);)
        output.append(bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    close(pipe_ends[0]);
    if (child > 0)
        child_process::wait_for(child);
    return output;
}

} // namespace

std::string own_file()
{
    const link_map *const own = own_object();
    return own && own->l_name[0] != '\0' ? own->l_name : concat("/proc/", getpid(), "/exe");
}

std::vector<TracedCall> calls_at(std::span<void *const> frames)
{
    const std::vector<std::string> offsets = offsets_of_calls(frames);
    if (offsets.empty())
        return {};
    std::vector<std::string> command{"addr2line",  "--functions", "--inlines",
                                     "--demangle", "--exe",       own_file()};
    command.insert(command.end(), offsets.begin(), offsets.end());
    std::istringstream output(output_of(command));

    std::vector<TracedCall> calls;
    for (TracedCall call; std::getline(output, call.function) && std::getline(output, call.place);) {
        const bool is_runtime = call.function.find("danbi::") != std::string::npos;
        if (is_runtime && !calls.empty())
            break;
        call.function =
            call.function.substr(0, std::min(call.function.find(" [clone "), call.function.find(".cold")));
        call.place = call.place.substr(0, call.place.find(" (discriminator"));
        if (call.place.ends_with('?') || call.place.starts_with('?'))
            call.place.clear();
        if (!is_runtime && (calls.empty() || calls.back() != call)) // Recursion is shown once.
            calls.push_back(call);
    }
    std::erase_if(calls,
                  [](const TracedCall &call) { return call.place.find(".gen.h:") != std::string::npos; });
    if (output.str().empty())
        for (const std::string &offset : offsets)
            calls.push_back({"", offset});
    return calls;
}

std::string trace_text(const std::vector<TracedCall> &calls)
{
    constexpr std::size_t most_lines = 12;
    std::string text;
    for (const auto &[function, place] : std::span(calls).first(std::min(calls.size(), most_lines)))
        text += function.empty() ? concat("  at offset ", place, "\n")
                                 : concat("  in ", function, place.empty() ? "" : " at ", place, "\n");
    return text;
}

} // namespace danbi::runtime
