#include "app/services/launch/diagnostics.h"
#include "app/services/launch/kernel_call.h"
#include "runtime/src/base/sizes.h"

#include <array>

namespace danbi::launch {
namespace {

struct Marker {
    std::string_view text;
    Diagnostic::Severity severity;
    bool starts_message = false; // the linker names no severity
};

constexpr std::array markers{
    Marker{": error: ", Diagnostic::Severity::error},
    Marker{": fatal error: ", Diagnostic::Severity::error},
    Marker{": warning: ", Diagnostic::Severity::warning},
    Marker{": note: ", Diagnostic::Severity::note},
    Marker{": undefined reference to ", Diagnostic::Severity::error, true},
    Marker{": multiple definition of ", Diagnostic::Severity::error, true},
};

// Removes a final ":NUMBER" from `place`.
std::optional<int> take_number(std::string_view &place)
{
    const std::size_t colon = place.rfind(':');
    const auto number = runtime::parse_number<int>(place.substr(colon + 1));
    if (colon == std::string_view::npos || number.value_or(-1) < 0)
        return std::nullopt;
    place = place.substr(0, colon);
    return number;
}

std::optional<Diagnostic> located(std::string_view place)
{
    const auto last = take_number(place);
    if (!last)
        return std::nullopt;
    const auto first = take_number(place);
    if (const std::size_t linker = place.find("ld: ");
        linker != std::string_view::npos && (linker == 0 || place[linker - 1] == '/'))
        place.remove_prefix(linker + 4);
    if (place.empty() || place.front() == ' ') // quoted source is indented
        return std::nullopt;
    return Diagnostic{.file = std::string(place), .line = first.value_or(*last), .column = first ? *last : 0};
}

} // namespace

std::optional<Diagnostic> parse_diagnostic(std::string_view line)
{
    while (line.ends_with('\n') || line.ends_with('\r'))
        line.remove_suffix(1);
    for (std::size_t at = line.find(": "); at != std::string_view::npos; at = line.find(": ", at + 1)) {
        for (const Marker &marker : markers) {
            auto diagnostic =
                line.substr(at).starts_with(marker.text) ? located(line.substr(0, at)) : std::nullopt;
            if (!diagnostic)
                continue;
            diagnostic->severity = marker.severity;
            diagnostic->text = line.substr(at + (marker.starts_message ? 2 : marker.text.size()));
            return diagnostic;
        }
    }
    return std::nullopt;
}

std::optional<Diagnostic> place_of_failure(std::string_view message)
{
    if (const std::vector<Frame> stack = stack_of_crash(message); !stack.empty())
        return Diagnostic{
            .file = stack.front().file, .line = stack.front().line, .text = crash_text(message)};
    const std::string_view line = message.substr(0, message.starts_with('/') ? message.find('\n') : 0);
    for (std::size_t at = line.find(": "); at != std::string_view::npos; at = line.find(": ", at + 1)) {
        if (auto diagnostic = located(line.substr(0, at))) {
            diagnostic->text = line.substr(at + 2);
            return diagnostic;
        }
    }
    return std::nullopt;
}

std::vector<Diagnostic> parse_diagnostics(std::string_view output)
{
    std::vector<Diagnostic> diagnostics;
    while (!output.empty()) {
        const std::size_t length = std::min(output.find('\n'), output.size() - 1) + 1;
        if (auto diagnostic = parse_diagnostic(output.substr(0, length)))
            diagnostics.push_back(std::move(*diagnostic));
        output.remove_prefix(length);
    }
    return diagnostics;
}

} // namespace danbi::launch
