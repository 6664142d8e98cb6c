// image.write_video: writes Y4M, of which ffmpeg makes any other format.
#include "image_write_video.gen.h"

typedef image_write_video_kernel kernel;
typedef image_write_video_in_item item;
#define IMAGE_HAS_IN_SHAPE 0

#include "picture_input.h"

#include "../io/picture_files.h"
#include "../io/state.h"
#include "ffmpeg.h"
#include "opaque_output.h"
#include "video_planes.h"

typedef struct writer {
    io_output output;
    const char *container; // This is ffmpeg's name of the format, or NULL for Y4M.
    ffmpeg child;
    bool sends_rgb; // ffmpeg gets bare pixels in place of Y4M.
    y4m_format format;
    colour_matrix matrix;
    io_bytes frame, options;
    char size_text[48], rate_text[48], aspect_text[64];
    bool has_warned;
} writer;

static danbi_status choose_container(const kernel *k, writer *self)
{
    static const char *const containers[][2] = {
        {".y4m", "y4m"},      {".mp4", "mp4"},   {".m4v", "mp4"},   {".mov", "mov"},
        {".mkv", "matroska"}, {".webm", "webm"}, {".avi", "avi"},   {".ogv", "ogv"},
        {".ts", "mpegts"},    {".mpg", "mpeg"},  {".mpeg", "mpeg"}, {".flv", "flv"},
        {".nut", "nut"},      {".gif", "gif"},   {".png", "apng"},  {".apng", "apng"}};
    const char *path = k->params.path, *name = strrchr(path, '/') ? strrchr(path, '/') : path;
    const char *chosen = k->params.format[0] ? k->params.format : strchr(name, '.') ? NULL : "y4m";
    for (size_t i = 0; !chosen && i < sizeof containers / sizeof *containers; ++i)
        chosen = io_has_ending(name, containers[i][0]) ? containers[i][1] : NULL;
    if (!chosen)
        return danbi_fail(
            k,
            "the ending of %s names no video format; end it in .y4m, .mp4, .mkv, .webm or .gif, "
            "or set `format`",
            path);
    if (strcmp(chosen, "y4m") == 0)
        return k->params.codec[0] || k->params.options[0]
                   ? danbi_fail(k, "%s is Y4M, which has no `codec` and no `options`", path)
                   : DANBI_OK;
    self->container = chosen;
    return find_ffmpeg(&self->child) ? DANBI_OK : danbi_fail(k, "writing %s needs " FFMPEG_IS_MISSING, path);
}

// Most players take only 4:2:0, and most encoders take that only at an even size.
static const char *layout_for(const kernel *k, const writer *self)
{
    if (strcmp(k->params.chroma, "auto") != 0)
        return k->params.chroma;
    if (!self->container)
        return k->params.channels < 3 ? "mono" : "420";
    const bool holds_rgb = strcmp(self->container, "gif") == 0 || strcmp(self->container, "apng") == 0;
    if (holds_rgb && strcmp(k->params.space, "rgb") == 0)
        return "rgb";
    return holds_rgb || k->params.width % 2 || k->params.height % 2 ? "444" : "420";
}

static danbi_status choose_format(const kernel *k, writer *self)
{
    y4m_format *format = &self->format;
    *format = (y4m_format){.width = k->params.width, .height = k->params.height};
    if (format->width == 0 || format->height == 0)
        return danbi_fail(k, "its input states no size of a frame; set `width` and `height`");
    if (format->width > picture_most_pixels / format->height)
        return danbi_fail(k, "a frame has more than 268 million pixels");
    const double stated = danbi_signal_of(k, in)->sample_rate / (double)(format->width * format->height);
    const double frame_rate = k->params.frame_rate > 0 ? k->params.frame_rate : stated > 0 ? stated : 25;
    if (frame_rate < 1e-6 || frame_rate > 1e6)
        return danbi_fail(k, "a video cannot have %g frames a second; set `frame_rate`", frame_rate);
    format->frame_rate = y4m_ratio_of(frame_rate);
    if (!y4m_read_ratio(k->params.pixel_aspect, &format->pixel_aspect))
        return danbi_fail(k, "`pixel_aspect` must be two whole numbers, such as \"16:15\"");

    const colour_coding given = pixel_coding(k, k->params.channels);
    self->sends_rgb = !y4m_set_layout(format, layout_for(k, self));
    if (self->sends_rgb && (!self->container || given.is_limited))
        return danbi_fail(
            k, "`chroma` can be \"rgb\" only where ffmpeg writes the file, and `space` is \"rgb\"");
    format->coding.bits = self->sends_rgb && k->params.bits > 8 ? 16 : (int)k->params.bits;
    if (strcmp(k->params.range, "auto") != 0)
        format->coding.is_limited = strcmp(k->params.range, "limited") == 0;
    self->matrix = colour_conversion(given, format->coding, k->params.matrix);
    return DANBI_OK;
}

