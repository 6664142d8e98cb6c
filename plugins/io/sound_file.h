// Lets libsndfile write to an io_output, so that a full pipe parks the firing and every failure is seen.
#pragma once

#include "output.h"

#include <sndfile.h>

typedef struct io_sound_file {
    io_output output;
    const kernel *k;     // of the call that is running
    danbi_status status; // of the first write that failed
    bool can_seek;
    sf_count_t place, length;
} io_sound_file;

static inline sf_count_t io_sound_length(void *file)
{
    return ((io_sound_file *)file)->length;
}

static inline sf_count_t io_sound_tell(void *file)
{
    return ((io_sound_file *)file)->place;
}

static inline sf_count_t io_sound_seek(sf_count_t offset, int whence, void *file)
{
    io_sound_file *self = file;
    self->place = offset + (whence == SEEK_CUR ? self->place : whence == SEEK_END ? self->length : 0);
    return self->can_seek ? lseek(self->output.stream.fd, self->place, SEEK_SET) : self->place;
}

// A pipe cannot go back to mend its header, which then leaves the length open.
static inline sf_count_t io_sound_write(const void *bytes, sf_count_t size, void *file)
{
    io_sound_file *self = file;
    if (self->status == DANBI_OK && (self->can_seek || self->place == self->length))
        self->status = io_write_all(self->k, &self->output, bytes, size);
    self->place += size;
    self->length = self->place > self->length ? self->place : self->length;
    return size;
}

// libsndfile would give a WAV stream the length 0. Players take the largest length for "until it ends".
static inline void io_write_open_ended_wav_header(io_sound_file *self, const SF_INFO *info,
                                                  uint32_t sample_bytes)
{
    const uint32_t rate = info->samplerate, channels = info->channels, frame_bytes = channels * sample_bytes;
    const uint32_t tag = (info->format & SF_FORMAT_SUBMASK) == SF_FORMAT_FLOAT ? 3 : 1;
    const uint32_t words[] = {0,
                              UINT32_MAX,
                              0,
                              0,
                              16,
                              channels << 16 | tag,
                              rate,
                              rate * frame_bytes,
                              sample_bytes * 8 << 16 | frame_bytes,
                              0,
                              UINT32_MAX};
    uint8_t header[sizeof words] = "RIFF\0\0\0\0WAVEfmt \0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0data";
    for (size_t i = 0; i < sizeof header; ++i)
        header[i] |= words[i / 4] >> (i % 4 * 8);
    self->status = io_write_all(self->k, &self->output, header, sizeof header);
}

static inline SNDFILE *io_open_sound(io_sound_file *self, SF_INFO info, uint32_t sample_bytes)
{
    const io_stream *stream = &self->output.stream;
    self->can_seek = S_ISREG(stream->status.st_mode) && lseek(stream->fd, 0, SEEK_CUR) == 0 &&
                     !(fcntl(stream->fd, F_GETFL) & O_APPEND);
    if (!self->can_seek && (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV) {
        io_write_open_ended_wav_header(self, &info, sample_bytes);
        info.format = SF_FORMAT_RAW | SF_ENDIAN_LITTLE | (info.format & SF_FORMAT_SUBMASK);
    }
    SF_VIRTUAL_IO calls = {.get_filelen = io_sound_length,
                           .seek = io_sound_seek,
                           .write = io_sound_write,
                           .tell = io_sound_tell};
    SNDFILE *sound = sf_open_virtual(&calls, SFM_WRITE, &info, self);
    if (sound) {
        sf_command(sound, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE); // it holds the time of day
        if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC)
            sf_command(sound, SFC_UPDATE_HEADER_NOW, NULL, 0); // or an empty one would have none
    }
    return sound;
}
