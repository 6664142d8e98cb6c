// danbi_main and <danbi/kernel.h> for the plain loop. Linked before the runtime, they replace its own; the
// wiring and the parameters remain the runtime's. $PLAIN_BLOCK_BYTES sets the size of the blocks.
#include "tests/bench/plain/loop.h"

#include "host/options.h"
#include "host/wiring.h"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <fstream>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace {

using danbi::plain::Kernel;
using danbi::plain::Port;

std::size_t block_bytes = 0;

Kernel &kernel_of(danbi_firing *firing)
{
    return *reinterpret_cast<Kernel *>(firing);
}

Port &port_of(void *handle)
{
    return *static_cast<Port *>(handle);
}

void print_line(danbi_firing *firing, const char *format, va_list arguments)
{
    std::fprintf(stderr, "%s: ", kernel_of(firing).spec->name);
    std::vfprintf(stderr, format, arguments);
    std::fputc('\n', stderr);
}

} // namespace

extern "C" {

int danbi_main(const danbi_program *program, const char *const *, int argc, char **argv)
{
    using namespace danbi::runtime;
    const Options options = parse_options(std::span<const char *const>(argv + 1, argv + argc));
    std::vector<std::string> defaults;
    std::ifstream file("/proc/self/fd/" + std::to_string(options.defaults_fd));
    for (std::string assignment; std::getline(file, assignment, '\0');)
        defaults.push_back(assignment);
    danbi_graph graph{Parameters(*program, defaults, options.params, options.base)};
    graph.wire(*program);

    const char *setting = std::getenv("PLAIN_BLOCK_BYTES");
    block_bytes = setting ? std::stoul(setting) : 16384;
    std::fprintf(stderr, "seconds %.9f\n", danbi::plain::run(graph.description, block_bytes));
    return 0;
}

danbi_status danbi_firing_fail(danbi_firing *firing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(firing, format, arguments);
    va_end(arguments);
    std::exit(1);
}

void danbi_firing_warn(danbi_firing *firing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(firing, format, arguments);
    va_end(arguments);
}

void *danbi_firing_scratch(danbi_firing *firing, size_t bytes, void (*)(void *))
{
    return kernel_of(firing).scratch.at_least(bytes);
}

danbi_state danbi_firing_run_state(const danbi_firing *)
{
    return DANBI_RUNNING;
}

int danbi_firing_open_output(danbi_firing *, const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

ssize_t danbi_firing_write_at(danbi_firing *, int fd, const void *bytes, size_t size, off_t place)
{
    return pwrite(fd, bytes, size, place);
}

void danbi_firing_set_limit(danbi_firing *firing, uint64_t count)
{
    kernel_of(firing).limit = std::min(kernel_of(firing).limit, count);
}

danbi_status danbi_firing_done_after(danbi_firing *firing, size_t firings)
{
    kernel_of(firing).committed = firings;
    return DANBI_DONE;
}

bool danbi_firing_wait_fd(danbi_firing *, int fd, int events, bool)
{
    pollfd awaited{fd, static_cast<short>(events), 0};
    return poll(&awaited, 1, -1) > 0;
}

int *danbi_errno_location(void)
{
    return __errno_location();
}

void *danbi_runtime_reserve(danbi_port *port, size_t shown, size_t taken)
{
    Port &own = port_of(port);
    if (own.source && !own.fill(shown)) {
        own.kernel->starved = true;
        return nullptr;
    }
    own.open = taken;
    return own.source ? own.source->ring->at(own.position) : own.room(shown);
}

// A kernel that takes what there is gets a block.
void *danbi_runtime_reserve_some(danbi_port *port, size_t most, bool wait_for_all, size_t *got)
{
    const Port &own = port_of(port);
    *got = wait_for_all ? most : std::min(most, std::max<size_t>(block_bytes / own.info->item_size, 1));
    if (own.source) {
        const Kernel &writer = *own.source->kernel;
        own.fill(wait_for_all || writer.spec->function->form == DANBI_BLOCK ? *got : 1);
        *got = std::min(most, own.available());
    }
    const size_t count = most == 0 ? 0 : std::max<size_t>(*got, 1);
    return danbi_runtime_reserve(port, count, count);
}

void danbi_port_commit_some(danbi_port *port, size_t n)
{
    Port &own = port_of(port);
    own.position += n;
    own.kernel->moved = own.kernel->moved || n > 0;
}

void danbi_runtime_commit(danbi_port *port)
{
    danbi_port_commit_some(port, port_of(port).open);
}

int danbi_port_wait_any(void *first, ...)
{
    std::vector<const Port *> ports;
    va_list arguments;
    va_start(arguments, first);
    for (void *handle = first; handle; handle = va_arg(arguments, void *))
        ports.push_back(&port_of(handle));
    va_end(arguments);

    auto found = std::ranges::find_if(ports, [](const Port *port) { return port->available() > 0; });
    if (found == ports.end())
        found = std::ranges::find_if(ports, [](const Port *port) { return port->fill(1); });
    if (found != ports.end())
        return static_cast<int>(found - ports.begin());
    ports[0]->kernel->starved = true;
    return -1;
}

// With one firing at a time, every ticket has its turn.
void danbi_port_keep_ticket(danbi_port *) {}
void danbi_port_consume_ticket(danbi_port *) {}
void danbi_port_expect_items(danbi_port *, uint64_t) {}

} // extern "C"
