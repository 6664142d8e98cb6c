#include "app/services/launch/kernel_call.h"

#include "runtime/src/base/sizes.h"

#include <algorithm>

namespace danbi::launch {
namespace {

// Gives the lines after the first that start with `prefix`, without it.
std::vector<std::string_view> lines_after(std::string_view message, const std::string &prefix)
{
    std::vector<std::string_view> lines;
    const std::string start = '\n' + prefix;
    for (std::size_t at = 0; (at = message.find(start)) != std::string_view::npos;) {
        message.remove_prefix(at + start.size());
        lines.push_back(message.substr(0, message.find('\n')));
    }
    return lines;
}

} // namespace

std::string KernelCall::text() const
{
    return (firings == 0 ? "a hook" : runtime::firings_text(first, firings)) + " of '" + kernel + '\'';
}

std::vector<Frame> stack_of_crash(std::string_view message)
{
    std::vector<Frame> stack;
    for (const std::string_view line :
         lines_after(message.starts_with("crashed: ") ? message : "", "  in ")) {
        const std::size_t at = line.find(" at /"), colon = line.rfind(':');
        const auto number = runtime::parse_number<int>(line.substr(colon + 1));
        if (at == std::string_view::npos || colon < at || number.value_or(0) < 1)
            continue;
        const std::size_t start = at + std::string_view(" at ").size();
        Frame frame{std::string(line.substr(0, at)), std::string(line.substr(start, colon - start)), *number};
        if (runtime::is_kernel_code(frame.function, frame.file))
            stack.push_back(std::move(frame));
    }
    return stack;
}

std::string crash_text(std::string_view message)
{
    std::string text(message.substr(0, message.find('\n')));
    for (const std::string_view firings : lines_after(message, "  during "))
        text.append(", during ").append(firings);
    return text;
}

} // namespace danbi::launch
