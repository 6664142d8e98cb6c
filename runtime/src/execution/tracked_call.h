// In a run with --debug, each context keeps the record of its call up to date, so that a debugger can read it
// at any line without running code in the program.
#pragma once

#include "base/call_record.h"

#include <deque>
#include <vector>

namespace danbi::runtime {

class Context;

class TrackedCall {
public:
    explicit TrackedCall(const Context &context) : context_(context) {}

    // A firing may change threads between these calls, so none of them may be inlined with a thread's
    // address.
    [[gnu::noinline]] void begin();
    [[gnu::noinline]] void change_to(CallRecord::State state);

    void refresh(); // This follows each reserve and commit.

    // Keeps the first items of an input's window, which is about to be committed.
    void keep(CallWindow window, std::size_t item_size);

    const CallRecord &record() const { return record_; }

private:
    struct Kept {
        CallWindow window;
        std::string items;
    };

    const Context &context_;
    CallRecord record_;
    std::vector<CallWindow> windows_;
    std::deque<Kept> kept_; // Each input has at most one. Its window is empty until the call has popped.
};

} // namespace danbi::runtime