static void describe_frames_to_ffmpeg(const kernel *k, writer *self)
{
    static const char *const pixels[2][4] = {{"gray", "ya8", "rgb24", "rgba"},
                                             {"gray16le", "ya16le", "rgb48le", "rgba64le"}};
    const y4m_format *format = &self->format;
    ffmpeg *child = &self->child;
    if (!self->sends_rgb) {
        ADD_WORDS(child, "-f", "yuv4mpegpipe", "-i", "pipe:0", "-colorspace",
                  k->params.matrix == 601   ? "smpte170m"
                  : k->params.matrix == 709 ? "bt709"
                                            : "bt2020nc");
        return;
    }
    snprintf(self->size_text, sizeof self->size_text, "%zux%zu", format->width, format->height);
    snprintf(self->rate_text, sizeof self->rate_text, "%zu/%zu", format->frame_rate.over,
             format->frame_rate.under);
    snprintf(self->aspect_text, sizeof self->aspect_text, "setsar=%zu/%zu:10000", format->pixel_aspect.over,
             format->pixel_aspect.under);
    ADD_WORDS(child, "-f", "rawvideo", "-pixel_format",
              pixels[format->coding.bits > 8][k->params.channels - 1], "-video_size", self->size_text,
              "-framerate", self->rate_text, "-i", "pipe:0", "-vf", self->aspect_text);
}

// Each NAME=VALUE becomes the two words -NAME and VALUE.
static danbi_status add_options(const kernel *k, writer *self)
{
    enum { OTHER_WORDS = 8 };
    const char *text = k->params.options;
    if (!io_make_room(&self->options, 2 * strlen(text) + 2))
        return danbi_fail(k, "out of memory");
    char *word = self->options.data;
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        const size_t length = strcspn(text, " "), name = strcspn(text, "= ");
        if (name == 0 || name == length || text[0] == '-')
            return danbi_fail(k, "`options` holds '%.*s', but must look like \"crf=18 preset=slow\"",
                              (int)length, text);
        if (self->child.word_count + 2 + OTHER_WORDS > FFMPEG_MOST_WORDS)
            return danbi_fail(k, "`options` holds too many");
        snprintf(word, length + 2, "-%s", text);
        word[name + 1] = '\0';
        ADD_WORDS(&self->child, word, word + name + 2);
        word += length + 2;
        text += length;
    }
    return DANBI_OK;
}

static danbi_status open_writer(const kernel *k, writer *self)
{
    self->output.stream.fd = -1;
    if (check_channels(k) != DANBI_OK || choose_container(k, self) != DANBI_OK ||
        choose_format(k, self) != DANBI_OK)
        return DANBI_FAILED;
    if (self->container) {
        ADD_WORDS(&self->child, "-xerror");
        describe_frames_to_ffmpeg(k, self);
        if (k->params.codec[0])
            ADD_WORDS(&self->child, "-codec:v", k->params.codec);
        if (add_options(k, self) != DANBI_OK)
            return DANBI_FAILED;
    }
    return io_open_output(k, &self->output, k->params.path);
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    close_ffmpeg(&self->child);
    free(self->frame.data);
    free(self->options.data);
    return io_close_output(k, &self->output);
}

IO_DEFINE_HOOKS(image_write_video, writer, open_writer, close_writer)
IO_DEFINE_DISCARDING_FORM(image_write_video)

