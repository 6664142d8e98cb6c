// io.write_png: gathers and encodes an image in memory, so that libpng never has to wait.
#include "io_write_png.gen.h"

typedef io_write_png_kernel kernel;
typedef io_write_png_in_item item;

#include "../common/number.h"
#include "output.h"
#include "png_errors.h"
#include "series.h"
#include "state.h"

typedef struct writer {
    io_output output;
    bool is_raw;
    long long images; // that were written
    bool is_series;
    char numbered_path[PATH_MAX];
    io_bytes samples, encoded;
} writer;

enum { is_deep = sizeof(item) == 2 };

static danbi_status open_next_file(const kernel *k, writer *self)
{
    if (!self->is_series)
        return io_open_output(k, &self->output, k->params.path);
    if (!io_name_in_series(self->numbered_path, k->params.path, self->images + 1))
        return danbi_fail(k, "cannot write %s: %s", k->params.path, strerror(ENAMETOOLONG));
    return io_open_output(k, &self->output, self->numbered_path);
}

static danbi_status open_writer(const kernel *k, writer *self)
{
    const char *format = k->params.format;
    self->is_raw =
        strcmp(format, "auto") == 0 ? !io_has_ending(k->params.path, ".png") : strcmp(format, "raw") == 0;
    self->is_series = io_find_series_field(k->params.path) != NULL;
    self->output.stream.fd = -1;
    return open_next_file(k, self);
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    free(self->samples.data);
    free(self->encoded.data);
    return io_close_output(k, &self->output);
}

IO_DEFINE_HOOKS(io_write_png, writer, open_writer, close_writer)

static danbi_status keep_samples(const kernel *k, writer *self, const item *items, size_t count)
{
    if (!io_make_room(&self->samples, count * sizeof(item)))
        return io_fail_to_write(k, &self->output, ENOMEM);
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

static bool encode(png_structp png, png_infop info, writer *self, io_shape shape, size_t channels)
{
    static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                  PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_write_fn(png, &self->encoded, take_png_bytes, flush_nothing);
    png_set_IHDR(png, info, shape.width, shape.height, 8 << is_deep, colours[channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    for (size_t row = 0; row < shape.height; ++row)
        png_write_row(png, (png_const_bytep)self->samples.data + (row * shape.width * channels << is_deep));
    png_write_end(png, NULL);
    return true;
}

// Viewers show only the first image of a PNG file, so a named file takes one. A stream takes any number.
static danbi_status start_image(const kernel *k, writer *self)
{
    const char *path = k->params.path;
    if (self->images > 0 && self->is_series) {
        if (io_close_output(k, &self->output) != DANBI_OK || open_next_file(k, self) != DANBI_OK)
            return DANBI_FAILED;
    } else if (self->images > 0 && !self->is_raw && io_has_ending(path, ".png") &&
               S_ISREG(self->output.stream.status.st_mode)) {
        return danbi_fail(k,
                          "%s holds one image, and a second has arrived; name a series, such as %.*s-%%d.png",
                          path, (int)(strlen(path) - strlen(".png")), path);
    }
    ++self->images;
    return io_start_output(k, &self->output);
}

static danbi_status write_image(const kernel *k, writer *self, io_shape shape)
{
    io_png_fault fault = {"out of memory"};
    png_structp png =
        png_create_write_struct(PNG_LIBPNG_VER_STRING, &fault, io_on_png_error, io_on_png_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    self->encoded.size = 0;
    const bool is_encoded = info && encode(png, info, self, shape, k->params.channels);
    png_destroy_write_struct(&png, &info);
    self->samples.size = 0;
    if (!is_encoded)
        return danbi_fail(k, "cannot write %s, of %u by %u pixels: %s", self->output.stream.name, shape.width,
                          shape.height, fault.text);
    const danbi_status status = start_image(k, self);
    return status == DANBI_OK ? io_write_all(k, &self->output, self->encoded.data, self->encoded.size)
                              : status;
}

danbi_status io_write_png_fire(const kernel *k)
{
    writer *self = k->state;
    danbi_status status =
        self && self->is_raw && !self->is_series ? io_start_output(k, &self->output) : DANBI_OK;
    if (status != DANBI_OK)
        return status;
    const io_shape *next = danbi_reserve_pop(k->shape, 1);
    if (!next) {
        if (self && !self->output.started && danbi_run_state(k) == DANBI_RUNNING)
            danbi_warn(k, "no image arrived, so %s is not written", self->output.stream.name);
        return DANBI_DONE;
    }
    const io_shape shape = *next;
    danbi_commit_pop(k->shape);
    status = self && self->is_raw ? start_image(k, self) : DANBI_OK;
    if (status != DANBI_OK)
        return status;

    size_t count = 0;
    for (size_t left = (size_t)shape.width * shape.height * k->params.channels; left > 0; left -= count) {
        const item *items =
            danbi_reserve_pop_available(k->in, smaller(left, items_per_call(sizeof(item))), &count);
        if (!items) {
            if (self && danbi_run_state(k) == DANBI_RUNNING)
                danbi_warn(k, "the last image for %s lacks %zu items", self->output.stream.name, left);
            return DANBI_DONE;
        }
        if (self)
            status = self->is_raw ? io_write_all(k, &self->output, items, count * sizeof(item))
                                  : keep_samples(k, self, items, count);
        if (status != DANBI_OK)
            return status;
        danbi_commit_pop(k->in);
    }
    return self && !self->is_raw ? write_image(k, self, shape) : DANBI_OK;
}
