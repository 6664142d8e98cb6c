// Files are compared by what they are, so no link or other spelling of a path gets past.
#include "app/cli/overwriting.h"

#include "app/cli/messages.h"
#include "codegen/includes.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <sys/stat.h>

namespace danbi::cli {
namespace {

namespace fs = std::filesystem;

using Identity = std::pair<dev_t, ino_t>;

// Only a regular file has anything to lose.
std::optional<Identity> identity_of(const fs::path &file)
{
    struct stat status;
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
    return Identity{status.st_dev, status.st_ino};
}

struct Use {
    std::string kernel;
    fs::path file;
    bool is_guarded = false; // the io pack keeps its own files apart, in an export too
};

struct Role {
    std::string words; // that follow the file's name in a message
    bool is_guarded = false;
};

struct Uses {
    std::vector<Use> written, read;
};

// What each string parameter names, if it is taken for a path.
std::map<std::string, fs::path> files_named(const graphs::Plan &plan, std::span<const std::string> params)
{
    std::map<std::string, fs::path> files;
    const auto set = [&](const std::string &name, const std::string &value, const fs::path &folder) {
        files[name] = value.empty() || value == "-" ? fs::path() : folder / value;
    };
    for (const graphs::PlanParam &param : plan.params)
        set(param.name, param.value.string(), plan.folder);
    for (const std::string &assignment : params)
        if (const std::size_t equals = assignment.find('='); equals != std::string::npos)
            set(assignment.substr(0, equals), assignment.substr(equals + 1), {});
    return files;
}

Uses uses_of(const graphs::Plan &plan, std::span<const std::string> params)
{
    std::map<std::string, fs::path> files = files_named(plan, params);
    Uses uses;
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        const graphs::PlanFunction &function = plan.functions[kernel.function];
        const bool is_sink = function.outputs.empty() && !function.inputs.empty();
        for (std::size_t i = 0; i < function.params.size(); ++i) {
            const std::string &name = function.params[i].name;
            if (!graphs::is_path_param(name))
                continue;
            const bool writes = name == "output_path" || (name == "path" && is_sink);
            (writes ? uses.written : uses.read)
                .push_back(
                    {kernel.name, files[kernel.params[i].name], function.pack == "io" && name == "path"});
        }
    }
    return uses;
}

std::multimap<Identity, Role> files_to_keep(const fs::path &graph, const graphs::CheckResult &checked,
                                            const std::vector<Use> &read)
{
    const graphs::Plan &plan = *checked.plan;
    std::multimap<Identity, Role> kept;
    const auto keep = [&](const fs::path &file, const std::string &words, bool is_guarded = false) {
        if (const auto identity = identity_of(file))
            kept.emplace(*identity, Role{words, is_guarded});
    };
    keep(graph, "the graph itself");
    for (const fs::path &file : checked.files)
        keep(file, "a source of the graph");
    std::set<fs::path> sources;
    for (const graphs::PlanFunction &function : plan.functions)
        if (sources.insert(function.source).second)
            for (const fs::path &file : codegen::with_included_files(function.source))
                keep(file, "a source of the graph");
    for (const graphs::PlanBuffer &buffer : plan.buffers)
        keep(plan.folder / buffer.file,
             fmt::format("both an input and an output: it holds the buffer '{}'", buffer.name), true);
    for (const Use &use : read)
        keep(use.file, fmt::format("both an input and an output: '{}' reads it", use.kernel), use.is_guarded);
    return kept;
}

} // namespace

std::string overwriting_fault(const fs::path &graph, const graphs::CheckResult &checked,
                              std::span<const std::string> params)
{
    Uses uses = uses_of(*checked.plan, params);
    std::erase_if(uses.written, [](const Use &use) { return !identity_of(use.file); });
    if (uses.written.empty())
        return {};
    const auto kept = files_to_keep(graph, checked, uses.read);
    for (const Use &use : uses.written) {
        const auto [first, last] = kept.equal_range(identity_of(use.file).value_or(Identity()));
        const auto found = std::find_if(
            first, last, [&](const auto &each) { return !(use.is_guarded && each.second.is_guarded); });
        if (found != last || use.file.extension() == ".danbi")
            return fmt::format("{} is {}, and '{}' would overwrite it; name another output", shown(use.file),
                               found != last ? found->second.words : "a graph", use.kernel);
    }
    return {};
}

} // namespace danbi::cli
