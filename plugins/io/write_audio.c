// io.write_audio: chooses the format, and hands whole frames of clipped samples to its encoder.
#include "io_write_audio.gen.h"

typedef io_write_audio_kernel kernel;
typedef io_write_audio_in_item item;

#include "sound/encode_flac.h"
#include "sound/encode_mp3.h"
#include "sound/encode_ogg.h"
#include "sound/encode_pcm.h"
#include "sound/reader.h"
#include "state.h"

typedef struct sound_format {
    const char *name;
    const char *endings[3];
    const sound_encoder *encoder;
} sound_format;

static const sound_format formats[] = {
    {"wav", {".wav", ".wave"}, &sound_pcm_encoder}, {"rf64", {".rf64"}, &sound_pcm_encoder},
    {"w64", {".w64"}, &sound_pcm_encoder},          {"aiff", {".aiff", ".aif"}, &sound_pcm_encoder},
    {"aifc", {".aifc"}, &sound_pcm_encoder},        {"caf", {".caf"}, &sound_pcm_encoder},
    {"au", {".au", ".snd"}, &sound_pcm_encoder},    {"raw", {".raw", ".pcm"}, &sound_pcm_encoder},
    {"flac", {".flac"}, &sound_flac_encoder},       {"ogg", {".ogg", ".oga"}, &sound_vorbis_encoder},
    {"opus", {".opus"}, &sound_opus_encoder},       {"mp3", {".mp3"}, &sound_mp3_encoder},
};

typedef struct writer {
    sound_sink out;
    const sound_encoder *encoder;
    void *state; // of the encoder, from the first firing
    uint64_t clipped, not_numbers;
    size_t held; // samples that the encoder has not got yet
    double samples[sound_samples_per_call];
} writer;

static bool is_fifo(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

// A number or the random letters of mktemp after a dot name no format, and neither does a FIFO's name.
static bool has_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') && strlen(dot) <= 6 && dot[1 + strspn(dot + 1, "0123456789")] &&
           !is_fifo(path);
}

static danbi_status choose_format(const kernel *k, writer *self)
{
    const char *path = k->params.path;
    const sound_format *chosen = NULL, *named = NULL;
    for (const sound_format *format = formats; format < formats + sizeof formats / sizeof *formats;
         ++format) {
        chosen = strcmp(k->params.format, format->name) == 0 ? format : chosen;
        for (const char *const *ending = format->endings; *ending; ++ending)
            named = io_has_ending(path, *ending) ? format : named;
    }
    if (!chosen && !named && has_extension(path))
        return danbi_fail(
            k,
            "cannot write %s: its extension is none of .wav, .rf64, .w64, .aiff, .aifc, .caf, .au, "
            ".raw, .flac, .ogg, .opus and .mp3. Rename it, or set `format`",
            path);
    // RF64 is also named .wav, Opus also .ogg, and people name anything .raw.
    if (chosen && named && chosen != named && strcmp(named->name, "raw") != 0 &&
        !(strcmp(chosen->name, "rf64") == 0 && named == formats) &&
        !(chosen->encoder == &sound_opus_encoder && named->encoder == &sound_vorbis_encoder))
        return danbi_fail(k, "cannot write %s: its extension says %s, but `format` is %s", path, named->name,
                          chosen->name);
    chosen = chosen ? chosen : named ? named : formats;
    self->out.format = chosen->name;
    self->encoder = chosen->encoder;
    return DANBI_OK;
}

