// Tools, such as compilers, that run side by side and never outlive this process, however it ends.
#pragma once

#include "runtime/src/base/descriptor.h"

#include <map>
#include <string>
#include <vector>

#include <sys/types.h>

namespace danbi::launch {

using CommandLine = std::vector<std::string>;

struct Finished {
    std::size_t tag = 0;
    bool succeeded = false;
    std::string output; // standard output and standard error together
};

// Failing to start anything throws std::system_error.
class Children {
public:
    // `environment` holds NAME=VALUE, on top of this process's.
    explicit Children(std::vector<std::string> environment = {});
    ~Children(); // kills those that still run

    void start(const CommandLine &command, std::size_t tag = 0);
    std::size_t running() const { return running_.size(); }
    Finished wait_for_one();

private:
    struct Child {
        std::size_t tag;
        runtime::Descriptor output;
    };

    std::vector<std::string> environment_;
    pid_t guardian_ = -1;          // leads the children's process group
    runtime::Descriptor lifeline_; // when it closes, the guardian kills the group
    std::map<pid_t, Child> running_;
};

// Runs one tool to its end.
Finished run_tool(const CommandLine &command);

// Replaces this process with `command`. Throws std::system_error if it cannot.
[[noreturn]] void become(const CommandLine &command);

// Splits a tool's output into lines, or a search path into folders.
std::vector<std::string> split(const std::string &text, char separator);

// Splits as a shell would, at blanks and with backslash escapes, but expands nothing.
std::vector<std::string> split_words(std::string_view text);

} // namespace danbi::launch
