#include "host/mpi/mpirun.h"

#include "base/child_process.h"
#include "base/error.h"
#include "host/mapped_file.h"
#include "host/mpi/hostfile.h"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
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

// Returns a hostfile for the batch job's allocation, or an empty string if mpirun can find the nodes itself.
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

// A container may filter out process_vm_readv, and Yama may reserve it for administrators.
bool may_read_other_processes()
{
    constexpr int administrators_only = 2;
    int yama_scope = 0;
    std::ifstream("/proc/sys/kernel/yama/ptrace_scope") >> yama_scope;
    char original = 0, copy = 0;
    const iovec from{&original, 1}, to{&copy, 1};
    return yama_scope < administrators_only && process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1;
}

// Open MPI's search for network cards would take longer than the rest of the start, so a run on one machine
// turns it off. A variable that the user has set is kept.
void keep_to_this_machine()
{
    setenv("OMPI_MCA_pml", "ob1", 0);
    setenv("OMPI_MCA_btl", "self,vader", 0);
    // Open MPI would try the forbidden call anyway, and print a warning for every message.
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
        if (argument == ":") // mpirun would take a lone colon for the start of another program.
            command.back() += "=:";
        else
            command.emplace_back(argument);
    return command;
}

pid_t start_mpirun(const std::vector<std::string> &command, int messages)
{
    // mpirun leads its own process group, or Ctrl-C would make it kill the ranks before they had drained.
    const pid_t child = child_process::start(
        command, {.descriptors = {{child_process::null_device, STDIN_FILENO}, {messages, STDERR_FILENO}},
                  .group = 0,
                  .unblocks_signals = true,
                  .parent_death_signal = SIGTERM});
    if (child > 0)
        return child;
    if (errno == ENOENT)
        throw Error(exit_invalid,
                    "--ranks needs Open MPI's mpirun, which is not on the PATH; on Debian it is in the "
                    "package openmpi-bin");
    throw Error(exit_failed, "cannot start mpirun: ", last_system_error());
}

} // namespace danbi::runtime
