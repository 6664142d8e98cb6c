// What reading and writing SigMF share: the names of a recording's two files, and its types of samples.
#pragma once

#include "../../common/number.h"
#include "../../common/text/c_locale.h"

#include <jansson.h>
#include <limits.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct sigmf_paths {
    char meta[PATH_MAX], data[PATH_MAX];
} sigmf_paths;

static inline bool sigmf_ends_with(const char *path, const char *ending)
{
    return strlen(path) >= strlen(ending) && strcasecmp(path + strlen(path) - strlen(ending), ending) == 0;
}

// `path` is either file, or their name without an extension. Gives why it is neither, or NULL.
static inline const char *sigmf_name_files(sigmf_paths *paths, const char *path)
{
    if (strcmp(path, "-") == 0)
        return "a SigMF recording is two files, so `path` must name one of them";
    const char *const archives[] = {".sigmf", ".sigmf.gz", ".sigmf.xz", ".sigmf.zip"};
    for (size_t i = 0; i < sizeof archives / sizeof *archives; ++i)
        if (sigmf_ends_with(path, archives[i]))
            return "that is the name of an archive; name the .sigmf-meta file of an unpacked recording";
    if (sigmf_ends_with(path, ".sigmf-collection"))
        return "that is the name of a collection; name the .sigmf-meta file of one recording";
    const bool is_meta = sigmf_ends_with(path, ".sigmf-meta"), is_data = sigmf_ends_with(path, ".sigmf-data");
    const int stem = (int)(strlen(path) - (is_meta || is_data ? strlen(".sigmf-meta") : 0));
    if (snprintf(paths->meta, PATH_MAX, "%.*s.sigmf-meta", stem, path) >= PATH_MAX ||
        snprintf(paths->data, PATH_MAX, "%.*s.sigmf-data", stem, path) >= PATH_MAX)
        return strerror(ENAMETOOLONG);
    if (is_meta || is_data) // The extension keeps its capitals.
        memcpy(is_meta ? paths->meta : paths->data, path, strlen(path));
    return NULL;
}

// A complex sample is two such numbers.
typedef enum sigmf_number {
    sigmf_f32,
    sigmf_f64,
    sigmf_i8,
    sigmf_i16,
    sigmf_i32,
    sigmf_u8,
    sigmf_u16,
    sigmf_u32,
} sigmf_number;

typedef struct sigmf_datatype {
    sigmf_number number;
    size_t size; // of one number
    bool is_complex, is_swapped;
    char name[8]; // as the specification spells it
} sigmf_datatype;

#define SIGMF_DATATYPES "r or c, then f32, f64, i8, i16, i32, u8, u16 or u32, then _le or _be"

// Without a byte order, a type is little-endian, as the recorders that leave it out mean it.
static inline bool sigmf_parse_datatype(sigmf_datatype *type, const char *text)
{
    const char *const numbers[] = {"f32", "f64", "i8", "i16", "i32", "u8", "u16", "u32"};
    for (size_t i = 0; (*text == 'r' || *text == 'c') && i < sizeof numbers / sizeof *numbers; ++i) {
        if (strncmp(text + 1, numbers[i], strlen(numbers[i])) != 0)
            continue;
        const char *order = text + 1 + strlen(numbers[i]);
        const bool is_big_endian = strcmp(order, "_be") == 0;
        *type = (sigmf_datatype){.number = i,
                                 .size = strtoul(numbers[i] + 1, NULL, 10) / 8,
                                 .is_complex = *text == 'c',
                                 .is_swapped = is_big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)};
        snprintf(type->name, sizeof type->name, "%c%.3s%s", *text, numbers[i],
                 type->size == 1 ? ""
                 : is_big_endian ? "_be"
                                 : "_le");
        return is_big_endian || !*order || strcmp(order, "_le") == 0;
    }
    return false;
}

static inline size_t sigmf_sample_size(const sigmf_datatype *type)
{
    return type->size << type->is_complex;
}

// An integer of this many steps from its middle is 1.
static inline double sigmf_full_scale(const sigmf_datatype *type)
{
    return type->number < sigmf_i8 ? 1 : ldexp(1, 8 * (int)type->size - 1);
}

// The number that stands for 0.
static inline double sigmf_middle(const sigmf_datatype *type)
{
    return type->number < sigmf_u8 ? 0 : sigmf_full_scale(type);
}

// Calls `EACH(T)` with the C type of the numbers.
#define SIGMF_FOR_NUMBER(type, EACH)                                                                         \
    switch ((type)->number) {                                                                                \
    case sigmf_f32:                                                                                          \
        EACH(float) break;                                                                                   \
    case sigmf_f64:                                                                                          \
        EACH(double) break;                                                                                  \
    case sigmf_i8:                                                                                           \
        EACH(int8_t) break;                                                                                  \
    case sigmf_i16:                                                                                          \
        EACH(int16_t) break;                                                                                 \
    case sigmf_i32:                                                                                          \
        EACH(int32_t) break;                                                                                 \
    case sigmf_u8:                                                                                           \
        EACH(uint8_t) break;                                                                                 \
    case sigmf_u16:                                                                                          \
        EACH(uint16_t) break;                                                                                \
    case sigmf_u32:                                                                                          \
        EACH(uint32_t) break;                                                                                \
    }

// Turns `count` numbers from the file's byte order into the machine's, or back.
static inline void sigmf_order_bytes(const sigmf_datatype *type, char *bytes, size_t count)
{
    const size_t size = type->size;
    for (char *number = bytes; type->is_swapped && number < bytes + count * size; number += size)
        for (size_t i = 0; i < size / 2; ++i) {
            const char first = number[i];
            number[i] = number[size - 1 - i];
            number[size - 1 - i] = first;
        }
}

enum { sigmf_checksum_digits = 128 };

// Gives NULL if OpenSSL cannot do it.
static inline EVP_MD_CTX *sigmf_start_checksum(void)
{
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    if (hash && EVP_DigestInit_ex(hash, EVP_sha512(), NULL))
        return hash;
    EVP_MD_CTX_free(hash);
    return NULL;
}

static inline bool sigmf_end_checksum(EVP_MD_CTX *hash, char text[static sigmf_checksum_digits + 1])
{
    unsigned char digest[EVP_MAX_MD_SIZE];
    if (!EVP_DigestFinal_ex(hash, digest, NULL))
        return false;
    for (size_t i = 0; i < sigmf_checksum_digits / 2; ++i)
        snprintf(text + 2 * i, 3, "%02x", digest[i]);
    return true;
}
