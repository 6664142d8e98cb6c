// Picks the located messages out of what gcc, clang, the linker or `danbi check` print.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace danbi::launch {

struct Diagnostic {
    enum class Severity { error, warning, note };

    std::string file; // as printed: `danbi run` names kernels' files by absolute path
    int line = 0;     // from 1
    int column = 0;   // from 1, or 0 if none was given
    Severity severity = Severity::error;
    std::string text;

    bool operator==(const Diagnostic &) const = default;
};

// One line of the form FILE:LINE[:COLUMN]: SEVERITY: TEXT, or the linker's FILE:LINE: undefined reference.
std::optional<Diagnostic> parse_diagnostic(std::string_view line);

// The place of a kernel's exception, whose message starts with FILE:LINE: and an absolute path. The text is
// the rest of the first line. A crash is placed at the innermost line of the kernel's own code.
std::optional<Diagnostic> place_of_failure(std::string_view message);

// Every compiler's or linker's message in `output`, in order.
std::vector<Diagnostic> parse_diagnostics(std::string_view output);

} // namespace danbi::launch
