// Runs a program as a user's shell would, with pipes on its three streams and a time limit.
// The child's XDG folders are inside the build tree, never the user's own.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace danbi::test {

std::filesystem::path source_folder(); // the checkout
std::filesystem::path danbi_program(); // the built danbi command
std::filesystem::path shared_cache();  // every test's XDG_CACHE_HOME, so kernels are compiled once

struct CommandOptions {
    std::filesystem::path folder;         // the working directory; empty for ours
    std::string input;                    // standard input, which is closed after it
    std::vector<std::string> environment; // NAME=VALUE, on top of ours
    std::chrono::seconds timeout{120};    // a guard against hangs: passing it kills the child and throws
};

struct CommandResult {
    int status = 0; // the exit status, or 128 + the signal
    std::string out;
    std::string err;
};

// A program that a test talks to while it runs. It leads a process group, which dies with this object.
class Command {
public:
    explicit Command(const std::vector<std::string> &arguments, CommandOptions options = {});
    ~Command();
    Command(const Command &) = delete;
    Command &operator=(const Command &) = delete;

    pid_t pid() const { return pid_; }
    void signal(int number) const;

    // Queues bytes for standard input. They are sent during the waits below.
    void send(std::string_view bytes) { options_.input += bytes; }
    void close_output();

    // Wait until the stream holds `text`. False if it closed first.
    bool wait_for_output(std::string_view text);
    bool wait_for_error(std::string_view text);

    // Waits until the program has ended and its output is closed. Standard input stays open.
    CommandResult wait();
    // Sends the rest of standard input, closes it, and waits.
    CommandResult finish();

private:
    void exchange_until(const std::function<bool()> &done);
    void write_some();

    std::string name_;
    CommandOptions options_;
    std::chrono::steady_clock::time_point deadline_;
    CommandResult result_;
    std::size_t sent_ = 0;
    pid_t pid_ = -1;
    int in_ = -1;
    int out_ = -1;
    int err_ = -1;
    int exit_ = -1; // readable once the program has ended
};

CommandResult run_command(const std::vector<std::string> &arguments, CommandOptions options = {});

// run_command on the danbi command.
CommandResult run_danbi(std::vector<std::string> arguments, CommandOptions options = {});

} // namespace danbi::test
