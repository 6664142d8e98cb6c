// A stretch of a long filter's taps, applied by uniformly partitioned overlap-save convolution.
//
// The stream is cut into blocks at fixed item numbers, and the taps into partitions as long as a block. The
// first partition is left to others, so a block of outputs needs only earlier blocks, and no item waits for a
// later one. Frame f is blocks f - 1 and f, and block b of the outputs is the sum over p of frame b - p times
// partition p.
//
// Spectra and results follow from the input alone. So each worker keeps them in a cache of its own, and
// computes again what it lacks: the kernel stays parallel, and gives the same bytes however the stream is
// batched.
#pragma once

#include "fft_plan.h"
#include "outliers.h"

// Products are summed for this many vectors at a time.
enum { PRODUCTS = 2, PRODUCT_POINTS = PRODUCTS * POINTS };

typedef struct {
    size_t block, count; // the items of a block, and the partitions
    size_t taps_count;
    item *taps; // from the one that meets an item `block` places back
    fft_plan fft;
    real *cosines, *sines;  // the weights for real items
    factor *first_spectrum; // of the first partition, with its parts swapped
    point *spectra;         // of the others, in the order of their use
} partitions;

// A cache holds one of these for a block's results, one for the products that the next block has a start on,
// and then a ring with one for each frame. Each is followed by its numbers.
typedef struct {
    _Alignas(64) uint64_t holds; // one more than the number of the block or the frame, so 0 is none
    outliers outliers;
} cache_entry;

enum { RESULTS, HEAD_START, RING };

// One channel of a call's input.
typedef struct {
    const item *items;
    uint64_t first; // the number of items[0]
    size_t step;
} channel_view;

// ---- The spectrum of a frame ----

// A real frame's two halves become the two parts of a complex one, which the weights turn by a right angle
// from end to end. Products of such spectra convolve as those of the whole frames do, but for the sign of
// what wraps round, and need an FFT of half the size with no pass to untangle it.
#define ZIP_LOW(i) ((i) % 2 * LANES + (i) / 2)
#define ZIP_HIGH(i) (ZIP_LOW(i) + POINTS)

// Shuffles are cheap within 16 bytes, so two vectors are unzipped there, and the runs of 8 bytes sorted
// afterwards.
enum { RUN = 8 / sizeof(real) };
#define NEAR_EVENS(i) ((i) / RUN % 2 * LANES + (i) / (2 * RUN) * 2 * RUN + (i) % RUN * 2)
#define NEAR_ODDS(i) (NEAR_EVENS(i) + 1)
#define IN_ORDER(i) ((i) % POINTS / RUN * 2 * RUN + (i) / POINTS * RUN + (i) % RUN)

DSP_OUTLINED void transform_frame(const partitions *self, const item *frame, point *spectrum, point *work)
{
    const size_t block = self->block;
    const real *cosines = self->cosines, *sines = self->sines;
    for (size_t i = 0; PARTS == 1 && i < block; i += LANES) {
        const vector older = load_once(frame + i), newer = load_once(frame + block + i);
        const vector cosine = load_once(cosines + i), sine = load_once(sines + i);
        const vector re = multiply_add(older * cosine, newer, -sine),
                     im = multiply_add(older * sine, newer, cosine);
        store(work + i, SHUFFLE(re, im, ZIP_LOW));
        store(work + i + POINTS, SHUFFLE(re, im, ZIP_HIGH));
    }
    fft_run(&self->fft, PARTS == 1 ? work : (const point *)frame, spectrum, work + self->fft.size);
}

// Gives the newer half of the frame whose spectrum, with its parts swapped, is at `work`.
DSP_INLINE void transform_back(const partitions *self, point *work, item *result)
{
    const size_t block = self->block;
    const real *cosines = self->cosines, *sines = self->sines;
    point *frame = work + self->fft.size;
    fft_run(&self->fft, work, frame, frame + self->fft.size);
    for (size_t i = 0; i < block; i += VECTOR_ITEMS) {
        if (PARTS == 2) {
            store(result + i, swap_parts(load(frame + block + i)));
            continue;
        }
        const vector low = load_once(frame + i), high = load_once(frame + i + POINTS);
        const vector im = SHUFFLE(low, high, NEAR_EVENS), re = SHUFFLE(low, high, NEAR_ODDS);
        store(result + i, multiply_add(SHUFFLE(im, im, IN_ORDER) * load(cosines + i),
                                       SHUFFLE(re, re, IN_ORDER), -load(sines + i)));
    }
}

// ---- Setting up ----

// How many bytes of memory one call of partitions_run needs to itself, apart from the caches.
static inline size_t partitions_workspace(const partitions *self)
{
    return (3 * self->fft.size + fft_workspace(&self->fft)) * sizeof(point);
}

DSP_SETUP void partitions_release(partitions *self)
{
    fft_plan_release(&self->fft);
    free(self->taps);
    free(self->cosines);
    free(self->first_spectrum);
    free(self->spectra);
}

