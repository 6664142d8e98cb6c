// Leaves the rarer formats to libsndfile. It seeks in most of them, so a pipe is first read to its end.
#pragma once

#include "header.h"
#include "virtual_file.h"

typedef struct other_decoder {
    sound_virtual_file file;
    uint64_t frames;
    bool is_streaming;
} other_decoder;

// These formats are a short header and then plain samples, so a pipe of them is read as it arrives.
static inline bool other_is_streamable(int format)
{
    const int container = format & SF_FORMAT_TYPEMASK;
    return container == SF_FORMAT_NIST || container == SF_FORMAT_IRCAM || container == SF_FORMAT_PVF ||
           container == SF_FORMAT_AVR ||
           (container == SF_FORMAT_PAF && (format & SF_FORMAT_SUBMASK) != SF_FORMAT_PCM_24);
}

static inline bool other_open_as(sound_virtual_file *file, SF_INFO *info, uint64_t readable, uint64_t length)
{
    sound_virtual_close(file);
    *info = (SF_INFO){0};
    file->end = file->start + readable;
    file->length = (sf_count_t)length;
    return sound_virtual_open(file, info);
}

// The first bytes tell whether it is sound at all, so that an endless pipe of something else fails at once.
static inline void other_open_pipe(sound_source *in, other_decoder *self, SF_INFO *info)
{
    const uint64_t endless = INT64_MAX / 2;
    // libsndfile would count the packets of an SDS file up to that length.
    const bool is_sds = sound_has_text(in, in->offset, "\xf0\x7e");
    self->is_streaming =
        !is_sds && other_open_as(&self->file, info, 2048, endless) && other_is_streamable(info->format);
    if (self->is_streaming) {
        self->file.end = endless;
    } else if (is_sds || self->file.sound || sf_error(NULL) != SF_ERR_UNRECOGNISED_FORMAT) {
        const uint8_t *bytes;
        const size_t size = sound_peek(in, in->offset, endless, &bytes);
        other_open_as(&self->file, info, size, size);
    }
}

// libsndfile silently shortens the length that a header states. At most its log tells of that.
static inline bool other_is_truncated(const sound_virtual_file *file, const sound_header *header)
{
    if (header->container != sound_no_container)
        return !header->is_open_ended && header->data_start + header->data_size > file->end;
    char log[4096] = "";
    if (file->sound)
        sf_command(file->sound, SFC_GET_LOG_INFO, log, sizeof log);
    const char *body = strstr(log, "BODY : ");
    return strstr(log, "truncated") || (body && strstr(body, "(should be"));
}

// libsndfile ignores the length in these headers, and goes by the file's size.
static inline uint64_t other_stated_frames(sound_source *in, SNDFILE *sound, const SF_INFO *info)
{
    const int container = info->format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_NIST) {
        char text[1025] = "";
        sound_copy(in, in->offset, text, 1024, 1024);
        const char *count = strstr(text, "sample_count -i ");
        return count ? strtoull(count + strlen("sample_count -i "), NULL, 10) : 0;
    }
    if (container == SF_FORMAT_AVR)
        return sound_number(in, in->offset + 26, 4, true);
    if (container == SF_FORMAT_MPC2K)
        return sound_number(in, in->offset + 30, 4, false);
    if (container == SF_FORMAT_MAT5) {
        char log[4096] = "";
        sf_command(sound, SFC_GET_LOG_INFO, log, sizeof log);
        uint64_t columns = 0; // of the last matrix, which holds the samples
        for (const char *at = log; (at = strstr(at, "Cols : ")); ++at)
            columns = strtoull(at + strlen("Cols : "), NULL, 10);
        return columns;
    }
    return other_is_streamable(info->format) ? 0 : info->frames;
}

// libsndfile makes up the samples of an SDS file's missing packets. A packet holds 120 bytes of 7 bits each.
static inline bool other_lacks_sds_packets(sound_source *in, const SF_INFO *info)
{
    enum { header_size = 21, packet_size = 127 };
    const uint64_t sample_bytes = (sound_number(in, in->offset + 6, 1, true) + 6) / 7;
    const uint64_t packets = (info->frames * sample_bytes + 119) / 120;
    return !sound_has_byte(in, in->offset + header_size + packets * packet_size - 1);
}

// libsndfile reads the headers of a VOC file's later blocks as samples. sox states a length that is a little
// short.
static inline bool other_has_several_voc_blocks(sound_source *in)
{
    enum { header_size = 26, slack = 16 };
    uint8_t block[4] = {0};
    sound_copy(in, in->offset + header_size, block, sizeof block, sizeof block);
    const bool holds_sound = block[0] == 1 || block[0] == 9;
    const uint64_t end =
        in->offset + header_size + sizeof block + (block[1] | block[2] << 8 | block[3] << 16);
    uint8_t next[slack] = {0};
    return holds_sound && sound_copy(in, end, next, slack, slack) == slack && next[0] == 2;
}

static inline void other_open_decoder(sound_source *in, void *state)
{
    other_decoder *self = state;
    sound_header header;
    sound_read_header(in, &header);
    self->file = (sound_virtual_file){.in = in, .start = in->offset};
    SF_INFO info;
    if (S_ISREG(in->stream.status.st_mode)) {
        const uint64_t size = in->stream.status.st_size - in->origin - in->offset;
        other_open_as(&self->file, &info, size, size);
    } else {
        other_open_pipe(in, self, &info);
    }
    if (other_is_truncated(&self->file, &header))
        sound_fail_as_truncated(in);
    if (!self->file.sound) {
        sound_fail(in, sound_has_byte(in, in->offset) ? sf_strerror(NULL) : "it is empty");
        return;
    }
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_VOC && other_has_several_voc_blocks(in))
        sound_fail(in, "it is a VOC file of several blocks; convert it to WAV");
    if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_SDS && other_lacks_sds_packets(in, &info))
        sound_fail_as_truncated(in);
    in->rate = info.samplerate;
    in->channels = info.channels;
    in->stated_frames = other_stated_frames(in, self->file.sound, &info);
}

// libsndfile waits for all that it is asked for. So of a pipe it is asked for no more than has arrived, if
// each sample took the 8 bytes of a double.
static inline bool other_decode(sound_source *in, void *state)
{
    other_decoder *self = state;
    size_t samples = 16384;
    if (self->is_streaming) {
        const uint8_t *bytes;
        in->offset = self->file.start + self->file.position;
        samples = smaller(samples, sound_peek(in, in->offset, 1, &bytes) / 8);
    }
    const size_t frames =
        sound_virtual_decode(&self->file, samples < (size_t)in->channels ? 1 : samples / in->channels);
    self->frames += frames;
    if (frames > 0)
        return true;
    in->offset = self->file.end;
    return self->frames < in->stated_frames && sound_fail_as_truncated(in);
}

static inline void other_close_decoder(void *state)
{
    sound_virtual_close(&((other_decoder *)state)->file);
}

static const sound_decoder sound_other_decoder = {sizeof(other_decoder), other_open_decoder, other_decode,
                                                  other_close_decoder};
