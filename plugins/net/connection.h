// Makes the one connection of a TCP kernel, as its `host`, `port` and `role` say.
#pragma once

#include "../common/waiter.h"
#include "endpoint.h"

#include <netinet/tcp.h>
#include <sys/un.h>

typedef struct connection {
    endpoint place;
    int socket, listener, claim;
    int receive_buffer; // With 0, the system sizes it.
    waiter waiter;
    bool has_mentioned;
} connection;

static inline int open_stream_socket(const connection *self, const address *place)
{
    const int fd = open_socket(place, SOCK_STREAM);
    if (fd < 0)
        return fd;
    if (self->receive_buffer > 0)
        set_option(fd, SOL_SOCKET, SO_RCVBUF, self->receive_buffer);
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    // A peer whose machine vanishes says nothing, so it is asked.
    set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, 10);
    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, 5);
    return fd;
}

// A socket that is given the very port that it dials connects to itself.
static inline bool is_own_peer(int fd, const address *place)
{
    address own = {.size = sizeof own.v6};
    return getsockname(fd, &own.any, &own.size) == 0 && memcmp(&own.v6, &place->v6, place->size) == 0;
}

// This and the next two give 0 or an errno.
static inline int dial_one(const kernel *k, connection *self, const address *place)
{
    self->socket = open_stream_socket(self, place);
    int cause = self->socket < 0 || connect(self->socket, &place->any, place->size) != 0 ? errno : 0;
    if (cause == EINPROGRESS)
        cause = danbi_wait_fd(k, self->socket, POLLOUT) ? take_error(self->socket) : ECANCELED;
    if (cause == 0 && is_own_peer(self->socket, place))
        cause = ECONNREFUSED;
    if (cause != 0)
        close_socket(&self->socket);
    return cause;
}

static inline int dial(const kernel *k, connection *self)
{
    const int cause = dial_one(k, self, &self->place.addresses[0]);
    for (size_t i = 1; cause != 0 && i < self->place.count; ++i)
        if (dial_one(k, self, &self->place.addresses[i]) == 0)
            return 0;
    return cause;
}

static inline int start_listening(connection *self)
{
    const address *place = &self->place.addresses[0];
    self->listener = open_stream_socket(self, place);
    if (self->listener >= 0 && bind(self->listener, &place->any, place->size) == 0 &&
        listen(self->listener, 1) == 0)
        return 0;
    const int cause = errno;
    close_socket(&self->listener);
    return cause;
}

// While a kernel listens, it holds an abstract socket that is named after its kind and its port. That keeps a
// second reader from taking the first for its writer, and likewise a second writer. Gives whether the
// claim could be taken, or else whether another kernel holds it.
static inline bool use_claim(connection *self, const char *kind, bool takes)
{
    const address *place = &self->place.addresses[0];
    char host[64] = "", port[8] = "";
    getnameinfo(&place->any, place->size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    snprintf(name.sun_path + 1, sizeof name.sun_path - 1, "danbi %s %s %s", kind, host, port);
    close_socket(&self->claim);
    self->claim = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const struct sockaddr *any = (const struct sockaddr *)&name;
    return (takes ? bind(self->claim, any, sizeof name) : connect(self->claim, any, sizeof name)) == 0;
}

static inline bool is_wildcard(const address *place)
{
    return place->any.sa_family == AF_INET ? place->v4.sin_addr.s_addr == htonl(INADDR_ANY)
                                           : IN6_IS_ADDR_UNSPECIFIED(&place->v6.sin6_addr);
}

// `kind` is "reader" or "writer". Gives DANBI_DONE if the run is stopped first.
static inline danbi_status open_connection(const kernel *k, connection *self, const char *kind)
{
    if (find_endpoint(k, &self->place, k->params.host, k->params.port) != DANBI_OK ||
        open_waiter(k, &self->waiter) != DANBI_OK)
        return DANBI_FAILED;
    const bool may_listen = strcmp(k->params.role, "connect") != 0;
    const bool may_dial =
        !may_listen || (strcmp(k->params.role, "auto") == 0 && !is_wildcard(&self->place.addresses[0]));
    // Of two peers that start at once, both may be refused, and the one that cannot listen then dials again.
    for (int attempts_left = may_dial ? 2 : 1;;) {
        if (may_dial && may_listen && use_claim(self, kind, false))
            return fail_to_listen(k, self->place.name, EADDRINUSE);
        const int refusal = may_dial ? dial(k, self) : ECONNREFUSED;
        if (refusal == 0 || refusal == ECANCELED)
            return refusal == 0 ? DANBI_OK : DANBI_DONE;
        const int cause = may_listen && refusal == ECONNREFUSED ? start_listening(self) : EADDRNOTAVAIL;
        if (cause == 0) {
            use_claim(self, kind, true);
            return DANBI_OK;
        }
        if (may_dial && cause == EADDRNOTAVAIL)
            return danbi_fail(k, "cannot connect to %s: %s", self->place.name, strerror(refusal));
        if (cause != EADDRINUSE || --attempts_left == 0)
            return fail_to_listen(k, self->place.name, cause);
    }
}

static inline void close_connection(connection *self)
{
    close_socket(&self->socket);
    close_socket(&self->listener);
    close_socket(&self->claim);
    close_waiter(&self->waiter);
}

// Gives DANBI_OK once there is a peer, and DANBI_DONE if the run is stopped first.
static inline danbi_status await_peer(const kernel *k, connection *self)
{
    while (self->listener > 0) {
        const int fd = accept4(self->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (fd >= 0) {
            self->socket = fd;
            close_socket(&self->listener);
            close_socket(&self->claim);
            note_progress(&self->waiter);
            break;
        }
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
            return fail_to_listen(k, self->place.name, errno);
        if (!self->has_mentioned && seconds_idle(&self->waiter) >= seconds_until_mention) {
            danbi_warn(k, "it listens at %s, and waits for a peer to connect", self->place.name);
            self->has_mentioned = true;
        }
        if (danbi_run_state(k) != DANBI_RUNNING ||
            !wait_for_one(k, &self->waiter, self->listener, POLLIN, seconds_until_mention))
            return DANBI_DONE;
    }
    return DANBI_OK;
}
