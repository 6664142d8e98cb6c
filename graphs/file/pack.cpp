// Reads a manifest, and finds what is wrong with it whichever graph uses it. The checker judges ports,
// rates and values for each use.
#include "graphs/file/pack.h"

#include "graphs/file/decode.h"
#include "graphs/file/disk.h"
#include "graphs/file/refusal.h"
#include "graphs/file/toml_in.h"
#include "graphs/file/unread.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

bool names_generic_type(std::string_view type)
{
    return type == generic_type || element_type(type) == generic_type;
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
    for (Param &param : kernel.params) {
        respell_type(param.type, {});
        if (param.type.empty())
            param.type = literal_type(param.value);
    }
}

void check_kernel(const PackKernel &kernel, Pack &pack)
{
    const auto report = [&](const Element &element, std::string_view key, const std::string &fault) {
        if (!fault.empty())
            pack.problems.push_back({.message = fault, .position = element.where(key)});
    };
    const auto check_type = [&](const Element &element, const std::string &type) {
        if (type != generic_type && !item_size(type, pack.records))
            report(element, "type", fmt::format("unknown type '{}'", type));
    };

    report(kernel, "name", identifier_fault(kernel.name));
    if (find_name(pack.kernels, kernel.name) != &kernel)
        report(kernel, "name", fmt::format("another kernel is named '{}'", kernel.name));
    report(kernel, "function", identifier_fault(kernel.function));
    for_each_port(kernel, [&](const Port &port) {
        report(port, "name", name_fault(port.name, NameUse::kernel_field));
        check_type(port, port.type);
    });
    for (const PackBuffer &buffer : kernel.buffers) {
        report(buffer, "name", name_fault(buffer.name, NameUse::kernel_field));
        check_type(buffer, buffer.type);
    }
    for (const std::string &type : kernel.types)
        check_type(kernel, type);
    for (const Param &param : kernel.params) {
        report(param, {}, name_fault(param.name, NameUse::member));
        if (!is_param_type(param.type) && !names_generic_type(param.type))
            report(param, "type",
                   fmt::format("parameter '{}' needs a type: i64, f64, bool, string or an array "
                               "such as f32[]",
                               param.name));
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
    if (pack.written["name"] == Value(pack.name))
        mark_read(pack, "name");
    pack.problems = unread_problems(pack);

    for (Record &record : pack.records)
        for (Field &field : record.fields)
            respell_type(field.type, pack.records);
    for (PackKernel &kernel : pack.kernels) {
        fill_in(kernel, pack);
        check_kernel(kernel, pack);
    }
}

} // namespace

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
