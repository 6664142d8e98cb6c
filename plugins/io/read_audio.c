// io.read_audio: libsndfile reads the descriptor itself and may sleep on a pipe, so the kernel is blocking.
#include "io_read_audio.gen.h"

typedef io_read_audio_kernel kernel;
typedef io_read_audio_out_item item;

#include "../common/number.h"
#include "input.h"
#include "state.h"

#include <sndfile.h>

enum { samples_per_call = 16384 };

typedef enum wav_length { wav_open_ended, wav_stated, wav_cut_short } wav_length;

typedef struct reader {
    io_stream stream;
    SNDFILE *file; // of a pipe, opened at the first firing
    SF_INFO info;
    size_t channels; // that are pushed
    bool knows_length;
    sf_count_t frames_read;
    double samples[samples_per_call];
    item items[samples_per_call];
} reader;

// libsndfile mends the length of a WAV file that was cut short, and says so only in its log. A file that
// was written to a pipe claims 2 or 4 GiB.
static wav_length wav_length_of(SNDFILE *file)
{
    char log[4096] = "";
    sf_command(file, SFC_GET_LOG_INFO, log, sizeof log);
    const char *line = strstr(log, "\ndata : ");
    char *after = NULL;
    if (!line || strtoll(line + strlen("\ndata : "), &after, 0) >= 0x7fff0000)
        return wav_open_ended;
    return strncmp(after, " (should be", 11) == 0 ? wav_cut_short : wav_stated;
}

static danbi_status read_header(const kernel *k, reader *self)
{
    const char *name = self->stream.name;
    const int fd = fcntl(self->stream.fd, F_DUPFD_CLOEXEC, 0); // libsndfile closes it, even when it fails
    self->file = sf_open_fd(fd, SFM_READ, &self->info, SF_TRUE);
    if (!self->file)
        return danbi_fail(k, "cannot read %s as sound: %s", name, sf_strerror(NULL));
    const int channels = self->info.channels;
    self->channels = k->params.channels > 0 ? k->params.channels : channels;
    if (channels != (int)self->channels && channels != 1 && self->channels != 1)
        return danbi_fail(k, "%s has %d channels, which cannot become %zu", name, channels, self->channels);
    if (k->params.rate > 0 && k->params.rate != self->info.samplerate)
        return danbi_fail(k, "%s has %d frames a second, but the graph needs %lld", name,
                          self->info.samplerate, (long long)k->params.rate);
    const wav_length length = wav_length_of(self->file);
    self->knows_length = self->info.seekable ? self->info.frames < SF_COUNT_MAX : length == wav_stated;
    if (length == wav_cut_short)
        danbi_warn(k, "%s is truncated: it is shorter than its header says", name);
    return DANBI_OK;
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    if (status != DANBI_OK || !self->stream.has_peer)
        return status == DANBI_OK ? read_header(k, self) : status;
    if (strcmp(k->params.path, "-") != 0)
        fcntl(self->stream.fd, F_SETFL, O_RDONLY); // libsndfile expects reads to wait
    return DANBI_OK;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    if (self->file)
        sf_close(self->file);
    return io_close_input(k, &self->stream);
}

IO_DEFINE_HOOKS(io_read_audio, reader, open_reader, close_reader)

static void convert(reader *self, size_t frames)
{
    const size_t from = self->info.channels, to = self->channels;
    const double full_scale = IS_INTEGER(item) ? ldexp(1, 8 * (int)sizeof(item) - 1) : 1;
    for (size_t frame = 0; frame < frames; ++frame) {
        const double *samples = self->samples + frame * from;
        double sum = 0;
        for (size_t channel = 0; channel < from; ++channel)
            sum += samples[channel];
        for (size_t channel = 0; channel < to; ++channel) {
            const double sample = (from == to ? samples[channel] : sum / (double)from) * full_scale;
            self->items[frame * to + channel] = NEAREST(item, sample);
        }
    }
}

// libsndfile waits for all that it is asked for, even through Ctrl-C. So of a pipe it is asked for no more
// than has arrived, if each sample took the 8 bytes of a double.
static sf_count_t frames_to_read(const reader *self)
{
    const size_t channels = self->info.channels;
    const size_t most = samples_per_call / (channels > self->channels ? channels : self->channels);
    int arrived = 0;
    if (!self->stream.has_peer || ioctl(self->stream.fd, FIONREAD, &arrived) != 0)
        return (sf_count_t)most;
    const size_t frames = arrived / (8 * channels);
    return frames == 0 ? 1 : (sf_count_t)smaller(frames, most);
}

danbi_status io_read_audio_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self || (self->stream.has_peer && !danbi_wait_fd(k, self->stream.fd, POLLIN)))
        return DANBI_DONE;
    if (!self->file)
        return read_header(k, self);
    if (self->frames_read == 0 && self->knows_length)
        danbi_expect_items(k->out, self->info.frames * self->channels);

    const sf_count_t frames = sf_readf_double(self->file, self->samples, frames_to_read(self));
    if (sf_error(self->file) == SF_ERR_SYSTEM)
        return danbi_fail(k, "cannot read %s: %s", self->stream.name, sf_strerror(self->file));
    self->frames_read += frames;
    if (frames == 0 && self->knows_length && self->frames_read < self->info.frames)
        danbi_warn(k, "%s is truncated or damaged: it ends after %lld of %lld frames", self->stream.name,
                   (long long)self->frames_read, (long long)self->info.frames);
    convert(self, frames);
    return frames > 0 && PUSH_ALL(k->out, self->items, frames * self->channels) ? DANBI_OK : DANBI_DONE;
}
