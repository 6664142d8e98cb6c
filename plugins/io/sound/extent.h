// Decides where the samples of a file with a header end. It looks only a little ahead and never at the file's
// size, so that a pipe gives the same samples as a file.
#pragma once

#include "header.h"

// A program that states no length may still add these after its samples.
static const char sound_trailers[][5] = {"LIST", "id3 ", "ID3 ", "cue ", "smpl", "inst", "acid",
                                         "bext", "iXML", "axml", "cart", "JUNK", "PEAK", "fact",
                                         "_PMX", "DISP", "MARK", "COMT", "ANNO", "NAME", "RIFF",
                                         "RF64", "riff", "caff", "FORM", "ID3",  "TAG",  "APET"};

enum { sound_longest_trailer = 1 << 20 };

static inline bool sound_may_start_trailer(const uint8_t *bytes, size_t size)
{
    // Nearly all samples fail this test, which is written without branches for speed.
    if (size >= 2 && (((uint8_t)(bytes[0] - 'A') > 'z' - 'A') | ((uint8_t)(bytes[1] - 'A') > 'z' - 'A')))
        return false;
    for (size_t i = 0; i < sizeof sound_trailers / sizeof *sound_trailers; ++i)
        if (memcmp(bytes, sound_trailers[i], smaller(size, strlen(sound_trailers[i]))) == 0)
            return true;
    return false;
}

// Only an ID3 tag, with its pictures, is believed to be long, since a live pipe is held up for the check.
static inline bool sound_is_trailer(sound_source *in, const sound_chunk *chunk)
{
    return sound_may_start_trailer((const uint8_t *)chunk->id, 4) &&
           (chunk->size <= sound_longest_trailer || sound_has_text(in, chunk->start, "ID3"));
}

// Skips tags, and chunks that end by `limit` or have a well-known name.
static inline uint64_t sound_skip_chunks(sound_source *in, const sound_header *header, uint64_t at,
                                         uint64_t limit)
{
    for (sound_chunk chunk; !sound_container_at(in, at);) {
        const uint64_t after_tags = sound_skip_tags(in, at);
        if (after_tags > at)
            at = after_tags;
        else if (sound_read_chunk(in, header, at, &chunk) && chunk.size <= sound_largest_chunk &&
                 (chunk.start + chunk.size <= limit || sound_is_trailer(in, &chunk)))
            at = sound_chunk_end(in, header, chunk.start, chunk.size);
        else
            break;
    }
    return at;
}

// Samples can spell a chunk's name by chance, so the chunks must lead exactly to the end or to another file.
static inline bool sound_skip_trailer(sound_source *in, const sound_header *header, uint64_t at)
{
    const uint64_t end = sound_skip_chunks(in, header, at, at + sound_longest_trailer);
    if (!sound_container_at(in, end) &&
        (end == at || sound_has_byte(in, end) || !sound_has_byte(in, end - 2)))
        return false;
    in->offset = end;
    return true;
}

// Judges what follows the stated length, and skips it unless it is more samples: the length has then wrapped
// around at 4 GiB, or the recorder was ended before it could correct it.
static inline bool sound_ends_as_stated(sound_source *in, const sound_header *header)
{
    const uint64_t end = sound_chunk_end(in, header, header->data_start, header->data_size);
    const uint64_t next =
        sound_skip_chunks(in, header, end, header->container == sound_caf ? UINT64_MAX : header->file_end);
    bool has_ended =
        sound_container_at(in, next) || (next > end && next + 1 >= header->file_end && header->file_end);
    if (!header->is_open_ended) {
        const bool states_more = header->file_end > end && header->file_end - end <= sound_largest_chunk;
        has_ended = has_ended || next > end ||
                    !sound_has_byte(in, (states_more ? header->file_end : end) + sound_lookahead);
    }
    if (has_ended)
        in->offset = next;
    return has_ended;
}

// How many of `size` bytes come before the first block that may be the start of a trailer.
static inline size_t sound_bytes_before_trailer(const sound_header *header, uint64_t at, const uint8_t *bytes,
                                                size_t size)
{
    const bool is_odd = (at - header->data_start) % 2;
    for (size_t i = 0; i < size; i += header->block_bytes) {
        const size_t start = i + (i % 2 != is_odd && bytes[i] == 0);
        if (sound_may_start_trailer(bytes + start, size - start))
            return i;
    }
    return size;
}

// Waits for samples at the source's offset, and gives their bytes: whole blocks, except for the last. At the
// end it gives 0, with the offset behind the file.
static inline size_t sound_next_bytes(sound_source *in, sound_header *header)
{
    const size_t block = header->block_bytes;
    uint64_t left = header->data_start + header->data_size - in->offset;
    if (left < block && left > 0 && header->block_frames > 1 && !header->is_open_ended)
        return sound_has_byte(in, in->offset + left - 1) ? left : sound_fail_as_truncated(in);
    if (left < block) {
        if (sound_ends_as_stated(in, header))
            return 0;
        const uint64_t wrap = (uint64_t)1 << 32;
        left += wrap;
        header->data_size += wrap;
        header->file_end += header->file_end ? wrap : 0;
        header->is_open_ended = true;
    }

    const uint8_t *bytes;
    size_t size = smaller(sound_peek(in, in->offset, block, &bytes), smaller(left, sound_lookahead + block));
    if (!header->is_open_ended)
        return size < block ? sound_fail_as_truncated(in) : size - size % block;
    if (size == 0)
        return 0;
    const bool is_padded = (in->offset - header->data_start) % 2 && bytes[0] == 0;
    const size_t clear = sound_bytes_before_trailer(header, in->offset, bytes, size);
    if (clear == 0 && sound_skip_trailer(in, header, in->offset + is_padded))
        return 0;
    if (size >= block)
        return clear < block ? block : clear - clear % block;
    if (size > is_padded)
        return sound_end_unfinished(in);
    in->offset += size;
    return 0;
}
