// The process in which one Python kernel runs.
//
// A process of its own needs neither libpython nor Python's headers, so any interpreter will do. It also
// gives each kernel its own GIL and its own globals, and can be ended in the middle of any call.
#pragma once

#include "base/descriptor.h"

#include <danbi/languages.h>

#include <atomic>
#include <string>
#include <vector>

namespace danbi::runtime {

struct SocketPair {
    SocketPair(); // Throws Error.

    Descriptor near, far;
};

class Interpreter {
public:
    // The interpreter gets `sockets` as its arguments, and dies with the calling thread. Throws Error.
    Interpreter(const danbi_python_function &function, const std::vector<int> &sockets);

    // Kills the interpreter unless it has ended.
    ~Interpreter();
    Interpreter(const Interpreter &) = delete;
    Interpreter &operator=(const Interpreter &) = delete;

    const std::string &file() const { return file_; } // This is where the kernel's file was found.
    pid_t process() const { return process_; }

    // Any thread may call these.
    bool has_ended() const { return !ending().empty(); }
    bool ends_within(int milliseconds) const;
    std::string ending() const; // It says how the process has ended, or is empty while it runs.
    void interrupt();           // The first call raises KeyboardInterrupt in the kernel's main thread.
    bool kill();                // This returns true the first time.
    bool was_killed() const { return was_killed_.load(); }

private:
    std::string file_, program_;
    pid_t process_ = -1;
    std::atomic<bool> was_interrupted_{false}, was_killed_{false};
};

} // namespace danbi::runtime
