// io.write_png: gathers and encodes an image in memory, so that libpng never has to wait.
#include "io_write_png.gen.h"

typedef io_write_png_kernel kernel;
typedef io_write_png_in_item item;

#include "../common/number.h"
#include "../common/pictures.h"
#include "picture_files.h"
#include "png_errors.h"
#include "png_fast.h"
#include "state.h"

typedef struct writer {
    io_picture_files files;
    picture_size size; // of every image, unless the port `shape` tells
    bool is_raw;
    io_bytes samples, encoded;
} writer;

enum { is_deep = sizeof(item) == 2 };

// Frames with more channels than any pixel are the rows of a matrix, which is a grey picture.
static danbi_status choose_size(const kernel *k, writer *self)
{
    picture_size *size = &self->size;
    *size = (picture_size){k->params.width, k->params.height, k->params.channels};
    if (!io_write_png_has_shape && size->channels > 4 && (size->width == 0 || size->width == size->channels))
        *size = (picture_size){size->channels, size->height, 1};
    if (size->channels > 4)
        return danbi_fail(k, "a pixel has at most 4 channels, not %zu; flow.pick chooses some",
                          size->channels);
    if (io_write_png_has_shape || picture_items(*size) > 0)
        return DANBI_OK;
    if (size->width == 0 && size->height == 0)
        return danbi_fail(k, PICTURE_HAS_NO_SIZE, "shape");
    if (size->channels == 2 && danbi_signal_of(k, in)->sample_rate > 0)
        return danbi_fail(k, "the two channels of a signal would become grey and alpha; make them one with "
                             "math.mix or flow.pick");
    return DANBI_OK;
}

static danbi_status open_writer(const kernel *k, writer *self)
{
    const char *format = k->params.format;
    self->is_raw =
        strcmp(format, "auto") == 0 ? !io_has_ending(k->params.path, ".png") : strcmp(format, "raw") == 0;
    self->files.output.stream.fd = -1;
    return choose_size(k, self) == DANBI_OK ? io_open_picture_file(k, &self->files) : DANBI_FAILED;
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    free(self->samples.data);
    free(self->encoded.data);
    return io_close_output(k, &self->files.output);
}

IO_DEFINE_HOOKS(io_write_png, writer, open_writer, close_writer)
IO_DEFINE_DISCARDING_FORM(io_write_png)

static danbi_status keep_samples(const kernel *k, writer *self, const item *items, size_t count)
{
    if (!io_make_room(&self->samples, count * sizeof(item)))
        return io_fail_to_write(k, &self->files.output, ENOMEM);
    uint8_t *next = (uint8_t *)self->samples.data + self->samples.size;
    for (size_t i = 0; i < count; ++i) {
        const unsigned sample = IS_INTEGER(item) ? (unsigned)items[i] : u8_from_real(items[i] * 255.0);
        if (is_deep)
            *next++ = sample >> 8;
        *next++ = sample;
    }
    self->samples.size += count << is_deep;
    return DANBI_OK;
}

