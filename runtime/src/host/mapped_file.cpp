#include "host/mapped_file.h"

#include "base/descriptor.h"
#include "base/error.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace danbi::runtime {

MappedFile::MappedFile(const std::string &path, const char *contents)
{
    // The file is opened without blocking, in case it is a pipe.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    const auto unreadable = [&](std::string_view cause) {
        return Error(exit_invalid, "cannot read ", contents, " ", path, ": ", cause);
    };
    struct stat status{};
    if (file.get() < 0 || fstat(file.get(), &status) != 0)
        throw unreadable(last_system_error());
    if (!S_ISREG(status.st_mode))
        throw unreadable("it is not a regular file");
    size_ = static_cast<std::size_t>(status.st_size);
    void *data = size_ > 0 ? mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.get(), 0) : nullptr;
    if (data == MAP_FAILED)
        throw unreadable(last_system_error());
    data_ = static_cast<char *>(data);
}

MappedFile::~MappedFile()
{
    if (data_)
        munmap(data_, size_);
}

std::string program_path()
{
    std::string path(PATH_MAX, '\0');
    path.resize(
        static_cast<std::size_t>(std::max<ssize_t>(readlink("/proc/self/exe", path.data(), path.size()), 0)));
    return path;
}

std::string program_folder()
{
    const std::string path = program_path();
    return path.substr(0, path.rfind('/'));
}

} // namespace danbi::runtime
