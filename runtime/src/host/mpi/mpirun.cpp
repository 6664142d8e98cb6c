#include "host/mpi/mpirun.h"

#include "base/error.h"
#include "host/mapped_file.h"
#include "host/mpi/hostfile.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>

namespace danbi::runtime {

namespace {

bool has_allocation()
{
    constexpr std::array managers{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "PE_HOSTFILE"};
    return std::ranges::any_of(managers,
                               [](const char *variable) { return std::getenv(variable) != nullptr; });
}

// Gives a hostfile for an allocation that mpirun cannot be left to find, or else an empty string.
std::string hostfile_of_allocation()
{
    // Open MPI is often built without support for PBS and LSF, as on Debian.
    for (const char *variable : {"PBS_NODEFILE", "LSB_DJOB_HOSTFILE"})
        if (const char *path = std::getenv(variable))
            return hostfile_for_mpirun(path);
    // The shell of salloc may be on no node of the job, and Open MPI would then start no rank here.
    const char *nodes = std::getenv("SLURM_NODELIST");
    if (!nodes || std::getenv("SLURMD_NODENAME"))
        return "";
    setenv("OMPI_MCA_ras", "^slurm", 0);
    return hostfile_for_nodes(nodes);
}

// A container may filter the call out, and Yama may keep it for administrators.
bool may_read_other_processes()
{
    constexpr int administrators_only = 2;
    int yama_scope = 0;
    std::ifstream("/proc/sys/kernel/yama/ptrace_scope") >> yama_scope;
    char original = 0, copy = 0;
    const iovec from{&original, 1}, to{&copy, 1};
    return yama_scope < administrators_only && process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

// Looking for network cards would take longer than the rest of starting. The user's own choice goes first.
void keep_to_this_machine()
{
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,vader", 0);
    // Open MPI would try all the same, and complain of each message.
    if (!may_read_other_processes())
        setenv("OMPI_MCA_btl_vader_single_copy_mechanism", "none", 0);
    if (!std::getenv("OMPI_MCA_oob_tcp_if_exclude"))
        setenv("OMPI_MCA_oob_tcp_if_include", "lo", 0);
}

} // namespace

std::vector<std::string> mpirun_command(const Options &options, std::span<const char *const> arguments,
                                        const std::string &launcher)
{
    // Workers are pinned by the runtime, which knows how many ranks share a machine.
    std::vector<std::string> command{"mpirun", "--oversubscribe", "--bind-to", "none", "--stdin", "none"};
    if (geteuid() == 0)
        command.emplace_back("--allow-run-as-root");
    // Open MPI would fill every slot of one machine before it used the next. Ranks that do share a machine
    // get consecutive numbers, since most queues across ranks join neighbours.
    if (!std::getenv("OMPI_MCA_rmaps_base_mapping_policy"))
        command.insert(command.end(), {"--map-by", "node", "--rank-by", "slot"});
    const std::size_t ranks = options.ranks.value_or(1);
    if (!options.hostfile.empty()) {
        command.insert(command.end(), {"--hostfile", hostfile_for_mpirun(options.hostfile)});
    } else if (has_allocation()) {
        if (const std::string hostfile = hostfile_of_allocation(); !hostfile.empty())
            command.insert(command.end(), {"--hostfile", hostfile});
    } else {
        keep_to_this_machine();
        command.insert(command.end(), {"--host", concat("localhost:", ranks)});
    }
    command.insert(command.end(), {"-n", concat(ranks), program_path(), "--launcher", launcher});
    for (const std::string_view argument : arguments)
        if (argument == ":") // which mpirun would take for the start of another program
            command.back() += "=:";
        else
            command.emplace_back(argument);
    return command;
}

pid_t start_mpirun(std::vector<std::string> command, int messages)
{
    std::vector<char *> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string &word) { return word.data(); });
    std::array<int, 2> refusal{};
    const pid_t parent = getpid();
    const pid_t child = pipe2(refusal.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child == 0) {
        // A group of its own, or Ctrl-C would reach it, and it would kill the ranks before they could drain.
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(messages, STDERR_FILENO);
        if (getppid() == parent)
            execvp(words[0], words.data());
        const int cause = errno;
        [[maybe_unused]] const ssize_t written = write(refusal[1], &cause, sizeof cause);
        _exit(exit_failed);
    }
    int cause = child < 0 ? errno : 0;
    close(refusal[1]);
    const bool is_refused = child < 0 || read(refusal[0], &cause, sizeof cause) > 0;
    close(refusal[0]);
    if (!is_refused)
        return child;
    waitpid(child, nullptr, 0);
    errno = cause;
    if (cause == ENOENT)
        throw Error(exit_invalid,
                    "--ranks needs Open MPI's mpirun, which is not on the PATH; on Debian it is in the "
                    "package openmpi-bin");
    throw Error(exit_failed, "cannot start mpirun: ", last_system_error());
}

} // namespace danbi::runtime
