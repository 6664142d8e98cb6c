// io.read_npy: converts an array's numbers as they arrive. One in Fortran order is first read whole, since
// its rows are scattered over the file.
#include "io_read_npy.gen.h"

typedef io_read_npy_kernel kernel;
typedef io_read_npy_out_item item;
typedef __typeof__(__real__(item) 0) real;

#include "describing.h"
#include "looping.h"
#include "npy.h"
#include "state.h"

#include <danbi/signatures.h>

enum { numbers_per_call = 16384, longest_header = 1 << 20 };

typedef struct reader {
    io_stream stream;
    io_bytes bytes; // read but not converted, or all of an array in Fortran order
    io_npy_array array;
    danbi_signal layout;   // what the first array's shape says
    uint64_t arrays, done; // the headers that have been read, and this array's numbers that were pushed
    off_t origin;
    uint64_t lap; // the numbers that were pushed since the file was last begun
    item items[numbers_per_call];
} reader;

static danbi_status refuse(const kernel *k, const reader *self, const char *cause)
{
    return danbi_fail(k, "cannot read %s: %s", self->stream.name, cause);
}

static danbi_status read_exactly(const kernel *k, reader *self, size_t size)
{
    const danbi_status status = io_read_up_to(k, &self->stream, &self->bytes, size);
    return status == DANBI_OK && self->bytes.size < size ? refuse(k, self, "it is truncated") : status;
}

// A matrix has a row for each frame, unless it is a single row. More dimensions are pictures.
static danbi_signal layout_of(const io_npy_array *array)
{
    const uint64_t *end = array->shape + array->dimensions;
    if (array->dimensions < 2 || (array->dimensions == 2 && array->shape[0] == 1))
        return (danbi_signal){0};
    if (array->dimensions == 2)
        return (danbi_signal){.channels = end[-1]};
    return end[-1] <= 4 ? (danbi_signal){.channels = end[-1], .width = end[-2], .height = end[-3]}
                        : (danbi_signal){.channels = 1, .width = end[-1], .height = end[-2]};
}

static danbi_status describe(const kernel *k, const reader *self)
{
    danbi_signal signal = self->layout;
    IO_OVERRIDE(k, self->stream.name, &signal, channels);
    IO_OVERRIDE(k, self->stream.name, &signal, width);
    IO_OVERRIDE(k, self->stream.name, &signal, height);
    signal.sample_rate = k->params.sample_rate;
    signal.centre_frequency = k->params.centre_frequency;
    signal.has_centre = signal.centre_frequency != 0;
    return danbi_describe(k, out, &signal);
}

// A single row may follow arrays whose rows are as long.
static danbi_status take_shape(const kernel *k, reader *self)
{
    const danbi_signal layout = layout_of(&self->array), *first = &self->layout;
    if (self->arrays == 1) {
        self->layout = layout;
        return describe(k, self);
    }
    const bool is_one_more_row =
        layout.channels == 0 && first->width == 0 && self->array.count == first->channels;
    return is_one_more_row || (layout.channels == first->channels && layout.width == first->width &&
                               layout.height == first->height)
               ? DANBI_OK
               : refuse(k, self,
                        "its arrays differ in their channels or their size; `flat = true` reads them all");
}

