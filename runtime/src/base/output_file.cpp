#include "base/output_file.h"

#include "base/error.h"

#include <unistd.h>

#include <system_error>
#include <utility>

namespace danbi::runtime {

OutputFile::OutputFile(std::string path, const char *contents, const FileGuard &guard)
    : path_(std::move(path)), contents_(contents)
{
    try {
        descriptor_ = Descriptor(file_.emplace(path_, guard).take_descriptor());
    } catch (const std::system_error &error) {
        note_fault(error.what());
        throw Error(exit_invalid, fault_);
    }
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
    if (fault_.empty() && !write_all(descriptor_.get(), buffer_))
        note_fault(last_system_error());
    buffer_.clear();
}

void OutputFile::close()
{
    flush();
    if (::close(descriptor_.release()) != 0 && fault_.empty())
        note_fault(last_system_error());
    try {
        if (fault_.empty())
            file_->commit();
    } catch (const std::system_error &error) {
        note_fault(error.what());
    }
    if (!fault_.empty())
        throw Error(exit_failed, fault_);
}

void OutputFile::note_fault(std::string_view cause)
{
    fault_ = concat("cannot write ", contents_, " to ", path_, ": ", cause);
}

} // namespace danbi::runtime
