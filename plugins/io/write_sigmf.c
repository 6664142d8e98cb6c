// io.write_sigmf: the metadata goes first, so that a recording can be read however its run ends. It is
// written again for each new centre frequency, and with the checksum after the last sample.
#include "io_write_sigmf.gen.h"

typedef io_write_sigmf_kernel kernel;
typedef io_write_sigmf_in_item item;
typedef __typeof__(__real__(item) 0) real;

#include "output.h"
#include "sigmf/recording.h"
#include "state.h"

typedef struct writer {
    sigmf_paths paths;
    io_output meta, data;
    sigmf_datatype type;
    json_t *document;
    EVP_MD_CTX *hash; // NULL if no checksum is written
    io_bytes bytes;   // Between firings, these are the start of a frame.
    uint64_t clipped, not_numbers;
    uint64_t frames;  // This many have been written.
    double centre;    // This is the frequency of the last capture.
    bool can_rewrite; // Metadata in a pipe cannot be written again.
} writer;

static danbi_status choose_datatype(const kernel *k, writer *self)
{
    char own[8];
    snprintf(own, sizeof own, "%c%c%zu", IS_COMPLEX(item) ? 'c' : 'r', NUMBER_KIND(real), 8 * sizeof(real));
    const char *name = strcmp(k->params.datatype, "auto") == 0 ? own : k->params.datatype;
    if (!sigmf_parse_datatype(&self->type, name))
        return danbi_fail(k, "`datatype` is \"%s\", but must be " SIGMF_DATATYPES, name);
    if (self->type.is_complex != IS_COMPLEX(item))
        return danbi_fail(k, "the items are %s, so `datatype` must be \"%c%s\", not \"%s\"",
                          IS_COMPLEX(item) ? "complex" : "real", *own, name + 1, name);
    return DANBI_OK;
}

static danbi_status check_range(const kernel *k)
{
    return k->params.sample_rate <= 1e12 && fabs(k->params.centre_frequency) <= 1e12
               ? DANBI_OK
               : danbi_fail(k, "cannot write %s: SigMF holds rates and frequencies up to 1e12",
                            k->params.path);
}

danbi_status io_write_sigmf_check_change(const kernel *k)
{
    const writer *self = k->state;
    if (self && !self->can_rewrite)
        return danbi_fail(k, "%s is no regular file, so it cannot take a new frequency", self->paths.meta);
    return check_range(k);
}

static danbi_status make_metadata(const kernel *k, writer *self)
{
    const double rate = k->params.sample_rate, centre = self->centre = k->params.centre_frequency;
    if (check_range(k) != DANBI_OK)
        return DANBI_FAILED;
    const bool has_centre = centre != 0 || danbi_signal_of(k, in)->has_centre;
    const char *description = k->params.description, *author = k->params.author;
    // A field with a star is left out if it is NULL.
    json_error_t error;
    self->document = json_pack_ex(
        &error, 0, "{s:{s:s, s:s, s:o*, s:I, s:s*, s:s*, s:s}, s:[{s:i, s:o*}], s:[]}", "global",
        "core:datatype", self->type.name, "core:version", "1.2.0", "core:sample_rate",
        rate > 0 ? json_real(rate) : NULL, "core:num_channels", (json_int_t)k->params.channels,
        "core:description", *description ? description : NULL, "core:author", *author ? author : NULL,
        "core:recorder", "DANBI Studio", "captures", "core:sample_start", 0, "core:frequency",
        has_centre ? json_real(centre) : NULL, "annotations");
    return self->document ? DANBI_OK : danbi_fail(k, "cannot write %s: %s", self->paths.meta, error.text);
}

static danbi_status open_writer(const kernel *k, writer *self)
{
    self->meta.stream.fd = self->data.stream.fd = -1;
    const char *fault = sigmf_name_files(&self->paths, k->params.path);
    if (fault)
        return danbi_fail(k, "cannot write %s: %s", k->params.path, fault);
    if (choose_datatype(k, self) != DANBI_OK || make_metadata(k, self) != DANBI_OK ||
        io_open_output(k, &self->meta, self->paths.meta) != DANBI_OK ||
        io_open_output(k, &self->data, self->paths.data) != DANBI_OK)
        return DANBI_FAILED;
    self->can_rewrite = S_ISREG(self->meta.stream.status.st_mode);
    if (!k->params.checksum || !self->can_rewrite)
        return DANBI_OK;
    self->hash = sigmf_start_checksum();
    return self->hash ? DANBI_OK : danbi_fail(k, "OpenSSL does not offer SHA-512");
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    if (self->clipped > 0)
        danbi_warn(k, "clipped %llu of the numbers of %s to the range from -1 to 1",
                   (unsigned long long)self->clipped, self->paths.data);
    if (self->not_numbers > 0)
        danbi_warn(k, "wrote 0 for NaN in %llu of the numbers of %s", (unsigned long long)self->not_numbers,
                   self->paths.data);
    EVP_MD_CTX_free(self->hash);
    json_decref(self->document);
    free(self->bytes.data);
    const danbi_status status = io_close_output(k, &self->meta);
    return io_close_output(k, &self->data) == DANBI_OK ? status : DANBI_FAILED;
}

IO_DEFINE_HOOKS(io_write_sigmf, writer, open_writer, close_writer)
IO_DEFINE_DISCARDING_FORM(io_write_sigmf)

