// Reads a time in the way that the parameters `time_format` and `zone` say.
#pragma once

#include "../common/text/numbers.h"
#include "short_numbers.h"

#include <limits.h>
#include <time.h>

enum { table_longest_time = 128 };

typedef struct table_time_format {
    enum { table_any_time, table_epoch_time, table_formatted_time } kind;
    int exponent;                    // An epoch number counts 10^exponent nanoseconds.
    char format[table_longest_time]; // for strptime, without its %f
    char before_fraction[table_longest_time];
    bool has_fraction;
    int zone;
} table_time_format;

// Neighbouring rows of a log mostly have one minute, and often one time.
typedef struct table_last_time {
    char text[table_longest_time]; // that strptime has read
    int64_t time;

    char minute[sizeof "2024-05-01T12:30"], zone[16]; // what stood before and after the seconds of ISO 8601
    size_t zone_size;
    int64_t minute_time;
} table_last_time;

static inline danbi_status table_open_time_format(const kernel *k, table_time_format *self)
{
    const char *format = k->params.time_format, *zone = k->params.zone;
    if (!danbi_parse_zone(zone, zone + strlen(zone), &self->zone))
        return danbi_fail(k, "`zone` is \"%s\", which is neither \"UTC\" nor an offset such as \"+02:00\"",
                          zone);
    const char *const units[] = {"ns", "us", "ms", "s"};
    for (int i = 0; i < 4; ++i)
        if (strcmp(format, units[i]) == 0)
            *self = (table_time_format){.kind = table_epoch_time, .exponent = 3 * i};
    if (self->kind == table_epoch_time || strcmp(format, "auto") == 0)
        return DANBI_OK;
    if (!strchr(format, '%') || strlen(format) >= sizeof self->format)
        return danbi_fail(
            k, "`time_format` is \"auto\", \"s\", \"ms\", \"us\", \"ns\", or a short format such as "
               "\"%%d.%%m.%%Y %%H:%%M\"");
    if (strstr(format, "%Z"))
        return danbi_fail(
            k, "%%Z in `time_format` would pass over the zone's name; write the name itself, and set "
               "`zone` to its offset");
    const char *fraction = strstr(format, "%f");
    memcpy(self->before_fraction, format, fraction ? (size_t)(fraction - format) : strlen(format));
    snprintf(self->format, sizeof self->format, "%s%s", self->before_fraction, fraction ? fraction + 2 : "");
    self->has_fraction = fraction;
    self->kind = table_formatted_time;
    return DANBI_OK;
}

// strptime knows no fraction, so that is taken out of the text first.
static inline bool table_read_formatted_time(const table_time_format *self, const char *format,
                                             table_span cell, int64_t *time)
{
    char text[table_longest_time];
    snprintf(text, sizeof text, "%.*s", (int)cell.size, cell.start);
    int nanoseconds = 0;
    if (self->has_fraction) {
        char *fraction = strptime(text, self->before_fraction, &(struct tm){0});
        const char *rest = fraction;
        if (!fraction || !danbi_take_fraction(&rest, text + cell.size, &nanoseconds))
            return false;
        memmove(fraction, rest, strlen(rest) + 1);
    }
    struct tm parts = {.tm_year = 70, .tm_mday = 1, .tm_gmtoff = self->zone};
    const char *at = strptime(text, format, &parts);
    const danbi_date date = {parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                             parts.tm_min,         parts.tm_sec,     nanoseconds,   (int)parts.tm_gmtoff};
    return at && !*at && danbi_time_of_date(&date, time);
}

// Only one unit puts a number between the years 1985 and 2128. Gives -1 if none does.
static inline int table_guess_exponent(double number)
{
    for (int exponent = 9; exponent >= 0; exponent -= 3)
        if (number * (double)table_tens[exponent] >= 5e17 && number * (double)table_tens[exponent] < 5e18)
            return exponent;
    return -1;
}