DSP_SETUP void transform_taps(partitions *self, point *work)
{
    const size_t size = self->fft.size;
    item *frame = (item *)work;
    point *spectrum = work + size;
    for (size_t p = 0; p < self->count; ++p) {
        for (size_t i = 0; i < 2 * self->block; ++i)
            frame[i] = i < self->block ? self->taps[p * self->block + i] / (real)size : 0;
        transform_frame(self, frame, spectrum, spectrum + size);
        for (size_t at = 0; p == 0 && at < size; at += POINTS) {
            const factor tap = as_factor(load(spectrum + at));
            self->first_spectrum[at / POINTS] = (factor){-tap.crossed, tap.same};
        }
        for (size_t at = 0; p > 0 && at < size; at += PRODUCT_POINTS)
            memcpy(self->spectra + at * (self->count - 1) + (p - 1) * PRODUCT_POINTS, spectrum + at,
                   PRODUCT_POINTS * sizeof(point));
    }
}

// Takes on the taps from `block`, a power of two from 64 up, to `end`. `imaginary` is NULL for real taps.
// False without the memory; the partitions are to be released either way.
DSP_SETUP bool partitions_init(partitions *self, size_t block, size_t end, const double *taps,
                               const double *imaginary)
{
    const size_t size = block * PARTS, count = divide_up(end, block) - 1;
    *self = (partitions){.block = block,
                         .count = count,
                         .taps_count = end - block,
                         .taps = calloc(count * block, sizeof(item)),
                         .cosines = PARTS == 1 ? aligned_alloc(64, 2 * size * sizeof(real)) : NULL,
                         .first_spectrum = aligned_alloc(64, size / POINTS * sizeof(factor)),
                         .spectra = aligned_alloc(64, count * size * sizeof(point))};
    if (!self->taps || !self->spectra || !self->first_spectrum || (PARTS == 1 && !self->cosines) ||
        !fft_plan_init(&self->fft, size, -1, 1, pass_of_4_or_8))
        return false;
    for (size_t i = block; i < end; ++i)
        self->taps[i - block] = (item)__builtin_complex(taps[i], imaginary ? imaginary[i] : 0);
    self->sines = PARTS == 1 ? self->cosines + size : NULL;
    for (size_t i = 0; PARTS == 1 && i < size; ++i) {
        const point weight = root_of_unity(1, i, 4 * size);
        self->cosines[i] = __real__ weight;
        self->sines[i] = __imag__ weight;
    }
    point *work = malloc(partitions_workspace(self));
    const bool has_memory = work != NULL;
    if (has_memory)
        transform_taps(self, work);
    free(work);
    return has_memory;
}

// ---- Running ----

static inline size_t entry_bytes(const partitions *self)
{
    return sizeof(cache_entry) + self->fft.size * sizeof(point);
}

// The bytes of one channel's cache, which starts as zeros.
static inline size_t partitions_cache(const partitions *self)
{
    return (RING + self->count) * entry_bytes(self);
}

DSP_INLINE cache_entry *entry_after(const partitions *self, cache_entry *entry, size_t count)
{
    return (cache_entry *)((char *)entry + count * entry_bytes(self));
}

DSP_INLINE void fill_frame(const partitions *self, channel_view in, uint64_t number, cache_entry *entry,
                           point *work)
{
    const size_t length = 2 * self->block;
    const item *frame = in.items + ((number - 1) * self->block - in.first) * in.step;
    item *copy = (item *)work;
    if (in.step > 1) {
        for (size_t i = 0; i < length; ++i)
            copy[i] = frame[i * in.step];
        frame = copy;
    }
    entry->outliers.count = 0;
    if (may_have_outliers((const real *)frame, length * PARTS)) {
        frame = memmove(copy, frame, length * sizeof *copy);
        take_outliers(&entry->outliers, (real *)copy, length * PARTS);
    }
    transform_frame(self, frame, (point *)(entry + 1), work + self->fft.size);
    entry->holds = number + 1;
}

// A sum of complex products, whose four real products are kept apart until the end.
typedef struct {
    vector straight, crossed;
} product_sum;

DSP_INLINE void add_product(product_sum *sum, vector x, vector tap)
{
    sum->straight = multiply_add(sum->straight, x, tap);
    sum->crossed = multiply_add(sum->crossed, x, swap_parts(tap));
}

// The total has its parts swapped.
DSP_INLINE vector total_of(product_sum sum)
{
    return multiply_add(SHUFFLE(sum.crossed, sum.straight, FIRSTS_OF_EACH),
                        SHUFFLE(sum.crossed, sum.straight, SECONDS_OF_EACH), broadcast_parts(1, -1));
}

