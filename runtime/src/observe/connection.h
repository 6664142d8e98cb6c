// The sockets of the protocol. A connection is buffered, so that nothing a client does can block the run.
#pragma once

#include "base/descriptor.h"

#include <poll.h>

#include <string>
#include <vector>

namespace danbi::runtime {

class Connection {
public:
    // A longer line is cut off one byte past this length, which bounds memory and still shows it as too long.
    static constexpr std::size_t longest_command = 4096;
    static constexpr std::size_t longest_set = 1 << 20; // Only `set` may be longer, for the sake of arrays.

    static bool is_set(std::string_view line) { return line.starts_with("set ") || line == "set"; }
    static std::size_t limit_for(std::string_view line)
    {
        return is_set(line) ? longest_set : longest_command;
    }

    explicit Connection(int socket);
    ~Connection() { close(); }
    Connection(const Connection &) = delete;
    Connection &operator=(const Connection &) = delete;

    bool is_open() const { return socket_ >= 0; }
    bool is_at_eof() const { return is_at_eof_; } // The client sends no more, but may still read.
    std::size_t backlog() const { return unsent_.size() - sent_; }
    pollfd poll_entry() const;

    // Queues the line, or closes the connection if the client is more than 64 MiB behind.
    void send(std::string_view line);

    // Sends as much of the backlog as the socket takes, and returns the whole lines that have arrived.
    std::vector<std::string> exchange();

    void close();

private:
    void send_some();

    int socket_;
    bool is_at_eof_ = false;
    std::string unsent_, received_;
    std::size_t sent_ = 0; // This many bytes at the start of unsent_ have been sent.
};

// Only its owner can open this Unix socket of --listen.
class Listener {
public:
    // Replaces a socket that a killed run has left behind, and nothing else. Throws Error.
    explicit Listener(const std::string &path);
    ~Listener() { unlink(path_.c_str()); }

    int descriptor() const { return socket_.get(); }
    int accept() const; // Returns -1 on failure.

private:
    std::string path_; // The path is absolute, since a kernel may change the working directory
    Descriptor socket_;
};

} // namespace danbi::runtime
