// Finds the samples of a WAV, RF64, Wave64, AIFF, CAF or AU file. libsndfile cannot: it trusts a length of 0,
// hides a wrong one, and misreads several of these formats in a pipe.
#pragma once

#include "source.h"

#include <math.h>
#include <sndfile.h>

enum { sound_largest_chunk = 256 << 20, sound_mpeg_tag = 0x55 };

typedef enum sound_container {
    sound_no_container,
    sound_wav,
    sound_w64,
    sound_aiff,
    sound_caf,
    sound_au,
} sound_container;

typedef struct sound_header {
    sound_container container;
    bool is_big_endian;
    uint64_t data_start, data_size;
    uint64_t file_end; // as stated, or 0
    bool is_open_ended;
    int format;                         // libsndfile's encoding and byte order, or 0 for any other
    unsigned block_bytes, block_frames; // A block is one frame, unless the samples are compressed.
    unsigned spare_bits;                // of a sample that is stored in 4 bytes and needs fewer
    unsigned wav_tag;
    uint8_t wav_format[128]; // the chunk "fmt "
    size_t wav_format_size;
} sound_header;

typedef struct sound_chunk {
    char id[5];
    uint64_t start, size; // of its contents
} sound_chunk;

static inline sound_container sound_container_at(sound_source *in, uint64_t at)
{
    if (sound_has_text(in, at, "RIFF") || sound_has_text(in, at, "RIFX") || sound_has_text(in, at, "RF64") ||
        sound_has_text(in, at, "BW64"))
        return sound_has_text(in, at + 8, "WAVE") ? sound_wav : sound_no_container;
    if (sound_has_text(in, at, "riff") && sound_has_text(in, at + 24, "wave"))
        return sound_w64;
    if (sound_has_text(in, at, "FORM") && sound_has_text(in, at + 8, "AIF"))
        return sound_aiff;
    if (sound_has_text(in, at, ".snd") || sound_has_text(in, at, "dns."))
        return sound_au;
    return sound_has_text(in, at, "caff") && sound_number(in, at + 4, 2, true) == 1 ? sound_caf
                                                                                    : sound_no_container;
}

// A program that cannot go back to its header states 0, or about the most that the field holds, signed or
// not. SoX gives an AIFF file 0x7f000000 bytes. Many round the number to whole frames.
static inline bool sound_is_placeholder(uint64_t size)
{
    static const uint64_t marks[] = {0x7f000000, 0x80000000, 0x100000000};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; ++i)
        if (size >= marks[i] - 0x20000 && size <= marks[i] + 0x100)
            return true;
    return size == 0 || size >> 52;
}

// False if no chunk starts at `at`.
static inline bool sound_read_chunk(sound_source *in, const sound_header *header, uint64_t at,
                                    sound_chunk *chunk)
{
    const size_t id_bytes = header->container == sound_w64 ? 16 : 4;
    const size_t size_bytes = header->container == sound_w64 || header->container == sound_caf ? 8 : 4;
    *chunk = (sound_chunk){.start = at + id_bytes + size_bytes};
    sound_copy(in, at, chunk->id, 4, 4);
    for (int i = 0; i < 4; ++i)
        if (chunk->id[i] < ' ' || chunk->id[i] > '~')
            return false;
    chunk->size = sound_number(in, at + id_bytes, size_bytes, header->is_big_endian);
    if (header->container == sound_w64)
        chunk->size -= smaller(chunk->size, 24);
    return sound_has_byte(in, chunk->start - 1);
}

// Some programs leave out the byte that pads an odd size, so that the next chunk's name stands in its place.
static inline uint64_t sound_chunk_end(sound_source *in, const sound_header *header, uint64_t start,
                                       uint64_t size)
{
    if (header->container == sound_w64)
        return start + (size + 7) / 8 * 8;
    if (size % 2 == 0 || header->container == sound_caf || header->container == sound_au)
        return start + size;
    const uint64_t letter = sound_number(in, start + size, 1, true) | 0x20;
    return start + size + (letter < 'a' || letter > 'z');
}

// `encoding` is SF_FORMAT_PCM_S8 for signed integers of any width, and SF_FORMAT_FLOAT for doubles too.
static inline void sound_set_encoding(const sound_source *in, sound_header *header, int encoding,
                                      unsigned bits, bool is_big_endian)
{
    static const int integers[] = {0, SF_FORMAT_PCM_S8, SF_FORMAT_PCM_16, SF_FORMAT_PCM_24, SF_FORMAT_PCM_32};
    const unsigned bytes = encoding == SF_FORMAT_ULAW || encoding == SF_FORMAT_ALAW ? 1 : (bits + 7) / 8;
    if (encoding == SF_FORMAT_PCM_S8)
        encoding = bytes <= 4 ? integers[bytes] : 0;
    else if (encoding == SF_FORMAT_FLOAT && bytes != 4)
        encoding = bytes == 8 ? SF_FORMAT_DOUBLE : 0;
    header->format = encoding ? encoding | (is_big_endian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE) : 0;
    header->block_bytes = bytes * in->channels;
    header->block_frames = 1;
}

