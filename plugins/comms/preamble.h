// A preamble, and how well each place of a stream matches it, for a kernel that has first named its type
// `item`.
#pragma once

#include "../common/streams.h"
#include "point.h"

#include <ctype.h>

enum { LONGEST_PREAMBLE = 1 << 14 };

typedef struct {
    size_t length;
    float energy;
    float middle;                 // of real levels, halfway between the lowest and the highest
    item items[LONGEST_PREAMBLE]; // Real levels have their mean taken out.
} preamble;

// Reads binary digits, or hexadecimal ones after 0x. Gives NULL, or what is wrong with the text.
static inline const char *read_pattern(preamble *self, const char *text)
{
    const bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    const int bits = is_hex ? 4 : 1;
    const char *digits = "0123456789abcdef";
    for (text += is_hex ? 2 : 0; *text; ++text) {
        if (*text == ' ' || *text == '_')
            continue;
        const char *digit = memchr(digits, tolower((unsigned char)*text), (size_t)1 << bits);
        if (!digit)
            return "pattern must be bits such as \"10110111\", or hexadecimal digits such as \"0xB7\"";
        if (self->length + bits > LONGEST_PREAMBLE)
            return "the preamble is longer than 16,384 items";
        for (int bit = bits - 1; bit >= 0; --bit)
            self->items[self->length++] = (digit - digits) >> bit & 1 ? 1 : IS_INTEGER(item) ? 0 : -1;
    }
    return NULL;
}

// Takes the pattern, or else the listed items. Gives NULL, or what is wrong.
static inline const char *preamble_init(preamble *self, const char *pattern, const item *listed, size_t count)
{
    if (count > 0 && pattern[0])
        return "both pattern and preamble are set: keep one";
    if (count > LONGEST_PREAMBLE)
        return "the preamble is longer than 16,384 items";
    for (; self->length < count; ++self->length)
        self->items[self->length] = listed[self->length];
    const char *fault = read_pattern(self, pattern);
    if (fault || self->length == 0)
        return fault ? fault : "there is no preamble: set pattern or preamble";
    if (IS_INTEGER(item))
        return NULL;
    double sum = 0;
    for (size_t i = 0; !IS_COMPLEX(item) && i < self->length; ++i)
        sum += __real__ self->items[i];
    float lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < self->length; ++i) {
        self->items[i] -= (item)(sum / (double)self->length);
        self->energy += energy(self->items[i]);
        lowest = fminf(lowest, __real__ self->items[i]);
        highest = fmaxf(highest, __real__ self->items[i]);
    }
    self->middle = (lowest + highest) / 2;
    return isnormal(self->energy) ? NULL : "the preamble must be finite, and not one constant level";
}

enum { SCORE_RUN = 256 };

// This is added to a window's energy. That of a signal that dies away would round to 0, and match anything.
#define LEAST_ENERGY 1e-34F

// The score of bits or symbols is the number that match.
static inline void count_matches(const preamble *self, const item *items, float *scores, size_t count)
{
    uint16_t matches[SCORE_RUN] = {0};
    for (size_t j = 0; j < self->length; ++j)
        for (size_t i = 0; i < count; ++i)
            matches[i] += items[i + j] == self->items[j];
    for (size_t i = 0; i < count; ++i)
        scores[i] = matches[i];
}

// The score of levels is the square of Pearson's correlation, with its sign. A window's first level is taken
// from the others, so that a steady one gives exactly 0 and no noise from rounding.
static inline void correlate_levels(const preamble *self, const float *levels, float *scores, size_t count)
{
    float products[SCORE_RUN] = {0}, sums[SCORE_RUN] = {0}, squares[SCORE_RUN] = {0};
    for (size_t j = 1; j < self->length; ++j) {
        const float wanted = __real__ self->items[j];
        for (size_t i = 0; i < count; ++i) {
            const float level = levels[i + j] - levels[i];
            products[i] += level * wanted;
            sums[i] += level;
            squares[i] += level * level;
        }
    }
    const float length = (float)self->length, own = self->energy;
    for (size_t i = 0; i < count; ++i)
        scores[i] = products[i] / own *
                    (fabsf(products[i]) / (squares[i] - sums[i] / length * sums[i] + LEAST_ENERGY));
}

// The score of complex samples is the squared magnitude of their normalised correlation.
static inline void correlate_points(const preamble *self, const float *parts, float *scores, size_t count)
{
    float re[SCORE_RUN] = {0}, im[SCORE_RUN] = {0}, squares[SCORE_RUN] = {0};
    for (size_t j = 0; j < self->length; ++j) {
        const point wanted = self->items[j];
        for (size_t i = 0; i < count; ++i) {
            const point sample = point_at(parts[2 * (i + j)], parts[2 * (i + j) + 1]);
            re[i] += __real__ turned_back(sample, wanted);
            im[i] += __imag__ turned_back(sample, wanted);
            squares[i] += energy(sample);
        }
    }
    for (size_t i = 0; i < count; ++i) {
        const float held = squares[i] + LEAST_ENERGY;
        scores[i] = (re[i] / held * re[i] + im[i] / held * im[i]) / self->energy;
    }
}

// Scores `count` places. Silence scores 0.
static inline void score_places(const preamble *self, const item *items, float *scores, size_t count)
{
    for (size_t done = 0; done < count; done += SCORE_RUN) {
        const size_t run = smaller(SCORE_RUN, count - done);
        if (IS_INTEGER(item))
            count_matches(self, items + done, scores + done, run);
        else if (IS_COMPLEX(item))
            correlate_points(self, (const float *)(items + done), scores + done, run);
        else
            correlate_levels(self, (const float *)(items + done), scores + done, run);
    }
}

// Gives the level between 0 and 1, at the gain and the offset of the preamble at `items`.
static inline double preamble_middle(const preamble *self, const item *items)
{
    if (IS_INTEGER(item))
        return 0.5;
    double sum = 0, products = 0;
    for (size_t i = 0; i < self->length; ++i) {
        const double level = (double)__real__ items[i] - __real__ items[0];
        sum += level;
        products += level * __real__ self->items[i];
    }
    return __real__ items[0] + sum / (double)self->length + products / self->energy * self->middle;
}

// Gives the factor that takes the gain and the phase of the preamble at `items` away.
static inline point preamble_correction(const preamble *self, const item *items)
{
    double _Complex sum = 0;
    for (size_t i = 0; i < self->length; ++i)
        sum += turned_back(items[i], self->items[i]);
    return (point)(self->energy / sum);
}
