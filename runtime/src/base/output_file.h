// A buffered file that the runtime writes. It avoids stdio, whose locks a stuck kernel may hold.
#pragma once

#include "base/file_guard.h"
#include "base/staged_file.h"

#include <optional>
#include <string>

namespace danbi::runtime {

class OutputFile {
public:
    // `contents`, such as "the trace", is for messages. Throws Error.
    OutputFile(std::string path, const char *contents, const FileGuard &guard = {});

    void write(std::string_view text);
    void flush();

    // Closing is what replaces an old file. It throws Error if anything was not written.
    void close();

private:
    void note_fault(std::string_view cause);

    const std::string path_;
    const char *contents_;
    std::optional<StagedFile> file_;
    Descriptor descriptor_;
    std::string buffer_, fault_;
};

} // namespace danbi::runtime
