// Tells a sound file's format from its first bytes, and decodes it and any that are joined to it.
#pragma once

#include "decode_flac.h"
#include "decode_mp3.h"
#include "decode_ogg.h"
#include "decode_other.h"
#include "decode_pcm.h"

typedef struct sound_reader {
    sound_source in;
    const sound_decoder *decoder;
    void *state;
} sound_reader;

static inline const sound_decoder *sound_choose_decoder(sound_source *in)
{
    if (sound_container_at(in, in->offset)) {
        sound_header header;
        sound_read_header(in, &header);
        return header.format                      ? &sound_pcm_decoder
               : header.wav_tag == sound_mpeg_tag ? &sound_mp3_decoder
                                                  : &sound_other_decoder;
    }
    return sound_has_text(in, in->offset, "fLaC")   ? &sound_flac_decoder
           : sound_has_text(in, in->offset, "OggS") ? &sound_ogg_decoder
           : mp3_starts_at(in, in->offset)          ? &sound_mp3_decoder
                                                    : NULL;
}

static inline void sound_close_decoder(sound_reader *self)
{
    if (self->state)
        self->decoder->close(self->state);
    free(self->state);
    self->state = NULL;
}

static inline void sound_open_decoder(sound_reader *self, const sound_decoder *decoder)
{
    sound_source *in = &self->in;
    sound_close_decoder(self);
    self->decoder = decoder;
    self->state = calloc(1, decoder->state_size);
    in->rate = in->channels = 0;
    in->stated_frames = 0;
    if (!self->state)
        sound_fail(in, strerror(ENOMEM));
    if (in->status == DANBI_OK)
        decoder->open(in, self->state);
    if (in->rate < 1 || in->channels < 1 || in->channels > 1024)
        sound_fail(in, "its header must state a rate, and from 1 to 1024 channels");
}

// Reads the header from `in.stream`, which is open.
static inline danbi_status sound_open(const kernel *k, sound_reader *self)
{
    sound_source *in = &self->in;
    in->k = k;
    in->origin = lseek(in->stream.fd, 0, SEEK_CUR);
    const bool has_tag = sound_has_text(in, 0, "ID3");
    in->offset = has_tag ? sound_skip_filler(in, 0) : 0;
    const sound_decoder *decoder = sound_choose_decoder(in);
    sound_open_decoder(self, decoder ? decoder : has_tag ? &sound_mp3_decoder : &sound_other_decoder);
    return in->status;
}

// Starts over, once the descriptor is back at `in.origin`.
static inline danbi_status sound_open_again(const kernel *k, sound_reader *self)
{
    sound_source *in = &self->in;
    const int rate = in->rate, channels = in->channels;
    sound_close_decoder(self);
    in->window.size = in->window_offset = in->offset = 0;
    in->window_is_last = false;
    in->has_warned = true;
    if (sound_open(k, self) == DANBI_OK && (in->rate != rate || in->channels != channels))
        sound_fail(in, "its rate or its channels have changed since it was first read");
    return in->status;
}

// Goes on with the next link of a chained Ogg file, or the next of several files that `cat` has joined.
static inline bool sound_open_next(sound_reader *self)
{
    sound_source *in = &self->in;
    const int rate = in->rate, channels = in->channels;
    in->offset = sound_skip_filler(in, in->offset);
    if (!sound_has_byte(in, in->offset))
        return false;
    const sound_decoder *decoder = sound_choose_decoder(in);
    // Other bytes pass for an MPEG frame too easily.
    if (!decoder || (decoder == &sound_mp3_decoder && decoder != self->decoder)) {
        if (in->status == DANBI_OK && !in->has_warned)
            danbi_warn(in->k, "%s goes on after the end of its sound, at byte %llu, and the rest is left out",
                       in->stream.name, (unsigned long long)in->offset);
        return false;
    }
    sound_open_decoder(self, decoder);
    if (decoder == &sound_pcm_decoder && !sound_has_byte(in, in->offset))
        return false; // libsndfile, and so SoX, ends a pipe with the corrected header.
    return (in->rate == rate && in->channels == channels) ||
           sound_fail(in, "its rate or its channels change on the way");
}

// Replaces `in.samples` with the next ones, of which there may be none. DANBI_DONE at the end.
static inline danbi_status sound_read(const kernel *k, sound_reader *self)
{
    sound_source *in = &self->in;
    in->k = k;
    in->samples.size = 0;
    const bool goes_on =
        self->decoder->decode(in, self->state) || (in->status == DANBI_OK && sound_open_next(self));
    return in->status == DANBI_OK && !goes_on ? DANBI_DONE : in->status;
}

static inline danbi_status sound_close(const kernel *k, sound_reader *self)
{
    sound_close_decoder(self);
    free(self->in.window.data);
    free(self->in.samples.data);
    return io_close_input(k, &self->in.stream);
}
