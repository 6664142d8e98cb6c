// Where a writer's pictures go: into one file or stream, or each into a file of a numbered series. The
// kernel's file first names its struct `kernel`.
#pragma once

#include "output.h"
#include "series.h"

typedef struct io_picture_files {
    io_output output;
    long long count; // So many pictures have been started.
    bool is_series;
    char numbered_path[PATH_MAX];
} io_picture_files;

// Opens the file for the next picture.
static inline danbi_status io_open_picture_file(const kernel *k, io_picture_files *self)
{
    self->is_series = io_find_series_field(k->params.path) != NULL;
    self->output.stream.fd = -1;
    if (!self->is_series)
        return io_open_output(k, &self->output, k->params.path);
    if (!io_name_in_series(self->numbered_path, k->params.path, self->count + 1))
        return danbi_fail(k, "cannot write %s: %s", k->params.path, strerror(ENAMETOOLONG));
    return io_open_output(k, &self->output, self->numbered_path);
}

// Viewers show only the first picture of a file, so one that `is_named_for_one` by its ending takes no
// second. A stream takes any number.
static inline danbi_status io_start_picture(const kernel *k, io_picture_files *self, bool is_named_for_one)
{
    const char *path = k->params.path;
    if (self->count > 0 && self->is_series) {
        if (io_close_output(k, &self->output) != DANBI_OK || io_open_picture_file(k, self) != DANBI_OK)
            return DANBI_FAILED;
    } else if (self->count > 0 && is_named_for_one && S_ISREG(self->output.stream.status.st_mode)) {
        const char *ending = strrchr(path, '.');
        return danbi_fail(k,
                          "%s holds one image, and a second has arrived; name a series, such as %.*s-%%d%s",
                          path, (int)(ending - path), path, ending);
    }
    ++self->count;
    return io_start_output(k, &self->output);
}

static inline void io_warn_if_no_picture(const kernel *k, const io_output *output)
{
    if (!output->started && danbi_run_state(k) == DANBI_RUNNING)
        danbi_warn(k, "no image arrived, so %s is not written", output->stream.name);
}
