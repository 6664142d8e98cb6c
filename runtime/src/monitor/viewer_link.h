// The socket to a viewer such as the editor. Nothing that the viewer does can block the run.
#pragma once

#include "base/clock.h"

#include <poll.h>

#include <string>
#include <vector>

namespace danbi::runtime {

class ViewerLink {
public:
    enum class Command { stop, cancel };

    explicit ViewerLink(int socket); // -1: there is no viewer
    ~ViewerLink();
    ViewerLink(const ViewerLink &) = delete;
    ViewerLink &operator=(const ViewerLink &) = delete;

    bool is_open() const { return socket_ >= 0; }
    bool keeps_up() const { return is_open() && unsent_.empty(); }
    pollfd interest() const;

    void send(const std::string &line);

    // Sends what it can and reads what has come. A viewer that has gone counts as a cancel.
    std::vector<Command> exchange();

    void send_rest(Nanos patience);

private:
    void send_some();

    int socket_;
    std::string unsent_, received_;
};

} // namespace danbi::runtime
