#include "host/mpi/hostfile.h"

#include "base/descriptor.h"
#include "base/error.h"

#include <netdb.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <fstream>
#include <sstream>

namespace danbi::runtime {

namespace {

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

} // namespace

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

} // namespace danbi::runtime
