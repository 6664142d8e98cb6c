// Compares the items that one queue carried in two runs.
#pragma once

#include "app/services/verify/recording.h"
#include "graphs/analysis/plan.h"

namespace danbi::verify {

// The items of one queue in one recording, without its initial ones.
struct Stream {
    std::filesystem::path file;
    std::uint64_t pushed = 0;
    std::uint64_t kept = 0; // the first so many are in the file
    std::size_t item_size = 0;

    // Empty if it was not kept.
    std::string item(std::uint64_t index) const;
};

// One for each queue of the plan.
std::vector<Stream> streams_of(const graphs::Plan &plan, const Recording &recording);

struct Mismatch {
    std::uint64_t index = 0;
    std::string field; // empty for a number
    std::string expected, found;
};

// Within what both have kept. Numbers are compared bit for bit, and the padding of records not at all.
std::optional<Mismatch> first_mismatch(const Stream &expected, const Stream &found, const std::string &type,
                                       const graphs::Plan &plan);

} // namespace danbi::verify