static danbi_status write_metadata(const kernel *k, const writer *self)
{
    locale_t earlier = io_enter_c_locale();
    char *text = json_dumps(self->document, JSON_INDENT(4));
    io_leave_c_locale(earlier);
    if (!text)
        return io_fail_to_write(k, &self->meta, ENOMEM);
    const size_t size = strlen(text);
    text[size] = '\n';
    const danbi_status status = io_write_all(k, &self->meta, text, size + 1);
    free(text);
    return status;
}

static danbi_status rewrite_metadata(const kernel *k, const writer *self)
{
    const int fd = self->meta.stream.fd;
    if (lseek(fd, 0, SEEK_SET) != 0)
        return io_fail_to_write(k, &self->meta, errno);
    const danbi_status status = write_metadata(k, self);
    if (status == DANBI_OK && ftruncate(fd, lseek(fd, 0, SEEK_CUR)) != 0)
        return io_fail_to_write(k, &self->meta, errno);
    return status;
}

// A capture that has no sample yet gives way to the new one.
static danbi_status add_capture(const kernel *k, writer *self)
{
    json_t *captures = json_object_get(self->document, "captures");
    const size_t last = json_array_size(captures) - 1;
    const json_int_t start = (json_int_t)self->frames;
    if (json_integer_value(json_object_get(json_array_get(captures, last), "core:sample_start")) == start)
        json_array_remove(captures, last);
    self->centre = k->params.centre_frequency;
    if (json_array_append_new(captures, json_pack("{s:I, s:f}", "core:sample_start", start, "core:frequency",
                                                  self->centre)) != 0)
        return io_fail_to_write(k, &self->meta, ENOMEM);
    return rewrite_metadata(k, self);
}

// A pipe is closed at once, so that its reader sees the end of the metadata.
static danbi_status begin(const kernel *k, writer *self)
{
    danbi_status status = io_start_output(k, &self->meta);
    if (status == DANBI_OK)
        status = write_metadata(k, self);
    if (status == DANBI_OK && !self->can_rewrite)
        status = io_close_output(k, &self->meta);
    return status == DANBI_OK ? io_start_output(k, &self->data) : status;
}

static danbi_status end(const kernel *k, writer *self)
{
    if (self->bytes.size > 0)
        danbi_warn(k, "the last frame of %s has %zu of %lld samples, and is left out", self->paths.data,
                   self->bytes.size / sigmf_sample_size(&self->type), (long long)k->params.channels);
    if (!self->hash)
        return DANBI_DONE;
    char checksum[sigmf_checksum_digits + 1];
    if (!sigmf_end_checksum(self->hash, checksum) ||
        json_object_set_new(json_object_get(self->document, "global"), "core:sha512",
                            json_string(checksum)) != 0)
        return io_fail_to_write(k, &self->meta, ENOMEM);
    return rewrite_metadata(k, self) == DANBI_FAILED ? DANBI_FAILED : DANBI_DONE;
}

// An integer item fills its type, as an integer in the file does.
static double to_unit(real number)
{
    const double full_scale = IS_INTEGER(real) ? (double)(1ULL << (8 * sizeof(real) - 1)) : 1;
    return NUMBER_KIND(real) == 'u' ? number / full_scale - 1 : number / full_scale;
}

static double quantize(writer *self, double unit, double full_scale)
{
    if (!(fabs(unit) <= 1))
        ++*(isnan(unit) ? &self->not_numbers : &self->clipped);
    return isnan(unit) ? 0 : rint(GREATER(LESSER(unit * full_scale, full_scale - 1), -full_scale));
}

static void convert(writer *self, const real *parts, char *bytes, size_t numbers)
{
    const double middle = sigmf_middle(&self->type), full_scale = sigmf_full_scale(&self->type);
#define STORE(T)                                                                                             \
    for (size_t i = 0; i < numbers; ++i) {                                                                   \
        const double unit = to_unit(parts[i]);                                                               \
        const T number = (T)(IS_INTEGER(T) ? quantize(self, unit, full_scale) + middle : unit);              \
        memcpy(bytes + i * sizeof number, &number, sizeof number);                                           \
    }
    SIGMF_FOR_NUMBER(&self->type, STORE)
    sigmf_order_bytes(&self->type, bytes, numbers);
}

danbi_status io_write_sigmf_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    if (!self->meta.started)
        return begin(k, self);
    size_t count;
    const item *items = danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)), &count);
    if (!items)
        return end(k, self);
    if (k->params.centre_frequency != self->centre && add_capture(k, self) == DANBI_FAILED)
        return DANBI_FAILED;
    io_bytes *bytes = &self->bytes;
    const size_t sample_size = sigmf_sample_size(&self->type);
    if (!io_make_room(bytes, count * sample_size))
        return io_fail_to_write(k, &self->data, ENOMEM);
    convert(self, (const real *)items, bytes->data + bytes->size, count << self->type.is_complex);
    danbi_commit_pop(k->in);
    bytes->size += count * sample_size;

    const size_t whole = bytes->size - bytes->size % (sample_size * k->params.channels);
    if (self->hash && !EVP_DigestUpdate(self->hash, bytes->data, whole))
        return danbi_fail(k, "OpenSSL could not hash %s", self->paths.data);
    const danbi_status status = io_write_all(k, &self->data, bytes->data, whole);
    io_drop_front(bytes, whole);
    self->frames += whole / (sample_size * k->params.channels);
    return status;
}
