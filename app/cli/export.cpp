// danbi export: writes a graph as a C project of its own.
#include "codegen/export.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/toolchain.h"

#include <fmt/core.h>

namespace danbi::cli {

int export_to(RunArguments arguments, const std::string &folder, bool as_library)
{
    PortFlags &ports = arguments.ports;
    if (as_library && !(ports.inputs.empty() && ports.outputs.empty()))
        throw Refusal("a library's host pushes and pops at its ports, so --input and --output do not apply");
    ports.is_for_export = true;
    const Runnable loaded =
        load_runnable(arguments.graph, {}, Purpose::inspection, as_library ? nullptr : &ports);
    const launch::Resources &resources = launch::resources();
    const auto result = codegen::export_project(
        loaded.plan, loaded.files, folder, {resources.runtime_source, resources.license, resources.libraries},
        as_library ? codegen::Product::library : codegen::Product::program, loaded.port_entries);
    if (!result.error.empty())
        throw Refusal(result.error);
    const std::filesystem::path build = std::filesystem::path(folder) / "build";
    for (const std::string &file : result.kept)
        say("Kept your edits to " + (build.parent_path() / file).string());
    say(fmt::format("Exported. To build {}:\n  make -j{} -C {}", (build / result.program).string(),
                    launch::usable_cores(), codegen::shell_word(folder)));
    if (const std::string needs = codegen::python_needs(loaded.plan); !needs.empty())
        say(needs);
    return success;
}

} // namespace danbi::cli
