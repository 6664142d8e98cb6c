#include "codegen/symbols.h"

#include "graphs/model/names.h"

#include <algorithm>
#include <array>

namespace danbi::codegen {
namespace {

// Whether PREFIX_init, or another of its names, may belong to a library that every program links.
bool belongs_to_a_library(std::string_view prefix)
{
    constexpr std::array<std::string_view, 5> names{"aio", "cnd", "mtx", "res", "sem"};
    constexpr std::array<std::string_view, 4> families{"danbi_", "hwloc_", "posix_", "pthread_"};
    return std::ranges::find(names, prefix) != names.end() ||
           std::ranges::any_of(families, [&](std::string_view family) { return prefix.starts_with(family); });
}

std::vector<std::string> declared_endings(const graphs::PlanFunction &function)
{
    std::vector<std::string> endings{"_kernel", "_fire", "_enter", "_init", "_finish", "_function"};
    if (!function.live_params.empty())
        endings.insert(endings.end(), {"_check_change", "_change"});
    for_each_port(function, [&](const graphs::PlanField &port, bool) {
        endings.push_back('_' + port.name + "_item");
        endings.push_back('_' + port.name + "_port");
    });
    return endings;
}

} // namespace

std::string Scope::claim_prefix(std::string_view wanted, const std::vector<std::string> &endings)
{
    std::string stem(wanted);
    std::ranges::replace_if(
        stem, [](char each) { return !graphs::is_identifier(std::string{'_', each}); }, '_');
    std::string prefix = stem;
    const auto is_taken = [&](const std::string &ending) { return taken_.contains(prefix + ending); };
    while (std::ranges::any_of(endings, is_taken))
        prefix = stem + '_' + std::to_string(2 + numbers_tried_[stem]++);
    for (const std::string &ending : endings)
        taken_.insert(prefix + ending);
    return prefix;
}

Symbols choose_symbols(const graphs::Plan &plan)
{
    Symbols symbols;
    for (const graphs::Record &record : plan.records)
        symbols.wiring.claim(record.name);
    for (const graphs::PlanFunction &function : plan.functions) {
        const std::string wanted =
            (belongs_to_a_library(function.unique_name) ? "own_" : "") + function.unique_name;
        symbols.prefixes.push_back(symbols.wiring.claim_prefix(wanted, declared_endings(function)));
    }
    return symbols;
}

} // namespace danbi::codegen
