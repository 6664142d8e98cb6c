#include "app/studio/debugger/breakpoint_list.h"

#include "app/services/debug_client/parsing.h"
#include "app/studio/document/document.h"
#include "graphs/file/placement.h"

namespace danbi::studio {

BreakpointList::BreakpointList(Document &document) : QObject(&document), document_(document)
{
    connect(&document, &Document::changed, this, [this] {
        if (!entries_.empty())
            emit changed();
    });
}

BreakpointList &BreakpointList::of(Document &document)
{
    auto *list = document.findChild<BreakpointList *>({}, Qt::FindDirectChildrenOnly);
    return list ? *list : *new BreakpointList(document);
}

const graphs::Plan *BreakpointList::plan() const
{
    return document_.plan();
}

// The document keeps new elements last, but its file has them beside their neighbours.
std::unique_ptr<graphs::Plan> BreakpointList::plan_as_saved() const
{
    if (!plan())
        return nullptr;
    const graphs::Graph placed = graphs::with_new_elements_placed(document_.graph());
    if (document_.has_old_format() || placed == document_.graph())
        return std::make_unique<graphs::Plan>(*plan());
    std::optional<graphs::Plan> saved = document_.check_with(placed, {}, {}).plan;
    return saved ? std::make_unique<graphs::Plan>(std::move(*saved)) : nullptr;
}

std::string BreakpointList::fault_of(const Entry &entry) const
{
    try {
        if (plan())
            debug_client::parse_breakpoint(*plan(), entry.breakpoint.text());
        return {};
    } catch (const debug_client::CommandError &error) {
        return error.what();
    }
}

void BreakpointList::add(const debug_client::Breakpoint &breakpoint)
{
    const auto same = std::ranges::find(entries_, breakpoint.text(),
                                        [](const Entry &entry) { return entry.breakpoint.text(); });
    if (same == entries_.end())
        entries_.push_back({++last_id_, breakpoint});
    else
        same->enabled = true;
    emit changed();
}

void BreakpointList::change(const std::function<void(std::vector<Entry> &)> &edit)
{
    edit(entries_);
    emit changed();
}

void BreakpointList::change_one(std::uint64_t id, const std::function<void(Entry &)> &edit)
{
    if (const auto entry = std::ranges::find(entries_, id, &Entry::id); entry != entries_.end()) {
        edit(*entry);
        emit changed();
    }
}

void BreakpointList::remove_if(const std::function<bool(const Entry &)> &goes)
{
    if (std::erase_if(entries_, goes) > 0)
        emit changed();
}

} // namespace danbi::studio
