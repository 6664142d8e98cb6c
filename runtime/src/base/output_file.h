// A buffered file that the runtime writes. It avoids stdio, whose locks a stuck kernel may hold.
#pragma once

#include <string>

namespace danbi::runtime {

bool write_all(int descriptor, std::string_view text); // if false, errno says why

class OutputFile {
public:
    // `contents`, such as "the trace", is for messages. Throws Error.
    OutputFile(std::string path, const char *contents);
    ~OutputFile();
    OutputFile(const OutputFile &) = delete;
    OutputFile &operator=(const OutputFile &) = delete;

    void write(std::string_view text);

    // Throws Error if anything was not written.
    void close();

private:
    void flush();
    void note_fault();

    const std::string path_;
    const char *contents_;
    int descriptor_;
    std::string buffer_, fault_;
};

} // namespace danbi::runtime
