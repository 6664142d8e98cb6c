#include "graphs/analysis/loop_schedule.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace danbi::graphs {

namespace {

struct LinkRates {
    LinkRates(const LoopShape &shape, const LoopLink &link)
        : push(static_cast<std::int64_t>(shape.members[link.writer].pushes[link.output])),
          pop(static_cast<std::int64_t>(shape.members[link.reader].inputs[link.input].pop)),
          overlap(static_cast<std::int64_t>(shape.members[link.reader].inputs[link.input].peek) - pop)
    {}

    std::int64_t push, pop, overlap;
};

void move_items(const LoopShape &shape, std::vector<std::int64_t> &items, std::size_t member,
                std::int64_t firings)
{
    for (std::size_t i = 0; i < items.size(); ++i) {
        const LoopLink &link = shape.links[i];
        const LinkRates rates(shape, link);
        items[i] +=
            firings * ((link.writer == member ? rates.push : 0) - (link.reader == member ? rates.pop : 0));
    }
}

// Fires writers until each link holds what its reader only peeks at. From then on, peeks are like pops.
bool fill_windows(const LoopShape &shape, std::vector<std::int64_t> &items)
{
    constexpr int most_rounds = 256;
    for (int round = 0; round < most_rounds; ++round) {
        bool are_full = true;
        for (std::size_t i = 0; i < items.size(); ++i) {
            const LinkRates rates(shape, shape.links[i]);
            const std::int64_t lacking = rates.overlap - items[i];
            if (lacking > INT32_MAX)
                return false;
            if (lacking > 0) {
                move_items(shape, items, shape.links[i].writer, (lacking - 1) / rates.push + 1);
                are_full = false;
            }
        }
        if (are_full)
            return true;
    }
    return false;
}

} // namespace

bool balance_rates(LoopShape &shape)
{
    constexpr std::size_t most_firings = 1024;
    std::vector<LoopMember> &members = shape.members;
    for (LoopMember &member : members)
        member.firings = 1;
    // Raising the side that falls short never passes the least solution, so this ends there if there is one.
    for (bool is_balanced = false; !std::exchange(is_balanced, true);) {
        for (const LoopLink &link : shape.links) {
            LoopMember &writer = members[link.writer], &reader = members[link.reader];
            const std::size_t push = writer.pushes[link.output], pop = reader.inputs[link.input].pop;
            if (writer.firings * push == reader.firings * pop)
                continue;
            const std::size_t items = std::lcm(writer.firings * push, reader.firings * pop);
            if (&writer == &reader || items / std::min(push, pop) > most_firings)
                return false;
            writer.firings = items / push;
            reader.firings = items / pop;
            is_balanced = false;
        }
    }
    return true;
}

bool schedule_cycle(LoopShape &shape, std::vector<std::int64_t> items)
{
    constexpr std::size_t most_steps = 64;
    if (!fill_windows(shape, items))
        return false;
    for (std::size_t i = 0; i < items.size(); ++i)
        items[i] -= LinkRates(shape, shape.links[i]).overlap;
    const std::vector<std::int64_t> at_start = items;
    std::vector<std::int64_t> fewest = items, left;
    for (const LoopMember &member : shape.members)
        left.push_back(static_cast<std::int64_t>(member.firings));

    for (bool has_fired = true; std::exchange(has_fired, false) && shape.steps.size() <= most_steps;) {
        for (std::size_t member = 0; member < left.size(); ++member) {
            std::int64_t firings = left[member];
            for (std::size_t i = 0; i < items.size(); ++i)
                if (shape.links[i].reader == member)
                    firings = std::min(firings, items[i] / LinkRates(shape, shape.links[i]).pop);
            if (firings == 0)
                continue;
            for (std::size_t i = 0; i < items.size(); ++i)
                if (shape.links[i].reader == member)
                    fewest[i] =
                        std::min(fewest[i], items[i] - firings * LinkRates(shape, shape.links[i]).pop);
            move_items(shape, items, member, firings);
            shape.steps.push_back({member, static_cast<std::size_t>(firings)});
            left[member] -= firings;
            has_fired = true;
        }
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
        LoopLink &link = shape.links[i];
        link.held = static_cast<std::size_t>(LinkRates(shape, link).overlap + at_start[i] - fewest[i]);
        link.is_exact = link.is_exact && at_start[i] == 0;
    }
    return shape.steps.size() <= most_steps && std::ranges::count(left, 0) == std::ssize(left);
}

} // namespace danbi::graphs
