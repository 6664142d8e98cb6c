// Runs the program ffmpeg as a child, which keeps its libraries and their licence out of the graph's program.
// It gets the user's file as an open descriptor, so it can take no name for an option, a protocol or a
// pattern. The kernel's file first names its struct `kernel`.
#pragma once

#include "../io/stream.h"

#include <limits.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { FFMPEG_MOST_WORDS = 128, FFMPEG_MESSAGE_SIZE = 512, FFMPEG_DESCRIPTORS = 4 };

typedef struct ffmpeg {
    char program[PATH_MAX];
    const char *words[FFMPEG_MOST_WORDS + 1];
    size_t word_count;
    pid_t pid;      // This is 0 unless the child runs.
    bool is_open;   // The three descriptors are.
    io_stream link; // Frames pass through this socket.
    int log;        // The child's messages go to this file in memory, so it never waits for a reader.
    int progress;   // Its counts of frames go to this one.
} ffmpeg;

#define ADD_WORDS(child, ...) add_words(child, (const char *const[]){__VA_ARGS__, NULL})

// The words are not copied.
static inline void add_words(ffmpeg *self, const char *const *words)
{
    for (; *words && self->word_count < FFMPEG_MOST_WORDS; ++words)
        self->words[self->word_count++] = *words;
}

static inline bool find_ffmpeg(ffmpeg *self)
{
    const char *folders = getenv("PATH");
    for (const char *folder = folders ? folders : "/usr/local/bin:/usr/bin"; *folder;) {
        const size_t length = strcspn(folder, ":");
        snprintf(self->program, sizeof self->program, "%.*s/ffmpeg", (int)length, folder);
        if (length > 0 && access(self->program, X_OK) == 0) {
            ADD_WORDS(self, "ffmpeg", "-nostdin", "-loglevel", "error", "-progress", "pipe:3",
                      "-stats_period", "86400");
            return true;
        }
        folder += length + (folder[length] == ':');
    }
    return false;
}

#define FFMPEG_IS_MISSING "the program ffmpeg, which is not on the PATH; on Debian, install ffmpeg"

// The child dies with the run. It has a session of its own, so that Ctrl-C lets it finish its file.
static inline _Noreturn void become_ffmpeg(const ffmpeg *self, pid_t parent,
                                           int descriptors[FFMPEG_DESCRIPTORS])
{
    sigset_t none;
    sigemptyset(&none);
    bool is_ready = prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && setsid() >= 0;
    for (int i = 0; i < FFMPEG_DESCRIPTORS; ++i)
        descriptors[i] = fcntl(descriptors[i], F_DUPFD_CLOEXEC, FFMPEG_DESCRIPTORS);
    for (int i = 0; i < FFMPEG_DESCRIPTORS; ++i)
        is_ready = is_ready && dup2(descriptors[i], i) == i;
    syscall(SYS_close_range, FFMPEG_DESCRIPTORS, ~0U, 0);
    if (is_ready && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execv(self->program, (char *const *)self->words);
    _exit(127);
}

// `file` becomes the child's standard input or output, as `place` says, and the link becomes the other.
static inline danbi_status start_ffmpeg(const kernel *k, ffmpeg *self, const io_stream *file, int place)
{
    enum { CLOSED_ON_EXEC = 1 };
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return danbi_fail(k, "cannot start ffmpeg: %s", strerror(errno));
    self->is_open = true;
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    io_adopt(&self->link, ends[0]);
    self->link.name = file->name;
    self->log = (int)syscall(SYS_memfd_create, "ffmpeg", CLOSED_ON_EXEC);
    self->progress = (int)syscall(SYS_memfd_create, "ffmpeg", CLOSED_ON_EXEC);
    int descriptors[FFMPEG_DESCRIPTORS] = {ends[1], ends[1], self->log, self->progress};
    descriptors[place] = file->fd;

    // No handler of the run may be called in the child.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const pid_t parent = getpid(), child = self->log < 0 || self->progress < 0 ? -1 : fork();
    if (child == 0)
        become_ffmpeg(self, parent, descriptors);
    const int cause = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    close(ends[1]);
    self->pid = child > 0 ? child : 0;
    return child > 0 ? DANBI_OK : danbi_fail(k, "cannot start ffmpeg: %s", strerror(cause));
}

// Joins the log's first lines, without the addresses and the names of descriptors that they start with.
static inline void read_ffmpeg_log(const ffmpeg *self, char message[FFMPEG_MESSAGE_SIZE])
{
    char log[FFMPEG_MESSAGE_SIZE];
    const ssize_t size = pread(self->log, log, sizeof log - 1, 0);
    log[size > 0 ? size : 0] = message[0] = '\0';
    for (char *rest, *line = strtok_r(log, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest)) {
        const bool names_file = strncmp(line, "file:/dev/", 10) == 0 || strncmp(line, "pipe:", 5) == 0;
        const char *after = line[0] == '[' ? strstr(line, "] ") : names_file ? strstr(line, ": ") : NULL;
        const size_t used = strlen(message);
        snprintf(message + used, FFMPEG_MESSAGE_SIZE - used, "%s%s", used > 0 ? "; " : "",
                 after ? after + 2 : line);
    }
}

// Call this once the child has closed the link. False if it has failed, and then `message` is not empty.
static inline bool reap_ffmpeg(ffmpeg *self, char message[FFMPEG_MESSAGE_SIZE])
{
    int status = 0; // A host that ignores SIGCHLD leaves only the log to judge by.
    while (waitpid(self->pid, &status, 0) < 0 && errno == EINTR) {
    }
    self->pid = 0;
    read_ffmpeg_log(self, message);
    if (WIFSIGNALED(status))
        snprintf(message, FFMPEG_MESSAGE_SIZE, "it was ended by signal %d", WTERMSIG(status));
    else if (status != 0 && message[0] == '\0')
        snprintf(message, FFMPEG_MESSAGE_SIZE, "it ended with status %d", WEXITSTATUS(status));
    return status == 0;
}

// ffmpeg fits frames to a steady rate by repeating and dropping some, which only the end of its last report
// of progress tells. Call this once it has been reaped.
static inline void warn_of_fitted_frames(const kernel *k, const ffmpeg *self, const char *remedy)
{
    char report[128] = "";
    const off_t size = lseek(self->progress, 0, SEEK_END), most = sizeof report - 1;
    if (pread(self->progress, report, most, size > most ? size - most : 0) <= 0)
        return;
    const char *repeats = strstr(report, "dup_frames="), *drops = strstr(report, "drop_frames=");
    const long long repeated = repeats ? strtoll(strchr(repeats, '=') + 1, NULL, 10) : 0;
    const long long dropped = drops ? strtoll(strchr(drops, '=') + 1, NULL, 10) : 0;
    if (repeated > 0 || dropped > 0)
        danbi_warn(k, "ffmpeg has dropped %lld frame%s of %s and repeated %lld, %s", dropped,
                   dropped == 1 ? "" : "s", self->link.name, repeated, remedy);
}

static inline void close_ffmpeg(ffmpeg *self)
{
    if (self->pid > 0) {
        kill(self->pid, SIGKILL);
        reap_ffmpeg(self, (char[FFMPEG_MESSAGE_SIZE]){0});
    }
    if (self->is_open) {
        close(self->link.fd);
        close(self->log);
        close(self->progress);
        self->is_open = false;
    }
}
