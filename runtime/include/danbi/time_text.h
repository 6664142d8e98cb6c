// A record's field of type `time` is an int64_t: the nanoseconds since 1970 began in UTC, without leap
// seconds, as in NumPy's datetime64[ns]. These functions turn it into ISO 8601 text and back.
#ifndef DANBI_TIME_TEXT_H
#define DANBI_TIME_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

// A time that is missing, which NumPy calls NaT.
#define DANBI_NO_TIME INT64_MIN

enum { danbi_second = 1000000000, danbi_longest_time = 32 };

// What a calendar and a clock show. Months and days count from 1.
typedef struct danbi_date {
    int year, month, day, hour, minute, second, nanosecond;
    int zone; // The clock is this many seconds ahead of UTC.
} danbi_date;

// The days from 1970 to the start of a month, where the 13th is the next January. Years are counted from
// March, so that a leap day comes last.
static inline int danbi_days_before(int year, int month)
{
    const int years = year + 400 - (month < 3), months = month < 3 ? month + 9 : month - 3;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 865565;
}

// Gives false if there is no such date, or if it does not fit. All from 1678 to 2261 do.
static inline bool danbi_time_of_date(const danbi_date *date, int64_t *time)
{
    const bool is_midnight = date->hour == 24 && (date->minute | date->second | date->nanosecond) == 0;
    if (date->year < 1677 || date->year > 2262 || date->month < 1 || date->month > 12 || date->day < 1 ||
        (date->hour > 23 && !is_midnight) || date->minute > 59 || date->second > 60)
        return false;
    const int days = danbi_days_before(date->year, date->month) + date->day - 1;
    if (date->day > 28 && days >= danbi_days_before(date->year, date->month + 1))
        return false;
    const int64_t seconds =
        (int64_t)days * 86400 + (date->hour * 3600 + date->minute * 60 + date->second - date->zone);
    return !__builtin_add_overflow((__int128)seconds * danbi_second, date->nanosecond, time) &&
           *time != DANBI_NO_TIME;
}

// The functions that take something off a text move `*at` past it, and give false if it is not there.

static inline bool danbi_take_sign(const char **at, const char *end, char sign)
{
    const bool is_there = *at < end && **at == sign;
    *at += is_there;
    return is_there;
}

static inline bool danbi_take_digits(const char **at, const char *end, int least, int most, int *number)
{
    int count = 0;
    for (*number = 0; count < most && *at < end && **at >= '0' && **at <= '9'; ++count)
        *number = *number * 10 + (*(*at)++ - '0');
    return count >= least;
}