static inline void sound_read_wav_format(sound_source *in, sound_header *header, const sound_chunk *chunk)
{
    const bool big = header->is_big_endian;
    const uint64_t at = chunk->start;
    unsigned tag = sound_number(in, at, 2, big), bits = sound_number(in, at + 14, 2, big);
    const unsigned block_bytes = sound_number(in, at + 12, 2, big);
    in->channels = (int)sound_number(in, at + 2, 2, big);
    in->rate = (int)sound_number(in, at + 4, 4, big);
    const bool is_extensible = tag == 0xfffe && chunk->size >= 40;
    header->wav_tag = tag = is_extensible ? sound_number(in, at + 24, 4, big) : tag;
    if (tag == 1 && bits > 16 && bits <= 24 && block_bytes == 4U * in->channels) {
        header->spare_bits = 32 - bits;
        bits = 32;
    }
    const int integers = bits > 0 && bits <= 8 ? SF_FORMAT_PCM_U8 : SF_FORMAT_PCM_S8;
    const int plain[8] = {[1] = integers, [3] = SF_FORMAT_FLOAT, [6] = SF_FORMAT_ALAW, [7] = SF_FORMAT_ULAW};
    sound_set_encoding(in, header, tag < 8 ? plain[tag] : 0, bits, big);

    const int compressed = tag == 2      ? SF_FORMAT_MS_ADPCM
                           : tag == 0x11 ? SF_FORMAT_IMA_ADPCM
                           : tag == 0x31 ? SF_FORMAT_GSM610
                                         : 0;
    if (compressed && !big && !is_extensible && chunk->size >= 20 &&
        chunk->size <= sizeof header->wav_format) {
        header->format = compressed;
        header->block_bytes = block_bytes;
        header->block_frames = sound_number(in, at + 18, 2, big);
        header->wav_format_size = sound_copy(in, at, header->wav_format, chunk->size, chunk->size);
    }
}

static inline void sound_read_aiff_format(sound_source *in, sound_header *header, const sound_chunk *chunk)
{
    static const struct {
        const char *name;
        int encoding;
        unsigned bits; // or 0 for those that the chunk states
        bool is_big_endian;
    } kinds[] = {
        {"NONE", SF_FORMAT_PCM_S8, 0, true},  {"twos", SF_FORMAT_PCM_S8, 0, true},
        {"sowt", SF_FORMAT_PCM_S8, 0, false}, {"in24", SF_FORMAT_PCM_S8, 24, true},
        {"in32", SF_FORMAT_PCM_S8, 32, true}, {"raw ", SF_FORMAT_PCM_U8, 8, true},
        {"fl32", SF_FORMAT_FLOAT, 32, true},  {"FL32", SF_FORMAT_FLOAT, 32, true},
        {"fl64", SF_FORMAT_FLOAT, 64, true},  {"FL64", SF_FORMAT_FLOAT, 64, true},
        {"ulaw", SF_FORMAT_ULAW, 8, true},    {"alaw", SF_FORMAT_ALAW, 8, true},
    };
    const uint64_t at = chunk->start;
    const unsigned bits = sound_number(in, at + 6, 2, true);
    const int exponent = (int)sound_number(in, at + 8, 2, true) - 16383; // of an 80-bit float
    in->channels = (int)sound_number(in, at, 2, true);
    in->rate =
        exponent >= 0 && exponent < 31 ? (int)(sound_number(in, at + 10, 4, true) >> (31 - exponent)) : 0;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; ++i)
        if (chunk->size < 22 ? i == 0 : sound_has_text(in, at + 18, kinds[i].name))
            sound_set_encoding(in, header, kinds[i].encoding, kinds[i].bits ? kinds[i].bits : bits,
                               kinds[i].is_big_endian);
}

static inline void sound_read_caf_format(sound_source *in, sound_header *header, const sound_chunk *chunk)
{
    const uint64_t at = chunk->start, rate_bits = sound_number(in, at, 8, true);
    const unsigned flags = sound_number(in, at + 12, 4, true);
    double rate;
    memcpy(&rate, &rate_bits, sizeof rate);
    in->rate = rate >= 1 && rate <= INT32_MAX ? (int)lrint(rate) : 0;
    in->channels = (int)sound_number(in, at + 24, 4, true);
    const int encoding = sound_has_text(in, at + 8, "lpcm") ? (flags & 1 ? SF_FORMAT_FLOAT : SF_FORMAT_PCM_S8)
                         : sound_has_text(in, at + 8, "ulaw") ? SF_FORMAT_ULAW
                         : sound_has_text(in, at + 8, "alaw") ? SF_FORMAT_ALAW
                                                              : 0;
    const unsigned frame_bytes = sound_number(in, at + 16, 4, true);
    sound_set_encoding(in, header, encoding, in->channels > 0 ? frame_bytes / in->channels * 8 : 0,
                       !(flags & 2));
}

