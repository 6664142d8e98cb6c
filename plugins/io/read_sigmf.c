// io.read_sigmf: goes through the data file once and in order, so that it may be a pipe, and so that its
// checksum needs no second pass.
#include "io_read_sigmf.gen.h"

typedef io_read_sigmf_kernel kernel;
typedef io_read_sigmf_out_item item;
typedef __typeof__(__real__(item) 0) real;

#include "describing.h"
#include "looping.h"
#include "sigmf/metadata.h"
#include "state.h"

enum { longest_metadata = 256 << 20 };

typedef struct reader {
    sigmf_paths paths;
    io_stream meta_stream, stream;
    sigmf_metadata meta;
    EVP_MD_CTX *hash;     // NULL if there is no checksum to compare
    io_bytes bytes;       // These have been read, and neither pushed nor passed over.
    uint64_t place;       // The first of them is this byte of the data file.
    size_t capture, last; // The present capture, and the last one to read.
    uint64_t start;       // The present capture's samples start at this byte.
    uint64_t expected;    // items, until the runtime has been told
    bool has_pushed;      // since the data file was last begun
} reader;

static danbi_status claim(const kernel *k, const char *path)
{
    const danbi_status status = danbi_claim_input(k, path);
    return status == DANBI_DONE
               ? danbi_fail(k, "%s is both an input and an output; name another output", path)
               : status;
}

// The last capture goes on to the trailing bytes.
static uint64_t end_of_capture(const reader *self)
{
    return self->capture + 1 < self->meta.capture_count ? self->meta.captures[self->capture + 1].header
                                                        : UINT64_MAX;
}

// `size` is that of the whole data file.
static danbi_status check_length(const kernel *k, reader *self, uint64_t size)
{
    const sigmf_metadata *meta = &self->meta;
    const uint64_t least = meta->captures[meta->capture_count - 1].start + meta->trailing_bytes;
    if (size < least)
        return danbi_fail(k, "cannot read %s: it is truncated, with %llu bytes where %s needs at least %llu",
                          self->stream.name, (unsigned long long)size, self->paths.meta,
                          (unsigned long long)least);
    uint64_t bytes = size - meta->trailing_bytes;
    for (size_t i = 0; i < meta->capture_count; ++i)
        bytes -= meta->captures[i].start - meta->captures[i].header;
    const uint64_t frames = bytes / sigmf_frame_size(meta);
    if (bytes % sigmf_frame_size(meta) > 0)
        danbi_warn(k, "%s ends in a partial frame (%zu of %zu bytes of %s), which is left out",
                   self->stream.name, (size_t)(bytes % sigmf_frame_size(meta)), sigmf_frame_size(meta),
                   meta->type.name);
    if (frames < meta->annotated_frames)
        danbi_warn(k, "%s may be truncated: it has %llu frames, and its annotations go on to %llu",
                   self->stream.name, (unsigned long long)frames, (unsigned long long)meta->annotated_frames);
    self->expected = k->params.loop ? DANBI_ENDLESS : k->params.capture == 0 ? frames * meta->channels : 0;
    return DANBI_OK;
}

static danbi_status describe(const kernel *k, const reader *self)
{
    const sigmf_capture *first = &self->meta.captures[self->capture];
    danbi_signal signal = {.sample_rate = self->meta.sample_rate,
                           .channels = self->meta.channels,
                           .has_centre = first->has_frequency,
                           .centre_frequency = first->frequency};
    for (const sigmf_capture *each = first; each <= &self->meta.captures[self->last]; ++each) {
        if (!signal.has_centre || !each->has_frequency || each->frequency == first->frequency)
            continue;
        if (k->params.centre_frequency == 0)
            danbi_warn(k,
                       "the captures of %s are at different frequencies, so the stream has no centre; "
                       "`capture` reads one of them",
                       self->paths.meta);
        signal.has_centre = false;
        signal.centre_frequency = 0;
    }
    IO_OVERRIDE(k, self->paths.meta, &signal, sample_rate);
    IO_OVERRIDE(k, self->paths.meta, &signal, centre_frequency);
    signal.has_centre = signal.has_centre || signal.centre_frequency != 0;
    return danbi_describe(k, out, &signal);
}

