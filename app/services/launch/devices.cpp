#include "app/services/launch/devices.h"

#include "app/services/launch/invocation.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/toolchain.h"
#include "graphs/analysis/check.h"
#include "graphs/file/private_folder.h"
#include "graphs/file/reader.h"
#include "runtime/src/base/child_process.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace danbi::launch {
namespace {

// The list goes to a file, since drivers print to both standard streams.
constexpr std::string_view lister_graph = R"(format = 2
params.output = ""
kernel = [{{ name = "list", use = "{}.{}" }},
          {{ name = "write", use = "io.write", type = "u8", params.path = "$output" }}]
queue = [{{ from = "list.out", to = "write.in" }}]
)";

graphs::Plan lister_plan(const graphs::Pack &pack, const std::string &lister,
                         const std::filesystem::path &folder)
{
    const graphs::ReadResult read = graphs::read_graph(fmt::format(lister_graph, pack.name, lister));
    graphs::CheckContext context(folder / "devices.danbi", resources().packs);
    graphs::CheckResult checked =
        read.graph ? graphs::check(*read.graph, context) : graphs::CheckResult{.problems = {read.problem}};
    if (!checked.plan)
        throw std::runtime_error(
            fmt::format("{}.{} cannot list devices, as lines on an output 'out' of u8: {}", pack.name, lister,
                        checked.problems.front().message));
    return std::move(*checked.plan);
}

} // namespace

std::vector<Device> run_lister(const graphs::Pack &pack, const std::string &lister,
                               const std::filesystem::path &folder, const BuildOptions &options)
{
    const graphs::Plan plan = lister_plan(pack, lister, folder);
    const graphs::TemporaryFolder scratch(graphs::TemporaryFolder::free_name("danbi-devices-"));
    const std::filesystem::path file = scratch.path / "list";
    const std::vector<std::string> params{"output=" + file.string()};
    CommandLine command = invocation(build_program(plan, options), plan, {}, params);
    append(command, {"--quiet", "--workers", "1"});
    const pid_t child = child_process::start(
        command, {.descriptors = {{child_process::null_device, STDIN_FILENO}, {STDERR_FILENO, STDOUT_FILENO}},
                  .parent_death_signal = SIGKILL});
    if (child < 0 || child_process::wait_for(child) != 0)
        throw std::runtime_error(fmt::format("{}.{} has failed", pack.name, lister));

    std::vector<Device> devices;
    std::ifstream lines(file);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t tab = line.find('\t');
        if (!line.empty() && tab != 0)
            devices.push_back({.value = line.substr(0, tab),
                               .label = tab == std::string::npos ? line : line.substr(tab + 1)});
    }
    return devices;
}

std::string devices_json(const std::vector<Device> &devices)
{
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const auto &[kernel, parameter, value, label] : devices)
        list.push_back({{"kernel", kernel}, {"parameter", parameter}, {"value", value}, {"label", label}});
    return list.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::optional<std::vector<Device>> parse_devices(std::string_view json)
{
    try {
        std::vector<Device> devices;
        const nlohmann::json list = nlohmann::json::parse(json);
        for (const nlohmann::json &each : list.get_ref<const nlohmann::json::array_t &>())
            devices.push_back({each.at("kernel"), each.at("parameter"), each.at("value"), each.at("label")});
        return devices;
    } catch (const nlohmann::json::exception &) {
        return std::nullopt;
    }
}

} // namespace danbi::launch