static void take_png_bytes(png_structp png, png_bytep bytes, size_t size)
{
    if (!io_append(png_get_io_ptr(png), bytes, size))
        png_error(png, "out of memory");
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

// With `fast_memory`, it takes the quick way.
static bool encode(png_structp png, png_infop info, writer *self, picture_size size, uint8_t **fast_memory)
{
    static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                  PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, &self->encoded, take_png_bytes, flush_nothing);
    png_set_user_limits(png, picture_most_pixels, picture_most_pixels);
    png_set_IHDR(png, info, size.width, size.height, 8 << is_deep, colours[size.channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (fast_memory) {
        io_write_png_rows_fast(png, self->samples.data, size.width * size.channels << is_deep, size.height,
                               fast_memory);
        return true;
    }
    for (size_t row = 0; row < size.height; ++row)
        png_write_row(png,
                      (png_const_bytep)self->samples.data + (row * size.width * size.channels << is_deep));
    png_write_end(png, NULL);
    return true;
}

static danbi_status start_image(const kernel *k, writer *self)
{
    return io_start_picture(k, &self->files, !self->is_raw && io_has_ending(k->params.path, ".png"));
}

static danbi_status write_image(const kernel *k, writer *self, picture_size size)
{
    io_png_fault fault = {"out of memory"};
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, &fault, io_on_png_error, io_on_png_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    self->encoded.size = 0;
    uint8_t *memory = NULL;
    const bool is_encoded = info && encode(png, info, self, size, k->params.fast ? &memory : NULL);
    free(memory);
    png_destroy_write_struct(&png, &info);
    self->samples.size = 0;
    if (!is_encoded)
        return danbi_fail(k, "cannot write %s, of %zu by %zu pixels: %s", self->files.output.stream.name,
                          size.width, size.height, fault.text);
    const danbi_status status = start_image(k, self);
    return status == DANBI_OK ? io_write_all(k, &self->files.output, self->encoded.data, self->encoded.size)
                              : status;
}

// Waits until the next image starts. False if there is none.
static bool find_image(const kernel *k, picture_size *size)
{
#if io_write_png_has_shape
    const io_shape *shape = danbi_reserve_pop(k->shape, 1);
    if (!shape)
        return false;
    *size = (picture_size){shape->width, shape->height, size->channels};
    danbi_commit_pop(k->shape);
#else
    (void)size;
    size_t count;
    if (!danbi_reserve_pop_available(k->in, 1, &count))
        return false;
    danbi_commit_pop_some(k->in, 0);
#endif
    return true;
}

// Takes `wanted` items, or fewer if the stream ends first, and counts up `taken`.
static danbi_status take_pixels(const kernel *k, writer *self, size_t wanted, size_t *taken)
{
    for (size_t count; *taken < wanted; *taken += count) {
        const item *items = danbi_reserve_pop_available(
            k->in, smaller(wanted - *taken, items_per_call(sizeof(item))), &count);
        if (!items)
            break;
        const danbi_status status = !self ? DANBI_OK
                                    : self->is_raw
                                        ? io_write_all(k, &self->files.output, items, count * sizeof(item))
                                        : keep_samples(k, self, items, count);
        if (status != DANBI_OK)
            return status;
        danbi_commit_pop(k->in);
    }
    return DANBI_OK;
}

// With one side unknown, the whole stream is one picture, also if the run is stopped.
static danbi_status write_stream(const kernel *k, writer *self, picture_size size)
{
    const size_t most = self->is_raw ? SIZE_MAX : picture_most_pixels * size.channels + 1;
    size_t taken = 0;
    const danbi_status status = take_pixels(k, self, most, &taken);
    if (status != DANBI_OK || self->is_raw || danbi_run_state(k) == DANBI_CANCELLED)
        return status;
    if (taken == most)
        return danbi_fail(k, PICTURE_HAS_NO_END);
    const size_t rest = picture_complete(&size, taken);
    if (rest > 0 && danbi_run_state(k) == DANBI_RUNNING)
        danbi_warn(k, "the last %zu items for %s fill no row or column, and are left out", rest,
                   self->files.output.stream.name);
    return taken > rest ? write_image(k, self, size) : DANBI_OK;
}

danbi_status io_write_png_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self && !io_write_png_has_shape)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    danbi_status status =
        self && self->is_raw && !self->files.is_series ? io_start_output(k, &self->files.output) : DANBI_OK;
    if (status != DANBI_OK)
        return status;
    picture_size size = self ? self->size : (picture_size){.channels = k->params.channels};
    if (!find_image(k, &size)) {
        if (self)
            io_warn_if_no_picture(k, &self->files.output);
        return DANBI_DONE;
    }
    status = self && self->is_raw ? start_image(k, self) : DANBI_OK;
    if (status != DANBI_OK)
        return status;
    if (!io_write_png_has_shape && picture_items(size) == 0)
        return write_stream(k, self, size);

    size_t taken = 0;
    status = take_pixels(k, self, picture_items(size), &taken);
    if (status != DANBI_OK)
        return status;
    if (taken < picture_items(size)) {
        if (self && danbi_run_state(k) == DANBI_RUNNING)
            danbi_warn(k, "the last image for %s lacks %zu items", self->files.output.stream.name,
                       picture_items(size) - taken);
        return DANBI_DONE;
    }
    return self && !self->is_raw ? write_image(k, self, size) : DANBI_OK;
}
