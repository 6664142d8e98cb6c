// Draws the line on a terminal that shows how a long run is getting on.
#pragma once

#include "base/clock.h"
#include "base/stats.h"

namespace danbi::runtime {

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