// Lets ffmpeg finish the file. It may succeed in spite of an error in closing that.
static danbi_status end_ffmpeg(const kernel *k, writer *self)
{
    ffmpeg *child = &self->child;
    const char *name = self->output.stream.name;
    shutdown(child->link.fd, SHUT_WR);
    if (!danbi_wait_fd_draining(k, child->link.fd, POLLIN))
        return DANBI_DONE;
    char message[FFMPEG_MESSAGE_SIZE];
    if (reap_ffmpeg(child, message) && !strstr(message, "Error")) {
        warn_of_fitted_frames(k, child, "to give the file another frame rate");
        return DANBI_DONE;
    }
    if (!self->output.stream.has_peer || !strstr(message, "Broken pipe"))
        return danbi_fail(k, "ffmpeg cannot write %s: %s", name, message);
    danbi_warn(k, IO_READER_HAS_LEFT, name);
    return DANBI_DONE;
}

static danbi_status send_bytes(const kernel *k, writer *self, const char *bytes, size_t size)
{
    if (!self->container)
        return io_write_all(k, &self->output, bytes, size);
    for (const char *end = bytes + size; bytes < end;) {
        const ssize_t count = io_write_some(&self->child.link, bytes, end - bytes);
        if (count >= 0)
            bytes += count;
        else if (errno != EAGAIN && errno != EINTR)
            return end_ffmpeg(k, self);
        else if (!danbi_wait_fd_draining(k, self->child.link.fd, POLLOUT))
            return DANBI_DONE;
    }
    return DANBI_OK;
}

// ffmpeg opens a file of our own again through its descriptor, since some formats make it seek.
static danbi_status start_video(const kernel *k, writer *self)
{
    danbi_status status = io_start_output(k, &self->output);
    const io_stream *file = &self->output.stream;
    if (status == DANBI_OK && self->container) {
        const bool can_seek = S_ISREG(file->status.st_mode) && strcmp(k->params.path, "-") != 0;
        ADD_WORDS(&self->child, "-f", self->container, "-y", can_seek ? "file:/dev/stdout" : "pipe:1");
        status = start_ffmpeg(k, &self->child, file, STDOUT_FILENO);
    }
    if (status != DANBI_OK || self->sends_rgb)
        return status;
    char header[Y4M_LONGEST_LINE];
    return send_bytes(k, self, header, y4m_write_header(header, &self->format));
}

static void make_rgb_frame(uint8_t *restrict bytes, const item *restrict in, size_t count, int bits)
{
    const int32_t white = (1 << bits) - 1;
    for (size_t i = 0; i < count; ++i) {
        const int32_t level = nearest_level(in[i] * ((float)white / WHITE_OF(item)), white);
        *bytes++ = level;
        if (bits > 8)
            *bytes++ = level >> 8;
    }
}

// The frame is left in `self->frame`, so that its items can be given back before it is written.
static danbi_status make_frame(const kernel *k, writer *self, const picture *taken)
{
    const y4m_format *format = &self->format;
    const char *line = self->sends_rgb ? "" : "FRAME\n";
    const size_t items = picture_items(taken->size);
    const size_t size = self->sends_rgb ? items * y4m_sample_size(format) : y4m_frame_size(format);
    self->frame.size = 0;
    if (!io_append(&self->frame, line, strlen(line)) || !io_make_room(&self->frame, size))
        return io_fail_to_write(k, &self->output, ENOMEM);
    uint8_t *bytes = (uint8_t *)self->frame.data + self->frame.size;
    self->frame.size += size;
    if (self->sends_rgb) {
        make_rgb_frame(bytes, taken->items, items, format->coding.bits);
    } else {
        warn_of_lost_alpha(k, taken, &self->output, &self->has_warned);
        pixels_to_planes(k, bytes, format, self->matrix, taken->items, taken->size.channels);
    }
    return DANBI_OK;
}

danbi_status image_write_video_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    picture taken;
    danbi_status status = take_picture(k, &taken);
    if (taken.items)
        status = make_frame(k, self, &taken);
    release_picture(k, &taken);
    if (status == DANBI_DONE) {
        io_warn_if_no_picture(k, &self->output);
        return self->child.pid > 0 ? end_ffmpeg(k, self) : DANBI_DONE;
    }
    if (status == DANBI_OK && taken.items && !self->output.started)
        status = start_video(k, self);
    return status == DANBI_OK && taken.items ? send_bytes(k, self, self->frame.data, self->frame.size)
                                             : status;
}
