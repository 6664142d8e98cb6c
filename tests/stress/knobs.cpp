#include "tests/stress/knobs.h"

#include <sstream>

namespace danbi::test {

namespace {

std::int64_t random_gain(std::mt19937_64 &random)
{
    return static_cast<std::int64_t>(random() >> 1);
}

} // namespace

Retuning random_retuning(const Recipe &recipe, std::uint64_t seed)
{
    std::mt19937_64 random(seed * 31 + 7);
    Retuning retuning;
    if (random() % 2 == 0)
        return retuning;
    for (std::size_t node = 0; node < recipe.nodes.size(); ++node) {
        // A live delay keeps its cycle from its compiled loop, so few of them are.
        if (recipe.nodes[node].role == Role::sink ||
            random() % 4 < (recipe.nodes[node].is_plain_delay ? 3U : 1U))
            continue;
        retuning.live_nodes.push_back(node);
        for (std::uint64_t lines = random() % 5; lines > 0; --lines) {
            const std::uint64_t reach = std::uint64_t{4} << random() % 10, position = random() % reach;
            if (const std::int64_t gain = random_gain(random); !Knobs::is_refused(node, gain))
                retuning.replay += runtime::concat("k", node, " ", position, " gain=", gain, "\n");
        }
    }
    return retuning;
}

std::vector<GainChange> changes_in(const std::string &record)
{
    std::vector<GainChange> changes;
    std::istringstream lines(record);
    for (std::string line; std::getline(lines, line);)
        if (line.starts_with('k'))
            changes.push_back({std::stoul(line.substr(1)), std::stoul(line.substr(line.find(' '))),
                               std::stol(line.substr(line.find('=') + 1))});
    return changes;
}

void Knobs::turn(runtime::Engine &engine)
{
    if (turns_left_ == 0)
        return;
    --turns_left_;
    std::vector<runtime::Change> changes;
    std::vector<std::int64_t> gains;
    for (const std::size_t node : retuning_.live_nodes)
        if (random_() % retuning_.live_nodes.size() < 2)
            changes.push_back({node, gain_of(gains.emplace_back(random_gain(random_)))});
    try {
        engine.changes().make(changes);
    } catch (const runtime::Error &) {
        refused_.insert(refused_.end(), gains.begin(), gains.end());
    }
}

std::string Knobs::fault_in(const std::string &record) const
{
    for (const GainChange &change : changes_in(record))
        if (is_refused(change.node, change.gain) || std::ranges::count(refused_, change.gain) > 0)
            return runtime::concat("k", change.node, " took the refused gain ", change.gain);
    return "";
}

} // namespace danbi::test
