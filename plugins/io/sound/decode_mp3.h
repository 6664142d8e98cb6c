// Decodes MPEG audio with libmpg123, frame by frame to its end. Only a Xing or WAV header states a length.
#pragma once

#include "extent.h"

#include <mpg123.h>

typedef struct mp3_decoder {
    sound_header container;
    mpg123_handle *mpeg;
    uint64_t start, fed_offset;
    uint64_t stated_end;        // of a WAV file's samples, or 0
    uint32_t header;            // of the last MPEG frame
    off_t number, stated_count; // of MPEG frames
    bool is_pending;            // A frame was parsed, and waits to be decoded.
    bool is_in_wav;
} mp3_decoder;

// A frame starts with eleven set bits. Its version, layer, bit rate and rate each have a forbidden value.
static inline bool mp3_starts_at(sound_source *in, uint64_t at)
{
    const uint32_t header = sound_number(in, at, 4, true);
    return header >> 21 == 0x7ff && (header >> 19 & 3) != 1 && (header >> 17 & 3) != 0 &&
           (header >> 12 & 15) != 15 && (header >> 10 & 3) != 3;
}

// Parses the next frame, and gives its offset. It is not pending if the bytes ran out.
static inline uint64_t mp3_parse_frame(sound_source *in, mp3_decoder *self)
{
    int result;
    while ((result = mpg123_framebyframe_next(self->mpeg)) == MPG123_NEED_MORE) {
        const uint8_t *bytes;
        const size_t size = smaller(sound_peek(in, self->fed_offset, 1, &bytes), 4096);
        if (size == 0 || mpg123_feed(self->mpeg, bytes, size) != MPG123_OK)
            return in->offset;
        self->fed_offset += size;
    }
    if (result != MPG123_OK && result != MPG123_NEW_FORMAT)
        return sound_fail_as_damaged(in);
    self->is_pending = true;
    self->number = mpg123_tellframe(self->mpeg);
    return self->start + mpg123_framepos(self->mpeg);
}

static inline void mp3_open_decoder(sound_source *in, void *state)
{
    mp3_decoder *self = state;
    sound_header header;
    sound_read_header(in, &header);
    self->container = header;
    self->is_in_wav = header.container != sound_no_container;
    self->start = self->fed_offset = in->offset = self->is_in_wav ? header.data_start : in->offset;
    self->stated_end = header.is_open_ended ? 0 : header.data_start + header.data_size;
    mpg123_init();
    self->mpeg = mpg123_new(NULL, NULL);
    if (!self->mpeg ||
        mpg123_param(self->mpeg, MPG123_FLAGS, MPG123_FORCE_FLOAT | MPG123_GAPLESS | MPG123_QUIET, 0) !=
            MPG123_OK ||
        mpg123_open_feed(self->mpeg) != MPG123_OK) {
        sound_fail(in, "libmpg123 cannot start");
        return;
    }
    in->offset = mp3_parse_frame(in, self);
    long rate = 0;
    int encoding = 0;
    if (!self->is_pending || mpg123_getformat(self->mpeg, &rate, &in->channels, &encoding) != MPG123_OK ||
        encoding != MPG123_ENC_FLOAT_32) {
        sound_fail(in, "it has no whole MPEG frame");
        return;
    }
    in->rate = (int)rate;
    const off_t count = mpg123_framelength(self->mpeg); // Without a Xing header, it counts those parsed.
    self->stated_count = count > self->number + 1 ? count : 0;
    in->stated_frames = self->stated_count ? mpg123_length(self->mpeg) : 0;
}

// Whether a file that has no more frames should have had some.
static inline bool mp3_ends_early(sound_source *in, const mp3_decoder *self)
{
    return self->stated_count || (in->offset < self->stated_end && !sound_has_byte(in, self->stated_end - 1));
}

// libmpg123 would skip whatever is no frame, and so hide damage.
static inline bool mp3_advance(sound_source *in, mp3_decoder *self)
{
    // These are the bits of a frame's header that hold its sync code, version, layer, rate and copyright.
    const uint32_t constant_bits = 0xffff0c0f;
    if (self->is_in_wav && in->offset == self->stated_end && sound_ends_as_stated(in, &self->container))
        return false;
    if (self->number + 1 == self->stated_count)
        return false;
    if (mp3_starts_at(in, in->offset)) {
        if (mp3_parse_frame(in, self) != in->offset)
            return sound_fail_as_damaged(in);
        return self->is_pending ||
               (mp3_ends_early(in, self) ? sound_fail_as_truncated(in) : sound_end_unfinished(in));
    }
    const uint64_t next = sound_skip_tags(in, in->offset);
    if (next == in->offset && sound_has_byte(in, next) &&
        ((self->number < 2 && !self->is_in_wav) || sound_has_later_frame(in, self->header, constant_bits)))
        return sound_fail_as_damaged(in);
    return mp3_ends_early(in, self) && sound_fail_as_truncated(in);
}

static inline bool mp3_decode(sound_source *in, void *state)
{
    mp3_decoder *self = state;
    if (!self->is_pending && !mp3_advance(in, self))
        return false;
    self->is_pending = false;
    unsigned long header = 0;
    unsigned char *bytes = NULL;
    size_t body_size = 0, size = 0;
    long rate = 0;
    int channels = 0, encoding = 0;
    off_t number = 0;
    if (mpg123_getformat(self->mpeg, &rate, &channels, &encoding) != MPG123_OK || rate != in->rate ||
        channels != in->channels)
        return sound_fail(in, "its rate or its channels change on the way");
    if (mpg123_framedata(self->mpeg, &header, &bytes, &body_size) != MPG123_OK ||
        mpg123_framebyframe_decode(self->mpeg, &number, &bytes, &size) != MPG123_OK)
        return sound_fail_as_damaged(in);
    self->header = header;
    in->offset += 4 + body_size;
    return sound_add_floats(in, (const float *)bytes, size / sizeof(float) / channels);
}

static inline void mp3_close_decoder(void *state)
{
    mpg123_delete(((mp3_decoder *)state)->mpeg);
}

static const sound_decoder sound_mp3_decoder = {sizeof(mp3_decoder), mp3_open_decoder, mp3_decode,
                                                mp3_close_decoder};