static danbi_status open_data(const kernel *k, reader *self)
{
    const char *dataset = self->meta.dataset, *slash = strrchr(self->paths.meta, '/');
    const int folder = slash ? (int)(slash + 1 - self->paths.meta) : 0;
    char path[PATH_MAX];
    if (dataset && snprintf(path, sizeof path, "%.*s%s", folder, self->paths.meta, dataset) >= PATH_MAX)
        return io_fail_to_read(k, &self->meta_stream, ENAMETOOLONG);
    const bool is_found_by_dataset =
        strcmp(self->paths.data, k->params.path) == 0 && !sigmf_ends_with(k->params.path, ".sigmf-data");
    if (is_found_by_dataset && (!dataset || strcmp(path, k->params.path) != 0))
        return danbi_fail(k, "%s is not the \"core:dataset\" of %s", k->params.path, self->paths.meta);
    if (dataset)
        memcpy(self->paths.data, path, sizeof path);
    if (claim(k, self->paths.data) != DANBI_OK ||
        io_open_input(k, &self->stream, self->paths.data) != DANBI_OK ||
        io_check_loop(k, &self->stream) != DANBI_OK)
        return DANBI_FAILED;
    const bool has_checksum = self->meta.sha512 && k->params.checksum;
    self->hash = has_checksum ? sigmf_start_checksum() : NULL;
    if (has_checksum && !self->hash)
        return danbi_fail(k, "OpenSSL does not offer SHA-512");
    return S_ISREG(self->stream.status.st_mode) ? check_length(k, self, self->stream.status.st_size)
                                                : DANBI_OK;
}

static void choose_captures(const kernel *k, reader *self)
{
    const size_t chosen = k->params.capture;
    self->capture = chosen > 0 ? chosen - 1 : 0;
    self->last = (chosen > 0 ? chosen : self->meta.capture_count) - 1;
    self->start = self->meta.captures[self->capture].start - (chosen > 0 ? 0 : self->meta.lead);
}

static danbi_status read_metadata(const kernel *k, reader *self)
{
    const sigmf_metadata *meta = &self->meta;
    const char *name = self->paths.meta;
    const danbi_status status = io_read_up_to(k, &self->meta_stream, &self->bytes, longest_metadata);
    if (status != DANBI_OK)
        return status;
    if (self->bytes.size == longest_metadata)
        return danbi_fail(k, "cannot read %s: it has 256 MiB or more", name);
    if (sigmf_parse_metadata(k, &self->meta, name, &self->bytes) != DANBI_OK)
        return DANBI_FAILED;
    self->bytes.size = 0;
    if (meta->type.is_complex && !IS_COMPLEX(item))
        return danbi_fail(k, "%s has complex samples (%s), so the type must be cf32 or cf64", name,
                          meta->type.name);
    const size_t chosen = k->params.capture;
    if (chosen > meta->capture_count)
        return danbi_fail(k, "%s has no capture %zu, but only %zu", name, chosen, meta->capture_count);
    choose_captures(k, self);
    return open_data(k, self) == DANBI_OK ? describe(k, self) : DANBI_FAILED;
}

// A data file such as take.wav, which "core:dataset" names, has its metadata in take.sigmf-meta.
static void name_files_by_dataset(sigmf_paths *paths, const char *path)
{
    const char *dot = strrchr(path, '.');
    char meta[PATH_MAX];
    if (dot && !strchr(dot, '/') && access(paths->meta, F_OK) != 0 && access(path, F_OK) == 0 &&
        snprintf(meta, sizeof meta, "%.*s.sigmf-meta", (int)(dot - path), path) < PATH_MAX &&
        access(meta, F_OK) == 0) {
        memcpy(paths->meta, meta, sizeof meta);
        snprintf(paths->data, PATH_MAX, "%s", path);
    }
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    self->meta_stream.fd = self->stream.fd = -1;
    const char *fault = sigmf_name_files(&self->paths, k->params.path);
    if (fault)
        return danbi_fail(k, "cannot read %s: %s", k->params.path, fault);
    name_files_by_dataset(&self->paths, k->params.path);
    // The data file is claimed even if the metadata turns out to be damaged, so that no report replaces it.
    if (claim(k, self->paths.data) != DANBI_OK || claim(k, self->paths.meta) != DANBI_OK ||
        io_open_input(k, &self->meta_stream, self->paths.meta) != DANBI_OK)
        return DANBI_FAILED;
    return S_ISREG(self->meta_stream.status.st_mode) ? read_metadata(k, self) : DANBI_OK;
}

static danbi_status close_reader(const kernel *k, reader *self)
{
    EVP_MD_CTX_free(self->hash);
    sigmf_free_metadata(&self->meta);
    free(self->bytes.data);
    io_close_input(k, &self->meta_stream);
    return io_close_input(k, &self->stream);
}

IO_DEFINE_DESCRIBING_HOOKS(io_read_sigmf, reader, open_reader, close_reader)

