// The socket to a viewer such as the editor. Nothing that the viewer does can block the run.
#pragma once

#include <poll.h>

#include <string>
#include <vector>

namespace danbi::runtime {

class Connection {
public:
    // A longer line is cut one byte after this.
    static constexpr std::size_t longest_command = 4096;

    explicit Connection(int socket);
    ~Connection() { close(); }
    Connection(const Connection &) = delete;
    Connection &operator=(const Connection &) = delete;

    bool is_open() const { return socket_ >= 0; }
    bool has_said_all() const { return has_said_all_; } // it may still listen
    std::size_t backlog() const { return unsent_.size() - sent_; }
    pollfd interest() const;

    // Closes the link if the viewer is hopelessly behind.
    void send(std::string_view line);

    // Sends what it can, and gives the lines that have come.
    std::vector<std::string> exchange();

    void close();

private:
    void send_some();

    int socket_;
    bool has_said_all_ = false;
    std::string unsent_, received_;
    std::size_t sent_ = 0; // of unsent_
};

} // namespace danbi::runtime
