// The fixture of tests that give `danbi debug` a script.
#pragma once

#include "tests/end_to_end/graphs.h"

namespace danbi::test {

// ramp > middle > write. The queues never grow, if the run is strict.
inline GraphText chain(const std::string &firings, const std::string &middle,
                       const std::string &queue_keys = {})
{
    return ramp_graph(firings).kernel("middle", middle).queues("ramp > middle > write", queue_keys);
}

// Items go round a feedback queue of records.
inline GraphText record_loop(const std::string &firings)
{
    return chain(firings, uses("bit_length"))
        .table("type",
               "name = 'task'\nfields = [{ name = 'bits', type = 'u8' }, { name = 'rest', type = 'i64' }]")
        .queues("middle.again > middle.pending", "feedback = true");
}

class DebugTest : public DanbiTest {
protected:
    Words debug_line(std::string_view graph, const Words &flags = {}) const
    {
        Words line = run_line(graph, flags);
        line[1] = "debug";
        return line;
    }

    CommandResult debug(std::string_view graph, const std::string &script, const Words &flags = {}) const
    {
        return run_command(debug_line(graph, flags), here(script));
    }
};

} // namespace danbi::test
