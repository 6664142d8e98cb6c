// image.read_jpeg: gathers each image in memory, so that libjpeg never has to wait. A regular file's first
// image is decoded in `init`, so that a bad one fails before the run starts.
#include "image_read_jpeg.gen.h"

typedef image_read_jpeg_kernel kernel;
typedef image_read_jpeg_out_item item;

#include "../io/input.h"
#include "../io/state.h"
#include "colour.h"
#include "jpeg_decoding.h"

#include <danbi/signatures.h>

typedef struct reader {
    io_stream stream;
    io_bytes bytes; // These have been read, and start with the next image.
    jpeg_image image;
    size_t images;      // So many have been decoded, without attachments.
    size_t attachments; // So many of the last photo's are still to come.
    picture_size size;  // The stream is described so.
} reader;

enum { MARKER = 0xff, FIRST_RESTART = 0xd0, START_OF_IMAGE = 0xd8, END_OF_IMAGE = 0xd9 };

static bool starts_image(const io_bytes *bytes)
{
    return bytes->size >= 3 && memcmp(bytes->data, "\xff\xd8\xff", 3) == 0;
}

// Walks over markers from `place`, as far as the bytes allow. True if the image ends there, which the start
// of another also tells.
static bool find_end(const io_bytes *bytes, size_t *place)
{
    const uint8_t *data = (const uint8_t *)bytes->data;
    while (*place + 2 <= bytes->size) {
        const uint8_t *marker = memchr(data + *place, MARKER, bytes->size - 1 - *place);
        *place = marker ? (size_t)(marker - data) : bytes->size - 1;
        if (!marker)
            return false;
        if (marker[1] == END_OF_IMAGE || marker[1] == START_OF_IMAGE) {
            *place += marker[1] == END_OF_IMAGE ? 2 : 0;
            return true;
        }
        const bool has_length =
            marker[1] > 1 && marker[1] != MARKER && (marker[1] < FIRST_RESTART || marker[1] > END_OF_IMAGE);
        if (has_length && *place + 4 > bytes->size)
            return false;
        *place += has_length ? 2 + (marker[2] << 8 | marker[3]) : 1;
    }
    return false;
}

// Reads no further than it must, since the next image may be slow to come.
static danbi_status gather_image(const kernel *k, reader *self, size_t *size)
{
    io_bytes *bytes = &self->bytes;
    size_t got = 1;
    for (*size = 2; got > 0 && !find_end(bytes, size); bytes->size += got) {
        if (!io_make_room(bytes, items_per_call(1)))
            return io_fail_to_read(k, &self->stream, ENOMEM);
        const danbi_status status =
            io_read_some(k, &self->stream, bytes->data + bytes->size, items_per_call(1), &got);
        if (status != DANBI_OK)
            return status;
    }
    *size = got > 0 ? *size : bytes->size;
    return DANBI_OK;
}

static picture_size upright_size(const kernel *k, const jpeg_image *image)
{
    const picture_size size = image->size;
    const size_t channels = k->params.channels > 0 ? (size_t)k->params.channels : size.channels;
    return k->params.upright && image->orientation > 4 ? (picture_size){size.height, size.width, channels}
                                                       : (picture_size){size.width, size.height, channels};
}

// The first image describes the stream, and the others must fit that.
static danbi_status describe_or_check(const kernel *k, reader *self)
{
    const picture_size size = upright_size(k, &self->image), first = self->size;
    if (self->images == 1) {
        self->size = size;
        return danbi_describe(
            k, out,
            &(danbi_signal){.sample_rate = k->params.frame_rate * (double)(size.width * size.height),
                            .channels = size.channels,
                            .width = size.width,
                            .height = size.height});
    }
    if (size.width != first.width || size.height != first.height)
        return danbi_fail(k, "image %zu of %s has %zu by %zu pixels, but the first has %zu by %zu",
                          self->images, self->stream.name, size.width, size.height, first.width,
                          first.height);
    if (size.channels > first.channels)
        return danbi_fail(k, "%s goes on in colour after a grey image; set `channels`", self->stream.name);
    return DANBI_OK;
}

