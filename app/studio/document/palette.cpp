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

PaletteEntry plain_entry(std::string key, const QString &group, const QString &title, const QString &note)
{
    return {.key = std::move(key),
            .group = group,
            .title = title,
            .note = note,
            .terms = {.group = group.toStdString(), .name = title.toStdString(), .note = note.toStdString()}};
}

std::vector<PaletteEntry> new_entries()
{
    const auto entry = [](std::string_view key, const QString &title, const QString &note) {
        return plain_entry(std::string(key), Document::tr("New"), title, note);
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
        add(param.name + (param.value.is_none() ? " (required)" : " = " + graphs::write_value(param.value)) +
                (param.unit.empty() ? "" : ' ' + param.unit),
            param.note);
    for (const graphs::PackBuffer &buffer : kernel.buffers)
        add(buffer.name + " (buffer)", buffer.note);
    if (kernel.is_generic())
        add("Item types", kernel.types.empty() ? "any" : qt_list(kernel.types).join(", ").toStdString());
    return lines.join('\n');
}

void add_library_entries(std::vector<PaletteEntry> &entries, const graphs::Pack &pack,
                         const graphs::PackKernel &kernel)
{
    const PaletteEntry whole{.key = pack.name + '.' + kernel.name,
                             .group = qt(pack.name),
                             .title = qt(kernel.name),
                             .note = plain_note(kernel.note),
                             .reference = reference_of(kernel),
                             .marked_note = unwrapped_note(kernel.note),
                             .group_note = plain_note(pack.note),
                             .use = pack.name + '.' + kernel.name,
                             .terms = graphs::terms_of(pack, kernel)};
    entries.push_back(whole);
    for (const graphs::PackPreset &preset : kernel.presets) {
        PaletteEntry &entry = entries.emplace_back(whole);
        entry.key += ':' + preset.name;
        entry.title = qt(preset.name);
        entry.terms = graphs::terms_of(pack, kernel, &preset);
        QStringList values;
        for (const graphs::Entry &param : preset.params.entries())
            values << qt('`' + param.key + " = " + graphs::write_value(param.value) + '`');
        if (!values.isEmpty())
            entry.marked_note.prepend(
                Document::tr("It is %1 with %2.\n").arg(qt(whole.use), values.join(", ")));
        if (!preset.note.empty()) {
            entry.note = plain_note(preset.note);
            entry.marked_note.prepend(unwrapped_note(preset.note) + '\n');
        }
    }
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
            entries.push_back(plain_entry("./" + path.filename().string(), Document::tr("Subgraphs"),
                                          qt(path.stem().string()), qt(graph->note)));
    }
    std::ranges::sort(entries, {}, &PaletteEntry::key);
    return entries;
}

} // namespace

QString PaletteEntry::full_title() const
{
    return is_preset() ? title + " · " + qt(use) : key.starts_with("new:") ? title : qt(key);
}

std::vector<PaletteEntry> palette_entries(const Document &document)
{
    std::vector<PaletteEntry> entries = new_entries();
    for (const auto &pack : document.packs().all(document.folder()))
        for (const graphs::PackKernel &kernel : pack->kernels)
            if (!kernel.lists_devices)
                add_library_entries(entries, *pack, kernel);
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

std::vector<PaletteMatch> search_palette(const std::vector<PaletteEntry> &entries, const QString &query)
{
    const std::string typed = query.toStdString();
    std::multimap<int, const PaletteEntry *> ranked;
    for (const PaletteEntry &entry : entries)
        if (const auto rank = graphs::match_rank(entry.terms, typed))
            ranked.emplace(*rank, &entry);
    std::vector<PaletteMatch> found;
    found.reserve(ranked.size());
    for (const auto &[rank, entry] : ranked)
        found.push_back({entry, graphs::is_weak_match(rank)});
    return found;
}

bool is_built_in(const Document &document, const std::string &use)
{
    return find_library_kernel(document, use) &&
           document.packs()
               .find(graphs::PortRef::parse(use).kernel, document.folder())
               ->written["built_in"]
               .boolean();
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
