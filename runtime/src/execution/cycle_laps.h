// Makes a cycle's firings with its compiled loop.
//
// The loop starts a lap only where each queue inside holds what its schedule assumes. Separate calls may have
// left the items anywhere on the cycle, so some members are first fired until they are back in place.
#pragma once

#include "execution/compiled_loop.h"
#include "execution/cycle_member.h"
#include "policies/cost.h"

#include <deque>

namespace danbi::runtime {

class CycleLaps {
public:
    // The members are in the loop's order.
    CycleLaps(CompiledLoop &loop, std::deque<CycleMember> &members);

    // Makes laps for about a slice, if the compiled loop can and should, and returns their number.
    std::uint64_t run(Worker &worker);

    // The runner calls this after a task in which run() has made no lap.
    void record_separate_calls(Nanos duration);

private:
    bool has_all_members() const;
    std::int64_t fill_of(const danbi_loop_link &link) const;
    bool find_firings_to_lap_start();
    bool fire_to_lap_start(Worker &worker);
    bool lap_fits_capacities();
    std::uint64_t laps_at_hand() const;

    CompiledLoop &loop_;
    std::deque<CycleMember> &members_;
    CompiledLoop::Call call_;
    std::vector<std::uint64_t> ahead_; // fill_of() counts these firings of each member as made.
    std::unique_ptr<bool[]> is_tight_;
    Cost lap_cost_;
};

} // namespace danbi::runtime
