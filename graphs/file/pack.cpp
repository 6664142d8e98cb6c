// Reads a manifest, and fills in what it leaves out.
#include "graphs/file/pack.h"

#include "graphs/file/decode.h"
#include "graphs/file/disk.h"
#include "graphs/file/pack_faults.h"
#include "graphs/file/pack_types.h"
#include "graphs/file/refusal.h"
#include "graphs/file/toml_in.h"
#include "graphs/file/unread.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"
#include "graphs/model/uses.h"

namespace danbi::graphs {

namespace {

bool names_generic_type(std::string_view type)
{
    const auto open = open_type(type);
    return open && open->name == "type";
}

void fill_in(PackKernel &kernel, const Pack &pack)
{
    if (kernel.function.empty())
        kernel.function = to_identifier(pack.name + '_' + kernel.name);
    if (kernel.source.empty())
        kernel.source = kernel.name + ".c";
    kernel.libraries.insert(kernel.libraries.end(), pack.libraries.begin(), pack.libraries.end());

    for_each_port(kernel, [&](Port &port) { respell_type(port.type, pack.records); });
    for (std::string &type : kernel.types)
        respell_type(type, pack.records);
    for (PackBuffer &buffer : kernel.buffers)
        respell_type(buffer.type, pack.records);
    for (PackPreset &preset : kernel.presets)
        respell_type(preset.type, pack.records);
    kernel.lists_devices = std::ranges::any_of(pack.kernels, [&](const PackKernel &other) {
        return std::ranges::count(other.params, kernel.name, &PackParam::devices) > 0;
    });
    for (PackParam &param : kernel.params) {
        respell_type(param.type, {});
        if (param.type.empty())
            param.type = literal_type(param.value);
        param.fixed |= param.value_type() != param.type;
    }
}

void read_manifest(Pack &pack)
{
    std::string cause;
    const auto bytes = read_file(pack.manifest(), cause);
    if (!bytes)
        throw Refusal{"cannot read the manifest: " + cause};
    decode(parse_document(*bytes), pack);
    mark_read(pack, "format");
    if (pack.written["built_in"].is_bool())
        mark_read(pack, "built_in");
    if (pack.written["name"] == Value(pack.name))
        mark_read(pack, "name");
    pack.problems = unread_problems(pack);

    for (Record &record : pack.records)
        for (Field &field : record.fields)
            respell_type(field.type, pack.records);
    for (PackKernel &kernel : pack.kernels)
        fill_in(kernel, pack);
    for (const PackKernel &kernel : pack.kernels)
        check_pack_kernel(kernel, pack);
}

} // namespace

std::string PackParam::value_type() const
{
    return names_a_type() || type == "expression" ? "string" : type;
}

bool PackKernel::is_block() const
{
    return std::ranges::any_of(inputs, has_rate) || std::ranges::any_of(outputs, has_rate);
}

const PackPort *PackKernel::find_port(std::string_view port) const
{
    const std::string_view stem = port.substr(0, port.find_last_not_of("0123456789") + 1);
    const PackPort *found = nullptr;
    for_each_port(*this, [&](const PackPort &each) {
        if (each.name == (each.count.is_none() ? port : stem))
            found = &each;
    });
    return found;
}

bool PackKernel::is_generic() const
{
    const auto any_generic = [](const auto &list) {
        return std::ranges::any_of(list, [](const auto &each) { return names_generic_type(each.type); });
    };
    return !types.empty() || any_generic(inputs) || any_generic(outputs) || any_generic(params) ||
           any_generic(buffers);
}

Pack load_pack(const std::filesystem::path &folder)
{
    Pack pack;
    pack.folder = folder.has_filename() ? folder : folder.parent_path();
    pack.name = pack.folder.filename().string();
    try {
        read_manifest(pack);
    } catch (const Refusal &refusal) {
        pack.problems.push_back(refusal.in({}));
    }
    for (Problem &problem : pack.problems)
        problem = {
            .message = problem.message, .file = pack.manifest().string(), .position = problem.position};
    if (!pack.problems.empty())
        pack.kernels.clear();
    return pack;
}

} // namespace danbi::graphs
