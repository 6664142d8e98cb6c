#include "codegen/fusion.h"

#include "codegen/includes.h"
#include "graphs/file/disk.h"
#include "graphs/model/language.h"

#include <algorithm>
#include <array>
#include <map>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

struct SourceFacts {
    bool is_small = false, keeps_float_mode = false;
};

// Code can change the floating-point mode only by assembly, by a built-in function, or through a header other
// than these.
bool may_change_float_mode(std::string_view text)
{
    constexpr auto harmless = std::to_array<std::string_view>(
        {"assert.h", "complex.h", "ctype.h",    "errno.h",  "float.h",     "inttypes.h", "limits.h",
         "math.h",   "signal.h",  "stdalign.h", "stdarg.h", "stdatomic.h", "stdbool.h",  "stddef.h",
         "stdint.h", "stdio.h",   "stdlib.h",   "string.h", "tgmath.h",    "time.h",     "unistd.h"});
    for (std::size_t at = 0; (at = text.find("include", at)) != text.npos;) {
        at = std::min(text.find_first_not_of(" \t", at + std::size("include") - 1), text.size());
        const std::string_view name = text.substr(at, text.find_first_of(">\n", at) - at);
        if (name.starts_with('<') && !name.starts_with("<danbi/") &&
            std::ranges::count(harmless, name.substr(1)) == 0)
            return true;
    }
    constexpr auto signs =
        std::to_array<std::string_view>({"asm(", "asm ", "__asm", "__builtin_ia32", "__builtin_aarch64",
                                         "fenv", "feset", "feenable", "intrin.h"});
    return std::ranges::any_of(signs, [&](std::string_view sign) { return text.find(sign) != text.npos; });
}

// Only C is compiled into loops, since an exception must not leave a loop in the middle of a lap.
SourceFacts facts_of(const fs::path &source, std::span<const fs::path> include_folders)
{
    constexpr std::uintmax_t most_small_bytes = 20 << 10, most_read_bytes = 1 << 20;
    std::error_code error;
    if (graphs::language_of(source) != graphs::Language::c || !fs::is_regular_file(source, error) ||
        fs::file_size(source, error) > most_read_bytes)
        return {};
    std::uintmax_t bytes = 0;
    for (const fs::path &file : with_included_files(source, include_folders)) {
        bytes += fs::file_size(file, error);
        std::string cause;
        const auto text = bytes > most_read_bytes || error ? std::nullopt : graphs::read_file(file, cause);
        if (!text || may_change_float_mode(*text))
            return {};
    }
    return {bytes <= most_small_bytes, true};
}

} // namespace

Fusion choose_fusion(const graphs::Plan &plan)
{
    std::map<fs::path, SourceFacts> files;
    std::vector<const SourceFacts *> known(plan.functions.size());
    const auto facts = [&](std::size_t function) {
        if (!known[function]) {
            const auto [place, is_new] = files.try_emplace(plan.functions[function].source);
            known[function] =
                &(is_new ? place->second = facts_of(place->first, plan.include_folders) : place->second);
        }
        return *known[function];
    };
    // The kernels of a loop run in one floating-point mode, so none may have its own.
    graphs::Loops found = find_loops(plan, [&](std::size_t function) {
        return facts(function).is_small && facts(function).keeps_float_mode;
    });

    Fusion fusion{.is_inlined = std::vector<bool>(plan.functions.size())};
    for (std::size_t i = 0; i < plan.kernels.size(); ++i) {
        const std::size_t function = plan.kernels[i].function;
        fusion.only_copies.push_back(found.in_cycle[i] && only_copies(plan.functions[function]));
        fusion.keeps_float_mode.push_back(found.in_cycle[i] && facts(function).keeps_float_mode);
    }

    // A cycle gains a hundredfold, and a chain perhaps twofold, so chains get less of the compiler's time.
    constexpr std::size_t most_steps_with_cycles = 128, most_steps_with_chains = 32;
    std::size_t steps = 0;
    for (graphs::Loop &loop : found.loops) {
        const auto code = std::ranges::find(fusion.codes, loop.shape, &graphs::Loop::shape);
        const bool is_new = code == fusion.codes.end();
        if (is_new && steps + loop.shape.steps.size() >
                          (loop.shape.is_cycle ? most_steps_with_cycles : most_steps_with_chains))
            continue;
        fusion.groups.push_back({static_cast<std::size_t>(code - fusion.codes.begin()), loop.kernels});
        if (!is_new)
            continue;
        steps += loop.shape.steps.size();
        for (const graphs::LoopMember &member : loop.shape.members)
            fusion.is_inlined[member.function] = !only_copies(plan.functions[member.function]);
        fusion.codes.push_back(std::move(loop));
    }
    return fusion;
}

} // namespace danbi::codegen
