#include "app/studio/debugger/line_breakpoints.h"

#include "app/services/debug_client/lines/line_map.h"

#include <set>

namespace danbi::studio {

bool LineBreakpoints::has_any_in(const QString &file) const
{
    return std::ranges::count(entries_, file, &Entry::file) > 0;
}

void LineBreakpoints::toggle(const QString &file, int line, const std::string &text)
{
    follow(file, text);
    texts_[file] = text;
    change([&, this](std::vector<Entry> &entries) {
        if (std::erase_if(entries,
                          [&](const Entry &each) { return each.file == file && each.line == line; }) == 0)
            entries.push_back({++last_id_, file, line});
    });
}

void LineBreakpoints::follow(const QString &file, const std::string &text)
{
    if (!has_any_in(file) || texts_[file] == text)
        return;
    const debug_client::LineMap map(texts_[file], text);
    texts_[file] = text;
    change([&](std::vector<Entry> &entries) {
        for (Entry &entry : entries)
            entry.line = entry.file == file ? map.follow(entry.line) : entry.line;
    });
}

void LineBreakpoints::change(const std::function<void(std::vector<Entry> &)> &edit)
{
    edit(entries_);
    std::set<std::pair<QString, int>> places;
    std::erase_if(entries_,
                  [&](const Entry &entry) { return !places.emplace(entry.file, entry.line).second; });
    emit changed();
}

void LineBreakpoints::change_one(std::uint64_t id, const std::function<void(Entry &)> &edit)
{
    if (const auto entry = std::ranges::find(entries_, id, &Entry::id); entry != entries_.end())
        change([&](std::vector<Entry> &) { edit(*entry); });
}

} // namespace danbi::studio
