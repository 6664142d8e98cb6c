// The files that the kernels of one run open for writing. Any thread may call it.
#pragma once

#include "base/file_guard.h"
#include "base/staged_file.h"
#include "execution/event_log.h"

#include <deque>
#include <mutex>

namespace danbi::runtime {

class RunFiles {
public:
    enum class Outcome {
        not_started, // An init hook failed, so the files hold nothing of worth.
        broken_off,  // The run met a failure, a crash or a deadlock, or was cancelled.
        complete,    // The run finished, or was stopped and drained.
    };

    // These throw Error. The caller closes the descriptor.
    int open_output(const std::string &kernel, const std::string &path);
    // This returns false for a file that is still an empty output of the run.
    bool claim_input(const std::string &kernel, const std::string &path);

    void discard_output(const std::string &kernel, const std::string &path);
    bool is_read(const std::string &path);

    // Several workers may write one file at once, each at its own place. Settling the run waits for the
    // writes that are under way, makes later ones do nothing, and cuts the file to the size that is whole.
    ssize_t write_at(int descriptor, const void *bytes, std::size_t size, off_t place);
    void note_whole_size(const std::string &kernel, std::uint64_t size);

    // Commits the files of a complete run, and returns what its user must be told. Later calls do nothing.
    std::vector<Event> settle(Outcome outcome);

    FileGuard guard; // This may be used only while no kernel runs.

private:
    struct Output {
        Output(std::string kernel, std::string path, const FileGuard &guard)
            : kernel(std::move(kernel)), path(std::move(path)), file(this->path, guard)
        {}

        std::string kernel, path;
        StagedFile file;
        std::optional<std::uint64_t> whole_size; // Past this size, it may have gaps.
    };

    std::mutex mutex_;
    std::deque<Output> outputs_;

    // These are sequentially consistent: a writer counts itself and then reads the flag, settle() sets the
    // flag and then reads the count, and one must see the other.
    alignas(cache_line) std::atomic<std::uint32_t> writers_{0};
    std::atomic<bool> is_sealed_{false};
};

} // namespace danbi::runtime
