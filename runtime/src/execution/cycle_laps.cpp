#include "execution/cycle_laps.h"

#include "execution/worker.h"

namespace danbi::runtime {

CycleLaps::CycleLaps(CompiledLoop &loop, std::deque<CycleMember> &members)
    : loop_(loop), members_(members), ahead_(members.size()), is_tight_(new bool[loop.links().size()])
{
    call_.is_tight = is_tight_.get();
}

bool CycleLaps::has_all_members() const
{
    const auto is_open = [this](const danbi_loop_link &link) {
        return members_[link.reader].inputs()[link.input].written != nullptr;
    };
    const auto has_cursors = [](const CycleMember &member) {
        return member.role == CycleMember::Role::block || member.role == CycleMember::Role::copier;
    };
    return std::ranges::all_of(members_, has_cursors) && std::ranges::all_of(loop_.links(), is_open);
}

std::uint64_t CycleLaps::run(Worker &worker)
{
    if (!has_all_members())
        return 0;
    const auto begin = [this] {
        for (std::size_t i = 0; i < members_.size(); ++i) {
            call_.contexts[i] = members_[i].context;
            call_.structs[i] = members_[i].begin_laps();
        }
    };
    begin();
    if (!loop_.is_chosen(call_) || !find_firings_to_lap_start() || !fire_to_lap_start(worker) ||
        !lap_fits_capacities())
        return 0;
    const Run &run = members_[0].kernel.run;
    const std::uint64_t laps = std::min(laps_at_hand(), lap_cost_.firings_in(run.settings.tuning.slice));
    if (laps == 0 || run.cancelled() || !std::ranges::all_of(loop_.members, &Kernel::has_default_float_mode))
        return 0;

    begin();
    const Nanos began = now();
    loop_.run(call_, laps, worker);
    const Nanos duration = now() - began;
    loop_.record(true, duration, laps);
    lap_cost_.record(duration, laps);

    // The outputs go first, so that no queue ever shows more items read than written.
    for (std::size_t i = 0; i < members_.size(); ++i)
        for (Cursor &cursor : members_[i].outputs())
            cursor.advance(call_.made[i]);
    for (std::size_t i = 0; i < members_.size(); ++i) {
        for (Cursor &cursor : members_[i].inputs())
            cursor.advance(call_.made[i]);
        members_[i].made += call_.made[i];
    }
    return laps;
}

void CycleLaps::record_separate_calls(Nanos duration)
{
    if (has_all_members())
        loop_.record(false, duration, members_[0].made / loop_.firings_in_lap(0));
}

std::int64_t CycleLaps::fill_of(const danbi_loop_link &link) const
{
    const Cursor &writer = members_[link.writer].outputs()[link.output];
    const Cursor &reader = members_[link.reader].inputs()[link.input];
    return static_cast<std::int64_t>(writer.position + ahead_[link.writer] * writer.rate.pop -
                                     reader.position - ahead_[link.reader] * reader.rate.pop);
}

// Finds the fewest firings after which every link holds what it must. There are none if the cycle has fewer
// items than the loop was compiled for, which no firing can change.
bool CycleLaps::find_firings_to_lap_start()
{
    constexpr int most_rounds = 4096;
    std::ranges::fill(ahead_, 0);
    for (int round = 0; round < most_rounds; ++round) {
        bool is_found = true;
        for (const danbi_loop_link &link : loop_.links()) {
            const std::int64_t excess = fill_of(link) - static_cast<std::int64_t>(link.held);
            if (excess == 0 || (excess > 0 && !link.is_exact))
                continue;
            const std::size_t member = excess < 0 ? link.writer : link.reader;
            const Cursor &cursor =
                excess < 0 ? members_[member].outputs()[link.output] : members_[member].inputs()[link.input];
            ahead_[member] += (static_cast<std::uint64_t>(std::abs(excess)) - 1) / cursor.rate.pop + 1;
            is_found = false;
        }
        if (is_found)
            return true;
    }
    loop_.give_up();
    return false;
}

bool CycleLaps::fire_to_lap_start(Worker &worker)
{
    for (bool has_moved = true; std::exchange(has_moved, false);) {
        for (std::size_t i = 0; i < members_.size(); ++i) {
            const std::uint64_t made = ahead_[i] > 0 ? members_[i].fire(ahead_[i], worker) : 0;
            if (members_[i].has_stopped)
                return false;
            ahead_[i] -= made;
            has_moved = has_moved || made > 0;
        }
    }
    return std::ranges::all_of(ahead_, [](std::uint64_t firings) { return firings == 0; });
}

// A lap that would overfill a queue is left to separate calls, so that the queue grows, or the run ends, just
// as it would without the loop.
bool CycleLaps::lap_fits_capacities()
{
    const std::span<const danbi_loop_link> links = loop_.links();
    for (std::size_t i = 0; i < links.size(); ++i)
        is_tight_[i] = fill_of(links[i]) == static_cast<std::int64_t>(links[i].held);
    for (const auto &[member, firings] : loop_.steps()) {
        for (const danbi_loop_link &link : links) {
            if (link.writer != member)
                continue;
            const std::uint64_t pushed = firings * members_[member].outputs()[link.output].rate.pop;
            const Queue &queue = *members_[link.reader].kernel.inputs[link.input].queue;
            if (static_cast<std::uint64_t>(fill_of(link)) + pushed > queue.capacity.load())
                return false;
        }
        ahead_[member] += firings;
    }
    return true;
}

std::uint64_t CycleLaps::laps_at_hand() const
{
    std::uint64_t laps = never;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        CycleMember &member = members_[i];
        std::uint64_t firings = member.left - member.made;
        for (const Cursor &cursor : member.inputs())
            firings = std::min(firings, cursor.rate.firings_in(cursor.end - cursor.position));
        const auto leaves = [&](const Queue &queue) { return queue.reader->cycle != member.kernel.cycle; };
        for (const Cursor &cursor : member.outputs()) {
            const std::uint64_t end = std::max(end_of_room(*cursor.output, leaves), cursor.position);
            firings = std::min(firings, cursor.rate.firings_in(end - cursor.position));
        }
        laps = std::min(laps, firings / loop_.firings_in_lap(i));
    }
    return laps;
}

} // namespace danbi::runtime
