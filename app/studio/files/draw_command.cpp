// Loads the graph and the statistics, and hands them to the canvas's renderer.
#include "app/studio/files/draw_command.h"

#include "app/studio/canvas/picture.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"

namespace danbi::studio {

QString draw(const DrawRequest &request)
{
    if (request.graph.isEmpty() || request.output.isEmpty())
        return Document::tr("--draw needs a graph and -o FILE");
    if (request.theme != "light" && request.theme != "dark")
        return Document::tr("--theme is light or dark, not '%1'").arg(request.theme);

    Document document;
    if (const auto failure = document.open(std_path(request.graph)))
        return qt(*failure);
    if (!document.is_readable())
        return qt(graphs::to_string(document.checked().problems.front()));

    std::optional<launch::RunStats> stats;
    if (!request.stats.isEmpty()) {
        std::string failure;
        stats = launch::read_stats_file(std_path(request.stats), failure);
        if (!stats)
            return qt(failure);
    }
    const PictureOptions options{.theme = request.theme == "dark" ? &Theme::dark() : &Theme::light(),
                                 .stats = stats ? &*stats : nullptr};
    return qt(draw_to_file(document, std_path(request.output), options).value_or(""));
}

} // namespace danbi::studio
