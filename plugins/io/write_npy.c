// io.write_npy: the header has a fixed size, and is written again after each batch, so that the file loads
// however the run ends. An output that cannot be rewritten gets it all at the end, from a temporary file.
#include "io_write_npy.gen.h"

typedef io_write_npy_kernel kernel;
typedef io_write_npy_in_item item;

#include "../common/temporary.h"
#include "npy.h"
#include "output.h"
#include "state.h"

enum { header_size = 128 };

typedef struct writer {
    io_output output;
    FILE *spool;    // unless the header can be rewritten
    off_t start;    // of the header in the output
    uint64_t count; // of items so far
    uint64_t row_length;
    char row_shape[48]; // the lengths that follow the number of rows
    bool has_begun;
} writer;

static danbi_status open_writer(const kernel *k, writer *self)
{
    const danbi_signal *in = danbi_signal_of(k, in);
    const bool follows = k->params.columns == 0 && !k->params.flat;
    const size_t columns = follows ? in->width : (size_t)k->params.columns;
    const size_t channels = follows && in->channels > 1 ? in->channels : 0;
    if (columns > 0 && channels > 0)
        snprintf(self->row_shape, sizeof self->row_shape, " %zu, %zu", columns, channels);
    else if (columns + channels > 0)
        snprintf(self->row_shape, sizeof self->row_shape, " %zu", columns + channels);
    self->row_length = (columns > 0 ? columns : 1) * (channels > 0 ? channels : 1);
    return io_open_output(k, &self->output, k->params.path);
}

static danbi_status close_writer(const kernel *k, writer *self)
{
    if (self->spool)
        fclose(self->spool);
    return io_close_output(k, &self->output);
}

IO_DEFINE_HOOKS(io_write_npy, writer, open_writer, close_writer)
IO_DEFINE_DISCARDING_FORM(io_write_npy)

// The header counts only whole rows.
static void make_header(const writer *self, char header[static header_size + 1])
{
    char dictionary[2 * header_size];
    snprintf(dictionary, sizeof dictionary,
             "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%llu,%s), }",
             sizeof(item) == 1 ? '|' : IO_NATIVE_ORDER, NUMBER_KIND(item), sizeof(item),
             (unsigned long long)(self->count / self->row_length), self->row_shape);
    enum { length = header_size - 10 }; // of what follows the signature, the version and this length
    snprintf(header, header_size + 1, IO_NPY_SIGNATURE "%c%c%c%c%-*.*s\n", 1, 0, length, 0, length - 1,
             length - 1, dictionary);
}

static danbi_status write_header(const kernel *k, const writer *self)
{
    char header[header_size + 1];
    make_header(self, header);
    return io_write_all(k, &self->output, header, header_size);
}

static danbi_status fail_to_spool(const kernel *k, const writer *self)
{
    return danbi_fail(k, "cannot keep the items for %s in a temporary file: %s", self->output.stream.name,
                      strerror(errno));
}

static danbi_status begin(const kernel *k, writer *self)
{
    const io_stream *stream = &self->output.stream;
    self->has_begun = true;
    const danbi_status status = io_start_output(k, &self->output);
    if (status != DANBI_OK)
        return status;
    self->start =
        stream->has_peer || fcntl(stream->fd, F_GETFL) & O_APPEND ? -1 : lseek(stream->fd, 0, SEEK_CUR);
    if (self->start >= 0)
        return write_header(k, self);
    self->spool = open_temporary_file();
    return self->spool ? DANBI_OK : fail_to_spool(k, self);
}

static danbi_status add_items(const kernel *k, writer *self, const item *items, size_t count)
{
    self->count += count;
    if (self->spool)
        return fwrite(items, sizeof *items, count, self->spool) == count ? DANBI_OK : fail_to_spool(k, self);
    const danbi_status status = io_write_all(k, &self->output, items, count * sizeof *items);
    char header[header_size + 1];
    make_header(self, header);
    return status != DANBI_OK ||
                   pwrite(self->output.stream.fd, header, header_size, self->start) == header_size
               ? status
               : io_fail_to_write(k, &self->output, errno);
}

static danbi_status empty_spool(const kernel *k, const writer *self, uint64_t size)
{
    if (fseek(self->spool, 0, SEEK_SET) != 0)
        return fail_to_spool(k, self);
    char bytes[16 << 10];
    danbi_status status = write_header(k, self);
    for (size_t part; size > 0 && status == DANBI_OK; size -= part) {
        part = smaller(size, sizeof bytes);
        status = fread(bytes, part, 1, self->spool) == 1 ? io_write_all(k, &self->output, bytes, part)
                                                         : fail_to_spool(k, self);
    }
    return status;
}

static danbi_status end(const kernel *k, const writer *self)
{
    const io_stream *stream = &self->output.stream;
    const uint64_t rest = self->count % self->row_length, size = (self->count - rest) * sizeof(item);
    if (rest > 0)
        danbi_warn(k, "the last row of %s has %llu of %lld numbers, and is left out", stream->name,
                   (unsigned long long)rest, (long long)self->row_length);
    if (self->spool)
        return empty_spool(k, self, size) == DANBI_FAILED ? DANBI_FAILED : DANBI_DONE;
    const off_t last = self->start + header_size + (off_t)size;
    if (rest > 0 && S_ISREG(stream->status.st_mode) &&
        (ftruncate(stream->fd, last) != 0 || lseek(stream->fd, last, SEEK_SET) < 0))
        return io_fail_to_write(k, &self->output, errno);
    return DANBI_DONE;
}

danbi_status io_write_npy_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    if (!self->has_begun)
        return begin(k, self);
    size_t count;
    const item *items = danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)), &count);
    if (!items)
        return end(k, self);
    const danbi_status status = add_items(k, self, items, count);
    danbi_commit_pop(k->in);
    return status;
}
