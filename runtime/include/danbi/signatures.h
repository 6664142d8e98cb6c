// Tells a file that has a header from raw items, by its first bytes. Raw readers and raw buffers share it.
#ifndef DANBI_SIGNATURES_H
#define DANBI_SIGNATURES_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// This many bytes tell most formats.
#define DANBI_SIGNATURE_SIZE 32

// This many tell the others too: they hold three headers of MPEG frames, or a PPM image's comments.
#define DANBI_SIGNATURE_REACH 4096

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

// The length of the MPEG frame of layer II or III that has this header, or 0.
static inline size_t danbi_mpeg_frame_size(const unsigned char *header)
{
    static const unsigned short kilobits[3][16] = {
        {0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},     // MPEG-2 and 2.5
        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}, // MPEG-1, layer III
        {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384}};
    static const unsigned rates[4] = {44100, 48000, 32000}, divisors[4] = {4, 0, 2, 1};
    const unsigned version = header[1] >> 3 & 3, layer = header[1] >> 1 & 3, rate = rates[header[2] >> 2 & 3];
    if (header[0] != 0xff || header[1] < 0xe0 || version == 1 || layer == 0 || layer == 3 || rate == 0)
        return 0;
    const unsigned bytes = kilobits[version == 3 ? layer : 0][header[2] >> 4] * 125U;
    const unsigned samples = version != 3 && layer == 1 ? 576 : 1152;
    return bytes ? samples * bytes / (rate / divisors[version]) + (header[2] >> 1 & 1) : 0;
}

// MPEG audio has no magic number, but three like headers that each lead to the next are as telling. A
// periodic signal could spell those, so the first must not recur inside its own frame.
static inline bool danbi_starts_like_mpeg(const unsigned char *bytes, size_t size)
{
    size_t place = 0;
    for (int i = 0; i < 3; ++i) {
        if (place + 4 > size || danbi_mpeg_frame_size(bytes + place) == 0 ||
            bytes[place + 1] >> 1 != bytes[1] >> 1 || (bytes[place + 2] ^ bytes[2]) & 0x0c)
            return false;
        place += danbi_mpeg_frame_size(bytes + place);
    }
    for (place = 1; place < danbi_mpeg_frame_size(bytes); ++place)
        if (memcmp(bytes, bytes + place, 4) == 0)
            return false;
    return true;
}

// The offset of a TIFF file's directory follows its magic number. Constant items would repeat that number.
static inline bool danbi_starts_like_tiff(const unsigned char *bytes, size_t size)
{
    return (danbi_starts_like(bytes, size, "II*_????") || danbi_starts_like(bytes, size, "MM_*????")) &&
           memcmp(bytes + 4, bytes, 4) != 0 && memcmp(bytes + 4, "\0\0\0", 4) != 0;
}

// PBM, PGM and PPM state a width and a height, with any blanks and comments before each.
static inline bool danbi_starts_like_netpbm(const unsigned char *bytes, size_t size)
{
    if (size < 3 || bytes[0] != 'P' || bytes[1] < '1' || bytes[1] > '6' || bytes[2] > ' ')
        return false;
    int numbers = 0;
    bool is_in_comment = false;
    for (size_t i = 2; i < size && numbers < 2; ++i) {
        const unsigned char each = bytes[i];
        const bool ends_line = each == '\n' || each == '\r', is_digit = each >= '0' && each <= '9';
        if (!is_in_comment && !is_digit) {
            if (!ends_line && each != ' ' && each != '\t' && each != '#')
                return false;
            numbers += i > 2 && bytes[i - 1] >= '0' && bytes[i - 1] <= '9';
        }
        is_in_comment = each == '#' || (is_in_comment && !ends_line);
    }
    return numbers == 2;
}

// Says what the file is and how to read it, in words that can follow "FILE is". Empty if the bytes hold no
// whole signature. Each signature fixes 32 bits or more, so that raw items do not spell one by chance.
static inline const char *danbi_known_format(const void *start, size_t size)
{
    static const char sound[] = "a sound file, which io.read_audio reads";
    static const char image[] =
        "an image of another format, which io.read_png reads once it is converted to PNG";
    static const struct {
        const char *words, *patterns[16];
    } formats[] = {
        {sound,
         {"RIFF????WAVE", "RIFX????WAVE", "RF64????WAVE", "BW64????WAVE", "riff\x2e\x91\xcf\x11",
          "FORM????AIFF", "FORM????AIFC", "fLaC?__\x22", "OggS_\x02", "ID3\x02__", "ID3\x03__", "ID3\x04__",
          "caff_\x01__", ".snd___", "___?ftypM4A "}},
        {"a NumPy file, which io.read_npy reads", {"\x93NUMPY"}},
        {"a PNG image, which io.read_png reads", {"\x89PNG\r\n\x1a\n"}},
        {"a JPEG image, which image.read_jpeg reads",
         {"\xff\xd8\xff\xe0_", "\xff\xd8\xff\xe1??Exif", "\xff\xd8\xff\xe1??http", "\xff\xd8\xff\xe2??ICC",
          "\xff\xd8\xff\xed??Phot", "\xff\xd8\xff\xee_\x0e", "\xff\xd8\xff\xdb_", "\xff\xd8\xff\xc0_",
          "\xff\xd8\xff\xfe_"}},
        {image,
         {"GIF87a", "GIF89a", "RIFF????WEBP", "II+_\x08___", "MM_+_\x08__", "BM????____??__(___",
          "BM????____??__|___"}},
        {"a HEIF or AVIF image, which must first be converted to PNG",
         {"___?ftyphei", "___?ftypmif1", "___?ftypavif"}},
        {"a video, which image.read_video reads",
         {"___?ftyp", "RIFF????AVI ", "YUV4MPEG2", "\x1a\x45\xdf\xa3"}},
        {"an archive, such as .zip or .npz, which must first be unpacked",
         {"PK\x03\x04\x0a_", "PK\x03\x04\x14_", "PK\x03\x04-_", "\xfd\x37zXZ_", "BZh?1AY&SY"}},
        {"an HDF5 or MATLAB file, whose array io.read_npy reads once it is saved as .npy",
         {"\x89HDF\r\n\x1a\n", "MATLAB #.# MAT-file"}},
    };
    const unsigned char *bytes = (const unsigned char *)start;
    size = size < DANBI_SIGNATURE_REACH ? size : DANBI_SIGNATURE_REACH;
    // NOLINTNEXTLINE(modernize-loop-convert): this header is C too
    for (size_t i = 0; i < sizeof formats / sizeof *formats; ++i)
        for (const char *const *pattern = formats[i].patterns; *pattern; ++pattern)
            if (danbi_starts_like(bytes, size, *pattern))
                return formats[i].words;
    if (danbi_starts_like_mpeg(bytes, size))
        return sound;
    if (danbi_starts_like_tiff(bytes, size) || danbi_starts_like_netpbm(bytes, size))
        return image;
    return danbi_starts_like_gzip(bytes, size) ? "a gzip file, which codec.gunzip unpacks" : "";
}

#endif
