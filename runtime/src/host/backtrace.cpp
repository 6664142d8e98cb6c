#include "host/backtrace.h"

#include "base/child_process.h"
#include "base/text.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <sstream>
#include <vector>

namespace danbi::runtime {

namespace {

constexpr std::size_t most_lines = 12;

// Gives the address's offset in the program's file, or nothing if it lies in a shared library.
std::optional<std::uintptr_t> offset_in_program(void *address)
{
    Dl_info info;
    link_map *object = nullptr;
    if (dladdr1(address, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP) == 0 ||
        object->l_name[0] != '\0')
        return std::nullopt;
    return reinterpret_cast<std::uintptr_t>(address) - object->l_addr;
}

std::string hexadecimal(std::uintptr_t value)
{
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

// The handler's own frames come first, then the system's return from it, then the faulting instruction.
std::vector<std::string> offsets_of_calls(std::span<void *const> frames)
{
    std::vector<std::string> offsets;
    std::size_t outside = 0;
    for (void *frame : frames) {
        const std::optional<std::uintptr_t> offset = offset_in_program(frame);
        if (!offset)
            ++outside;
        else if (outside > 0) // A return address is one past its call.
            offsets.push_back(hexadecimal(*offset - (outside == 1 && offsets.empty() ? 0 : 1)));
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
    for (ssize_t count = 0; (count = read(pipe_ends[0], bytes.data(), bytes.size())) > 0;)
        output.append(bytes.data(), static_cast<std::size_t>(count));
    close(pipe_ends[0]);
    if (child > 0)
        child_process::wait_for(child);
    return output;
}

} // namespace

std::string describe_frames(std::span<void *const> frames)
{
    const std::vector<std::string> offsets = offsets_of_calls(frames);
    if (offsets.empty())
        return "";
    std::vector<std::string> command{"addr2line",  "--functions", "--inlines",
                                     "--demangle", "--exe",       concat("/proc/", getpid(), "/exe")};
    command.insert(command.end(), offsets.begin(), offsets.end());
    std::istringstream output(output_of(command));

    std::vector<std::string> lines;
    for (std::string function, place; std::getline(output, function) && std::getline(output, place);) {
        const bool is_runtime = function.find("danbi::") != function.npos;
        if (is_runtime && !lines.empty())
            break;
        place = place.substr(0, place.find(" (discriminator"));
        const std::string line = concat(
            "  in ", function, place.ends_with('?') || place.starts_with('?') ? "" : " at " + place, "\n");
        if (!is_runtime && (lines.empty() || lines.back() != line)) // Recursion is shown once.
            lines.push_back(line);
    }
    if (output.str().empty())
        for (const std::string &offset : offsets)
            lines.push_back("  at offset " + offset + "\n");

    std::string text;
    for (std::size_t i = 0; i < std::min(lines.size(), most_lines); ++i)
        text += lines[i];
    return text;
}

} // namespace danbi::runtime
