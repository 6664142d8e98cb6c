// Manifests for other programs: `danbi kernels --json`.
#include "app/cli/library_text.h"

#include "graphs/file/keys.h"

#include <nlohmann/json.hpp>

namespace danbi::cli {
namespace {

using graphs::Value;
using Json = nlohmann::ordered_json;

template <class Items, class Convert>
Json list_of(const Items &items, const Convert &convert)
{
    Json list = Json::array();
    for (const auto &item : items)
        list.push_back(convert(item));
    return list;
}

Json value_json(const Value &value)
{
    return value.is_bool()      ? Json(value.boolean())
           : value.is_integer() ? Json(value.integer())
           : value.is_real()    ? Json(value.real())
           : value.is_string()  ? Json(value.string())
           : value.is_array()   ? list_of(value.items(), value_json)
                                : Json();
}

template <class Field>
Json field_json(const Field &field, std::initializer_list<std::pair<const char *, Value>> optional = {})
{
    Json json{{"name", field.name}, {"type", field.type}, {"note", field.note}};
    for (const auto &[key, value] : optional)
        if (!value.is_none())
            json[key] = value_json(value);
    return json;
}

// Gives none for a key that has its default, so that it is left out.
Value unless_blank(const Value &value)
{
    return value == Value("") || value == Value(false) ? Value() : value;
}

Json port_json(const graphs::PackPort &port)
{
    Json json = field_json(port);
    graphs::for_each_key(port, [&](std::string_view key, const Value &value) {
        if (!unless_blank(value).is_none())
            json[key] = value_json(value);
    });
    return json;
}

Json param_json(const graphs::PackParam &param)
{
    Json json = field_json(param, {{"value", param.value},
                                   {"min", param.min},
                                   {"max", param.max},
                                   {"fixed", param.fixed},
                                   {"live", param.live},
                                   {"devices", unless_blank(param.devices)},
                                   {"follows", unless_blank(param.follows)},
                                   {"frequency", unless_blank(param.frequency)},
                                   {"unit", unless_blank(param.unit)},
                                   {"applies", unless_blank(param.applies)},
                                   {"advanced", unless_blank(param.advanced)}});
    if (!param.choices.items().empty())
        json["choices"] = value_json(param.choices);
    return json;
}

Json preset_json(const graphs::PackPreset &preset)
{
    Json params = Json::object();
    for (const graphs::Entry &param : preset.params.entries())
        params[param.key] = value_json(param.value);
    Json json{
        {"name", preset.name}, {"note", preset.note}, {"keywords", preset.keywords}, {"params", params}};
    if (!preset.type.empty())
        json["type"] = preset.type;
    return json;
}

Json kernel_json(const graphs::PackKernel &kernel)
{
    return {{"name", kernel.name},
            {"note", kernel.note},
            {"source", kernel.source},
            {"form", kernel.is_block() ? "block" : "dynamic"},
            {"parallel", kernel.parallel},
            {"clock", kernel.clock},
            {"generic", kernel.is_generic()},
            {"types", kernel.types},
            {"libraries", kernel.libraries},
            {"inputs", list_of(kernel.inputs, port_json)},
            {"outputs", list_of(kernel.outputs, port_json)},
            {"params", list_of(kernel.params, param_json)},
            {"buffers", list_of(kernel.buffers, [](const auto &buffer) { return field_json(buffer); })},
            {"keywords", kernel.keywords},
            {"presets", list_of(kernel.presets, preset_json)}};
}

Json pack_json(const graphs::Pack &pack)
{
    return {{"name", pack.name},
            {"note", pack.note},
            {"folder", pack.folder.string()},
            {"kernels", list_of(pack.kernels, kernel_json)}};
}

} // namespace

std::string library_json(const std::vector<graphs::Pack> &packs)
{
    const Json all{{"format", 1}, {"packs", list_of(packs, pack_json)}};
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace danbi::cli
