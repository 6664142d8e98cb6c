// What `danbi compare` finds, and the JSON that it prints with --json. See docs/schedulers.md.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace danbi::compare {

// The median run of one scheduler.
struct Result {
    std::string scheduler;
    std::string failure; // why it has no figures, in the run's own words
    bool was_cut = false;
    double seconds = 0;
    double speed = 0;                  // over that of the first scheduler with figures
    double utilisation = 0, stall = 0; // shares of the workers' time
};

struct Results {
    int workers = 0;
    std::vector<Result> schedulers;
    std::vector<std::string> notes;
};

std::string to_json(const Results &results);
std::optional<Results> parse_results(std::string_view json);

} // namespace danbi::compare