static danbi_status decode_next(const kernel *k, reader *self)
{
    size_t size;
    const danbi_status status = gather_image(k, self, &size);
    if (status != DANBI_OK)
        return status;
    jpeg_fault fault;
    const bool is_decoded = decode_jpeg(self->bytes.data, size, &self->image, &fault);
    io_drop_front(&self->bytes, size);
    // An editor may have removed a photo's attachments, so an image that lists its own is the next photo.
    if (self->attachments > 0 && self->image.attachments == 0) {
        const picture_size own = upright_size(k, &self->image);
        if (is_decoded && own.width * own.height == self->size.width * self->size.height)
            danbi_warn(k, "image %zu of %s lists the next one as its attachment, so that is left out",
                       self->images, self->stream.name);
        --self->attachments;
        free(self->image.pixels);
        self->image.pixels = NULL;
        return DANBI_OK;
    }
    self->attachments = self->image.attachments;
    ++self->images;
    if (!is_decoded)
        return danbi_fail(k, "cannot read image %zu of %s: %s", self->images, self->stream.name, fault.text);
    if (fault.text[0] != '\0' && !k->params.allow_damage)
        return danbi_fail(k,
                          "image %zu of %s is damaged or truncated: %s; `allow_damage` takes what there is",
                          self->images, self->stream.name, fault.text);
    if (fault.text[0] != '\0')
        danbi_warn(k, "image %zu of %s is damaged or truncated: %s", self->images, self->stream.name,
                   fault.text);
    return describe_or_check(k, self);
}

static danbi_status load_first(const kernel *k, reader *self)
{
    const danbi_status status = io_read_up_to(k, &self->stream, &self->bytes, DANBI_SIGNATURE_SIZE);
    if (status != DANBI_OK || starts_image(&self->bytes))
        return status == DANBI_OK ? decode_next(k, self) : status;
    const char *format =
        self->bytes.size > 0 ? danbi_known_format(self->bytes.data, self->bytes.size) : "empty";
    return danbi_fail(k, "%s is no JPEG file%s%s", self->stream.name, *format ? ": it is " : "", format);
}

// Padding may stand between images. Anything else could be an image whose start is damaged.
static danbi_status load_later(const kernel *k, reader *self)
{
    io_bytes *bytes = &self->bytes;
    for (size_t padding = 1; padding > 0;) {
        const danbi_status status = io_read_up_to(k, &self->stream, bytes, DANBI_SIGNATURE_SIZE);
        if (status != DANBI_OK || bytes->size == 0)
            return status == DANBI_OK ? DANBI_DONE : status;
        padding = 0;
        while (padding < bytes->size && strchr("\r\n ", bytes->data[padding])) // This finds zeros too.
            ++padding;
        io_drop_front(bytes, padding);
    }
    if (starts_image(bytes))
        return decode_next(k, self);
    danbi_warn(k, "what follows image %zu of %s is no JPEG image, and is left out", self->images,
               self->stream.name);
    return DANBI_DONE;
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->stream, k->params.path);
    return status == DANBI_OK && S_ISREG(self->stream.status.st_mode) ? load_first(k, self) : status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    free(self->bytes.data);
    free(self->image.pixels);
    return io_close_input(k, &self->stream);
}

IO_DEFINE_DESCRIBING_HOOKS(image_read_jpeg, reader, open_reader, close_reader)

// EXIF's orientations differ in the corner that comes first, and in whether rows are read or columns.
static void copy_upright(item *restrict out, picture_size size, const jpeg_image *image, unsigned orientation)
{
    const size_t stored = image->size.channels, green = stored / 2, blue = stored - 1;
    const bool is_from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    const bool is_from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const ptrdiff_t pixel = stored, row = image->size.width * stored;
    const ptrdiff_t corner =
        (is_from_right ? row - pixel : 0) + (is_from_bottom ? (ptrdiff_t)(image->size.height - 1) * row : 0);
    const ptrdiff_t along = is_from_right ? -pixel : pixel, down = is_from_bottom ? -row : row;
    const ptrdiff_t x_step = orientation > 4 ? down : along, y_step = orientation > 4 ? along : down;
    const colour_matrix matrix =
        colour_conversion((colour_coding){stored == 1 ? GREY : RGB, 8, false},
                          (colour_coding){size.channels == 1 ? GREY : RGB, BITS_OF(item), false}, 601);
    for (ptrdiff_t y = 0; y < (ptrdiff_t)size.height; ++y) {
        for (ptrdiff_t x = 0; x < (ptrdiff_t)size.width; ++x) {
            const uint8_t *in = image->pixels + (corner + y * y_step + x * x_step);
            for (size_t c = 0; c < size.channels; ++c)
                *out++ = TO_SAMPLE(item, mixed(matrix.rows[c], in[0], in[green], in[blue]));
        }
    }
}

danbi_status image_read_jpeg_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    jpeg_image *image = &self->image;
    if (!image->pixels)
        return self->images == 0 ? load_first(k, self) : load_later(k, self);
    item *out = danbi_reserve_push(k->out, picture_items(self->size));
    if (!out)
        return DANBI_DONE;
    const unsigned orientation = k->params.upright ? image->orientation : 1;
    if (sizeof(item) == 1 && orientation == 1 && self->size.channels == image->size.channels)
        memcpy(out, image->pixels, picture_items(self->size));
    else
        copy_upright(out, self->size, image, orientation);
    danbi_commit_push(k->out);
    free(image->pixels);
    image->pixels = NULL;
    return DANBI_OK;
}
