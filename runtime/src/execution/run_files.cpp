#include "execution/run_files.h"

#include "base/error.h"

#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

namespace danbi::runtime {

namespace {

FileUse use_by(const std::string &kernel, FileUse::Kind kind, const std::string &path)
{
    return {kind, path, concat("'", kernel, "'"), true};
}

} // namespace

int RunFiles::open_output(const std::string &kernel, const std::string &path)
{
    std::unique_lock hold(mutex_);
    // The wiring only guessed at this use, from the parameter's name.
    guard.remove(use_by(kernel, FileUse::Kind::input, path));
    guard.add(use_by(kernel, FileUse::Kind::output, path));
    try {
        // Opening a FIFO waits for its reader, so it is done without the lock. Nothing is left to settle.
        if (struct stat status{}; stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode)) {
            hold.unlock();
            return StagedFile(path, {}).take_descriptor();
        }
        StagedFile &file = outputs_.emplace_back(kernel, path, guard).file;
        // Whatever has just been made now has an inode, by which its other names are known too.
        guard.add(
            use_by(kernel, FileUse::Kind::output, file.partial_path().empty() ? path : file.partial_path()));
        return file.take_descriptor();
    } catch (const std::system_error &error) {
        throw Error(exit_failed, "cannot write ", path == "-" ? "standard output" : path, ": ", error.what());
    }
}

bool RunFiles::claim_input(const std::string &kernel, const std::string &path)
{
    const std::scoped_lock hold(mutex_);
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && status.st_size == 0 && guard.is_written(path))
        return false;
    guard.add(use_by(kernel, FileUse::Kind::input, path));
    return true;
}

void RunFiles::discard_output(const std::string &kernel, const std::string &path)
{
    const std::scoped_lock hold(mutex_);
    for (Output &output : outputs_)
        if (output.kernel == kernel && output.path == path)
            output.file.discard();
}

bool RunFiles::is_read(const std::string &path)
{
    const std::scoped_lock hold(mutex_);
    return guard.is_read(path);
}

ssize_t RunFiles::write_at(int descriptor, const void *bytes, std::size_t size, off_t place)
{
    ++writers_;
    const ssize_t written =
        is_sealed_.load() ? static_cast<ssize_t>(size) : pwrite(descriptor, bytes, size, place);
    --writers_;
    return written;
}

void RunFiles::note_whole_size(const std::string &kernel, std::uint64_t size)
{
    const std::scoped_lock hold(mutex_);
    for (Output &output : outputs_)
        if (output.kernel == kernel)
            output.whole_size = size;
}

std::vector<Event> RunFiles::settle(Outcome outcome)
{
    // Only a run that is abandoned still has writers, and one of those may hang.
    is_sealed_.store(true);
    for (const Nanos deadline = now() + 2 * second; writers_.load() > 0 && now() < deadline;)
        usleep(100);

    const std::scoped_lock hold(mutex_);
    std::vector<Event> events;
    constexpr std::size_t most_named = 10;
    std::size_t kept = 0;
    for (; !outputs_.empty(); outputs_.pop_front()) {
        auto &[kernel, path, file, whole_size] = outputs_.front();
        if (outcome == Outcome::not_started)
            continue;
        try {
            if (whole_size)
                file.cut(*whole_size);
        } catch (const std::system_error &error) {
            events.push_back({Event::Kind::failure, kernel,
                              concat("what the run wrote for ", path, " may have gaps past ",
                                     counted(*whole_size, "byte"), ": ", error.what())});
        }
        const std::string whereabouts = concat("what the run wrote is in ", file.partial_path());
        if (outcome == Outcome::broken_off) {
            file.keep_partial();
            if (!file.partial_path().empty() && ++kept <= most_named)
                events.push_back({Event::Kind::warning, "", concat(path, " is unchanged; ", whereabouts)});
            continue;
        }
        try {
            file.commit();
        } catch (const std::system_error &error) {
            events.push_back({Event::Kind::failure, kernel,
                              concat("cannot replace ", path, ": ", error.what(), "; ", whereabouts)});
        }
    }
    if (kept > most_named)
        events.push_back({Event::Kind::warning, "",
                          concat("the same holds for ", counted(kept - most_named, "more file"))});
    return events;
}

} // namespace danbi::runtime
