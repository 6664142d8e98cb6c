// Decodes FLAC with libFLAC, and stops at the first frame that is damaged or missing.
#pragma once

#include "source.h"

#include <FLAC/stream_decoder.h>
#include <math.h>

typedef struct flac_decoder {
    FLAC__StreamDecoder *flac;
    sound_source *in;
    uint64_t read_offset; // libFLAC reads ahead of the source's offset, which stays at the start of a frame.
    uint64_t frames, next_frame;
    bool is_damaged, ran_out;
} flac_decoder;

static inline FLAC__StreamDecoderReadStatus flac_read(const FLAC__StreamDecoder *flac, FLAC__byte *target,
                                                      size_t *size, void *state)
{
    (void)flac;
    flac_decoder *self = state;
    *size = self->is_damaged ? 0 : sound_copy(self->in, self->read_offset, target, 1, *size);
    self->read_offset += *size;
    self->ran_out = *size == 0 && !self->is_damaged;
    return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_ABORT;
}

static inline FLAC__StreamDecoderTellStatus flac_tell_read(const FLAC__StreamDecoder *flac,
                                                           FLAC__uint64 *offset, void *state)
{
    (void)flac;
    *offset = ((flac_decoder *)state)->read_offset;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
}

static inline FLAC__StreamDecoderWriteStatus flac_take_frame(const FLAC__StreamDecoder *flac,
                                                             const FLAC__Frame *frame,
                                                             const FLAC__int32 *const *channels, void *state)
{
    (void)flac;
    flac_decoder *self = state;
    const FLAC__FrameHeader *header = &frame->header;
    // libFLAC makes up frames of silence for missing ones, so a second frame in one call means damage.
    self->is_damaged = self->is_damaged || self->in->samples.size > 0 ||
                       (int)header->channels != self->in->channels ||
                       (self->frames > 0 && header->number.sample_number != self->next_frame);
    double *samples = self->is_damaged ? NULL : sound_add_frames(self->in, header->blocksize);
    if (!samples)
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    const double step = ldexp(1, 1 - (int)header->bits_per_sample);
    for (size_t i = 0; i < header->blocksize; ++i)
        for (size_t channel = 0; channel < header->channels; ++channel)
            *samples++ = channels[channel][i] * step;
    self->frames += header->blocksize;
    self->next_frame = header->number.sample_number + header->blocksize;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static inline void flac_take_layout(const FLAC__StreamDecoder *flac, const FLAC__StreamMetadata *block,
                                    void *state)
{
    (void)flac;
    sound_source *in = ((flac_decoder *)state)->in;
    in->rate = (int)block->data.stream_info.sample_rate;
    in->channels = (int)block->data.stream_info.channels;
    in->stated_frames = block->data.stream_info.total_samples;
}

static inline void flac_take_error(const FLAC__StreamDecoder *flac, FLAC__StreamDecoderErrorStatus error,
                                   void *state)
{
    (void)flac, (void)error;
    flac_decoder *self = state;
    self->is_damaged = self->is_damaged || !self->ran_out;
}

static inline void flac_open_decoder(sound_source *in, void *state)
{
    flac_decoder *self = state;
    *self = (flac_decoder){.flac = FLAC__stream_decoder_new(), .in = in, .read_offset = in->offset};
    if (!self->flac || !FLAC__stream_decoder_set_md5_checking(self->flac, true) ||
        FLAC__stream_decoder_init_stream(self->flac, flac_read, NULL, flac_tell_read, NULL, NULL,
                                         flac_take_frame, flac_take_layout, flac_take_error,
                                         self) != FLAC__STREAM_DECODER_INIT_STATUS_OK)
        sound_fail(in, strerror(ENOMEM));
    else if (!FLAC__stream_decoder_process_until_end_of_metadata(self->flac) || self->is_damaged ||
             !FLAC__stream_decoder_get_decode_position(self->flac, &in->offset))
        sound_fail(in, "its header is truncated or damaged");
}

static inline bool flac_end(sound_source *in, flac_decoder *self)
{
    if (self->frames < in->stated_frames)
        return sound_has_byte(in, in->offset) ? sound_fail_as_damaged(in) : sound_fail_as_truncated(in);
    const bool is_complete = self->frames > 0 && self->frames == in->stated_frames;
    const uint64_t next = sound_skip_filler(in, in->offset);
    if (!is_complete && sound_has_byte(in, next) && !sound_has_text(in, next, "fLaC"))
        return sound_has_byte(in, in->offset + 1) ? sound_fail_as_damaged(in) : sound_end_unfinished(in);
    return !FLAC__stream_decoder_finish(self->flac) &&
           sound_fail(in, "it is damaged, since its samples do not match their MD5 checksum");
}

static inline bool flac_decode(sound_source *in, void *state)
{
    // These are the bits of a frame's header that hold its sync code, its rate and the size of its samples.
    const uint32_t constant_bits = 0xffff0f0f;
    flac_decoder *self = state;
    const uint32_t header = sound_number(in, in->offset, 4, true);
    if (header >> 17 != 0xfff8 >> 1)
        return flac_end(in, self);
    if (FLAC__stream_decoder_process_single(self->flac) && !self->is_damaged &&
        FLAC__stream_decoder_get_decode_position(self->flac, &in->offset))
        return true;
    if (!self->ran_out || sound_has_later_frame(in, header, constant_bits))
        return sound_fail_as_damaged(in);
    return self->frames < in->stated_frames ? sound_fail_as_truncated(in) : sound_end_unfinished(in);
}

static inline void flac_close_decoder(void *state)
{
    const flac_decoder *self = state;
    if (self->flac)
        FLAC__stream_decoder_delete(self->flac);
}

static const sound_decoder sound_flac_decoder = {sizeof(flac_decoder), flac_open_decoder, flac_decode,
                                                 flac_close_decoder};