static inline void sound_read_au_header(sound_source *in, sound_header *header)
{
    const bool big = header->is_big_endian;
    const uint64_t at = in->offset, code = sound_number(in, at + 12, 4, big);
    header->data_start = at + sound_number(in, at + 4, 4, big);
    header->data_size = sound_number(in, at + 8, 4, big);
    in->rate = (int)sound_number(in, at + 16, 4, big);
    in->channels = (int)sound_number(in, at + 20, 4, big);
    if (header->data_start < at + 24 || !sound_has_byte(in, header->data_start - 1))
        sound_fail(in, "its header is truncated or damaged");
    else if (code == 1 || code == 27)
        sound_set_encoding(in, header, code == 1 ? SF_FORMAT_ULAW : SF_FORMAT_ALAW, 8, big);
    else if (code >= 2 && code <= 5)
        sound_set_encoding(in, header, SF_FORMAT_PCM_S8, 8 * (code - 1), big);
    else if (code == 6 || code == 7)
        sound_set_encoding(in, header, SF_FORMAT_FLOAT, 32 * (code - 5), big);
}

// The chunks that describe the samples and that hold them may come in either order.
static inline void sound_read_chunks(sound_source *in, sound_header *header)
{
    const sound_container container = header->container;
    const uint64_t start = in->offset;
    uint64_t file_size = container == sound_w64   ? sound_number(in, start + 16, 8, false) - 8
                         : container == sound_caf ? 0
                                                  : sound_number(in, start + 4, 4, header->is_big_endian);
    uint64_t at = start + (container == sound_w64 ? 40 : container == sound_caf ? 8 : 12);
    uint64_t long_data_size = UINT32_MAX, aiff_frames = 0;
    bool has_format = false;
    for (sound_chunk chunk; sound_read_chunk(in, header, at, &chunk);) {
        if (strcmp(chunk.id, container == sound_aiff ? "SSND" : "data") == 0) {
            const uint64_t lead = container == sound_aiff  ? 8 + sound_number(in, chunk.start, 4, true)
                                  : container == sound_caf ? 4
                                                           : 0;
            chunk.size = chunk.size == UINT32_MAX ? long_data_size : chunk.size;
            header->data_start = chunk.start + lead;
            header->data_size = chunk.size - smaller(chunk.size, lead);
        } else if (chunk.size > sound_largest_chunk) {
            break;
        } else if (strcmp(chunk.id, "ds64") == 0) {
            file_size = sound_number(in, chunk.start, 8, false);
            long_data_size = sound_number(in, chunk.start + 8, 8, false);
        } else if (strcmp(chunk.id, "fmt ") == 0 && chunk.size >= 16) {
            sound_read_wav_format(in, header, &chunk);
            has_format = true;
        } else if (strcmp(chunk.id, "COMM") == 0 && container == sound_aiff) {
            sound_read_aiff_format(in, header, &chunk);
            aiff_frames = sound_number(in, chunk.start + 2, 4, true);
            has_format = true;
        } else if (strcmp(chunk.id, "desc") == 0 && container == sound_caf) {
            sound_read_caf_format(in, header, &chunk);
            has_format = true;
        }
        if ((has_format && header->data_start) || chunk.size >> 62)
            break;
        at = sound_chunk_end(in, header, chunk.start, chunk.size);
    }
    if (!has_format || !header->data_start)
        sound_fail(in, "its header is truncated or damaged");
    if (aiff_frames > 0 && header->data_size == aiff_frames * header->block_bytes + 1)
        --header->data_size; // libsndfile counts the byte that pads the chunk.
    header->file_end = sound_is_placeholder(file_size) ? 0 : start + 8 + file_size;
}

// Leaves the source's offset at the start of the file.
static inline void sound_read_header(sound_source *in, sound_header *header)
{
    const sound_container container = sound_container_at(in, in->offset);
    *header = (sound_header){.container = container,
                             .is_big_endian = container == sound_aiff || container == sound_caf ||
                                              sound_has_text(in, in->offset, "RIFX") ||
                                              sound_has_text(in, in->offset, ".snd")};
    if (container == sound_au)
        sound_read_au_header(in, header);
    else if (container != sound_no_container)
        sound_read_chunks(in, header);
    header->data_size = smaller(header->data_size, (uint64_t)1 << 62);
    header->is_open_ended = sound_is_placeholder(header->data_size);
}
