// io.read_png: decodes a regular file's first image in `init`, so that a bad one fails before the run starts.
#include "io_read_png.gen.h"

typedef io_read_png_kernel kernel;
typedef io_read_png_out_item item;

#include "png_input.h"
#include "state.h"

typedef struct reader {
    io_stream stream;
    io_image image;
    io_raw_start start;
    size_t checked; // bytes of the next frame that have been checked for a header
    bool is_raw;
    uint64_t raw_frames; // in a regular file
} reader;

static size_t raw_frame_size(const kernel *k)
{
    return k->params.raw_width * k->params.raw_height * k->params.channels * sizeof(item);
}

static danbi_status load(const kernel *k, reader *self)
{
    const uint64_t size = io_bytes_left(&self->stream);
    const danbi_status status = io_read_up_to(k, &self->stream, &self->image.file, 8);
    self->is_raw = raw_frame_size(k) > 0 && !io_has_png_signature(&self->image.file);
    self->raw_frames = self->is_raw ? size / raw_frame_size(k) : 0;
    if (status != DANBI_OK || !self->is_raw)
        return status == DANBI_OK ? io_decode_png(k, &self->stream, &self->image) : status;
    return size > 0 ? io_check_raw_file(k, &self->stream, self->stream.status.st_size - (off_t)size)
                    : DANBI_OK;
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    return status == DANBI_OK && S_ISREG(self->stream.status.st_mode) ? load(k, self) : status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    io_free_image(&self->image);
    return io_close_input(k, &self->stream);
}

IO_DEFINE_HOOKS(io_read_png, reader, open_reader, close_reader)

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
        danbi_expect_items(k->shape, self->raw_frames);
    const io_shape shape = {k->params.raw_width, k->params.raw_height};
    const bool is_sent =
        PUSH_ALL(k->shape, &shape, 1) && PUSH_ALL(k->out, (const item *)bytes->data, size / sizeof(item));
    io_drop_front(bytes, size);
    self->checked = bytes->size;
    return is_sent ? DANBI_OK : DANBI_DONE;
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
    return io_push_image(k, &self->image) == DANBI_OK ? io_decode_next_png(k, &self->stream, &self->image)
                                                      : DANBI_DONE;
}
