#include "app/services/launch/link_faults.h"

#include "app/services/launch/children.h"
#include "app/services/launch/diagnostics.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace danbi::launch {
namespace {

// Gives nothing for any other line of the linker's.
std::string undefined_symbol(const std::string &line)
{
    static constexpr std::string_view quote = " to `";
    const std::size_t words = line.find("undefined reference");
    const std::size_t start = words == std::string::npos ? words : line.find(quote, words);
    if (start == std::string::npos)
        return {};
    return line.substr(start + quote.size(), line.rfind('\'') - start - quote.size());
}

// The messages about each undefined symbol.
using Uses = std::map<std::string, std::set<std::string>>;

void add_uses(Uses &uses, const std::string &linker_output)
{
    for (const Diagnostic &use : parse_diagnostics(linker_output))
        if (const auto symbol = uses.find(undefined_symbol(use.text));
            symbol != uses.end() && !use.file.ends_with(".gen.h"))
            symbol->second.insert(
                fmt::format("{}:{}: error: undefined reference to `{}': define it, or name its file in the "
                            "graph's `sources` or its library in `libraries`\n",
                            use.file, use.line, symbol->first));
}

// Only generated code calls a kernel's own function, so the fault is in the file that lacks it.
void add_missing_functions(Uses &uses, const graphs::Plan &plan, const codegen::KernelUnit &unit)
{
    for (const std::size_t index : unit.functions) {
        const std::string name = plan.functions[index].name + "_fire";
        for (auto &[symbol, messages] : uses)
            if (symbol == name || symbol.starts_with(name + '('))
                messages = {
                    fmt::format("{}:1: error: undefined reference to `{}': this file must define it\n",
                                unit.source.string(), name)};
    }
}

} // namespace

std::string located_link_faults(const std::string &linker_output, const graphs::Plan &plan,
                                const std::vector<codegen::KernelUnit> &units, const LinkAlone &link_alone)
{
    const std::vector<std::string> lines = split(linker_output, '\n');
    Uses uses;
    for (const std::string &line : lines)
        if (const std::string symbol = undefined_symbol(line); !symbol.empty())
            uses[symbol];
    if (uses.empty())
        return linker_output;

    for (const codegen::KernelUnit &unit : units)
        if (unit.pack.empty()) {
            add_uses(uses, link_alone(unit));
            add_missing_functions(uses, plan, unit);
        }
    std::string text;
    for (const auto &[symbol, messages] : uses)
        for (const std::string &message : messages)
            text += message;
    for (const std::string &line : lines) {
        const auto symbol = uses.find(undefined_symbol(line));
        const bool is_placed = symbol != uses.end() && !symbol->second.empty();
        if (!is_placed && line.find(": in function `") == std::string::npos &&
            !line.starts_with("collect2: "))
            text += line + '\n';
    }
    return text;
}

} // namespace danbi::launch
