// Shows libsndfile a part of a source as a file, optionally behind a header of our own.
#pragma once

#include "source.h"

#include <sndfile.h>

typedef struct sound_virtual_file {
    SNDFILE *sound;
    sound_source *in;
    io_bytes prefix;
    uint64_t start, end; // the part of the source that may be read
    sf_count_t length, position;
} sound_virtual_file;

static inline sf_count_t sound_virtual_length(void *file)
{
    return ((sound_virtual_file *)file)->length;
}

static inline sf_count_t sound_virtual_tell(void *file)
{
    return ((sound_virtual_file *)file)->position;
}

static inline sf_count_t sound_virtual_seek(sf_count_t offset, int whence, void *file)
{
    sound_virtual_file *self = file;
    const uint64_t base = whence == SEEK_CUR ? self->position : whence == SEEK_END ? self->length : 0;
    return self->position = (sf_count_t)(base + offset);
}

static inline sf_count_t sound_virtual_read(void *target, sf_count_t size, void *file)
{
    sound_virtual_file *self = file;
    size_t count = 0;
    if ((size_t)self->position < self->prefix.size) {
        count = smaller(size, self->prefix.size - self->position);
        memcpy(target, self->prefix.data + self->position, count);
    }
    const uint64_t at = self->start + self->position + count - self->prefix.size;
    if (self->position >= 0 && count < (size_t)size && at < self->end) {
        const size_t wanted = smaller(size - count, self->end - at);
        count += sound_copy(self->in, at, (char *)target + count, wanted, wanted);
    }
    self->position += (sf_count_t)count;
    return (sf_count_t)count;
}

static inline bool sound_virtual_open(sound_virtual_file *self, SF_INFO *info)
{
    SF_VIRTUAL_IO calls = {.get_filelen = sound_virtual_length,
                           .seek = sound_virtual_seek,
                           .read = sound_virtual_read,
                           .tell = sound_virtual_tell};
    self->position = 0;
    self->sound = sf_open_virtual(&calls, SFM_READ, info, self);
    return self->sound != NULL;
}

// Decodes up to `frames` into the source's samples, and gives their number.
static inline size_t sound_virtual_decode(sound_virtual_file *self, size_t frames)
{
    double *samples = sound_add_frames(self->in, frames);
    const size_t count = samples ? sf_readf_double(self->sound, samples, (sf_count_t)frames) : 0;
    self->in->samples.size = count * self->in->channels * sizeof *samples;
    return count;
}

static inline void sound_virtual_close(sound_virtual_file *self)
{
    if (self->sound)
        sf_close(self->sound);
    self->sound = NULL;
    free(self->prefix.data);
    self->prefix = (io_bytes){0};
}
