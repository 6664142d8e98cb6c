#include "host/buffer_file.h"

#include "base/descriptor.h"
#include "base/error.h"

#include <danbi/library.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <memory>

namespace danbi::runtime {

namespace {

void pop_all_items(danbi_instance *run, BufferItems &items, std::size_t item_size)
{
    for (std::size_t room = 0;;) {
        if (items.count == room)
            room = 2 * room + 1024;
        char *rest = items.bytes.at_least(room * item_size) + items.count * item_size;
        const std::ptrdiff_t popped = danbi_pop(run, 0, rest, room - items.count, -1);
        if (popped < 0)
            return;
        items.count += static_cast<std::size_t>(popped);
    }
}

// The run's one kernel has the buffer's name, and the user knows it as the buffer.
std::string messages_of(danbi_instance *run)
{
    std::string text(danbi_messages(run, nullptr, 0), '\0');
    danbi_messages(run, text.data(), text.size() + 1);
    constexpr std::string_view kernel = ": kernel '";
    for (std::size_t place = 0; (place = text.find(kernel, place)) != std::string::npos;)
        text.replace(place, kernel.size(), ": buffer '");
    return text;
}

// Gives the last line, without the word that says how severe it is.
std::string last_cause(const std::string &messages)
{
    std::string line = messages.substr(0, messages.size() - 1);
    line.erase(0, line.rfind('\n') + 1);
    return line.erase(0, line.find(' ') + 1);
}

} // namespace

BufferItems read_buffer_file(const danbi_program &reader, const std::string &path, std::size_t item_size)
{
    const std::string assignment = "path=" + path;
    const std::array<const char *, 2> defaults{assignment.c_str(), nullptr};
    const danbi_instance_options options{.size = sizeof options, .workers = 1};
    const std::unique_ptr<danbi_instance, decltype(&danbi_free)> run(
        danbi_start(&reader, defaults.data(), &options), danbi_free);
    BufferItems items;
    try {
        if (!run)
            throw std::bad_alloc();
        pop_all_items(run.get(), items, item_size);
    } catch (const std::bad_alloc &) {
        throw Error(exit_stuck, "there is no memory for the buffer file ", path);
    }
    const int status = danbi_wait(run.get());
    items.warnings = messages_of(run.get());

    // A warning beside no items at all means that the file holds something else, such as prose.
    if (status == exit_finished && (items.count > 0 || items.warnings.empty()))
        return items;
    throw Error(exit_invalid, last_cause(items.warnings), " (a buffer takes no settings: change its file, ",
                "or end its name in .raw if it holds raw items)");
}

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
