#include "base/output_file.h"

#include "base/error.h"

#include <fcntl.h>
#include <unistd.h>

#include <utility>

namespace danbi::runtime {

bool write_all(int descriptor, std::string_view text)
{
    while (!text.empty()) {
        const ssize_t written = ::write(descriptor, text.data(), text.size());
        if (written < 0 && errno != EINTR)
            return false;
        text.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return true;
}

OutputFile::OutputFile(std::string path, const char *contents)
    : path_(std::move(path)),
      contents_(contents),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666))
{
    if (descriptor_ >= 0)
        return;
    note_fault();
    throw Error(exit_invalid, fault_);
}

OutputFile::~OutputFile()
{
    if (descriptor_ >= 0)
        ::close(descriptor_);
}

void OutputFile::write(std::string_view text)
{
    constexpr std::size_t buffer_size = 64 << 10;
    buffer_ += text;
    if (buffer_.size() >= buffer_size)
        flush();
}

void OutputFile::flush()
{
    if (fault_.empty() && !write_all(descriptor_, buffer_))
        note_fault();
    buffer_.clear();
}

void OutputFile::close()
{
    flush();
    if (::close(std::exchange(descriptor_, -1)) != 0 && fault_.empty())
        note_fault();
    if (!fault_.empty())
        throw Error(exit_failed, fault_);
}

void OutputFile::note_fault()
{
    fault_ = concat("cannot write ", contents_, " to ", path_, ": ", last_system_error());
}

} // namespace danbi::runtime
