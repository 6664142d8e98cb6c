#include "app/studio/document/unfinished.h"

#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"

namespace danbi::studio {

bool is_only_unfinished(std::span<const graphs::Problem> problems)
{
    return graphs::has_errors(problems) && std::ranges::all_of(problems, [](const graphs::Problem &each) {
               return each.is_unfinished || each.severity != graphs::Severity::error;
           });
}

QString why_it_cannot_run(std::span<const graphs::Problem> problems)
{
    if (!is_only_unfinished(problems))
        return Document::tr("The graph has errors. Click one under Problems to see where.");
    const auto more = std::ranges::count_if(problems, &graphs::Problem::is_unfinished) - 1;
    const QString first = qt(std::ranges::find_if(problems, &graphs::Problem::is_unfinished)->message);
    return Document::tr("The graph is unfinished, so it cannot run yet: %1.").arg(first) +
           (more > 0 ? Document::tr(" Problems lists %L1 more.").arg(more) : QString());
}

} // namespace danbi::studio
