// danbi upgrade: rewrites graphs and manifests of an older format in the present one.
#include "graphs/file/upgrade.h"
#include "app/cli/commands.h"
#include "app/cli/messages.h"

#include <fmt/core.h>

namespace danbi::cli {

int upgrade(const std::vector<std::string> &files)
{
    int status = success;
    for (const std::string &file : files) {
        const graphs::Upgrade result = graphs::upgrade_file(file);
        if (result.problem)
            status = bad_input;
        say(result.problem      ? graphs::to_string(*result.problem)
            : result.is_changed ? fmt::format("{} is now in format {}", file, graphs::file_format)
                                : fmt::format("{} was in format {} already", file, graphs::file_format));
    }
    return status;
}

} // namespace danbi::cli
