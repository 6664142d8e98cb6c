#include "host/mpi/mpirun.h"

#include "base/child_process.h"
#include "base/descriptor.h"
#include "base/error.h"
#include "host/buffer_file.h"

#include <netdb.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace danbi::runtime {

namespace {

bool has_allocation()
{
    constexpr std::array managers{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "PE_HOSTFILE"};
    return std::ranges::any_of(managers,
                               [](const char *variable) { return std::getenv(variable) != nullptr; });
}

constexpr std::size_t most_bytes = 1 << 20;

// A socket can be bound only to an address of this machine.
bool is_this_machine(const std::string &host)
{
    std::array<char, HOST_NAME_MAX + 1> own{};
    gethostname(own.data(), own.size() - 1);
    const std::string_view name = own.data();
    if (host == name || host == name.substr(0, name.find('.')))
        return true;
    const addrinfo wanted{.ai_socktype = SOCK_DGRAM};
    addrinfo *found = nullptr;
    if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0)
        return false;
    const int probe = socket(found->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool is_bound = bind(probe, found->ai_addr, found->ai_addrlen) == 0;
    close(probe);
    freeaddrinfo(found);
    return is_bound;
}

// Adds one slot on this machine, unless a line names it.
std::string with_this_machine(const std::string &text, const std::string &source)
{
    bool names_any = false, names_this = false;
    std::istringstream lines(text);
    for (std::string line, host; std::getline(lines, line);) {
        line = line.substr(0, line.find('#'));
        if (std::ranges::any_of(line, [](unsigned char byte) { return byte == '\0' || byte > '~'; }))
            throw Error(exit_invalid, source, " is not plain ASCII outside its comments; save it as ASCII");
        if (std::istringstream(line) >> host) {
            names_any = true;
            names_this = names_this || is_this_machine(host.substr(host.find('@') + 1));
        }
    }
    if (!names_any)
        throw Error(exit_invalid, source, " names no machine; it takes lines such as: node1 slots=1");
    return names_this ? text : text + "\nlocalhost slots=1\n";
}

std::string inherited_copy(const std::string &text)
{
    const int copy = memfd_create("hostfile", 0);
    if (!write_all(copy, text))
        throw Error(exit_failed, "cannot copy the hostfile: ", last_system_error());
    return concat("/proc/self/fd/", copy);
}

// Adds a line for each name that is `start` followed by a match of `pattern`, such as "[08-11,15]-ib".
void add_nodes(std::string &text, const std::string &start, std::string_view pattern)
{
    const std::size_t open = pattern.find('['), close = pattern.find(']');
    if (open == pattern.npos) {
        text += concat(start, pattern, " slots=1\n");
        return;
    }
    std::istringstream ranges(std::string(pattern.substr(open + 1, close - open - 1)));
    for (std::string range; std::getline(ranges, range, ',');) {
        const std::size_t dash = range.find('-'), digits = std::min(dash, range.size());
        unsigned first = 0, last = 0;
        if (close == pattern.npos || !(std::istringstream(range) >> first) ||
            !(std::istringstream(range.substr(dash + 1)) >> last))
            throw Error(exit_invalid, "cannot read the job's nodes ", start, pattern, "; give a --hostfile");
        for (std::uint64_t node = first; node <= last && text.size() < most_bytes; ++node) {
            const std::string number = concat(node), zeros(digits - std::min(digits, number.size()), '0');
            add_nodes(text, concat(start, pattern.substr(0, open), zeros, number), pattern.substr(close + 1));
        }
    }
}

// Gives the path itself, or that of a copy which a child process can open. mpirun gives rank 0 to this
// machine if the file names it, so the copy adds one slot here where it does not.
std::string hostfile_for_mpirun(const std::string &path)
{
    std::string original(most_bytes, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(original.data(), most_bytes);
    if (!file.eof())
        throw Error(exit_invalid, "cannot read the hostfile ", path, ": ",
                    file ? "it is larger than 1 MiB" : last_system_error());
    original.resize(static_cast<std::size_t>(file.gcount()));

    // The runtime has no library to decode text with, so `danbi run` decodes a file with a byte-order mark
    // first.
    std::string text = original;
    std::ranges::replace(text, '\r', '\n');
    text = with_this_machine(text, "the hostfile " + path);
    if (struct stat status{}; text == original && stat(path.c_str(), &status) == 0 &&
                              S_ISREG(status.st_mode) && !path.starts_with("/dev/"))
        return path;
    return inherited_copy(text);
}

// Does the same for Slurm's list of nodes, such as "gpu1,node[08-11,15]".
std::string hostfile_for_nodes(std::string_view nodes)
{
    std::string text;
    for (std::size_t start = 0, end = 0; start < nodes.size(); start = ++end) {
        while ((end = nodes.find_first_of(",[", end)) != nodes.npos && nodes[end] == '[')
            end = nodes.find(']', end);
        end = std::min(end, nodes.size());
        add_nodes(text, "", nodes.substr(start, end - start));
    }
    return inherited_copy(with_this_machine(text, "the job's list of nodes"));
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
