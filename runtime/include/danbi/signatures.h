// Tells a file that has a header from raw items, by its first bytes. Raw readers and raw buffers share it.
#ifndef DANBI_SIGNATURES_H
#define DANBI_SIGNATURES_H

#include <stdbool.h>
#include <stddef.h>

// No signature is longer than this many bytes.
#define DANBI_SIGNATURE_SIZE 32

// In `pattern`, '?' is any byte, '_' a zero byte, and '#' one or more digits.
static inline bool danbi_starts_like(const unsigned char *bytes, size_t size, const char *pattern)
{
    size_t place = 0;
    for (; *pattern && place < size; ++pattern) {
        const size_t start = place;
        if (*pattern != '#')
            place += *pattern == '?' || bytes[place] == (*pattern == '_' ? 0 : (unsigned char)*pattern);
        while (*pattern == '#' && place < size && bytes[place] >= '0' && bytes[place] <= '9')
            ++place;
        if (place == start)
            return false;
    }
    return *pattern == '\0';
}

// The magic number of gzip is short, so the other fields of its header must be usual ones too. System 0 is
// DOS, which raw zeros would spell as well, so it counts only in a header that names a file.
static inline bool danbi_starts_like_gzip(const unsigned char *bytes, size_t size)
{
    return danbi_starts_like(bytes, size, "\x1f\x8b\x08???????") && bytes[3] < 0x20 &&
           (bytes[8] == 0 || bytes[8] == 2 || bytes[8] == 4) &&
           (bytes[9] == 3 || bytes[9] == 10 || bytes[9] == 11 || bytes[9] == 19 || bytes[9] == 255 ||
            (bytes[9] == 0 && bytes[3] == 8));
}

// Says what the file is and how to read it, in words that can follow "FILE is". Empty if the bytes hold no
// whole signature. Each signature fixes about 40 bits, so that raw items do not spell one by chance.
static inline const char *danbi_known_format(const void *start, size_t size)
{
    static const struct {
        const char *words, *patterns[16];
    } formats[] = {
        {"a sound file, which io.read_audio reads",
         {"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE", "BW64????WAVE", "riff\x2e\x91\xcf\x11",
          "FORM????AIFF", "FORM????AIFC", "fLaC?__\x22", "OggS_\x02", "ID3\x02__", "ID3\x03__", "ID3\x04__",
          "caff_\x01__", ".snd___", "___?ftypM4A "}},
        {"a NumPy file, which io.read_npy reads", {"\x93NUMPY"}},
        {"a PNG image, which io.read_png reads", {"\x89PNG\r\n\x1a\n"}},
        {"a JPEG image, which io.read_png reads once it is converted to PNG",
         {"\xff\xd8\xff\xe0_", "\xff\xd8\xff\xe1??Exif", "\xff\xd8\xff\xe1??http", "\xff\xd8\xff\xe2??ICC",
          "\xff\xd8\xff\xed??Phot", "\xff\xd8\xff\xee_\x0e", "\xff\xd8\xff\xdb_", "\xff\xd8\xff\xc0_",
          "\xff\xd8\xff\xfe_"}},
        {"an image of another format, which io.read_png reads once it is converted to PNG",
         {"GIF87a", "GIF89a", "RIFF????WEBP", "II*_\x08___", "MM_*___\x08", "BM????____??__(___",
          "BM????____??__|___", "P5\n# #\n", "P6\n# #\n"}},
        {"a video or HEIF file, which must first be converted to raw items",
         {"___?ftyp", "RIFF????AVI ", "YUV4MPEG2"}},
        {"an archive, such as .zip or .npz, which must first be unpacked",
         {"PK\x03\x04\x0a_", "PK\x03\x04\x14_", "PK\x03\x04-_", "\xfd\x37zXZ_", "BZh?1AY&SY"}},
        {"an HDF5 or MATLAB file, whose array io.read_npy reads once it is saved as .npy",
         {"\x89HDF\r\n\x1a\n", "MATLAB #.# MAT-file"}},
    };
    const unsigned char *bytes = (const unsigned char *)start;
    size = size < DANBI_SIGNATURE_SIZE ? size : DANBI_SIGNATURE_SIZE;
    // NOLINTNEXTLINE(modernize-loop-convert): this header is C too
    for (size_t i = 0; i < sizeof formats / sizeof *formats; ++i)
        for (const char *const *pattern = formats[i].patterns; *pattern; ++pattern)
            if (danbi_starts_like(bytes, size, *pattern))
                return formats[i].words;
    return danbi_starts_like_gzip(bytes, size) ? "a gzip file, which codec.gunzip unpacks" : "";
}

#endif
