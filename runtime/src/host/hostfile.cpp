#include "host/hostfile.h"

#include "base/error.h"
#include "base/output_file.h"

#include <netdb.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <fstream>
#include <sstream>

namespace danbi::runtime {

namespace {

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

} // namespace

std::string hostfile_for_mpirun(const std::string &path)
{
    constexpr std::size_t most_bytes = 1 << 20;
    std::string original(most_bytes, '\0');
    std::ifstream file(path, std::ios::binary);
    file.read(original.data(), most_bytes);
    if (!file.eof())
        throw Error(exit_invalid, "cannot read the hostfile ", path, ": ",
                    file ? "it is larger than 1 MiB" : last_system_error());
    original.resize(static_cast<std::size_t>(file.gcount()));

    // Names of hosts are ASCII, so this is all that UTF-16, a byte-order mark and CRLF add.
    std::string text = original;
    std::erase_if(text, [](unsigned char byte) { return byte == '\0' || byte == '\r' || byte > '~'; });
    bool names_any = false, names_this_machine = false;
    std::istringstream lines(text);
    for (std::string line, host; !names_this_machine && std::getline(lines, line);) {
        if (std::istringstream(line.substr(0, line.find('#'))) >> host) {
            names_any = true;
            names_this_machine = is_this_machine(host.substr(host.find('@') + 1));
        }
    }
    if (!names_any)
        throw Error(exit_invalid, "the hostfile ", path,
                    " names no machine; it takes lines such as: node1 slots=1");
    if (!names_this_machine)
        text += "\nlocalhost slots=1\n";
    if (struct stat status{}; text == original && stat(path.c_str(), &status) == 0 &&
                              S_ISREG(status.st_mode) && !path.starts_with("/dev/"))
        return path;
    const int copy = memfd_create("hostfile", 0);
    if (!write_all(copy, text))
        throw Error(exit_failed, "cannot copy the hostfile: ", last_system_error());
    return concat("/proc/self/fd/", copy);
}

} // namespace danbi::runtime
