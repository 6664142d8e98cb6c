// Tells people how a run goes: time, throughput, the busiest kernel, items left over, and the verdict.
#pragma once

#include "base/clock.h"
#include "base/stats.h"

namespace danbi::runtime {

std::string summary(std::string_view program, const Stats &stats);

// Returns the one line that is shown while the run goes on.
std::string progress_text(std::string_view program, const Stats &stats, bool paused);

// Draws that line on a terminal.
class ProgressLine {
public:
    // `graph_uses_terminal` says that one of the graph's paths is "-".
    // The line is drawn only while the process group `job` has the terminal.
    ProgressLine(bool wanted, bool graph_uses_terminal, int job);

    bool is_due() const { return enabled_ && now() >= due_at_; }
    void draw(std::string_view program, const Stats &stats, bool paused);
    void erase();

private:
    bool enabled_;
    int job_;
    bool drawn_ = false;
    Nanos due_at_ = now() + second;
};

} // namespace danbi::runtime