static inline bool table_read_epoch_time(const table_time_format *self, table_span cell, int64_t *time)
{
    table_decimal number;
    if (table_read_short_number(cell, '.', &number) && !number.is_negative) {
        const int exponent =
            self->kind == table_epoch_time
                ? self->exponent
                : table_guess_exponent((double)number.digits / (double)table_tens[number.decimals]);
        if (exponent >= (int)number.decimals)
            return !__builtin_mul_overflow(number.digits, table_tens[exponent - number.decimals], time);
    }
    char text[table_longest_time];
    snprintf(text, sizeof text, "%.*s", (int)cell.size, cell.start);
    if (strchr(text, ','))
        *strchr(text, ',') = '.';
    if (!io_is_plain_number(text))
        return false;
    const long double real = strtold(text, NULL); // which holds all 64 bits of a time
    const int exponent = self->kind == table_epoch_time ? self->exponent : table_guess_exponent((double)real);
    if (exponent < 0 || !(fabsl(real * table_tens[exponent]) < 9.2e18L))
        return false;
    *time = llroundl(real * table_tens[exponent]);
    return true;
}

static inline bool table_read_other_time(const table_time_format *self, table_last_time *last,
                                         table_span cell, int64_t *time)
{
    if (cell.size == 0 || cell.size >= table_longest_time)
        return false;
    if (last->text[cell.size] == '\0' && memcmp(last->text, cell.start, cell.size) == 0) {
        *time = last->time;
        return true;
    }
    if (self->kind != table_formatted_time && !memchr(cell.start, '/', cell.size))
        return table_read_epoch_time(self, cell, time);
    // Web servers write their time in one way, which no other can be taken for.
    const char *const server = *cell.start == '[' ? "[%d/%b/%Y:%T %z]" : "%d/%b/%Y:%T %z";
    if (self->kind == table_epoch_time ||
        !table_read_formatted_time(self, self->kind == table_any_time ? server : self->format, cell, time))
        return false;
    memcpy(last->text, cell.start, cell.size);
    last->text[cell.size] = '\0';
    last->time = *time;
    return true;
}

// Takes the seconds and their fraction, which follow the minute.
static inline bool table_take_seconds(const char **at, const char *end, int64_t *nanoseconds)
{
    danbi_date date = {0};
    const bool is_valid = danbi_take_seconds(at, end, &date) && date.second < 60;
    *nanoseconds = (int64_t)date.second * danbi_second + date.nanosecond;
    return is_valid;
}

__attribute__((noinline)) static bool
table_read_new_time(const table_time_format *self, table_last_time *last, table_span cell, int64_t *time)
{
    const char *const end = cell.start + cell.size;
    if (self->kind != table_any_time || !danbi_parse_time(cell.start, end, self->zone, time))
        return table_read_other_time(self, last, cell, time);
    if (cell.size <= sizeof last->minute || cell.start[13] != ':' || cell.start[16] != ':' ||
        memcmp(cell.start + 11, "24", 2) == 0)
        return true;
    const char *zone = cell.start + sizeof last->minute;
    int64_t seconds;
    if (table_take_seconds(&zone, end, &seconds) && *time > DANBI_NO_TIME + seconds) {
        memcpy(last->minute, cell.start, sizeof last->minute);
        last->zone_size = end - zone;
        memcpy(last->zone, zone, last->zone_size);
        last->minute_time = *time - seconds;
    }
    return true;
}

static inline bool table_read_time(const table_time_format *self, table_last_time *last, table_span cell,
                                   int64_t *time)
{
    if (cell.size > sizeof last->minute && memcmp(cell.start, last->minute, sizeof last->minute) == 0) {
        const char *zone = cell.start + sizeof last->minute, *const end = cell.start + cell.size;
        int64_t seconds;
        bool is_alike = table_take_seconds(&zone, end, &seconds) && (size_t)(end - zone) == last->zone_size;
        for (size_t i = 0; is_alike && i < last->zone_size; ++i)
            is_alike = zone[i] == last->zone[i];
        if (is_alike && !__builtin_add_overflow(last->minute_time, seconds, time))
            return true;
    }
    return table_read_new_time(self, last, cell, time);
}
