// Opens the socket of a ZeroMQ kernel, and follows its peers as they come and go.
#pragma once

#include "endpoint.h"

#include <sys/stat.h>
#include <sys/un.h>
#include <zmq.h>

enum { most_peers = 64 };

typedef struct zeromq {
    void *context, *socket, *monitor;
    int peers[most_peers]; // These are the descriptors of the first connections, which ZeroMQ owns.
    size_t listed, connected;
    size_t greeted;    // So many peers have spoken ZeroMQ, and not yet left.
    size_t departures; // The kernel clears this.
} zeromq;

static inline void set_zeromq_option(void *socket, int option, int value)
{
    zmq_setsockopt(socket, option, &value, sizeof value);
}

// ZeroMQ binds to no host name, and keeps trying one that does not exist. So it is given a number.
static inline danbi_status spell_tcp_address(const kernel *k, const zeromq *self, bool listens, char *text)
{
    char *host = text + strlen("tcp://"), *colon = strrchr(host, ':'), *end = NULL;
    const long port = colon ? strtol(colon + 1, &end, 10) : 0;
    if (port < 1 || port > 65535 || *end != '\0')
        return danbi_fail(k, "the address %s does not end in a port from 1 to 65535", text);
    *colon = '\0';
    endpoint place = {0};
    const char *fault = resolve(&place, host, port);
    if (fault && !listens)
        return danbi_fail(k, "cannot find the host \"%s\": %s", host, fault);
    *colon = ':';
    if (fault) // It may be "*", or the name of an interface.
        return DANBI_OK;
    const address *first = &place.addresses[0];
    const bool is_v6 = first->any.sa_family == AF_INET6;
    char number[64] = "";
    getnameinfo(&first->any, first->size, number, sizeof number, NULL, 0, NI_NUMERICHOST);
    snprintf(text, name_size, is_v6 ? "tcp://[%s]:%ld" : "tcp://%s:%ld", number, port);
    set_zeromq_option(self->socket, ZMQ_IPV6, is_v6);
    return DANBI_OK;
}

// ZeroMQ deletes whatever is at the path that it binds to.
static inline danbi_status check_ipc_path(const kernel *k, const char *path)
{
    struct stat status;
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    if (lstat(path, &status) != 0)
        return DANBI_OK;
    if (!S_ISSOCK(status.st_mode))
        return danbi_fail(k, "cannot listen at %s: that file exists, and is no socket", k->params.address);
    memcpy(name.sun_path, path, smaller(strlen(path), sizeof name.sun_path - 1));
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    const bool is_stale =
        connect(probe, (const struct sockaddr *)&name, sizeof name) != 0 && errno == ECONNREFUSED;
    close_socket(&probe);
    return is_stale ? DANBI_OK
                    : danbi_fail(k, "cannot listen at %s: it is already in use", k->params.address);
}

// Each direction queues at most `most_messages`.
static inline danbi_status open_zeromq(const kernel *k, zeromq *self, int type, int most_messages)
{
    self->context = zmq_ctx_new();
    self->socket = self->context ? zmq_socket(self->context, type) : NULL;
    self->monitor = self->socket ? zmq_socket(self->context, ZMQ_PAIR) : NULL;
    if (!self->monitor)
        return danbi_fail(k, "cannot make a socket: %s", zmq_strerror(errno));
    set_zeromq_option(self->socket, ZMQ_LINGER, 0);
    set_zeromq_option(self->socket, ZMQ_SNDHWM, most_messages);
    set_zeromq_option(self->socket, ZMQ_RCVHWM, most_messages);
    set_zeromq_option(self->socket, ZMQ_IMMEDIATE, type == ZMQ_PUSH);
    set_zeromq_option(self->monitor, ZMQ_RCVHWM, 0);
    zmq_socket_monitor(self->socket, "inproc://monitor",
                       ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_CONNECTED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED |
                           ZMQ_EVENT_DISCONNECTED);
    zmq_connect(self->monitor, "inproc://monitor");

    const bool listens = strcmp(k->params.role, "listen") == 0;
    char text[name_size];
    const bool fits = snprintf(text, sizeof text, "%s", k->params.address) < name_size;
    const bool is_tcp = strncmp(text, "tcp://", 6) == 0;
    if (!fits || (!is_tcp && strncmp(text, "ipc://", 6) != 0))
        return danbi_fail(k, "\"%s\" is no address such as tcp://127.0.0.1:5555 or ipc://PATH", text);
    if (is_tcp ? spell_tcp_address(k, self, listens, text) != DANBI_OK
               : listens && check_ipc_path(k, text + 6) != DANBI_OK)
        return DANBI_FAILED;
    if (listens && zmq_bind(self->socket, text) != 0)
        return fail_to_listen(k, k->params.address, errno == ENODEV ? EADDRNOTAVAIL : errno);
    if (!listens && zmq_connect(self->socket, text) != 0)
        return danbi_fail(k, "cannot connect to %s: %s", k->params.address, zmq_strerror(errno));
    return DANBI_OK;
}

static inline void close_zeromq(const zeromq *self)
{
    if (self->socket) {
        zmq_socket_monitor(self->socket, NULL, 0);
        zmq_close(self->socket);
    }
    if (self->monitor)
        zmq_close(self->monitor);
    while (self->context && zmq_ctx_term(self->context) != 0 && errno == EINTR)
        continue;
}

static inline void note_departure(zeromq *self, int fd)
{
    for (size_t i = 0; i < self->listed; ++i)
        if (self->peers[i] == fd) {
            self->peers[i] = self->peers[--self->listed];
            break;
        }
    self->connected -= self->connected > 0;
    // A handshake does not name its connection, so one that never spoke is taken to leave first.
    if (self->greeted > self->connected) {
        --self->greeted;
        ++self->departures;
    }
}

static inline void follow_peers(zeromq *self)
{
    // An event has two parts: its kind with a descriptor, and then the address.
    for (unsigned char part[6]; zmq_recv(self->monitor, part, sizeof part, ZMQ_DONTWAIT) >= 0;) {
        uint16_t event;
        int fd;
        memcpy(&event, part, sizeof event);
        memcpy(&fd, part + sizeof event, sizeof fd);
        zmq_recv(self->monitor, part, 0, ZMQ_DONTWAIT);
        if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
            ++self->greeted;
        } else if (event == ZMQ_EVENT_DISCONNECTED) {
            note_departure(self, fd);
        } else if (event == ZMQ_EVENT_ACCEPTED || event == ZMQ_EVENT_CONNECTED) {
            ++self->connected;
            if (self->listed < most_peers)
                self->peers[self->listed++] = fd;
        }
    }
}