// Each step rounds to `real`, which for f32 gives the very bits of the sigmf Python package.
static void convert(const sigmf_datatype *type, char *bytes, item *items, size_t count)
{
    const size_t numbers = count << type->is_complex;
    const real middle = (real)sigmf_middle(type), step = (real)(1 / sigmf_full_scale(type));
    real *parts = (real *)items;
    sigmf_order_bytes(type, bytes, numbers);
#define SCALE(T)                                                                                             \
    for (size_t i = 0; i < numbers; ++i) {                                                                   \
        T number;                                                                                            \
        memcpy(&number, bytes + i * sizeof number, sizeof number);                                           \
        parts[i] = IS_INTEGER(T) ? ((real)number - middle) * step : (real)number;                            \
    }
    SIGMF_FOR_NUMBER(type, SCALE)
    for (size_t i = count; IS_COMPLEX(item) && !type->is_complex && i-- > 0;)
        items[i] = parts[i];
}

static bool push_samples(const kernel *k, const sigmf_datatype *type, char *bytes, size_t count)
{
    for (size_t room; count > 0; count -= room, bytes += room * sigmf_sample_size(type)) {
        item *items = danbi_reserve_push_available(k->out, count, &room);
        if (!items)
            return false;
        convert(type, bytes, items, room);
        danbi_commit_push(k->out);
    }
    return true;
}

// Holds back a partial frame, and as many bytes as trail the samples, since the file may end after them.
static bool push_frames(const kernel *k, reader *self)
{
    const sigmf_metadata *meta = &self->meta;
    const uint64_t end = self->place + self->bytes.size - smaller(self->bytes.size, meta->trailing_bytes);
    uint64_t next = self->place;
    while (self->capture <= self->last && self->start <= end) {
        next = next > self->start ? next : self->start;
        const size_t frames = (smaller(end, end_of_capture(self)) - next) / sigmf_frame_size(meta);
        if (!push_samples(k, &meta->type, self->bytes.data + (next - self->place), frames * meta->channels))
            return false;
        self->has_pushed = self->has_pushed || frames > 0;
        next += frames * sigmf_frame_size(meta);
        if (next < end_of_capture(self))
            break;
        self->start = meta->captures[++self->capture].start;
    }
    next = self->capture > self->last || self->start > end ? end : next;
    io_drop_front(&self->bytes, next - self->place);
    self->place = next;
    return true;
}

// The first lap has checked the checksum, so later ones go straight to their first sample.
static danbi_status end_lap(const kernel *k, reader *self)
{
    const bool has_items = self->has_pushed;
    EVP_MD_CTX_free(self->hash);
    self->hash = NULL;
    self->has_pushed = false;
    choose_captures(k, self);
    self->place = self->start;
    self->bytes.size = 0;
    return io_rewind(k, &self->stream, (off_t)self->start, has_items);
}

static danbi_status check_end(const kernel *k, reader *self)
{
    const uint64_t size = self->place + self->bytes.size;
    const bool is_checked =
        S_ISREG(self->stream.status.st_mode) && size == (uint64_t)self->stream.status.st_size;
    if (!is_checked && check_length(k, self, size) != DANBI_OK)
        return DANBI_FAILED;
    char checksum[sigmf_checksum_digits + 1];
    if (self->hash &&
        !(sigmf_end_checksum(self->hash, checksum) && strcasecmp(checksum, self->meta.sha512) == 0))
        return danbi_fail(k,
                          "%s does not have the checksum that %s states: it is truncated, damaged or of "
                          "another recording. `checksum = false` reads it all the same",
                          self->stream.name, self->paths.meta);
    return end_lap(k, self);
}

danbi_status io_read_sigmf_fire(const kernel *k)
{
    reader *self = k->state;
    if (!self)
        return DANBI_DONE;
    if (!self->meta.document)
        return read_metadata(k, self);
    if (self->capture > self->last && !self->hash)
        return end_lap(k, self);
    if (self->expected > 0)
        danbi_expect_items(k->out, self->expected);
    self->expected = 0;

    io_bytes *bytes = &self->bytes;
    size_t got = 0;
    if (!io_make_room(bytes, items_per_call(1)))
        return io_fail_to_read(k, &self->stream, ENOMEM);
    const danbi_status status =
        io_read_some(k, &self->stream, bytes->data + bytes->size, items_per_call(1), &got);
    if (status != DANBI_OK || got == 0)
        return status == DANBI_OK ? check_end(k, self) : status;
    if (self->hash && !EVP_DigestUpdate(self->hash, bytes->data + bytes->size, got))
        return danbi_fail(k, "OpenSSL could not hash %s", self->stream.name);
    bytes->size += got;
    return push_frames(k, self) ? DANBI_OK : DANBI_DONE;
}
