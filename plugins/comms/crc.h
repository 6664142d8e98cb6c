// Any cyclic redundancy check of up to 64 bits, in the model of the catalogues.
#pragma once

#include <danbi/kernel.h>

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    int width;
    uint64_t polynomial, initial;
    bool reflect_in, reflect_out;
    uint64_t final_xor;
} crc_model;

// The manifest lists the same names.
static const crc_model crc_standards[] = {
    {"crc8", 8, 0x07, 0, false, false, 0},
    {"crc8_maxim", 8, 0x31, 0, true, true, 0},
    {"crc16_arc", 16, 0x8005, 0, true, true, 0},
    {"crc16_ccitt_false", 16, 0x1021, 0xffff, false, false, 0},
    {"crc16_kermit", 16, 0x1021, 0, true, true, 0},
    {"crc16_modbus", 16, 0x8005, 0xffff, true, true, 0},
    {"crc16_usb", 16, 0x8005, 0xffff, true, true, 0xffff},
    {"crc16_x25", 16, 0x1021, 0xffff, true, true, 0xffff},
    {"crc16_xmodem", 16, 0x1021, 0, false, false, 0},
    {"crc24_ble", 24, 0x00065b, 0x555555, true, true, 0},
    {"crc24_lte_a", 24, 0x864cfb, 0, false, false, 0},
    {"crc24_mode_s", 24, 0xfff409, 0, false, false, 0},
    {"crc24_openpgp", 24, 0x864cfb, 0xb704ce, false, false, 0},
    {"crc32", 32, 0x04c11db7, 0xffffffff, true, true, 0xffffffff},
    {"crc32_bzip2", 32, 0x04c11db7, 0xffffffff, false, false, 0xffffffff},
    {"crc32_mpeg2", 32, 0x04c11db7, 0xffffffff, false, false, 0},
    {"crc32c", 32, 0x1edc6f41, 0xffffffff, true, true, 0xffffffff},
    {"crc64_ecma", 64, 0x42f0e1eba9ea3693, 0, false, false, 0},
    {"crc64_xz", 64, 0x42f0e1eba9ea3693, UINT64_MAX, true, true, UINT64_MAX},
};

// The register lies at the top of 64 bits, so that every width takes the same steps.
typedef struct {
    crc_model model;
    size_t size; // in bytes
    bool is_little_endian;
    uint8_t entering[256]; // each byte, reflected if the model says so
    uint64_t steps[256];
    _Atomic uint64_t packets, failures;
} crc;

static inline uint64_t reflected(uint64_t value, int width)
{
    uint64_t result = 0;
    for (int bit = 0; bit < width; ++bit)
        result = result << 1 | (value >> bit & 1);
    return result;
}

// Gives NULL, or what is wrong with the model. One that has a standard's name must set nothing else.
static inline const char *complete_model(crc_model *model)
{
    for (size_t i = 0; i < sizeof crc_standards / sizeof *crc_standards; ++i) {
        if (strcmp(model->name, crc_standards[i].name) != 0)
            continue;
        if (model->width || model->polynomial || model->initial || model->reflect_in || model->reflect_out ||
            model->final_xor)
            return "both a standard and a CRC of your own are set: keep one";
        *model = crc_standards[i];
    }
    if (model->width == 0 || model->polynomial == 0)
        return "there is no CRC: choose a standard, or set width and polynomial";
    const uint64_t mask = UINT64_MAX >> (64 - model->width);
    if ((model->polynomial & ~mask) == mask + 1) // A polynomial may be written with its highest term.
        model->polynomial &= mask;
    model->initial = model->initial == UINT64_MAX ? mask : model->initial;
    model->final_xor = model->final_xor == UINT64_MAX ? mask : model->final_xor;
    if ((model->polynomial | model->initial | model->final_xor) & ~mask)
        return "polynomial, initial and final_xor must fit into `width` bits";
    return NULL;
}

// Gives NULL, or what is wrong. free() releases `*made`.
static inline const char *crc_new(crc_model model, const char *byte_order, void **made)
{
    const char *fault = complete_model(&model);
    crc *self = *made = fault ? NULL : calloc(1, sizeof *self);
    if (!self)
        return fault ? fault : "out of memory";
    self->model = model;
    self->size = (model.width + 7) / 8;
    self->is_little_endian =
        strcmp(byte_order, "auto") == 0 ? model.reflect_out : strcmp(byte_order, "little") == 0;
    for (uint64_t byte = 0; byte < 256; ++byte) {
        uint64_t value = byte << 56;
        for (int bit = 0; bit < 8; ++bit)
            value = value << 1 ^ (value >> 63 ? model.polynomial << (64 - model.width) : 0);
        self->steps[byte] = value;
        self->entering[byte] = model.reflect_in ? reflected(byte, 8) : byte;
    }
    return NULL;
}

// Writes the check of these bytes as it follows them in a packet.
static inline void crc_compute(const crc *self, const uint8_t *bytes, size_t size, uint8_t check[8])
{
    const int spare = 64 - self->model.width;
    uint64_t value = self->model.initial << spare;
    for (size_t i = 0; i < size; ++i)
        value = value << 8 ^ self->steps[value >> 56 ^ self->entering[bytes[i]]];
    value >>= spare;
    value = (self->model.reflect_out ? reflected(value, self->model.width) : value) ^ self->model.final_xor;
    if (!self->is_little_endian)
        value = __builtin_bswap64(value) >> 8 * (8 - self->size);
    for (int i = 0; i < 8; ++i)
        check[i] = value >> 8 * i;
}

// This is the `init` of a kernel with the parameters of a CRC, and with `size` or else the port `in_sizes`.
#define DEFINE_CRC_INIT(function)                                                                            \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        if (function##_has_in_sizes == (k->params.size > 0))                                                 \
            return danbi_fail(k, "either connect in_sizes, or set size for packets that are all alike");     \
        const crc_model model = {k->params.standard, (int)k->params.width, k->params.polynomial,             \
                                 k->params.initial,  k->params.reflect_in, k->params.reflect_out,            \
                                 k->params.final_xor};                                                       \
        const char *fault = crc_new(model, k->params.byte_order, &k->state);                                 \
        return fault ? danbi_fail(k, "%s", fault) : DANBI_OK;                                                \
    }
