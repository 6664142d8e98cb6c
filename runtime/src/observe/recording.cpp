#include "observe/recording.h"

#include "execution/kernel.h"

#include <sys/resource.h>

namespace danbi::runtime {

Recording::Recording(Run &run, const std::string &folder, std::uint64_t most_bytes)
{
    // A large graph has more outputs than the soft limit on open files allows.
    rlimit files{};
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    for (const auto &kernel : run.kernels)
        for (OutputPort &output : kernel->outputs)
            output.add(streams_.emplace_back(concat(folder, "/", output.ring.queues[0]->index, ".raw"),
                                             output.item_size, most_bytes));
}

void Recording::Stream::see(std::uint64_t, const char *items, std::uint64_t count)
{
    const std::uint64_t bytes = std::min(count * item_size, bytes_left);
    file.write({items, bytes});
    bytes_left -= bytes;
}

void Recording::close()
{
    for (Stream &stream : streams_)
        stream.file.close();
}

} // namespace danbi::runtime
