#include "app/services/history/recording.h"

#include "app/services/history/run_json.h"
#include "app/services/launch/toolchain.h"
#include "codegen/content_hash.h"
#include "runtime/src/base/sizes.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <set>

#include <sys/utsname.h>
#include <unistd.h>

namespace danbi::history {
namespace {

namespace fs = std::filesystem;

std::string cpu_name()
{
    std::ifstream cpus("/proc/cpuinfo");
    for (std::string line; std::getline(cpus, line) && !line.empty();)
        if (const std::size_t colon = line.find(": "); line.starts_with("model name") && colon != line.npos)
            return line.substr(colon + 2);
    return {};
}

std::vector<Parameter> parameters_of(const graphs::Plan &plan, const std::vector<std::string> &overrides)
{
    const auto split = [](const std::string &assignment, bool given) {
        const std::size_t equals = assignment.find('=');
        return Parameter{assignment.substr(0, equals), assignment.substr(equals + 1), given};
    };
    std::vector<Parameter> parameters;
    for (const std::string &assignment : codegen::default_values(plan))
        parameters.push_back(split(assignment, false));
    for (const std::string &assignment : overrides) {
        const Parameter given = split(assignment, true);
        const auto found = std::ranges::find(parameters, given.name, &Parameter::name);
        (found == parameters.end() ? parameters.emplace_back() : *found) = given;
    }
    return parameters;
}

std::vector<Source> sources_of(const graphs::Plan &plan)
{
    std::set<fs::path> seen;
    std::vector<Source> sources;
    for (const graphs::PlanFunction &function : plan.functions)
        if (function.pack.empty() && seen.insert(function.source).second)
            sources.push_back({function.source.lexically_relative(plan.folder),
                               codegen::hash_file(function.source).value_or("")});
    return sources;
}

} // namespace

std::optional<std::uint64_t> size_to_keep()
{
    const char *variable = std::getenv("DANBI_HISTORY");
    const std::string_view setting = variable ? variable : "";
    if (setting.empty() || setting == "on")
        return History::default_bytes;
    if (setting == "off" || setting == "0")
        return std::nullopt;
    // A bare "1" means "on" to some, and must not cost them all their runs.
    if (const auto size = runtime::parse_size(setting); size && *size >= 1024)
        return size;
    throw Error(fmt::format("DANBI_HISTORY takes on, off, or a size such as 200M, not '{}'", setting));
}

Machine this_machine()
{
    utsname system{};
    uname(&system);
    return {.host = system.nodename,
            .cpu = cpu_name(),
            .cpus = static_cast<int>(launch::usable_cores()),
            .memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
            .system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
            .compiler = fmt::to_string(fmt::join(launch::c_compiler(), " ")),
            .version = DANBI_VERSION};
}

RunSetup describe_run(const fs::path &graph, const graphs::Plan &plan,
                      const std::vector<codegen::GeneratedFile> &files,
                      const std::vector<std::string> &overrides, std::vector<std::string> flags)
{
    std::error_code ignored;
    RunSetup setup{.started = std::time(nullptr),
                   .name = plan.name,
                   .graph = graph_key(graph),
                   .folder = fs::current_path(ignored),
                   .parameters = parameters_of(plan, overrides),
                   .flags = std::move(flags),
                   .sources = sources_of(plan)};
    for (const auto &[name, text] : files)
        setup.files.push_back({name, text});
    return setup;
}

std::string opening_line(const RunSetup &setup)
{
    return setup_json(setup, this_machine()) + '\n';
}

RunId record(const History &history, std::string_view lines)
{
    const std::size_t end = lines.find('\n');
    RunSetup setup;
    Machine machine;
    if (end == lines.npos || !read_setup(lines.substr(0, end), setup, machine))
        throw Error("this is not what `danbi run` leaves for its recorder");
    lines.remove_prefix(end + 1);
    const std::string_view statistics = lines.substr(0, std::min(lines.find('\n'), lines.size() - 1) + 1);
    setup.changes = lines.substr(statistics.size());
    return history.add(setup, machine, statistics, size_to_keep().value_or(UINT64_MAX));
}

} // namespace danbi::history