// Sums the products of all partitions but the first. Their time goes into reading memory, and the next
// block's frames for them are there already, so its sum is made in the same sweep. Either way a sum gets the
// same bytes.
DSP_OUTLINED void sum_older_products(const partitions *self, cache_entry *ring, size_t newest, point *sum,
                                     point *next_sum)
{
    const size_t size = self->fft.size, count = self->count, pitch = entry_bytes(self) / sizeof(point);
    const point *start = (const point *)(ring + 1), *taps = self->spectra;
    for (size_t at = 0; at < size; at += PRODUCT_POINTS, start += PRODUCT_POINTS) {
        const point *frame = start + newest * pitch, *last_frame = start + (count - 1) * pitch;
        product_sum sums[PRODUCTS] = {0}, next_sums[PRODUCTS] = {0};
        vector x[PRODUCTS];
        DSP_UNROLLED
        for (int i = 0; i < PRODUCTS; ++i)
            x[i] = load(frame + i * POINTS);
        for (const point *end = taps + (count - 1) * PRODUCT_POINTS; taps != end; taps += PRODUCT_POINTS) {
            frame = frame == last_frame ? start : frame + pitch;
            DSP_UNROLLED
            for (int i = 0; i < PRODUCTS; ++i) {
                const vector tap = load_once(taps + i * POINTS);
                add_product(&next_sums[i], x[i], tap);
                x[i] = load_once(frame + i * POINTS);
                add_product(&sums[i], x[i], tap);
            }
        }
        DSP_UNROLLED
        for (int i = 0; i < PRODUCTS; ++i) {
            store(sum + at + i * POINTS, total_of(sums[i]));
            store(next_sum + at + i * POINTS, total_of(next_sums[i]));
        }
    }
}

// Leaves the spectrum of block `number` at `work`. Its parts are swapped, which makes the next FFT an inverse
// one.
DSP_INLINE void sum_products(const partitions *self, uint64_t number, cache_entry *cache, size_t newest,
                             point *work)
{
    cache_entry *head_start = entry_after(self, cache, HEAD_START);
    const point *older = (const point *)(head_start + 1);
    const factor *taps = self->first_spectrum;
    const point *frame = (const point *)(entry_after(self, cache, RING + newest) + 1);
    if (head_start->holds != number + 1) {
        sum_older_products(self, entry_after(self, cache, RING), newest, work, (point *)(head_start + 1));
        head_start->holds = number + 2;
        older = work;
    }
    for (size_t i = 0, size = self->fft.size; i < size; i += POINTS, ++taps) {
        const vector x = load_once(frame + i);
        store(work + i,
              multiply_add(multiply_add(load(older + i), x, taps->same), swap_parts(x), taps->crossed));
    }
}

// Each outlier of a frame meets the taps of partition `p` in a plain sum.
DSP_OUTLINED void add_outliers(const partitions *self, const outliers *found, size_t p, item *result)
{
    const size_t block = self->block, taps_count = smaller(block, self->taps_count - p * block);
    for (size_t i = 0; i < found->count; ++i) {
        const size_t place = found->all[i].place / PARTS;
        const bool is_imaginary = found->all[i].place % PARTS == 1;
        const real value = found->all[i].value;
        const size_t skipped = place < block ? block - place : 0;
        const size_t end = smaller(taps_count, 2 * block - place);
        for (size_t tap = skipped; tap < end; ++tap) {
            item product = self->taps[p * block + tap] * value;
            result[place + tap - block] +=
                is_imaginary ? (item)__builtin_complex(-__imag__ product, __real__ product) : product;
        }
    }
}

DSP_OUTLINED void fill_block(const partitions *self, channel_view in, uint64_t number, cache_entry *cache,
                             point *work)
{
    const size_t count = self->count, newest = count - 1 - number % count;
    cache_entry *ring = entry_after(self, cache, RING);
    bool has_outliers = false;
    for (size_t p = 0, slot = newest; p < count; ++p, slot = slot + 1 < count ? slot + 1 : 0) {
        cache_entry *entry = entry_after(self, ring, slot);
        if (entry->holds != number - p)
            fill_frame(self, in, number - p - 1, entry, work);
        has_outliers |= entry->outliers.count > 0;
    }
    sum_products(self, number, cache, newest, work);
    transform_back(self, work, (item *)(cache + 1));
    for (size_t p = 0; has_outliers && p < count; ++p)
        add_outliers(self, &entry_after(self, ring, (newest + p) % count)->outliers, p, (item *)(cache + 1));
    cache->holds = number + 1;
}

// Adds these taps' share to `n` outputs of a channel. The first is that for item `newest`, and the others
// follow at every `decimation`th. `in` reaches back two blocks further than the taps.
DSP_OUTLINED void partitions_run(const partitions *self, channel_view in, uint64_t newest, size_t decimation,
                                 item *out, size_t n, cache_entry *cache, point *work)
{
    const item *results = (const item *)(cache + 1);
    while (n > 0) {
        const uint64_t number = newest >> __builtin_ctzl(self->block);
        const size_t place = newest & (self->block - 1);
        const size_t count = smaller(n, divide_up(self->block - place, decimation));
        if (cache->holds != number + 1)
            fill_block(self, in, number, cache, work);
        const size_t in_vectors = decimation == 1 && in.step == 1 ? count / VECTOR_ITEMS * VECTOR_ITEMS : 0;
        size_t i = 0;
        for (; i < in_vectors; i += VECTOR_ITEMS)
            store(out + i, load(out + i) + load(results + place + i));
        for (; i < count; ++i)
            out[i * in.step] += results[place + i * decimation];
        out += count * in.step;
        newest += count * decimation;
        n -= count;
    }
}
