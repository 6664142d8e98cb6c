// The Unix socket of --listen, which only its owner can open.
#pragma once

#include "base/descriptor.h"

#include <string>

namespace danbi::runtime {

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
