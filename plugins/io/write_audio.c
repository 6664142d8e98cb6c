// io.write_audio: rounds the samples itself, so that reading and writing a file gives its samples back.
#include "io_write_audio.gen.h"

typedef io_write_audio_kernel kernel;
typedef io_write_audio_in_item item;

#include "../common/number.h"
#include "sound_file.h"
#include "state.h"

enum { samples_per_call = 16384 };

typedef struct writer {
    io_sound_file file;
    SNDFILE *sound;
    SF_INFO info;
    int bits;
    size_t held; // samples of a frame that is not whole yet
    union {
        int integers[samples_per_call];
        float reals[samples_per_call];
    };
} writer;

static bool is_float(const writer *self)
{
    return (self->info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_FLOAT;
}

// Only a regular file can be read here and by the graph's reader too.
static danbi_status copy_layout(const kernel *k, SF_INFO *info)
{
    const char *path = k->params.like_path;
    struct stat status;
    if (!*path || strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return DANBI_OK;
    SF_INFO model = {0};
    SNDFILE *sound = sf_open(path, SFM_READ, &model);
    if (!sound)
        return danbi_fail(k, "cannot read %s as sound: %s", path, sf_strerror(NULL));
    sf_close(sound);
    info->samplerate = model.samplerate;
    info->channels = model.channels;
    return DANBI_OK;
}

static danbi_status open_writer(const kernel *k, writer *self)
{
    const char *encoding = k->params.encoding, *format = k->params.format;
    const bool is_flac =
        strcmp(format, "auto") == 0 ? io_has_ending(k->params.path, ".flac") : strcmp(format, "flac") == 0;
    const bool wants_float = strcmp(encoding, "float") == 0;
    self->bits = strcmp(encoding, "pcm16") == 0 ? 16 : strcmp(encoding, "pcm24") == 0 ? 24 : 32;
    self->info = (SF_INFO){
        .samplerate = (int)k->params.rate,
        .channels = (int)k->params.channels,
        .format = (is_flac ? SF_FORMAT_FLAC : SF_FORMAT_WAV) | (wants_float        ? SF_FORMAT_FLOAT
                                                                : self->bits == 16 ? SF_FORMAT_PCM_16
                                                                : self->bits == 24 ? SF_FORMAT_PCM_24
                                                                                   : SF_FORMAT_PCM_32),
    };
    danbi_status status = io_open_output(k, &self->file.output, k->params.path);
    if (status == DANBI_OK)
        status = copy_layout(k, &self->info);
    if (status == DANBI_OK && !sf_format_check(&self->info))
        return danbi_fail(k, "cannot write %s: FLAC holds at most 8 channels, as pcm16 or pcm24",
                          self->file.output.stream.name);
    return status;
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    const bool had_failed = self->file.status == DANBI_FAILED;
    self->file.k = k;
    if (self->sound)
        sf_close(self->sound);
    const danbi_status status = io_close_output(k, &self->file.output);
    return !had_failed && self->file.status == DANBI_FAILED ? DANBI_FAILED : status;
}

IO_DEFINE_HOOKS(io_write_audio, writer, open_writer, close_writer)

static danbi_status fail_to_encode(const kernel *k, const writer *self)
{
    return danbi_fail(k, "cannot write %s: %s", self->file.output.stream.name, sf_strerror(self->sound));
}

static void hold(writer *self, const item *items, size_t count)
{
    const double to_unit = IS_INTEGER(item) ? ldexp(1, 1 - 8 * (int)sizeof(item)) : 1;
    const double steps = ldexp(1, self->bits - 1), to_top = ldexp(1, 32 - self->bits);
    for (size_t i = 0; i < count; ++i, ++self->held) {
        const double sample = items[i] * to_unit;
        if (is_float(self))
            self->reals[self->held] = (float)sample;
        else
            self->integers[self->held] = i32_from_real(LESSER(rint(sample * steps), steps - 1) * to_top);
    }
}

static danbi_status write_whole_frames(const kernel *k, writer *self)
{
    const size_t rest = self->held % self->info.channels;
    const sf_count_t count = (sf_count_t)(self->held - rest);
    if (self->file.can_seek && (self->info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV &&
        self->file.length + count * 4 > UINT32_MAX)
        return danbi_fail(k, "cannot write %s: a WAV file ends at 4 GiB; FLAC has no such limit",
                          self->file.output.stream.name);
    if ((is_float(self) ? sf_write_float(self->sound, self->reals, count)
                        : sf_write_int(self->sound, self->integers, count)) != count)
        return fail_to_encode(k, self);
    memmove(self->integers, self->integers + count, rest * sizeof *self->integers);
    self->held = rest;
    return self->file.status;
}

danbi_status io_write_audio_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return IO_DISCARD(k->in);
    self->file.k = k;
    if (!self->sound) {
        const danbi_status status = io_start_output(k, &self->file.output);
        if (status != DANBI_OK)
            return status;
        self->sound = io_open_sound(&self->file, self->info, self->bits / 8);
        return self->sound ? self->file.status : fail_to_encode(k, self);
    }
    size_t count;
    const item *items = danbi_reserve_pop_available(k->in, samples_per_call - self->held, &count);
    if (!items) {
        if (self->held > 0)
            danbi_warn(k, "the last frame of %s has %zu of %d samples, and is left out",
                       self->file.output.stream.name, self->held, self->info.channels);
        return DANBI_DONE;
    }
    hold(self, items, count);
    danbi_commit_pop(k->in);
    return write_whole_frames(k, self);
}
