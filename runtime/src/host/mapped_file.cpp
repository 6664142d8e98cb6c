#include "host/mapped_file.h"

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
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status{};
    std::string fault;
    if (file < 0 || fstat(file, &status) != 0) {
        fault = last_system_error();
    } else if (!S_ISREG(status.st_mode)) {
        fault = "it is not a regular file";
    } else if (status.st_size > 0) {
        size_ = static_cast<std::size_t>(status.st_size);
        void *data = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
        if (data == MAP_FAILED)
            fault = last_system_error();
        else
            data_ = static_cast<char *>(data);
    }
    if (file >= 0)
        close(file);
    if (!fault.empty())
        throw Error(exit_invalid, "cannot read ", contents, " ", path, ": ", fault);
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
