// Places a fragment clear of the cards, and keeps its files within reach when it changes folders.
#include "app/studio/document/copying.h"

#include "app/studio/document/diagram.h"
#include "app/studio/document/document.h"
#include "graphs/file/fragment.h"
#include "graphs/model/edits.h"
#include "graphs/model/language.h"
#include "graphs/model/lookup.h"

namespace danbi::studio {
namespace {

namespace fs = std::filesystem;
using graphs::Graph;

// `path` was relative to `from`, and is to be relative to `to`.
std::string rebased(const std::string &path, const fs::path &from, const fs::path &to)
{
    return fs::path(path).is_absolute() ? path
                                        : (from / path).lexically_normal().lexically_proximate(to).string();
}

// The kernel refers to its old file where it lies: a copy would lose the headers beside it, and might
// meet another kernel's file of the same name.
void keep_files(Graph &part, const fs::path &from, const fs::path &to)
{
    std::error_code error;
    for (graphs::Kernel &kernel : part.kernels) {
        if (kernel.uses_subgraph()) {
            kernel.use = rebased(kernel.use, from, to);
            if (!kernel.use.starts_with("../") && !kernel.use.starts_with('/'))
                kernel.use.insert(0, "./");
        } else if (kernel.use.empty() && fs::exists(from / kernel.source_name(), error)) {
            kernel.source = rebased(kernel.source_name(), from, to);
        }
    }
    for (graphs::Buffer &buffer : part.buffers)
        if (!buffer.file.empty())
            buffer.file = rebased(buffer.file, from, to);
}

// The nodes that the user picked, without the buffers that came along and will be shared.
Diagram placed_part(const Document &document, Graph part)
{
    if (!part.kernels.empty())
        part.buffers.clear();
    return document.diagram_of(part);
}

// A renamed kernel keeps its C function, but there is no point in sharing code that is yet to be written.
void unshare_unwritten_code(std::span<graphs::Kernel> added, const Graph &part, const fs::path &folder)
{
    std::error_code error;
    for (std::size_t i = 0; i < added.size(); ++i)
        if (part.kernels[i].function.empty() && !fs::exists(folder / added[i].source_name(), error) &&
            !fs::exists(folder / (added[i].name + ".c"), error)) {
            added[i].function.clear();
            graphs::rename_source(added[i], part.kernels[i].name);
        }
}

void insert(Document &document, const QString &label, const Graph &part, std::optional<QPointF> corner)
{
    const QRectF old_place = placed_part(document, part).bounds();
    const QRectF wanted(corner.value_or(old_place.topLeft()), old_place.size());
    const QPointF offset = document.diagram().clear_place(wanted).topLeft() - old_place.topLeft();
    std::vector<ElementId> added;
    document.edit(label, [&](Graph &graph) {
        added = graphs::insert_elements(graph, part, {snap_to_grid(offset.x()), snap_to_grid(offset.y())});
        unshare_unwritten_code(std::span(graph.kernels).last(part.kernels.size()), part, document.folder());
    });
    document.select(std::move(added));
}

} // namespace

Clipping copy_selection(const Document &document)
{
    return {graphs::copy_fragment(document.graph(), document.selection()),
            document.path().empty() ? fs::path() : document.folder()};
}

std::string paste(Document &document, const Clipping &clipping, std::optional<QPointF> corner)
{
    std::optional<Graph> part =
        graphs::read_fragment(clipping.text, document.path().empty() ? fs::path() : document.folder());
    if (!part)
        return "the clipboard holds no part of a graph";
    if (!clipping.folder.empty() && document.path().empty())
        keep_files(*part, clipping.folder, {});
    else if (!clipping.folder.empty() && clipping.folder != document.folder())
        keep_files(*part, clipping.folder, document.folder());
    insert(document, Document::tr("Paste"), *part, corner);
    return {};
}

void duplicate_selection(Document &document)
{
    insert(document, Document::tr("Duplicate"),
           graphs::select_elements(document.graph(), document.selection()), {});
}

} // namespace danbi::studio
