// The devices that a library kernel could use now. Finding them runs a pack's code, so the editor asks the
// `danbi` command, as a child process.
#pragma once

#include "app/services/launch/build.h"
#include "graphs/file/pack.h"

#include <optional>

namespace danbi::launch {

struct Device {
    std::string kernel;    // This is a name such as "audio.play".
    std::string parameter; // Setting this to `value` chooses the device.
    std::string value;
    std::string label;

    bool operator==(const Device &) const = default;
};

// Builds and runs the pack's kernel `lister`, as a graph in `folder` would, and gives each device's value and
// label. Throws std::runtime_error if a library is missing or the kernel fails.
std::vector<Device> run_lister(const graphs::Pack &pack, const std::string &lister,
                               const std::filesystem::path &folder, const BuildOptions &options);

std::string devices_json(const std::vector<Device> &devices);

// Reads what `danbi devices --json` prints.
std::optional<std::vector<Device>> parse_devices(std::string_view json);

} // namespace danbi::launch
