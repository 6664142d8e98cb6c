// The trees grow like a counter: eight groups of one height become one group of the next.
#include "app/studio/profiler/model/call_store.h"

#include <algorithm>
#include <ranges>

namespace danbi::studio {
namespace {

using launch::Call;

constexpr std::size_t calls_per_leaf = 64;
constexpr std::size_t groups_per_group = 8;
constexpr Nanos finest_overview = 4096; // columns of the whole run that a clearing tries to leave exact
constexpr std::uint64_t latest_start = std::uint64_t{1} << 60;

std::size_t own_bytes(const CallGroup &group)
{
    return sizeof group + group.shares.capacity() * sizeof(CallGroup::Share) +
           group.calls.capacity() * sizeof(Call);
}

void add_share(CallGroup &group, CallGroup::Share share)
{
    const auto place = std::ranges::lower_bound(group.shares, share.kernel, {}, &CallGroup::Share::kernel);
    if (place != group.shares.end() && place->kernel == share.kernel)
        place->time += share.time;
    else
        group.shares.insert(place, share);
}

Nanos common_time(Span a, Span b)
{
    return std::max<Nanos>(0, std::min(a.to, b.to) - std::max(a.from, b.from));
}

std::optional<Call> find_last(const std::vector<CallGroup> &groups, Nanos time)
{
    for (const CallGroup &group : std::views::reverse(groups)) {
        if (group.span.from > time)
            continue;
        for (const Call &call : std::views::reverse(group.calls))
            if (span_of(call).from <= time)
                return call;
        if (const auto found = find_last(group.groups, time))
            return found;
    }
    return std::nullopt;
}

std::optional<Call> find_first(const std::vector<CallGroup> &groups, Nanos time)
{
    for (const CallGroup &group : groups) {
        if (group.span.to <= time)
            continue;
        for (const Call &call : group.calls)
            if (span_of(call).from > time)
                return call;
        if (const auto found = find_first(group.groups, time))
            return found;
    }
    return std::nullopt;
}

void sum_groups(const std::vector<CallGroup> &groups, Span span, std::map<std::uint32_t, Nanos> &times)
{
    for (const CallGroup &group : groups) {
        const Nanos inside = common_time(group.span, span);
        if (inside == 0)
            continue;
        if (inside == group.span.length() || group.is_summary()) {
            const double part = double(inside) / double(group.span.length());
            for (const auto &[kernel, time] : group.shares)
                times[kernel] += Nanos(part * double(time));
            continue;
        }
        for (const Call &call : group.calls)
            if (const Nanos time = common_time(span_of(call), span); time > 0)
                times[call.kernel] += time;
        sum_groups(group.groups, span, times);
    }
}

void visit_groups(const std::vector<CallGroup> &groups, Span span,
                  const std::function<void(const Call &)> &visitor)
{
    for (const CallGroup &group : groups) {
        if (!group.span.overlaps(span))
            continue;
        for (const Call &call : group.calls)
            if (span_of(call).overlaps(span))
                visitor(call);
        visit_groups(group.groups, span, visitor);
    }
}

} // namespace

CallStore::CallStore(std::size_t threads, std::size_t byte_limit) : threads_(threads), byte_limit_(byte_limit)
{}

void CallStore::add(const launch::Calls &message)
{
    dropped_ = std::max(dropped_, message.dropped);
    if (message.thread >= threads_.size()) {
        unusable_ += message.calls.size();
        return;
    }
    std::vector<CallGroup> &roots = threads_[message.thread];
    for (Call call : message.calls) {
        if (call.start > latest_start) {
            ++unusable_;
            continue;
        }
        // The trees rely on calls that have a length and do not overlap, whatever a peer sends.
        const Nanos end = span_of(call).to;
        const Nanos start = std::max(span_of(call).from, roots.empty() ? 0 : roots.back().span.to);
        call.start = start;
        call.duration = std::max<Nanos>(1, end - start);
        append(roots, call);
        span_ = {count_ == 0 ? start : std::min(span_.from, start), std::max(span_.to, span_of(call).to)};
        ++count_;
        if (bytes_ > byte_limit_)
            make_room();
    }
}

void CallStore::append(std::vector<CallGroup> &roots, const Call &call)
{
    if (roots.empty() || roots.back().calls.empty() || roots.back().calls.size() == calls_per_leaf) {
        if (!roots.empty()) {
            bytes_ -= own_bytes(roots.back());
            roots.back().shares.shrink_to_fit();
            bytes_ += own_bytes(roots.back());
        }
        join_full_groups(roots);
        roots.push_back({.span = span_of(call)});
        roots.back().calls.reserve(calls_per_leaf);
        bytes_ += own_bytes(roots.back());
    }
    CallGroup &leaf = roots.back();
    bytes_ -= own_bytes(leaf);
    leaf.calls.push_back(call);
    leaf.span.to = span_of(call).to;
    ++leaf.count;
    add_share(leaf, {call.kernel, call.duration});
    bytes_ += own_bytes(leaf);
}

void CallStore::join_full_groups(std::vector<CallGroup> &roots)
{
    while (roots.size() >= groups_per_group) {
        const auto first = roots.end() - groups_per_group;
        if (first->height != roots.back().height)
            return;
        CallGroup parent{.span = {first->span.from, roots.back().span.to}, .height = first->height + 1};
        parent.groups.assign(std::move_iterator(first), std::move_iterator(roots.end()));
        roots.erase(first, roots.end());
        for (const CallGroup &group : parent.groups) {
            parent.count += group.count;
            for (const CallGroup::Share &share : group.shares)
                add_share(parent, share);
        }
        bytes_ += own_bytes(parent);
        roots.push_back(std::move(parent));
    }
}

// Frees a quarter: the oldest calls first, and ever longer groups of them if that is not enough.
void CallStore::make_room()
{
    cleared_until_ = std::max(cleared_until_, span_.from);
    for (Nanos longest = span_.length() / finest_overview + 1;
         bytes_ > byte_limit_ / 4 * 3 && longest / 2 <= span_.length(); longest *= 2) {
        cleared_until_ += (span_.to - cleared_until_) / 3;
        for (std::vector<CallGroup> &roots : threads_)
            for (CallGroup &root : roots)
                summarise(root, longest > span_.length() ? span_.to : cleared_until_, longest);
    }
}

void CallStore::summarise(CallGroup &group, Nanos before, Nanos longest)
{
    if (group.span.to <= before && group.span.length() <= longest)
        release(group);
    else if (group.span.from < before)
        for (CallGroup &inner : group.groups)
            summarise(inner, before, longest);
}

void CallStore::release(CallGroup &group)
{
    for (CallGroup &inner : group.groups) {
        release(inner);
        bytes_ -= own_bytes(inner);
    }
    summarised_ += group.calls.size();
    bytes_ -= group.calls.capacity() * sizeof(Call);
    group.groups = std::vector<CallGroup>();
    group.calls = std::vector<Call>();
}

std::optional<Call> CallStore::last_by(std::size_t thread, Nanos time) const
{
    return find_last(threads_[thread], time);
}

std::optional<Call> CallStore::first_after(std::size_t thread, Nanos time) const
{
    return find_first(threads_[thread], time);
}

void CallStore::sum(std::size_t thread, Span span, std::map<std::uint32_t, Nanos> &times) const
{
    sum_groups(threads_[thread], span, times);
}

void CallStore::visit(std::size_t thread, Span span, const std::function<void(const Call &)> &visitor) const
{
    visit_groups(threads_[thread], span, visitor);
}

} // namespace danbi::studio
