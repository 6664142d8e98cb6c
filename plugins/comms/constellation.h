// The points that stand for symbols, and the search for the nearest one. Every kernel that maps or decides
// takes its points from here.
#pragma once

#include "point.h"
#include "symbols.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 256 };

typedef struct {
    size_t count;
    point points[MOST_POINTS];  // by symbol
    float surplus[MOST_POINTS]; // of each point's energy over the first one's

    // Most constellations are a grid about 0, where rounding finds the nearest point. Others have no columns.
    int columns, rows;
    float per_step;             // 1 over the distance between neighbours
    uint8_t cells[MOST_POINTS]; // the symbol at column * rows + row
} constellation;

typedef struct {
    const char *modulation;
    int bits;
    bool is_gray, is_complex;
    const point *points;
    size_t point_count;
} constellation_settings;

// Gives the squared distance, less the energies of the sample and of the first point. Those are the same for
// every symbol, and could drown the rest.
static inline float distance_to(const constellation *self, size_t symbol, point sample)
{
    return self->surplus[symbol] - 2 * __real__ turned_back(sample, self->points[symbol]);
}

static inline uint8_t search_points(const constellation *self, point sample)
{
    size_t best = 0;
    float least = INFINITY;
    for (size_t symbol = 0; symbol < self->count; ++symbol) {
        const float distance = distance_to(self, symbol, sample);
        best = distance < least ? symbol : best;
        least = distance < least ? distance : least;
    }
    return best;
}

static inline int nearest_line(const constellation *self, float level, int lines)
{
    if (lines == 2) // A faint level would vanish in the sum below.
        return level > 0;
    const float place = level * self->per_step + (float)lines / 2, last = (float)(lines - 1);
    const float above = place > 0 ? place : 0;
    return (int)(above < last ? above : last);
}

static inline uint8_t nearest_symbol(const constellation *self, point sample)
{
    if (self->columns == 0)
        return search_points(self, sample);
    return self->cells[nearest_line(self, __real__ sample, self->columns) * self->rows +
                       nearest_line(self, __imag__ sample, self->rows)];
}

static inline point grid_point(const constellation *self, int column, int row)
{
    return point_at((float)(2 * column + 1 - self->columns), (float)(2 * row + 1 - self->rows)) /
           (2 * self->per_step);
}

static inline void lay_out_grid(constellation *self, const constellation_settings *settings, int row_bits)
{
    const int rows = self->rows = 1 << row_bits, columns = self->columns = 1 << (settings->bits - row_bits);
    const bool is_fsk = strcmp(settings->modulation, "fsk") == 0;
    self->per_step = is_fsk ? (columns - 1) / 2.0 : sqrt((columns * columns + rows * rows - 2) / 12.0);
    for (int column = 0; column < columns; ++column) {
        for (int row = 0; row < rows; ++row) {
            const int symbol =
                settings->is_gray ? to_gray(column) * rows + to_gray(row) : column * rows + row;
            self->points[symbol] = grid_point(self, column, row);
        }
    }
}

static inline void lay_out_circle(constellation *self, const constellation_settings *settings)
{
    if (settings->bits <= 2) // BPSK and QPSK are grids too, but number their points round the circle.
        lay_out_grid(self, settings, settings->bits - 1);
    for (size_t i = 0; settings->bits > 1 && i < self->count; ++i) {
        const double angle =
            M_PI + 2 * M_PI * ((double)i + (settings->bits == 2 ? 0.5 : 0)) / (double)self->count;
        self->points[settings->is_gray ? to_gray(i) : i] = point_at(cos(angle), sin(angle));
    }
}

// Gives NULL, or what is wrong with the settings.
static inline const char *constellation_init(constellation *self, constellation_settings settings)
{
    *self = (constellation){.count = (size_t)1 << settings.bits};
    if (settings.point_count > 0 && settings.point_count != self->count)
        return "there must be 2 to the power of `bits` points";
    if (settings.point_count > 0)
        memcpy(self->points, settings.points, self->count * sizeof(point));
    else if (settings.is_complex && strcmp(settings.modulation, "fsk") == 0)
        return "fsk is the real levels of dsp.fm_modulate and dsp.fm_demodulate, so it needs the type f32";
    else if (strcmp(settings.modulation, "psk") == 0)
        lay_out_circle(self, &settings);
    else
        lay_out_grid(self, &settings, strcmp(settings.modulation, "qam") == 0 ? settings.bits / 2 : 0);

    // Points on one circle differ only by rounding, which would outweigh a faint sample.
    for (size_t symbol = 0; symbol < self->count; ++symbol) {
        const float first = energy(self->points[0]), surplus = energy(self->points[symbol]) - first;
        self->surplus[symbol] = fabsf(surplus) < 1e-6F * first ? 0 : surplus;
    }
    for (size_t symbol = 0; symbol < self->count; ++symbol) {
        if (!settings.is_complex && __imag__ self->points[symbol] != 0)
            return "its points are complex, so it needs the type cf32; pam and fsk have real ones";
        if (!is_usable(self->points[symbol]) || search_points(self, self->points[symbol]) != symbol)
            return "the points must be finite, and differ from each other";
    }
    for (int cell = 0; cell < self->columns * self->rows; ++cell)
        self->cells[cell] = search_points(self, grid_point(self, cell / self->rows, cell % self->rows));
    return NULL;
}

// Gives the kernel a zeroed state of this type, and sets up its member `constellation` from the parameters.
// `sample` is the type of the kernel's points. It returns from `init` if that fails.
#define START_WITH_CONSTELLATION(k, type, sample, is_gray)                                                   \
    ({                                                                                                       \
        __typeof__(type) *state_ = calloc(1, sizeof *state_);                                                \
        const constellation_settings settings_ = {                                                           \
            (k)->params.modulation, (int)(k)->params.bits, is_gray,                                          \
            IS_COMPLEX(sample),     (k)->params.points,    (k)->params.points_count};                        \
        const char *fault_ =                                                                                 \
            state_ ? constellation_init(&state_->constellation, settings_) : "out of memory";                \
        if (fault_) {                                                                                        \
            free(state_);                                                                                    \
            return danbi_fail(k, "%s", fault_);                                                              \
        }                                                                                                    \
        (k)->state = state_;                                                                                 \
        state_;                                                                                              \
    })

// These are the state and the hooks of a kernel that needs nothing but its points.
typedef struct {
    constellation constellation;
    _Atomic uint64_t unusable;
} mapping;

#define DEFINE_MAPPING_HOOKS(function, sample)                                                               \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        START_WITH_CONSTELLATION(k, mapping, sample, k->params.gray);                                        \
        return DANBI_OK;                                                                                     \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_finish(const function##_kernel *k)                                               \
    {                                                                                                        \
        REPORT_UNUSABLE(k, ((mapping *)k->state)->unusable);                                                 \
        free(k->state);                                                                                      \
        return DANBI_OK;                                                                                     \
    }
