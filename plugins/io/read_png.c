// io.read_png: decodes a regular file's first image in `init`, so that a bad one fails before the run starts.
#include "io_read_png.gen.h"

typedef io_read_png_kernel kernel;
typedef io_read_png_out_item item;
#define IO_HAS_SHAPE io_read_png_has_shape

#include "png_input.h"
#include "state.h"

typedef struct reader {
    io_stream stream;
    io_image image;
    io_raw_start start;
    size_t checked; // bytes of the next frame that have been checked for a header
    bool is_raw;
    uint64_t raw_frames; // in a regular file
    picture_size size;   // as described; it has no channels until then
} reader;

static picture_size raw_size(const kernel *k)
{
    return (picture_size){k->params.raw_width, k->params.raw_height,
                          k->params.channels > 0 ? k->params.channels : 4};
}

static size_t raw_frame_size(const kernel *k)
{
    return picture_items(raw_size(k)) * sizeof(item);
}

static danbi_status describe(const kernel *k, reader *self)
{
    picture_size *size = &self->size;
    if (size->channels > 0)
        return DANBI_OK;
    const size_t channels = k->params.channels > 0 ? (size_t)k->params.channels : self->image.shape.channels;
    *size = self->is_raw ? raw_size(k) : io_scaled_shape(k, &self->image, channels);
    if (k->params.mixed_sizes)
        size->width = size->height = 0;
    return danbi_describe(
        k, out, &(danbi_signal){.channels = size->channels, .width = size->width, .height = size->height});
}

static danbi_status load(const kernel *k, reader *self)
{
    const uint64_t size = io_bytes_left(&self->stream);
    danbi_status status = io_read_up_to(k, &self->stream, &self->image.file, 8);
    self->is_raw = raw_frame_size(k) > 0 && !io_has_png_signature(&self->image.file);
    self->raw_frames = self->is_raw ? size / raw_frame_size(k) : 0;
    if (status == DANBI_OK && !self->is_raw)
        status = io_decode_png(k, &self->stream, &self->image);
    else if (status == DANBI_OK && size > 0)
        status = io_check_raw_file(k, &self->stream, self->stream.status.st_size - (off_t)size);
    return status == DANBI_OK ? describe(k, self) : status;
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    if (status != DANBI_OK || S_ISREG(self->stream.status.st_mode))
        return status == DANBI_OK ? load(k, self) : status;
    return k->params.mixed_sizes && k->params.channels > 0 ? describe(k, self) : DANBI_OK;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    io_free_image(&self->image);
    return io_close_input(k, &self->stream);
}

IO_DEFINE_DESCRIBING_HOOKS(io_read_png, reader, open_reader, close_reader)

static danbi_status pass_raw_frame(const kernel *k, reader *self)
{
    io_bytes *bytes = &self->image.file;
    const size_t size = raw_frame_size(k);
    const danbi_status status = io_read_up_to(k, &self->stream, bytes, size);
    if (status != DANBI_OK)
        return status;
    if (io_check_raw_bytes(k, &self->stream, &self->start, bytes->data + self->checked,
                           bytes->size - self->checked) != DANBI_OK)
        return DANBI_FAILED;
    if (bytes->size < size) {
        if (bytes->size > 0)
            danbi_warn(k, "%s ends in a partial frame (%zu of %zu bytes), which is left out",
                       self->stream.name, bytes->size, size);
        return DANBI_DONE;
    }
    if (self->raw_frames > 0)
        danbi_expect_items(k->out, self->raw_frames * (size / sizeof(item)));
    const bool is_sent = io_push_pixels(k, raw_size(k), (const item *)bytes->data);
    io_drop_front(bytes, size);
    self->checked = bytes->size;
    return is_sent ? DANBI_OK : DANBI_DONE;
}

// The description holds for every image, and no image loses its colour or its alpha to that of the first.
static danbi_status check_image(const kernel *k, const reader *self)
{
    const picture_size *first = &self->size;
    const picture_size shape = io_scaled_shape(k, &self->image, first->channels);
    if (first->width > 0 && (shape.width != first->width || shape.height != first->height))
        return danbi_fail(
            k,
            "%s goes on with %zu by %zu pixels after %zu by %zu; set `width` and `height`, or set "
            "`mixed_sizes` and connect `shape`",
            self->stream.name, shape.width, shape.height, first->width, first->height);
    const size_t channels = self->image.shape.channels;
    if (k->params.channels == 0 && (channels > first->channels || channels % 2 < first->channels % 2))
        return danbi_fail(k, "%s goes on with %zu channels after %zu; set `channels`", self->stream.name,
                          channels, first->channels);
    return DANBI_OK;
}

danbi_status io_read_png_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    if (self->is_raw)
        return pass_raw_frame(k, self);
    if (!self->image.pixels)
        return load(k, self);
    danbi_status status = check_image(k, self);
    if (status == DANBI_OK)
        status = io_push_image(k, &self->image, self->size.channels);
    return status == DANBI_OK ? io_decode_next_png(k, &self->stream, &self->image) : status;
}
