// Writes --trace as the run goes, in Chrome's trace event format, which Perfetto opens.
#pragma once

#include "base/output_file.h"
#include "execution/call_log.h"

#include <vector>

namespace danbi::runtime {

class Run;

class TraceFile {
public:
    // Throws Error if the file cannot or must not be written.
    TraceFile(const std::string &path, const FileGuard &guard, const Run &run, std::string_view program,
              const std::vector<std::string> &threads);

    void add(std::size_t thread, const Call &call);
    void note_dropped(std::uint64_t calls) { dropped_ += calls; }
    void add_fills(Nanos time);

    // Returns the number of calls that the trace lacks. Throws Error.
    std::uint64_t close();

private:
    // Perfetto holds a trace in a browser's memory, and this many events make about 200 MB.
    static constexpr std::uint64_t most_events = 2'000'000;

    OutputFile file_;
    const Run &run_;
    // The constant parts of events are formatted once, for each kernel, thread and queue.
    std::vector<std::string> slice_heads_, thread_tails_, counter_heads_;
    std::vector<std::uint64_t> fills_;
    std::uint64_t events_ = 0, dropped_ = 0;
};

} // namespace danbi::runtime