// DANBI_DONE if the stream ends after an array. No header is as short as the bytes that tell a format.
static danbi_status read_header(const kernel *k, reader *self)
{
    io_bytes *bytes = &self->bytes;
    bytes->size = 0;
    danbi_status status = io_read_up_to(k, &self->stream, bytes, DANBI_SIGNATURE_SIZE);
    if (status != DANBI_OK || (bytes->size == 0 && self->arrays > 0))
        return status == DANBI_OK ? DANBI_DONE : status;
    if (bytes->size < io_npy_signature_size ||
        memcmp(bytes->data, IO_NPY_SIGNATURE, io_npy_signature_size) != 0) {
        if (self->arrays > 0)
            return refuse(k, self, "it is longer than its header says");
        const char *format = danbi_known_format(bytes->data, bytes->size);
        return danbi_fail(k, "%s is no NumPy file%s%s", self->stream.name, *format ? ": it is " : "", format);
    }
    if (bytes->size < DANBI_SIGNATURE_SIZE)
        return refuse(k, self, "it is truncated");
    const uint8_t *fields = (const uint8_t *)bytes->data + io_npy_signature_size;
    if (fields[0] < 1 || fields[0] > 3)
        return refuse(k, self, "its format is none of the versions 1 to 3");
    const size_t start = fields[0] == 1 ? 10 : 12;
    const size_t end = start + (fields[2] | fields[3] << 8) +
                       (fields[0] == 1 ? 0 : (size_t)fields[4] << 16 | (size_t)fields[5] << 24);
    if (end < DANBI_SIGNATURE_SIZE || end > longest_header)
        return refuse(k, self, "its header is damaged");
    status = read_exactly(k, self, end);
    if (status != DANBI_OK)
        return status;
    bytes->data[end] = '\0';
    const char *fault = io_parse_npy_header(&self->array, bytes->data + start);
    if (!fault && S_ISREG(self->stream.status.st_mode) &&
        io_bytes_left(&self->stream) < self->array.count * self->array.size)
        fault = "it is truncated";
    bytes->size = self->done = 0;
    ++self->arrays;
    return fault ? refuse(k, self, fault) : k->params.flat ? DANBI_OK : take_shape(k, self);
}

// A regular file's header is read here, so that a bad one fails before the run starts.
static danbi_status open_reader(const kernel *k, reader *self)
{
    danbi_status status = io_open_input(k, &self->stream, k->params.path);
    if (status == DANBI_OK)
        status = io_check_loop(k, &self->stream);
    self->origin = lseek(self->stream.fd, 0, SEEK_CUR);
    if (status == DANBI_OK && k->params.flat)
        status = describe(k, self);
    return status == DANBI_OK && S_ISREG(self->stream.status.st_mode) ? read_header(k, self) : status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    free(self->bytes.data);
    return io_close_input(k, &self->stream);
}

IO_DEFINE_DESCRIBING_HOOKS(io_read_npy, reader, open_reader, close_reader)

static long double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 0x1f, fraction = bits & 0x3ff;
    const double magnitude = exponent == 0x1f ? (fraction ? NAN : INFINITY)
                             : exponent == 0  ? ldexp(fraction, -24)
                                              : ldexp(fraction + 0x400, exponent - 25);
    return bits >> 15 ? -magnitude : magnitude;
}

// A long double holds every number of the file exactly, integers of 64 bits too.
static long double part_at(const io_npy_array *array, const char *bytes, size_t size)
{
    union {
        char bytes[sizeof(long double)];
        int8_t i8;
        int16_t i16;
        int32_t i32;
        int64_t i64;
        float f32;
        double f64;
        long double longest;
    } part = {{0}};
    for (size_t i = 0; i < size; ++i)
        part.bytes[i] = bytes[array->is_swapped ? size - 1 - i : i];
    if (array->kind == 'f' || array->kind == 'c')
        return size == 2 ? from_half(part.i16) : size == 4 ? part.f32 : size == 8 ? part.f64 : part.longest;
    const int64_t whole = size == 1 ? part.i8 : size == 2 ? part.i16 : size == 4 ? part.i32 : part.i64;
    if (array->kind == 'i')
        return whole;
    return array->kind == 'b' ? whole != 0 : (uint64_t)whole & UINT64_MAX >> (64 - 8 * size);
}

// Gives why the item type cannot hold the value, or NULL.
static const char *convert_part(long double value, real *part)
{
    if (!IS_INTEGER(item)) {
        *part = (real)value;
        return isinf((double)*part) && !isinf(value) ? "is too large for the item type" : NULL;
    }
    if (value != floorl(value))
        return "is no whole number, which the item type needs";
    const bool is_signed = NUMBER_KIND(real) == 'i';
    const long double limit = ldexpl(1, 8 * (int)sizeof(real) - is_signed);
    if (value >= limit || value < (is_signed ? -limit : 0))
        return "is out of the range of the item type";
    *part = (real)value;
    return NULL;
}

