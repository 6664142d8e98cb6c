// The header of a NumPy .npy file: a signature, a version, a length, and then a Python dictionary as text.
#pragma once

#include "../common/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IO_NPY_SIGNATURE "\x93NUMPY"
#define IO_NATIVE_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

enum { io_npy_signature_size = 6, io_most_dimensions = 64 };

typedef struct io_npy_array {
    char kind;   // 'b', 'i', 'u', 'f' or 'c'
    size_t size; // of one number
    bool is_swapped, is_fortran;
    size_t dimensions;
    uint64_t shape[io_most_dimensions];
    uint64_t count;
} io_npy_array;

// What follows the key and its colon in the dictionary, or "".
static inline const char *io_npy_value(const char *text, const char *key)
{
    const char *value = strstr(text, key);
    return value ? value + strlen(key) + strspn(value + strlen(key), "'\": \t\n") : "";
}

// Python 2 wrote an L after each length.
static inline bool io_parse_npy_shape(io_npy_array *array, const char *text)
{
    if (*text++ != '(')
        return false;
    array->count = 1;
    for (char *end; *(text += strspn(text, ", L\n")) != ')'; text = end) {
        if (*text < '0' || *text > '9' || array->dimensions == io_most_dimensions)
            return false;
        const uint64_t length = array->shape[array->dimensions++] = strtoull(text, &end, 10);
        if (__builtin_mul_overflow(array->count, length, &array->count))
            return false;
    }
    return array->count <= INT64_MAX / array->size;
}

// Gives what is wrong with the dictionary, or NULL.
static inline const char *io_parse_npy_header(io_npy_array *array, const char *text)
{
    const char *type = io_npy_value(text, "descr"), *order = io_npy_value(text, "fortran_order");
    *array = (io_npy_array){.is_fortran = *order == 'T'};
    if (*type == '[')
        return "it holds records; save one of their fields";
    if (!*type || (*order != 'T' && *order != 'F'))
        return "its header is damaged";
    array->is_swapped = (*type == '<' || *type == '>') && *type != IO_NATIVE_ORDER;
    type += strspn(type, "<>|=");
    array->kind = *type;
    if (!*type || !strchr("biufc", *type))
        return "it holds no numbers, but text, dates or Python objects";
    array->size = strtoul(type + 1, NULL, 10);
    const size_t part = array->kind == 'c' ? array->size / 2 : array->size;
    const bool is_float = array->kind == 'f' || array->kind == 'c';
    if ((array->kind == 'c' && array->size % 2 != 0) ||
        !(part == 2 || part == 4 || part == 8 || part == (is_float ? sizeof(long double) : 1)))
        return "its numbers have a size that this machine does not know";
    return io_parse_npy_shape(array, io_npy_value(text, "shape")) ? NULL : "its header is damaged";
}
