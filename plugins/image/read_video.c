// image.read_video: reads Y4M, which ffmpeg makes of any other format.
#include "image_read_video.gen.h"

typedef image_read_video_kernel kernel;
typedef image_read_video_out_item item;

#include "../io/looping.h"
#include "../io/state.h"
#include "ffmpeg.h"
#include "video_planes.h"

typedef struct reader {
    io_stream file, *source; // The source is the file or the link to ffmpeg, once that has been chosen.
    ffmpeg child;
    char filters[128];
    bool has_rgb_planes;
    y4m_format format;
    size_t channels;
    colour_matrix matrix;
    off_t lap_start; // This is a place in a regular file.
    size_t frames;   // So many have been read in this lap.
    bool has_looped;
    io_bytes bytes;
} reader;

static danbi_status open_reader(const kernel *k, reader *self)
{
    const danbi_status status = io_open_input(k, &self->file, k->params.path);
    return status == DANBI_OK ? io_check_loop(k, &self->file) : status;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    close_ffmpeg(&self->child);
    free(self->bytes.data);
    return io_close_input(k, &self->file);
}

IO_DEFINE_DESCRIBING_HOOKS(image_read_video, reader, open_reader, close_reader)

// Looks at the first byte and leaves it for whoever reads the file. It is that of Y4M if it cannot be seen.
static char peek_first_byte(const io_stream *file)
{
    char byte = Y4M_SIGNATURE[0];
    ssize_t got = 0;
    int copy[2];
    if (S_ISREG(file->status.st_mode)) {
        got = pread(file->fd, &byte, 1, lseek(file->fd, 0, SEEK_CUR));
    } else if (S_ISSOCK(file->status.st_mode)) {
        got = recv(file->fd, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    } else if (S_ISFIFO(file->status.st_mode) && syscall(SYS_pipe2, copy, O_CLOEXEC) == 0) {
        got = syscall(SYS_tee, file->fd, copy[1], 1L, 0) == 1 ? read(copy[0], &byte, 1) : 0;
        close(copy[0]);
        close(copy[1]);
    }
    return got == 1 ? byte : Y4M_SIGNATURE[0];
}

// Only ffmpeg knows the file's matrix, so it makes the RGB. Y4M has no such layout, and the three planes
// travel as if they were YCbCr.
static const char *ffmpeg_filter(const kernel *k, reader *self)
{
    const bool is_deep = sizeof(item) > 1;
    if (strcmp(k->params.space, "ycbcr") == 0)
        return is_deep ? "format=yuv420p16le|yuv422p16le|yuv444p16le" : "format=yuv420p|yuv422p|yuv444p";
    if (k->params.channels == 1)
        return is_deep ? "format=gray16le" : "format=gray";
    self->has_rgb_planes = true;
    return is_deep ? "format=gbrp16le,mergeplanes=0x020001:yuv444p16le"
                   : "format=gbrp,mergeplanes=0x020001:yuv444p";
}

// An encoder's delay makes the sound start a little before the first frame, and ffmpeg would fill that time
// with copies of the frame. A longer time must stay, since ffmpeg also starts its filters anew where the
// frames change their size.
#define WITHOUT_LEAD "setpts='PTS-STARTPTS*lt(STARTT,0.25)',"

static danbi_status choose_source(const kernel *k, reader *self)
{
    io_stream *file = &self->file;
    if (file->has_peer && !danbi_wait_fd(k, file->fd, POLLIN))
        return DANBI_DONE;
    self->source = peek_first_byte(file) == Y4M_SIGNATURE[0] ? file : &self->child.link;
    if (self->source == file)
        return DANBI_OK;
    ffmpeg *child = &self->child;
    if (!find_ffmpeg(child))
        return danbi_fail(k, "%s is no Y4M video, so reading it needs " FFMPEG_IS_MISSING, file->name);
    self->lap_start = lseek(file->fd, 0, SEEK_CUR);
    const bool can_seek = S_ISREG(file->status.st_mode) && self->lap_start == 0;
    if (!k->params.allow_damage)
        ADD_WORDS(child, "-xerror");
    // With any rate for its input, ffmpeg ignores the frames' own times, and so passes each once.
    const bool ignores_times = k->params.frame_rate > 0;
    if (ignores_times)
        ADD_WORDS(child, "-r", "25");
    snprintf(self->filters, sizeof self->filters, "%s%s", ignores_times ? "" : WITHOUT_LEAD,
             ffmpeg_filter(k, self));
    ADD_WORDS(child, "-protocol_whitelist", can_seek ? "file" : "pipe", "-i",
              can_seek ? "file:/dev/stdin" : "pipe:0", "-vf", self->filters, "-strict", "unofficial", "-f",
              "yuv4mpegpipe", "pipe:1");
    return start_ffmpeg(k, child, file, STDIN_FILENO);
}

// ffmpeg hides the damage that it meets and may still succeed, so any message of it counts.
static danbi_status check_ffmpeg(const kernel *k, reader *self)
{
    char message[FFMPEG_MESSAGE_SIZE] = "";
    const bool has_succeeded = self->child.pid == 0 || reap_ffmpeg(&self->child, message);
    if (message[0] == '\0')
        return DANBI_OK;
    if (self->frames == 0 && (!has_succeeded || self->channels == 0))
        return danbi_fail(k, "ffmpeg cannot read %s: %s", self->file.name, message);
    if (!has_succeeded || !k->params.allow_damage)
        return danbi_fail(k, "%s is damaged or truncated, as ffmpeg says after %zu frames: %s%s",
                          self->file.name, self->frames, message,
                          k->params.allow_damage ? "" : "; `allow_damage` takes what there is");
    if (!self->has_looped)
        danbi_warn(k, "%s is damaged or truncated, as ffmpeg says: %s", self->file.name, message);
    return DANBI_OK;
}

// Reads a line of at least `least` bytes into `bytes`, and nothing after it.
static danbi_status read_line(const kernel *k, reader *self, size_t least, bool *is_whole)
{
    io_bytes *line = &self->bytes;
    line->size = 0;
    *is_whole = false;
    for (size_t size = least; size < Y4M_LONGEST_LINE && !*is_whole; ++size) {
        const danbi_status status = io_read_up_to(k, self->source, line, size);
        if (status != DANBI_OK)
            return status;
        line->data[line->size] = '\0';
        if (line->size < size)
            return check_ffmpeg(k, self);
        *is_whole = line->data[size - 1] == '\n';
    }
    return DANBI_OK;
}

static danbi_status describe(const kernel *k, reader *self)
{
    y4m_format *format = &self->format;
    if (self->has_rgb_planes)
        format->coding = (colour_coding){RGB, format->coding.bits, false};
    else if (self->source == &self->file && strcmp(k->params.range, "auto") != 0)
        format->coding.is_limited = strcmp(k->params.range, "limited") == 0;
    self->channels = k->params.channels > 0 ? k->params.channels : format->coding.space == GREY ? 1 : 3;
    self->matrix = colour_conversion(format->coding, pixel_coding(k, self->channels), k->params.matrix);

    const y4m_ratio aspect = format->pixel_aspect, stated = format->frame_rate;
    if (aspect.over > 0 && aspect.under > 0 && aspect.over != aspect.under)
        danbi_warn(k,
                   "the pixels of %s are not square; to keep their shape, give image.write_video the "
                   "`pixel_aspect` \"%zu:%zu\"",
                   self->file.name, aspect.over, aspect.under);
    const double frame_rate = k->params.frame_rate > 0 ? k->params.frame_rate
                              : stated.under > 0       ? (double)stated.over / (double)stated.under
                                                       : 0;
    const size_t pixels = format->width * format->height;
    const uint64_t frames = io_bytes_left(self->source) / (y4m_frame_size(format) + strlen("FRAME\n"));
    if (k->params.loop || frames > 0)
        danbi_expect_items(k->out, k->params.loop ? DANBI_ENDLESS : frames * pixels * self->channels);
    return danbi_describe(k, out,
                          &(danbi_signal){.sample_rate = frame_rate * (double)pixels,
                                          .channels = self->channels,
                                          .width = format->width,
                                          .height = format->height});
}

static danbi_status read_header(const kernel *k, reader *self)
{
    const char *name = self->file.name;
    const size_t signature = strlen(Y4M_SIGNATURE);
    bool is_whole;
    const danbi_status status = read_line(k, self, signature, &is_whole);
    if (status != DANBI_OK)
        return status;
    if (self->bytes.size == 0)
        return danbi_fail(k, "%s holds no video", name);
    if (strncmp(self->bytes.data, Y4M_SIGNATURE, smaller(signature, self->bytes.size)) != 0)
        return danbi_fail(k, "%s is no video: it does not start with " Y4M_SIGNATURE "or any other signature",
                          name);
    if (!is_whole)
        return danbi_fail(k, "cannot read %s: its Y4M header has no end", name);
    y4m_format *format = &self->format;
    const char *word = y4m_read_header(self->bytes.data + signature, format);
    if (word)
        return danbi_fail(k, "cannot read %s: its Y4M header has the unknown setting '%.40s'", name, word);
    if (format->width == 0 || format->height == 0)
        return danbi_fail(k, "cannot read %s: its Y4M header states no width or no height", name);
    if (format->width > picture_most_pixels / format->height)
        return danbi_fail(k, "cannot read %s: a frame has more than 268 million pixels", name);
    if (self->source == &self->file)
        self->lap_start = lseek(self->file.fd, 0, SEEK_CUR);
    return describe(k, self);
}

// ffmpeg's own looping loses frames of AVI and MPEG files, so each lap has a new ffmpeg, whose header is
// skipped.
static danbi_status restart_ffmpeg(const kernel *k, reader *self)
{
    close_ffmpeg(&self->child);
    const danbi_status status = start_ffmpeg(k, &self->child, &self->file, STDIN_FILENO);
    return status == DANBI_OK ? read_line(k, self, strlen(Y4M_SIGNATURE), &(bool){false}) : status;
}

// Y4M states no length and a recording may end anywhere, so a cut frame draws only a warning.
static danbi_status end_lap(const kernel *k, reader *self, bool is_cut, size_t size)
{
    if (check_ffmpeg(k, self) != DANBI_OK)
        return DANBI_FAILED;
    const bool is_decoded = self->source != &self->file;
    if (is_decoded && !self->has_looped)
        warn_of_fitted_frames(k, &self->child, "to keep their times; with `frame_rate`, each comes once");
    if (is_cut && !self->has_looped)
        danbi_warn(k, "%s ends inside frame %zu (%zu of %zu bytes), which is left out", self->file.name,
                   self->frames + 1, size, y4m_frame_size(&self->format));
    const bool has_frames = self->frames > 0;
    self->frames = 0;
    self->has_looped = true;
    const danbi_status status = io_rewind(k, &self->file, self->lap_start, has_frames);
    return status == DANBI_OK && is_decoded ? restart_ffmpeg(k, self) : status;
}

static danbi_status pass_frame(const kernel *k, reader *self)
{
    io_bytes *bytes = &self->bytes;
    bool is_whole;
    danbi_status status = read_line(k, self, strlen("FRAME\n"), &is_whole);
    if (status != DANBI_OK)
        return status;
    if (strncmp(bytes->data, "FRAME", smaller(strlen("FRAME"), bytes->size)) != 0 ||
        (!is_whole && bytes->size + 1 == Y4M_LONGEST_LINE))
        return danbi_fail(k, "%s is damaged: frame %zu does not start with a line FRAME", self->file.name,
                          self->frames + 1);
    if (!is_whole)
        return end_lap(k, self, bytes->size > 0, 0);

    const y4m_format *format = &self->format;
    bytes->size = 0;
    status = io_read_up_to(k, self->source, bytes, y4m_frame_size(format));
    if (status != DANBI_OK || bytes->size < y4m_frame_size(format))
        return status == DANBI_OK ? end_lap(k, self, true, bytes->size) : status;
    item *out = danbi_reserve_push(k->out, format->width * format->height * self->channels);
    if (!out)
        return DANBI_DONE;
    planes_to_pixels(k, out, self->channels, self->matrix, (const uint8_t *)bytes->data, format);
    danbi_commit_push(k->out);
    ++self->frames;
    return DANBI_OK;
}

// ffmpeg is started in a firing, since it dies with the thread that starts it, and `init` may run on a
// host's.
danbi_status image_read_video_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    if (self->source)
        return pass_frame(k, self);
    const danbi_status status = choose_source(k, self);
    return status == DANBI_OK ? read_header(k, self) : status;
}
