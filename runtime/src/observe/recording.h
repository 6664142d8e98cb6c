// Writes the start of every output's stream to a file, for `danbi verify` to compare.
#pragma once

#include "base/output_file.h"
#include "queues/tap.h"

#include <deque>

namespace danbi::runtime {

class Run;

class Recording {
public:
    // A recording is made before the run starts. Throws Error.
    Recording(Run &run, const std::string &folder, std::uint64_t most_bytes);

    // This is called once the run has ended. Throws Error.
    void close();

private:
    struct Stream final : Tap {
        Stream(const std::string &path, std::size_t item_size, std::uint64_t most_bytes)
            : file(path, "the recording"), item_size(item_size), bytes_left(most_bytes)
        {}

        bool wants_items() const override { return bytes_left > 0; }
        void see(std::uint64_t position, const char *items, std::uint64_t count) override;

        OutputFile file;
        std::size_t item_size;
        std::uint64_t bytes_left;
    };

    std::deque<Stream> streams_;
};

} // namespace danbi::runtime