// Only a regular file can be read here and by the graph's reader too. Its layout serves if the stream leaves
// something open, and contradicts it in nothing.
static danbi_status consult_fallback_file(const kernel *k, int64_t *channels, double *rate)
{
    const char *path = k->params.fallback_path;
    const danbi_signal *in = danbi_signal_of(k, in);
    struct stat status;
    if ((in->channels > 0 && in->sample_rate > 0) || !*path || strcmp(path, "-") == 0 ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return DANBI_OK;
    sound_reader file = {0};
    const bool is_read =
        io_open_input(k, &file.in.stream, path) == DANBI_OK && sound_open(k, &file) == DANBI_OK;
    if (is_read && (in->channels == 0 || in->channels == (size_t)file.in.channels) &&
        (in->sample_rate == 0 || in->sample_rate == (double)file.in.rate * file.in.channels)) {
        *channels = file.in.channels;
        *rate = file.in.rate;
    }
    sound_close(k, &file);
    return is_read ? DANBI_OK : DANBI_FAILED;
}

static danbi_status choose_layout(const kernel *k, sound_sink *out)
{
    const char *name = out->output.stream.name;
    int64_t channels = k->params.channels;
    double rate = k->params.sample_rate;
    if (consult_fallback_file(k, &channels, &rate) != DANBI_OK)
        return DANBI_FAILED;
    if (channels > 1024)
        return danbi_fail(k, "cannot write %s: it would have %lld channels, and 1024 is the most", name,
                          (long long)channels);
    const bool has_header = strcmp(out->format, "raw") != 0;
    if (has_header && !(rate >= 1 && rate <= INT32_MAX))
        return danbi_fail(k,
                          "cannot write %s: a sound file cannot have %.12g frames a second; insert "
                          "dsp.resample, or set `sample_rate`",
                          name, rate);
    out->rate = i32_from_real(rate);
    out->channels = (int)channels;
    if (has_header && fabs(out->rate - rate) > 1e-12 * rate)
        danbi_warn(k,
                   "%s says %d frames a second for %.12g, since it holds only a whole number; dsp.resample "
                   "with `to_rate` gives one",
                   name, out->rate, rate);
    return DANBI_OK;
}

static danbi_status open_writer(const kernel *k, writer *self)
{
    sound_sink *out = &self->out;
    const char *encoding = k->params.encoding;
    out->bits = strcmp(encoding, "pcm16") == 0 ? 16 : strcmp(encoding, "pcm24") == 0 ? 24 : 32;
    out->is_float = strcmp(encoding, "float") == 0;
    danbi_status status = io_open_output(k, &out->output, k->params.path);
    if (status == DANBI_OK)
        status = choose_format(k, self);
    if (status == DANBI_OK)
        status = choose_layout(k, out);
    const char *refusal = status == DANBI_OK ? self->encoder->refusal(out) : NULL;
    return refusal ? danbi_fail(k,
                                "cannot write %s: %s. This is %s with %d channel%s at %d Hz; dsp.resample "
                                "changes the rate, and math.mix or flow.pick the channels",
                                out->output.stream.name, refusal, encoding, out->channels,
                                out->channels == 1 ? "" : "s", out->rate)
                   : status;
}

static void encode_held(writer *self, size_t count)
{
    if (count > 0 && self->out.status == DANBI_OK)
        self->encoder->encode(&self->out, self->state, self->samples, count / self->out.channels);
    self->held -= count;
    memmove(self->samples, self->samples + count, self->held * sizeof *self->samples);
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    sound_sink *out = &self->out;
    const char *name = out->output.stream.name;
    const bool had_failed = out->status == DANBI_FAILED;
    out->k = k;
    if (self->state) {
        encode_held(self, self->held - self->held % out->channels);
        self->encoder->close(out, self->state);
        free(self->state);
    }
    if (self->clipped > 0)
        danbi_warn(k, "clipped %llu sample%s of %s to the range from -1 to 1",
                   (unsigned long long)self->clipped, self->clipped == 1 ? "" : "s", name);
    if (self->not_numbers > 0)
        danbi_warn(k, "wrote 0 for NaN in %llu of the samples of %s", (unsigned long long)self->not_numbers,
                   name);
    const danbi_status status = io_close_output(k, &out->output);
    return !had_failed && out->status == DANBI_FAILED ? DANBI_FAILED : status;
}

IO_DEFINE_HOOKS(io_write_audio, writer, open_writer, close_writer)
IO_DEFINE_DISCARDING_FORM(io_write_audio)

static danbi_status start_encoder(const kernel *k, writer *self)
{
    sound_sink *out = &self->out;
    const danbi_status status = io_start_output(k, &out->output);
    if (status != DANBI_OK)
        return status;
    const io_stream *stream = &out->output.stream;
    out->can_seek = S_ISREG(stream->status.st_mode) && lseek(stream->fd, 0, SEEK_CUR) == 0 &&
                    !(fcntl(stream->fd, F_GETFL) & O_APPEND);
    self->state = calloc(1, self->encoder->state_size);
    if (!self->state)
        return io_fail_to_write(k, &out->output, ENOMEM);
    self->encoder->open(out, self->state);
    return out->status;
}

static void hold(writer *self, const item *items, size_t count)
{
    const double to_unit = IS_INTEGER(item) ? ldexp(1, 1 - 8 * (int)sizeof(item)) : 1;
    const bool clips = !IS_INTEGER(item) && (!self->out.is_float || self->encoder->is_lossy);
    double *samples = self->samples + self->held;
    for (size_t i = 0; i < count; ++i) {
        samples[i] = items[i] * to_unit;
        if (clips && !(fabs(samples[i]) <= 1)) {
            ++*(isnan(samples[i]) ? &self->not_numbers : &self->clipped);
            samples[i] = isnan(samples[i]) ? 0 : copysign(1, samples[i]);
        }
    }
    self->held += count;
}

danbi_status io_write_audio_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    sound_sink *out = &self->out;
    out->k = k;
    if (!self->state)
        return start_encoder(k, self);
    const bool is_lossy = self->encoder->is_lossy;
    const size_t unit = (size_t)out->channels * (is_lossy ? out->rate / sound_lossy_calls_per_second : 1);
    size_t count;
    const item *items =
        danbi_reserve_pop_available(k->in, (is_lossy ? unit : sound_samples_per_call) - self->held, &count);
    if (!items) {
        if (self->held % out->channels > 0)
            danbi_warn(k, "the last frame of %s has %zu of %d samples, and is left out",
                       out->output.stream.name, self->held % out->channels, out->channels);
        return DANBI_DONE;
    }
    hold(self, items, count);
    danbi_commit_pop(k->in);
    encode_held(self, self->held - self->held % unit);
    return out->status;
}
