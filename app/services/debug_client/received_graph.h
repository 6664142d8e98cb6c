// The graph of an attached run, as files in a private folder that lives as long as this object.
#pragma once

#include "app/services/launch/protocol.h"
#include "graphs/file/private_folder.h"

namespace danbi::debug_client {

class ReceivedGraph {
public:
    // Throws std::runtime_error if there is no graph to write. A file whose name leads elsewhere is left out.
    explicit ReceivedGraph(const launch::GraphFiles &graph);

    const std::filesystem::path &file() const { return file_; }

private:
    graphs::TemporaryFolder folder_;
    std::filesystem::path file_;
};

// Whether a file lies in such a folder. It then came from outside, and nothing is built or written for it.
bool is_received(const std::filesystem::path &file);

} // namespace danbi::debug_client