// Takes the digits after a decimal mark. Those past the ninth are dropped.
static inline bool danbi_take_fraction(const char **at, const char *end, int *nanoseconds)
{
    static const int scales[] = {0, 100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
    const char *const start = *at;
    danbi_take_digits(at, end, 1, 9, nanoseconds);
    *nanoseconds *= scales[*at - start];
    while (*at < end && **at >= '0' && **at <= '9')
        ++*at;
    return *at > start;
}

// Reads all of a zone: Z, UTC, GMT, or an offset such as +02:00, -0700 or +01, which may follow UTC or GMT.
static inline bool danbi_parse_zone(const char *at, const char *end, int *zone)
{
    *zone = 0;
    if (end - at == 1)
        return *at == 'Z' || *at == 'z';
    if (end - at >= 3 && (memcmp(at, "UTC", 3) == 0 || memcmp(at, "GMT", 3) == 0)) {
        at += 3;
        if (at == end)
            return true;
    }
    const bool is_behind = danbi_take_sign(&at, end, '-');
    int hours = 0, minutes = 0;
    if (!(is_behind || danbi_take_sign(&at, end, '+')) || !danbi_take_digits(&at, end, 2, 2, &hours))
        return false;
    if ((danbi_take_sign(&at, end, ':') || at < end) && !danbi_take_digits(&at, end, 2, 2, &minutes))
        return false;
    *zone = (is_behind ? -60 : 60) * (hours * 60 + minutes);
    return at == end && hours < 24 && minutes < 60;
}

static inline bool danbi_take_seconds(const char **at, const char *end, danbi_date *date)
{
    if (!danbi_take_digits(at, end, 2, 2, &date->second))
        return false;
    return !(danbi_take_sign(at, end, '.') || danbi_take_sign(at, end, ',')) ||
           danbi_take_fraction(at, end, &date->nanosecond);
}

// Takes 12:30, 12:30:05 or 12:30:05.25, or with `is_packed` the same without colons.
static inline bool danbi_take_clock(const char **at, const char *end, bool is_packed, danbi_date *date)
{
    if (!danbi_take_digits(at, end, is_packed ? 2 : 1, 2, &date->hour) ||
        !(is_packed || danbi_take_sign(at, end, ':')) || !danbi_take_digits(at, end, 2, 2, &date->minute))
        return false;
    if (!(is_packed ? *at < end && **at >= '0' && **at <= '9' : danbi_take_sign(at, end, ':')))
        return true;
    return danbi_take_seconds(at, end, date);
}

// Reads all of a text such as 2024-05-01, 2024/05/01 12:30, 2024-05-01T12:30:05.25+02:00 or 20240501T123005Z.
// One that names no zone is `zone` seconds ahead of UTC.
static inline bool danbi_parse_time(const char *at, const char *end, int zone, int64_t *time)
{
    danbi_date date = {0, 0, 0, 0, 0, 0, 0, zone};
    if (!danbi_take_digits(&at, end, 4, 4, &date.year) || at == end)
        return false;
    const char sign = *at;
    const bool is_packed = sign != '-' && sign != '/';
    at += !is_packed;
    if (!danbi_take_digits(&at, end, is_packed ? 2 : 1, 2, &date.month) ||
        !(is_packed || danbi_take_sign(&at, end, sign)) ||
        !danbi_take_digits(&at, end, is_packed ? 2 : 1, 2, &date.day))
        return false;
    if (at < end) {
        const char gap = *at++;
        if ((gap != 'T' && gap != 't' && gap != ' ') || !danbi_take_clock(&at, end, is_packed, &date))
            return false;
        if ((danbi_take_sign(&at, end, ' ') || at < end) && !danbi_parse_zone(at, end, &date.zone))
            return false;
    }
    return danbi_time_of_date(&date, time);
}

static inline char *danbi_put_digits(char *at, int number, int count, char after)
{
    for (int i = count; i-- > 0; number /= 10)
        at[i] = (char)('0' + number % 10);
    at[count] = after;
    return at + count + 1;
}

// Writes 2024-05-01T12:30:05Z, with 3, 6 or 9 more digits where the time needs them, and no zero after it.
// `text` has room for danbi_longest_time bytes. Gives the length.
static inline size_t danbi_format_time(char *text, int64_t time)
{
    const int64_t per_day = (int64_t)86400 * danbi_second;
    const int64_t in_day = time % per_day + (time % per_day < 0 ? per_day : 0);
    const int days = (int)(time / per_day) - (time % per_day < 0), seconds = (int)(in_day / danbi_second);
    int year = 1971 + days / 365, month = 12, fraction = (int)(in_day % danbi_second), digits = 9;
    while (danbi_days_before(year, 1) > days)
        --year;
    while (danbi_days_before(year, month) > days)
        --month;
    for (; digits > 0 && fraction % 1000 == 0; digits -= 3)
        fraction /= 1000;
    char *at = danbi_put_digits(text, year, 4, '-');
    at = danbi_put_digits(at, month, 2, '-');
    at = danbi_put_digits(at, days - danbi_days_before(year, month) + 1, 2, 'T');
    at = danbi_put_digits(at, seconds / 3600, 2, ':');
    at = danbi_put_digits(at, seconds / 60 % 60, 2, ':');
    at = danbi_put_digits(at, seconds % 60, 2, digits > 0 ? '.' : 'Z');
    return (size_t)((digits > 0 ? danbi_put_digits(at, fraction, digits, 'Z') : at) - text);
}

#endif
