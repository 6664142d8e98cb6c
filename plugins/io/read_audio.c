// io.read_audio: it waits for a pipe inside the codecs' own calls, which must not change threads, so the
// kernel is blocking.
#include "io_read_audio.gen.h"

typedef io_read_audio_kernel kernel;
typedef io_read_audio_out_item item;

#include "../common/number.h"
#include "describing.h"
#include "looping.h"
#include "sound/reader.h"
#include "state.h"

enum { samples_per_call = 16384 };

typedef struct reader {
    sound_reader sound; // of a pipe, opened at the first firing
    size_t channels;    // that are pushed
    bool has_started;
    bool has_pushed; // since the file was last begun
    item items[samples_per_call];
} reader;

static danbi_status read_header(const kernel *k, reader *self)
{
    const danbi_status status = sound_open(k, &self->sound);
    if (status != DANBI_OK)
        return status;
    const sound_source *in = &self->sound.in;
    const char *name = in->stream.name;
    self->channels = k->params.channels > 0 ? k->params.channels : in->channels;
    if (in->channels != (int)self->channels && in->channels != 1 && self->channels != 1)
        return danbi_fail(k, "%s has %d channels, which cannot become %zu", name, in->channels,
                          self->channels);
    const double typed = k->params.sample_rate;
    if (k->params.check_sample_rate && typed > 0 && typed != in->rate)
        return danbi_fail(k, "%s has %d frames a second, but the graph needs %.12g", name, in->rate, typed);
    danbi_signal signal = {.sample_rate = in->rate, .channels = self->channels};
    IO_OVERRIDE(k, name, &signal, sample_rate);
    return danbi_describe(k, out, &signal);
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    io_stream *stream = &self->sound.in.stream;
    const danbi_status status = io_open_input(k, stream, k->params.path);
    if (status != DANBI_OK)
        return status;
    return S_ISREG(stream->status.st_mode) ? read_header(k, self) : io_check_loop(k, stream);
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    return sound_close(k, &self->sound);
}

IO_DEFINE_DESCRIBING_HOOKS(io_read_audio, reader, open_reader, close_reader)

static void convert(reader *self, const double *samples, size_t frames)
{
    const size_t from = self->sound.in.channels, to = self->channels;
    const double full_scale = IS_INTEGER(item) ? ldexp(1, 8 * (int)sizeof(item) - 1) : 1;
    for (size_t i = 0; from == to && i < frames * to; ++i)
        self->items[i] = NEAREST(item, samples[i] * full_scale);
    for (size_t frame = 0; from != to && frame < frames; ++frame) {
        double sum = 0;
        for (size_t channel = 0; channel < from; ++channel)
            sum += samples[frame * from + channel];
        for (size_t channel = 0; channel < to; ++channel)
            self->items[frame * to + channel] = NEAREST(item, sum / (double)from * full_scale);
    }
}

static danbi_status end_lap(const kernel *k, reader *self)
{
    const sound_source *in = &self->sound.in;
    const danbi_status status = io_rewind(k, &in->stream, in->origin, self->has_pushed);
    self->has_pushed = false;
    return status == DANBI_OK ? sound_open_again(k, &self->sound) : status;
}

danbi_status io_read_audio_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    if (!self->sound.decoder)
        return read_header(k, self);
    const sound_source *in = &self->sound.in;
    if (!self->has_started && (in->stated_frames > 0 || k->params.loop))
        danbi_expect_items(k->out, k->params.loop ? DANBI_ENDLESS : in->stated_frames * self->channels);
    self->has_started = true;

    const danbi_status status = sound_read(k, &self->sound);
    if (status != DANBI_OK)
        return status == DANBI_DONE && in->status == DANBI_OK ? end_lap(k, self) : status;
    const double *samples = (const double *)in->samples.data;
    const size_t frames = in->samples.size / sizeof *samples / in->channels;
    self->has_pushed = self->has_pushed || frames > 0;
    bool is_read = true;
    for (size_t done = 0, count; is_read && done < frames; done += count) {
        count = smaller(frames - done, samples_per_call / self->channels);
        convert(self, samples + done * in->channels, count);
        is_read = PUSH_ALL(k->out, self->items, count * self->channels);
    }
    return is_read ? DANBI_OK : DANBI_DONE;
}
