#include "app/studio/document/fitting.h"

#include "app/studio/document/editing.h"
#include "app/studio/document/knobs.h"
#include "graphs/file/pack_faults.h"
#include "graphs/file/pack_types.h"
#include "graphs/model/lookup.h"

namespace danbi::studio {
namespace {

using graphs::PackKernel;
using graphs::PackPort;

// Gives the value of a parameter that names a type, such as flow.convert's `to`.
std::string named_type(const graphs::Kernel &kernel, const PackKernel &library, const std::string &name)
{
    const graphs::Param *given = graphs::find_name(kernel.params, name);
    const graphs::PackParam *declared = graphs::find_name(library.params, name);
    const std::string type = given ? given->value.string() : declared ? declared->value.string() : "";
    return name == "type" || type == graphs::generic_type ? kernel.type : type;
}

bool has_port_for(const graphs::Kernel &kernel, const PackKernel &library, const std::vector<PackPort> &ports,
                  const std::string &wire)
{
    return wire.empty() || std::ranges::any_of(ports, [&](const PackPort &port) {
               const auto open = graphs::open_type(port.type);
               return (open ? open->given(named_type(kernel, library, open->name)) : port.type) == wire;
           });
}

void choose_item_type(graphs::Kernel &kernel, const PackKernel &library, const std::string &preferred,
                      const WireTypes &wires)
{
    std::vector<std::string> types{preferred, std::string(default_item_type), wires.input, wires.output};
    types.insert(types.end(), library.types.begin(), library.types.end());
    std::erase_if(types, [&](const std::string &type) {
        return type.empty() || (!library.types.empty() && std::ranges::count(library.types, type) == 0);
    });
    const auto merit = [&](const std::string &type) {
        kernel.type = type;
        return 2 * int{has_port_for(kernel, library, library.inputs, wires.input)} +
               int{has_port_for(kernel, library, library.outputs, wires.output)};
    };
    const std::string best = *std::ranges::max_element(types, {}, merit);
    kernel.type = best;
}

void choose_output_type(graphs::Kernel &kernel, const PackKernel &library, const std::string &wire)
{
    for (const PackPort &port : library.outputs) {
        const auto open = graphs::open_type(port.type);
        const graphs::PackParam *param = open ? graphs::find_name(library.params, open->name) : nullptr;
        if (param && !has_port_for(kernel, library, library.outputs, wire) && open->derivation.empty() &&
            !graphs::find_name(kernel.params, param->name) && graphs::limit_fault(*param, wire).empty())
            set_kernel_value(kernel, param->name, wire);
    }
}

} // namespace

void set_up_kernel(graphs::Kernel &kernel, const PackKernel &library, const graphs::PackPreset *preset,
                   const WireTypes &wires)
{
    // A value's comments and its place belong to the manifest.
    if (preset)
        for (const graphs::Entry &entry : preset->params.entries())
            set_kernel_value(kernel, entry.key, entry.value.spelled({}));
    if (library.is_generic())
        choose_item_type(kernel, library, preset ? preset->type : "", wires);
    choose_output_type(kernel, library, wires.output);
}

} // namespace danbi::studio
