// Gives every run the same standard input. A pipe can be read only once and may never end, so it is read as
// far as the runs want it, and what has been read is kept for the next one.
#pragma once

#include "runtime/src/base/descriptor.h"

#include <filesystem>
#include <optional>

#include <poll.h>

namespace danbi::verify {

class InputReplay {
public:
    // Past this, a run gets neither more nor an end, and is cut at its time limit.
    static constexpr off_t most_kept = off_t{1} << 30;

    explicit InputReplay(const std::filesystem::path &spool);

    // The standard input of the next run, for the caller to close.
    int start();

    // While the run lasts, call serve() whenever poll reports this.
    pollfd awaited() const;
    void serve();

private:
    void keep_more();
    void send_more();

    runtime::Descriptor spool_;
    std::optional<runtime::Descriptor> pipe_;
    off_t start_; // in a file, which needs no copy; else negative
    off_t kept_ = 0;
    off_t sent_ = 0;
    bool has_ended_;
};

} // namespace danbi::verify
