#include "app/services/verify/scratch_folder.h"

#include "app/services/launch/invocation.h"
#include "graphs/file/private_folder.h"

#include <fmt/core.h>

#include <csignal>

#include <sys/signalfd.h>
#include <unistd.h>

namespace danbi::verify {
namespace {

namespace fs = std::filesystem;

int hold_interrupts()
{
    std::signal(SIGPIPE, SIG_IGN); // a run may end without reading its input
    const sigset_t held = launch::hold_interrupts();
    return signalfd(-1, &held, SFD_CLOEXEC);
}

} // namespace

ScratchFolder::ScratchFolder(fs::path folder) : folder_(std::move(folder)), interrupts_(hold_interrupts())
{
    if (!graphs::make_private_folder(folder_))
        throw std::runtime_error(folder_.string() + " exists already");
}

ScratchFolder::~ScratchFolder()
{
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

fs::path ScratchFolder::free_name()
{
    std::uint64_t number = getpid();
    getentropy(&number, sizeof number);
    return fs::absolute(fs::temp_directory_path() / fmt::format("danbi-runs-{:x}", number));
}

} // namespace danbi::verify
