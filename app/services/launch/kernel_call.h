// Where a kernel's code stands and what it works on, after a crash or at a line's breakpoint.
#pragma once

#include "runtime/src/base/call_record.h"

#include <vector>

namespace danbi::launch {

struct Frame {
    std::string function, file;
    int line = 0;  // from 1
    int level = 0; // gdb's number for it, which also counts the runtime's frames
};

// See runtime::CallWindow.
struct ItemWindow {
    std::string to; // names the queue
    runtime::CallWindow::Use use = {};
    std::int64_t first = 0;
    std::uint64_t count = 0, shown = 0;
    std::string bytes; // of the first items
};

struct KernelCall {
    std::string kernel;
    std::uint64_t first = 0;
    std::uint64_t firings = 0; // a hook makes none
    std::vector<ItemWindow> windows;

    std::string text() const; // "firing 5 of 'merge'", or "a hook of 'merge'"
};

// These read the message of a failure. The first gives the frames of the kernel's own code, innermost first,
// and none unless it is a crash. The second leaves the stack out: "crashed: SIGSEGV during firing 5".
std::vector<Frame> stack_of_crash(std::string_view message);
std::string crash_text(std::string_view message);

} // namespace danbi::launch
