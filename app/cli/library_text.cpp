#include "app/cli/library_text.h"

#include "graphs/file/pack_search.h"
#include "graphs/file/value_text.h"
#include "graphs/model/bounds.h"

#include <fmt/format.h>

#include <array>

namespace danbi::cli {
namespace {

using graphs::Pack;
using graphs::PackKernel;
using graphs::Value;

std::string value_text(const Value &value)
{
    std::string text;
    graphs::append_flat(text, value);
    return text;
}

// A port, a parameter or a buffer.
struct Row {
    std::string kind, name, type, detail, note;
};

std::string summary(const std::string &note)
{
    return note.substr(0, note.find('\n'));
}

std::string rate_text(const Value &rate)
{
    const std::string &text = rate.string();
    return rate.is_integer()        ? std::to_string(rate.integer())
           : text.starts_with("$(") ? text.substr(2, text.size() - 3)
                                    : text.substr(text.starts_with('$'));
}

void add_sentence(std::string &note, const std::string &sentence)
{
    note += (note.empty() ? "" : ". ") + sentence;
}

Row port_row(const char *kind, const graphs::PackPort &port)
{
    std::vector<std::string> details;
    for (const auto &[key, rate] :
         {std::pair{"count", &port.count}, {"pop", &port.pop}, {"peek", &port.peek}, {"push", &port.push}})
        if (!rate->is_none())
            details.push_back(fmt::format("{} {}", key, rate_text(*rate)));
    std::string note = port.note;
    if (!port.pad_before.is_none() || !port.pad_after.is_none())
        add_sentence(note, "Padded with zeros");
    if (port.max_channels.is_integer())
        add_sentence(note, port.max_channels.integer() == 1
                               ? "One channel only"
                               : fmt::format("At most {} channels", port.max_channels.integer()));
    return {kind, port.count.is_none() ? port.name : fmt::format("{0}0, {0}1...", port.name), port.type,
            fmt::to_string(fmt::join(details, ", ")), note};
}

Row param_row(const graphs::PackParam &param)
{
    std::string note = param.note;
    const auto add = [&](const std::string &sentence) { add_sentence(note, sentence); };
    if (!param.unit.empty())
        add("In " + param.unit);
    if (!param.choices.items().empty() && !param.names_a_type())
        add("One of " + graphs::choices_text(param));
    if (param.min.is_number() && param.max.is_number())
        add(fmt::format("From {} to {}", value_text(param.min), value_text(param.max)));
    else if (param.min.is_number() || param.max.is_number())
        add(param.min.is_number() ? "At least " + value_text(param.min) : "At most " + value_text(param.max));
    std::string detail = param.value.is_none() ? "required" : "= " + value_text(param.value);
    if (!param.follows.empty())
        detail = "= " + param.follows + (param.value.is_none() ? "" : ", or else " + value_text(param.value));
    return {param.fixed ? "fixed" : param.live ? "live" : "parameter", param.name, param.type, detail, note};
}

std::vector<Row> rows_of(const PackKernel &kernel)
{
    std::vector<Row> rows;
    rows.reserve(kernel.inputs.size() + kernel.outputs.size() + kernel.params.size() + kernel.buffers.size());
    for (const graphs::PackPort &port : kernel.inputs)
        rows.push_back(port_row("input", port));
    for (const graphs::PackPort &port : kernel.outputs)
        rows.push_back(port_row("output", port));
    for (const graphs::PackParam &param : kernel.params)
        rows.push_back(param_row(param));
    for (const graphs::PackBuffer &buffer : kernel.buffers)
        rows.push_back({"buffer", buffer.name, buffer.type, "", buffer.note});
    return rows;
}

std::string traits(const PackKernel &kernel)
{
    std::string text = fmt::format("A {} {} kernel.", kernel.parallel ? "parallel" : "sequential",
                                   kernel.is_block() ? "block" : "dynamic");
    if (kernel.clock)
        text += " Real time paces it.";
    if (kernel.is_generic())
        text += kernel.types.empty() ? " Takes any type."
                                     : fmt::format(" Types: {}.", fmt::join(kernel.types, ", "));
    if (!kernel.libraries.empty())
        text += fmt::format(" Links {}.", fmt::join(kernel.libraries, ", "));
    std::vector<std::string> presets;
    presets.reserve(kernel.presets.size());
    for (const graphs::PackPreset &preset : kernel.presets)
        presets.push_back(preset.name);
    if (!presets.empty())
        text += fmt::format(" The palette has it ready as {}.", fmt::join(presets, ", "));
    return text;
}

std::string settings_text(const graphs::PackPreset &preset)
{
    std::vector<std::string> settings;
    settings.reserve(preset.params.entries().size());
    for (const graphs::Entry &param : preset.params.entries())
        settings.push_back(param.key + " = " + value_text(param.value));
    return settings.empty() ? preset.note : fmt::format("with {}", fmt::join(settings, ", "));
}

std::string cell(const std::string &text, bool is_code = false)
{
    std::string escaped;
    for (const char each : text)
        escaped += each == '|' ? "\\|" : std::string(1, each == '\n' ? ' ' : each);
    return is_code && !text.empty() ? '`' + escaped + '`' : escaped;
}

std::string records_markdown(const Pack &pack)
{
    std::string text;
    for (const graphs::Record &record : pack.records) {
        std::vector<std::string> fields;
        fields.reserve(record.fields.size());
        for (const graphs::Field &field : record.fields)
            fields.push_back(fmt::format("`{} {}{}`", field.type, field.name,
                                         field.count ? fmt::format("[{}]", *field.count) : ""));
        text += fmt::format("\nThe record `{}` holds {}. {}\n", record.name, fmt::join(fields, ", "),
                            record.note);
    }
    return text;
}

} // namespace

std::string kernel_list(const std::vector<Pack> &packs)
{
    std::string text;
    for (const Pack &pack : packs) {
        text += fmt::format("{}{}: {}\n", text.empty() ? "" : "\n", pack.name, summary(pack.note));
        for (const PackKernel &kernel : pack.kernels)
            text += fmt::format("  {:24} {}\n", pack.name + '.' + kernel.name, summary(kernel.note));
    }
    return text;
}

std::string match_list(const std::vector<Pack> &packs, const std::string &words)
{
    std::vector<const Pack *> all;
    all.reserve(packs.size());
    for (const Pack &pack : packs)
        all.push_back(&pack);
    std::string text;
    for (const auto &[pack, kernel, preset] : graphs::search_packs(all, words))
        text += fmt::format("{:24} {}\n", pack->name + '.' + kernel->name,
                            preset ? settings_text(*preset) : summary(kernel->note));
    return text;
}

std::string kernel_page(const Pack &pack, const PackKernel &kernel)
{
    std::string text =
        fmt::format("{}.{}\n\n{}\n\n{}\n\n", pack.name, kernel.name, kernel.note, traits(kernel));
    const std::vector<Row> rows = rows_of(kernel);
    std::array<std::size_t, 2> widths{};
    for (const Row &row : rows)
        widths = {std::max(widths[0], row.name.size()), std::max(widths[1], row.type.size())};
    for (const Row &row : rows) {
        text += fmt::format("  {:9}  {:{}}  {:{}}  {}", row.kind, row.name, widths[0], row.type, widths[1],
                            row.detail);
        text.erase(text.find_last_not_of(' ') + 1);
        text += row.note.empty() ? "\n" : fmt::format("\n{:15}{}\n", "", row.note);
    }
    return text + fmt::format("\nSource: {}\n", (pack.folder / kernel.source).string());
}

std::string library_markdown(const std::vector<Pack> &packs)
{
    std::string text;
    for (const Pack &pack : packs) {
        text += fmt::format("{}# {}\n\n{}\n{}\n| Kernel | Does |\n|---|---|\n", text.empty() ? "" : "\n",
                            pack.name, pack.note, records_markdown(pack));
        for (const PackKernel &kernel : pack.kernels)
            text += fmt::format("| [`{0}.{1}`](#{0}{1}) | {2} |\n", pack.name, kernel.name,
                                cell(summary(kernel.note)));
        for (const PackKernel &kernel : pack.kernels) {
            text += fmt::format("\n## {}.{}\n\n{}\n\n{}\n\n", pack.name, kernel.name, kernel.note,
                                traits(kernel));
            text += "| | Name | Type | Rate or default | Meaning |\n|---|---|---|---|---|\n";
            for (const Row &row : rows_of(kernel))
                text += fmt::format("| {} | {} | {} | {} | {} |\n", row.kind, cell(row.name, true),
                                    cell(row.type, true), cell(row.detail, true), cell(row.note));
        }
    }
    return text;
}

} // namespace danbi::cli
