// Turns a host and a port into addresses, and words what can go wrong with them.
#pragma once

#include "../common/device.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

enum { most_addresses = 8, name_size = 300 };

typedef struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
    socklen_t size;
} address;

typedef struct endpoint {
    char name[name_size]; // Messages show this, as in "[::1]:5000".
    address addresses[most_addresses];
    size_t count;
} endpoint;

// Gives NULL, or why the host has no address. IPv4 comes first, so that "localhost" meets a peer at
// 127.0.0.1.
static inline const char *resolve(endpoint *self, const char *host, int64_t port)
{
    char bare[256], service[8];
    const size_t length = strlen(host);
    const int brackets = length > 2 && host[0] == '[' && host[length - 1] == ']';
    snprintf(bare, sizeof bare, "%.*s", (int)smaller(length - 2 * brackets, sizeof bare - 1),
             host + brackets);
    snprintf(service, sizeof service, "%u", (uint16_t)port);
    snprintf(self->name, sizeof self->name, strchr(bare, ':') ? "[%s]:%s" : "%s:%s", bare, service);
    if (length == 0 || strcmp(bare, "*") == 0)
        return "name a host, or 0.0.0.0 for all of this machine's addresses";

    struct addrinfo *found;
    const int cause = getaddrinfo(bare, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (cause != 0)
        return cause == EAI_SYSTEM ? strerror(errno) : gai_strerror(cause);
    for (int pass = 0; pass < 2; ++pass)
        for (const struct addrinfo *each = found; each; each = each->ai_next)
            if (each->ai_family == (pass == 0 ? AF_INET : AF_INET6) && self->count < most_addresses) {
                address *next = &self->addresses[self->count++];
                memcpy(&next->v6, each->ai_addr, each->ai_addrlen);
                next->size = each->ai_addrlen;
            }
    freeaddrinfo(found);
    return self->count > 0 ? NULL : "it has no internet address";
}

static inline danbi_status find_endpoint(const kernel *k, endpoint *self, const char *host, int64_t port)
{
    const char *fault = resolve(self, host, port);
    return fault ? danbi_fail(k, "cannot find the host \"%s\": %s", host, fault) : DANBI_OK;
}

static inline int open_socket(const address *place, int type)
{
    return socket(place->any.sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

// Standard input always has the number 0, so a zeroed state holds no socket.
static inline void close_socket(int *fd)
{
    if (*fd > 0)
        close(*fd);
    *fd = 0;
}

static inline bool set_option(int fd, int level, int option, int value)
{
    return setsockopt(fd, level, option, &value, sizeof value) == 0;
}

// Gives the error that waits on a socket, or 0, and clears it.
static inline int take_error(int fd)
{
    int cause = 0;
    getsockopt(fd, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause});
    return cause;
}

static inline danbi_status fail_to_listen(const kernel *k, const char *name, int cause)
{
    return danbi_fail(k, "cannot listen at %s: %s", name,
                      cause == EADDRINUSE      ? "the port is already in use"
                      : cause == EADDRNOTAVAIL ? "that is no address of this machine"
                                               : strerror(cause));
}
