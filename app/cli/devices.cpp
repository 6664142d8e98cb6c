// danbi devices: the speakers, microphones and radios that library kernels could use now.
#include "app/services/launch/devices.h"

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/services/debug_client/reports.h"
#include "app/services/launch/resources.h"
#include "graphs/file/pack_library.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

#include <map>

namespace danbi::cli {
namespace {

struct DeviceParam {
    std::shared_ptr<const graphs::Pack> pack;
    std::string kernel, name, lister;
};

// Listing runs a pack's code, so a pack that is not built in must be named.
std::vector<DeviceParam> device_params(const std::string &wanted)
{
    const std::filesystem::path &built_in = launch::resources().packs;
    std::vector<DeviceParam> params;
    std::vector<std::string> names;
    for (const auto &pack : graphs::PackLibrary(built_in).all(std::filesystem::current_path())) {
        std::error_code ignored;
        const bool is_built_in = std::filesystem::equivalent(pack->folder, built_in / pack->name, ignored);
        for (const graphs::PackKernel &kernel : pack->kernels)
            for (const graphs::PackParam &param : kernel.params) {
                if (param.devices.empty())
                    continue;
                const std::string &name = names.emplace_back(pack->name + '.' + kernel.name);
                if (wanted.empty() ? is_built_in : wanted == name || wanted == pack->name)
                    params.push_back({pack, name, param.name, param.devices});
            }
    }
    if (params.empty() && !wanted.empty())
        throw Refusal("there is no pack or kernel '" + wanted + "' that takes a device" +
                      graphs::did_you_mean(graphs::nearest_name(wanted, {names.begin(), names.end()})));
    return params;
}

std::string device_text(const DeviceParam &param, const std::vector<launch::Device> &devices)
{
    debug_client::Rows rows;
    for (const launch::Device &device : devices)
        rows.push_back({device.value, device.label});
    return fmt::format("{}, {}:\n{}\n", param.kernel, param.name,
                       rows.empty() ? "  none" : debug_client::table_text(rows, "ll", "  "));
}

} // namespace

int devices(const KernelsArguments &arguments)
{
    end_when_interrupted();
    std::map<std::string, std::optional<std::vector<launch::Device>>> listed; // Kernels may share a lister.
    std::vector<launch::Device> all;
    int status = success;
    for (const DeviceParam &param : device_params(arguments.name)) {
        auto [entry, is_new] = listed.try_emplace(param.pack->name + '.' + param.lister);
        try {
            if (is_new)
                entry->second = launch::run_lister(*param.pack, param.lister, std::filesystem::current_path(),
                                                   build_options({.quiet = true}));
        } catch (const std::runtime_error &fault) {
            say_error(param.kernel + ": " + fault.what());
            status = bad_input;
        }
        if (!entry->second)
            continue;
        for (const launch::Device &device : *entry->second)
            all.push_back({param.kernel, param.name, device.value, device.label});
        if (!arguments.json)
            fmt::print("{}", device_text(param, *entry->second));
    }
    if (arguments.json)
        fmt::print("{}", launch::devices_json(all));
    return status;
}

} // namespace danbi::cli
