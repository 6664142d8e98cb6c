// danbi kernels: the library kernels that a graph in the working directory can use.
#include "app/cli/commands.h"
#include "app/cli/library_text.h"
#include "app/cli/messages.h"
#include "app/services/launch/resources.h"
#include "graphs/file/pack_library.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::cli {
namespace {

using graphs::Pack;

// Leaves what `wanted` names: a pack, a kernel, or with "" all. Throws if it names nothing.
void narrow(std::vector<Pack> &packs, const std::string &wanted)
{
    std::vector<std::string> names;
    for (Pack &pack : packs) {
        names.push_back(pack.name);
        std::erase_if(pack.kernels, [&](const graphs::PackKernel &kernel) {
            const std::string &name = names.emplace_back(pack.name + '.' + kernel.name);
            return !wanted.empty() && wanted != pack.name && wanted != name && wanted != kernel.name;
        });
    }
    std::erase_if(packs, [&](const Pack &pack) { return pack.kernels.empty() && wanted != pack.name; });
    if (packs.empty() && !wanted.empty())
        throw Refusal("there is no pack or kernel '" + wanted + "'" +
                      graphs::did_you_mean(graphs::nearest_name(wanted, {names.begin(), names.end()})));
}

} // namespace

int kernels(const KernelsArguments &arguments)
{
    const std::string &wanted = arguments.name;
    std::vector<Pack> packs;
    for (const auto &pack :
         graphs::PackLibrary(launch::resources().packs).all(std::filesystem::current_path())) {
        const bool is_wanted = wanted.substr(0, wanted.find('.')) == pack->name;
        if (pack->problems.empty()) {
            packs.push_back(*pack);
        } else if (is_wanted || wanted.empty()) {
            for (const graphs::Problem &problem : pack->problems)
                say(graphs::to_string(problem));
            if (is_wanted)
                return bad_input;
            say_warning("the pack '" + pack->name + "' is broken, so its kernels are left out");
        }
    }
    narrow(packs, wanted);

    if (!arguments.search.empty()) {
        const std::string matches = match_list(packs, arguments.search);
        if (matches.empty())
            throw Refusal("no kernel is found by '" + arguments.search + "'");
        fmt::print("{}", matches);
        return success;
    }
    const bool is_one = packs.size() == 1 && packs[0].kernels.size() == 1 && wanted != packs[0].name;
    fmt::print("{}", arguments.json       ? library_json(packs)
                     : arguments.markdown ? library_markdown(packs)
                     : is_one             ? kernel_page(packs[0], packs[0].kernels[0])
                                          : kernel_list(packs));
    return success;
}

} // namespace danbi::cli
