#include "app/services/debug_client/reports.h"

#include "app/services/debug_client/pause_text.h"
#include "app/services/launch/losses.h"

#include <fmt/core.h>

#include <algorithm>

namespace danbi::debug_client {
namespace {

using std::to_string;

} // namespace

std::string table_text(const Rows &rows, std::string_view sides, std::string_view indent)
{
    const auto width_of = [](const std::string &cell) -> std::size_t {
        return std::ranges::count_if(cell, [](char byte) { return (byte & 0xc0) != 0x80; });
    };
    std::vector<std::size_t> widths;
    for (const auto &row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i)
            widths[i] = std::max(widths[i], width_of(row[i]));
    }
    std::string text;
    for (const auto &row : rows) {
        text.append(text.empty() ? "" : "\n").append(indent);
        for (std::size_t i = 0; i < row.size(); ++i)
            if (const std::string blanks(widths[i] - width_of(row[i]), ' '); widths[i] > 0)
                text += (i < sides.size() && sides[i] == 'r' ? blanks + row[i] : row[i] + blanks) + "  ";
        text.erase(text.find_last_not_of(' ') + 1);
    }
    return text;
}

std::string waits_report(const launch::Paused &pause)
{
    Rows rows;
    for (const FiringGroup &group : group_firings(pause))
        rows.push_back(
            {group.first->kernel + ' ' + group.numbers(), group.tickets(), wait_text(*group.first)});
    return table_text(rows);
}

std::string firings_report(const launch::Paused &pause)
{
    Rows rows;
    for (const launch::Firing &firing : pause.firings)
        rows.push_back({firing.kernel + ' ' + number_text(firing),
                        firing.ticket ? fmt::format("ticket {}", *firing.ticket) : "", wait_text(firing),
                        windows_text(firing)});
    return rows.empty() ? "  No firing is in flight." : table_text(rows);
}

std::string kernels_report(const launch::Paused &pause)
{
    Rows rows{{"kernel", "firings", "in flight"}};
    for (const launch::KernelStats &kernel : pause.stats.kernels)
        rows.push_back({kernel.name, to_string(kernel.firings),
                        to_string(std::ranges::count(pause.firings, kernel.name, &launch::Firing::kernel)),
                        kernel.ended ? "ended" : "", launch::losses_text(kernel)});
    return table_text(rows);
}

std::string queues_report(const launch::Paused &pause)
{
    Rows rows{{"from", "to", "pushed", "popped", "left", "capacity"}};
    for (const launch::QueueStats &queue : pause.stats.queues)
        rows.push_back({queue.from, queue.to, to_string(queue.pushed), to_string(queue.popped),
                        to_string(queue.left), to_string(queue.capacity)});
    return table_text(rows);
}

std::string items_report(const launch::Paused &pause, const launch::Items &items, std::string_view type,
                         graphs::Records records)
{
    const std::size_t size = graphs::item_size(type, records).value();
    const std::vector<graphs::Column> columns = graphs::columns_of(type, records);
    const std::vector<Claim> claims = claims_on(pause, items.to);
    Rows rows{{"item"}};
    for (const graphs::Column &column : columns)
        rows.front().push_back(column.name);
    for (std::size_t i = 0; i < items.bytes.size() / size; ++i) {
        auto &row = rows.emplace_back(1, to_string(items.first + i));
        for (const graphs::Column &column : columns)
            row.push_back(column.text_in(std::string_view(items.bytes).substr(i * size, size)));
        row.push_back(claims_text(claims, items.first + i));
    }
    return table_text(rows);
}

} // namespace danbi::debug_client
