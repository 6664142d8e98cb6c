#include "app/services/debug_client/pause_text.h"
#include "runtime/src/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace danbi::debug_client {
namespace {

std::string range_text(std::uint64_t first, std::uint64_t count)
{
    if (count == 0)
        return "nothing";
    return count == 1 ? fmt::format("item {}", first)
                      : fmt::format("items {} to {}", first, first + count - 1);
}

bool follows(const std::optional<std::uint64_t> &before, const std::optional<std::uint64_t> &after)
{
    return before && after == *before + 1;
}

bool continues(const launch::Firing &before, const launch::Firing &after)
{
    return before.kernel == after.kernel && before.wants == after.wants && before.to == after.to &&
           (before.count == after.count || before.wants == launch::Wants::ticket) &&
           follows(before.number, after.number) &&
           (follows(before.ticket, after.ticket) || (!before.ticket && !after.ticket));
}

} // namespace

std::string number_text(const launch::Firing &firing)
{
    return firing.number ? fmt::format("#{}", *firing.number) : "hook";
}

std::string FiringGroup::numbers() const
{
    return number_text(*first) + (size > 1 ? " to " + number_text(*last) : "");
}

std::string FiringGroup::tickets() const
{
    if (!first->ticket)
        return {};
    return size > 1 ? fmt::format("tickets {} to {}", *first->ticket, *last->ticket)
                    : fmt::format("ticket {}", *first->ticket);
}

std::vector<FiringGroup> group_firings(const launch::Paused &pause)
{
    std::vector<FiringGroup> groups;
    for (const launch::Firing &firing : pause.firings) {
        if (!groups.empty() && continues(*groups.back().last, firing)) {
            groups.back().last = &firing;
            ++groups.back().size;
        } else {
            groups.push_back({&firing, &firing});
        }
    }
    return groups;
}

std::string wait_text(const launch::Firing &firing)
{
    const std::string place = firing.to.empty() ? "" : " at " + firing.to;
    const std::string items = firing.count == 0 ? "items" : runtime::counted(firing.count, "item");
    switch (firing.wants) {
    case launch::Wants::items:
        return "waits for " + items + place;
    case launch::Wants::room:
        return "waits for room for " + items + place;
    case launch::Wants::ticket:
        return "waits for its turn" + place;
    case launch::Wants::descriptor:
        return "waits for a file descriptor";
    case launch::Wants::time:
        return "is still in its own code";
    case launch::Wants::step:
        break;
    }
    return "is paused" + place;
}

std::string windows_text(const launch::Firing &firing)
{
    std::vector<std::string> parts;
    for (const launch::Window &window : firing.windows) {
        if (window.count == 0 && window.shown > 0) {
            parts.push_back(
                fmt::format("peeks at {} of {}", range_text(window.first, window.shown), window.to));
            continue;
        }
        const std::string range = range_text(window.first, window.count);
        const std::string peek = window.shown > window.count
                                     ? fmt::format(" and peeks to {}", window.first + window.shown - 1)
                                     : "";
        parts.push_back(window.side == launch::Window::Side::pop
                            ? fmt::format("pops {} of {}{}", range, window.to, peek)
                            : fmt::format("pushes {} into {}", range, window.to));
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<Claim> claims_on(const launch::Paused &pause, std::string_view input)
{
    std::vector<Claim> claims;
    for (const launch::Firing &firing : pause.firings)
        for (const launch::Window &window : firing.windows) {
            if (window.to != input)
                continue;
            const std::string holder = firing.kernel + ' ' + number_text(firing);
            const bool pops = window.side == launch::Window::Side::pop;
            const std::uint64_t end = window.first + window.count;
            claims.push_back({pops ? Claim::Kind::popped : Claim::Kind::pushed, window.first, end, holder});
            if (window.shown > window.count)
                claims.push_back({Claim::Kind::peeked, end, window.first + window.shown, holder});
        }
    std::ranges::stable_sort(claims, {}, &Claim::kind);
    return claims;
}

std::string claims_text(const std::vector<Claim> &claims, std::uint64_t item)
{
    std::vector<std::string> parts;
    for (const Claim &claim : claims)
        if (claim.covers(item))
            parts.push_back((claim.kind == Claim::Kind::popped   ? "reserved by "
                             : claim.kind == Claim::Kind::peeked ? "peeked by "
                                                                 : "being written by ") +
                            claim.holder);
    if (constexpr std::size_t most = 3; parts.size() > most) {
        parts[most - 1] = fmt::format("and {} more", parts.size() - most + 1);
        parts.resize(most);
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

const launch::QueueStats *queue_into(const launch::RunStats &stats, std::string_view input)
{
    const auto found = std::ranges::find(stats.queues, input, &launch::QueueStats::to);
    return found == stats.queues.end() ? nullptr : &*found;
}

} // namespace danbi::debug_client
