// Lists the new elements, the packs' kernels and the neighbouring subgraphs.
#include "app/studio/document/palette.h"

#include "app/studio/document/document.h"
#include "app/studio/document/note_text.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"

#include <QStringList>

namespace danbi::studio {
namespace {

// Reading every neighbour must not delay a menu.
constexpr std::uintmax_t largest_listed_subgraph = 256 << 10;

std::vector<PaletteEntry> new_entries()
{
    const auto entry = [](std::string_view key, const QString &title, const QString &note) {
        return PaletteEntry{std::string(key), Document::tr("New"), title, note};
    };
    using namespace palette_key;
    return {
        entry(block_kernel, Document::tr("Block kernel"),
              Document::tr("Your own C, C++ or Python, with a fixed rate on each port")),
        entry(dynamic_kernel, Document::tr("Dynamic kernel"),
              Document::tr("Your own C, C++ or Python, which pops and pushes as it likes")),
        entry(buffer, Document::tr("Read-only buffer"), Document::tr("An array that kernels read")),
        entry(note, Document::tr("Note"), Document::tr("Text on the canvas")),
        entry(graph_input, Document::tr("Graph input"),
              Document::tr("A port of this graph, for use as a subgraph")),
        entry(graph_output, Document::tr("Graph output"),
              Document::tr("A port of this graph, for use as a subgraph")),
    };
}

QString reference_of(const graphs::PackKernel &kernel)
{
    QStringList lines;
    const auto add = [&](const std::string &head, const std::string &note) {
        lines << qt(note.empty() ? head : head + ": " + note).replace('\n', ' ');
    };
    const auto type_of = [](const auto &each) {
        return each.type == graphs::generic_type ? "" : " (" + each.type + ')';
    };
    for (const auto &port : kernel.inputs)
        add("→ " + port.name + type_of(port), port.note);
    for (const auto &port : kernel.outputs)
        add(port.name + " →" + type_of(port), port.note);
    for (const auto &param : kernel.params)
        add(param.name + (param.value.is_none() ? " (required)" : " = " + graphs::write_value(param.value)),
            param.note);
    for (const graphs::PackBuffer &buffer : kernel.buffers)
        add(buffer.name + " (buffer)", buffer.note);
    if (kernel.is_generic())
        add("Item types", kernel.types.empty() ? "any" : qt_list(kernel.types).join(", ").toStdString());
    return lines.join('\n');
}

std::vector<PaletteEntry> subgraph_entries(const Document &document)
{
    std::vector<PaletteEntry> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator file(document.folder(), error), end; file != end;
         file.increment(error)) {
        const std::filesystem::path &path = file->path();
        if (path.extension() != ".danbi" || path == document.path() ||
            file->file_size(error) > largest_listed_subgraph)
            continue;
        const auto graph = graphs::load_graph(path).graph;
        if (graph && !(graph->inputs.empty() && graph->outputs.empty()))
            entries.push_back({"./" + path.filename().string(), Document::tr("Subgraphs"),
                               qt(path.stem().string()), qt(graph->note)});
    }
    std::ranges::sort(entries, {}, &PaletteEntry::key);
    return entries;
}

} // namespace

std::vector<PaletteEntry> palette_entries(const Document &document)
{
    std::vector<PaletteEntry> entries = new_entries();
    for (const auto &pack : document.packs().all(document.folder()))
        for (const graphs::PackKernel &kernel : pack->kernels)
            entries.push_back({pack->name + '.' + kernel.name, qt(pack->name), qt(kernel.name),
                               plain_note(kernel.note), reference_of(kernel), unwrapped_note(kernel.note)});
    if (!document.path().empty())
        std::ranges::move(subgraph_entries(document), std::back_inserter(entries));
    return entries;
}

Packs broken_packs(const Document &document)
{
    Packs packs = document.packs().all(document.folder());
    std::erase_if(packs, [](const auto &pack) { return pack->problems.empty(); });
    return packs;
}

bool matches(const QString &text, const QString &query)
{
    return std::ranges::all_of(query.split(' ', Qt::SkipEmptyParts),
                               [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

std::vector<PaletteEntry> search_palette(std::vector<PaletteEntry> entries, const QString &query)
{
    const auto name = [](const PaletteEntry &entry) { return entry.group + '.' + entry.title; };
    const auto rank = [&](const PaletteEntry &entry) {
        return entry.title.startsWith(query.trimmed(), Qt::CaseInsensitive) ? 0
               : matches(name(entry), query)                                ? 1
                                                                            : 2;
    };
    std::erase_if(entries,
                  [&](const PaletteEntry &entry) { return !matches(name(entry) + ' ' + entry.note, query); });
    std::ranges::stable_sort(entries, {}, rank);
    return entries;
}

std::shared_ptr<const graphs::PackKernel> find_library_kernel(const Document &document,
                                                              const std::string &use)
{
    const graphs::PortRef parts = graphs::PortRef::parse(use);
    if (parts.port.empty() || use.find('/') != std::string::npos)
        return nullptr;
    const auto pack = document.packs().find(parts.kernel, document.folder());
    const graphs::PackKernel *kernel = pack ? graphs::find_name(pack->kernels, parts.port) : nullptr;
    return kernel ? std::shared_ptr<const graphs::PackKernel>(pack, kernel) : nullptr;
}

} // namespace danbi::studio