// `index` counts among the items of this call.
static danbi_status convert(const kernel *k, reader *self, const char *bytes, size_t index)
{
    const io_npy_array *array = &self->array;
    if (array->kind == NUMBER_KIND(item) && array->size == sizeof(item) && !array->is_swapped) {
        memcpy(&self->items[index], bytes, sizeof(item));
        return DANBI_OK;
    }
    const size_t size = array->kind == 'c' ? array->size / 2 : array->size;
    const long double values[] = {part_at(array, bytes, size),
                                  array->kind == 'c' ? part_at(array, bytes + size, size) : 0};
    real parts[2] = {0};
    for (size_t i = 0; i < 2; ++i) {
        const char *fault = i == 0 || IS_COMPLEX(item) ? convert_part(values[i], &parts[i])
                            : values[i] != 0 ? "is an imaginary part, which only cf32 and cf64 can hold"
                                             : NULL;
        if (fault)
            return danbi_fail(k, "%s, index %llu: %.20Lg %s", self->stream.name,
                              (unsigned long long)self->done + index, values[i], fault);
    }
    memcpy(&self->items[index], parts, sizeof(item));
    return DANBI_OK;
}

// Where Fortran order keeps the number that has this index when counted row by row.
static uint64_t fortran_place(const io_npy_array *array, uint64_t index)
{
    uint64_t place = 0;
    for (size_t i = array->dimensions; i-- > 0; index /= array->shape[i])
        place = place * array->shape[i] + index % array->shape[i];
    return place;
}

// Makes sure of one more number, and takes what else of this array has arrived.
static danbi_status read_numbers(const kernel *k, reader *self, size_t most)
{
    const io_npy_array *array = &self->array;
    io_bytes *bytes = &self->bytes;
    if (array->is_fortran)
        return read_exactly(k, self, array->count * array->size);
    size_t got = 0;
    if (!io_make_room(bytes, most * array->size))
        return io_fail_to_read(k, &self->stream, ENOMEM);
    const danbi_status status =
        io_read_some(k, &self->stream, bytes->data + bytes->size, most * array->size - bytes->size, &got);
    bytes->size += got;
    return status == DANBI_OK ? read_exactly(k, self, array->size) : status;
}

static danbi_status begin_next_array(const kernel *k, reader *self)
{
    const danbi_status status = read_header(k, self);
    if (status != DANBI_DONE || !k->params.loop)
        return status;
    const uint64_t lap = self->lap, grain = io_loop_grain(danbi_signal_of(k, out));
    if (lap % grain > 0)
        return danbi_fail(k, "cannot loop %s: its %llu numbers are no whole frames of %llu",
                          self->stream.name, (unsigned long long)lap, (unsigned long long)grain);
    self->lap = 0;
    return io_rewind(k, &self->stream, self->origin, lap > 0);
}

danbi_status io_read_npy_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    const io_npy_array *array = &self->array;
    if (self->done == array->count)
        return begin_next_array(k, self);
    if (self->done == 0 && (self->arrays == 1 || k->params.loop))
        danbi_expect_items(k->out, k->params.loop ? DANBI_ENDLESS : array->count);
    size_t count = smaller(array->count - self->done, numbers_per_call);
    danbi_status status = read_numbers(k, self, count);
    count = smaller(count, self->bytes.size / array->size);
    for (size_t i = 0; i < count && status == DANBI_OK; ++i) {
        const uint64_t place = array->is_fortran ? fortran_place(array, self->done + i) : i;
        status = convert(k, self, self->bytes.data + place * array->size, i);
    }
    if (status != DANBI_OK)
        return status;
    io_drop_front(&self->bytes, array->is_fortran ? 0 : count * array->size);
    self->done += count;
    self->lap += count;
    return PUSH_ALL(k->out, self->items, count) ? DANBI_OK : DANBI_DONE;
}
