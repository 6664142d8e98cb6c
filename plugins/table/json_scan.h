// Checks one line of JSON, as RFC 8259 defines it, and finds the wanted members where they lie. It also takes
// the NaN and Infinity that Python writes. A line ends in "\n", and is valid UTF-8.
#pragma once

#include "../common/text/bytes.h"
#include "bytes_at_once.h"
#include "columns.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

enum { table_deepest_json = 128, table_longest_member = 256 };

typedef enum table_json_kind {
    table_no_json,
    table_plain_json, // a string with no escape, without its quotes, or any other value as it is written
    table_escaped_json,
    table_null_json,
} table_json_kind;

typedef struct table_json_value {
    table_span text;
    table_json_kind kind;
} table_json_value;

typedef struct table_json_line {
    const table_span *wanted; // `field_count` names, such as "request.path" or "taps[2]"
    table_json_value values[field_count];
    io_cells *all_names; // NULL, or gets the name of every member
    char path[table_longest_member];
    const char *fault, *fault_at;
    const char *block; // 64 bytes, with a bit in `marks` for each that a string cannot simply hold
    uint64_t marks;
} table_json_line;

// The functions that take something give the text after it, or NULL once they have called this.
static inline const char *table_fail_json(table_json_line *self, const char *at, const char *fault)
{
    self->fault = *at == '\n' ? "the line ends too early" : fault;
    self->fault_at = at;
    return NULL;
}

static inline const char *table_after_json_blanks(const char *at)
{
    while ((unsigned char)*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r'))
        ++at;
    return at;
}

// The code of the escape \uXXXX at `at`, or -1.
static inline int32_t table_json_code(const char *at)
{
    if (at[0] != '\\' || at[1] != 'u')
        return -1;
    int32_t code = 0;
    for (int i = 2; i < 6; ++i) {
        const int letter = at[i] | 0x20;
        if (!io_is_digit(at[i]) && (letter < 'a' || letter > 'f'))
            return -1;
        code = code * 16 + (io_is_digit(at[i]) ? at[i] - '0' : letter - 'a' + 10);
    }
    return code;
}

static const char table_json_escapes[] = "\"\\/bfnrt", table_json_escaped[] = "\"\\/\b\f\n\r\t";

// Finds the next quote, backslash or control character. One look at 64 bytes serves several strings.
static inline const char *table_end_of_plain_text(table_json_line *self, const char *at)
{
    for (;; at = self->block + 64) {
        if ((uintptr_t)at - (uintptr_t)self->block >= 64) {
            uint64_t marks = 0;
            for (int i = 0; i < 64; i += table_at_once) {
                const table_vector bytes = table_load(at + i);
                marks |= table_bits_of((table_matches)((bytes == '"') | (bytes == '\\') | (bytes < ' ')))
                         << i;
            }
            self->block = at;
            self->marks = marks;
        }
        const uint64_t ahead = self->marks >> (at - self->block);
        if (ahead)
            return at + __builtin_ctzll(ahead);
    }
}

// `at` follows the opening quote.
static inline const char *table_take_json_string(table_json_line *self, const char *at, table_json_kind *kind)
{
    *kind = table_plain_json;
    for (;;) {
        at = table_end_of_plain_text(self, at);
        if (*at == '"')
            return at + 1;
        if (*at != '\\')
            return table_fail_json(self, at, "a string holds a control character");
        if (!strchr(table_json_escapes, at[1]) && table_json_code(at) < 0)
            return table_fail_json(self, at, "a string holds an unknown escape");
        *kind = table_escaped_json;
        at += 2;
    }
}

// Writes a valid string without its escapes, which makes it no longer. Gives the size, or SIZE_MAX if it
// holds a zero or half of a surrogate pair, which no text can.
static inline size_t table_unescape(char *text, table_span string)
{
    size_t size = 0;
    for (const char *at = string.start; at < string.start + string.size; ++at) {
        if (*at != '\\' || at[1] != 'u') {
            text[size++] = *at == '\\'
                               ? table_json_escaped[strchr(table_json_escapes, *++at) - table_json_escapes]
                               : *at;
            continue;
        }
        int32_t code = table_json_code(at);
        if (U16_IS_LEAD(code) && U16_IS_TRAIL(table_json_code(at + 6))) {
            at += 6;
            code = U16_GET_SUPPLEMENTARY(code, table_json_code(at));
        }
        if (code == 0 || U_IS_SURROGATE(code))
            return SIZE_MAX;
        U8_APPEND_UNSAFE(text, size, code);
        at += 5;
    }
    return size;
}

static inline const char *table_take_json_word(table_json_line *self, const char *at)
{
    const char *digits = at + (*at == '-'), *end = *digits == '0' ? digits + 1 : io_after_digits(digits);
    if (end == digits) {
        static const char *const words[] = {"true", "false", "null", "NaN", "Infinity", "-Infinity"};
        for (size_t i = 0; i < TABLE_COUNT(words); ++i)
            if (*at == *words[i] && strncmp(at, words[i], strlen(words[i])) == 0)
                return at + strlen(words[i]);
        return table_fail_json(self, at, "a value is missing");
    }
    if (*end == '.' && io_is_digit(end[1]))
        end = io_after_digits(end + 1);
    const char *exponent = end + 1 + (end[1] == '-' || end[1] == '+');
    return (*end | 0x20) == 'e' && io_is_digit(*exponent) ? io_after_digits(exponent) : end;
}

// Writes a member's name after the `outer` bytes of the path. One that does not fit fills the path, and so is
// longer than any that is wanted. The `key` of an array's element starts at NULL.
static table_span table_name_json_member(table_json_line *self, size_t outer, int depth, table_span key,
                                         size_t index)
{
    const table_span full = {self->path, sizeof self->path};
    char *at = self->path + outer;
    if (outer + (key.start ? key.size + 1 : 24) >= sizeof self->path)
        return full;
    if (key.start && depth > 0)
        *at++ = '.';
    const size_t size = key.start ? table_unescape(at, key) : (size_t)sprintf(at, "[%zu]", index);
    return size == SIZE_MAX ? full : (table_span){self->path, at - self->path + size};
}

// Whether a wanted member lies inside the one that the path names.
static inline bool table_wants_inside(const table_json_line *self, size_t size)
{
    bool wants = self->all_names;
    for (size_t i = 0; i < field_count; ++i)
        wants |= self->wanted[i].size > size && memcmp(self->wanted[i].start, self->path, size) == 0;
    return wants && size < sizeof self->path;
}

static const char *table_take_json_members(table_json_line *self, const char *at, size_t outer, int depth);

static inline const char *table_take_json_value(table_json_line *self, const char *at, table_span name,
                                                int depth)
{
    const bool is_string = *at == '"';
    const char *const start = at + is_string;
    table_json_kind kind = *at == 'n' ? table_null_json : table_plain_json;
    if (is_string) {
        at = table_take_json_string(self, start, &kind);
    } else if (*at == '{' || *at == '[') {
        const size_t size = smaller(name.size, sizeof self->path);
        memmove(self->path, name.start, size);
        at = table_take_json_members(self, at, table_wants_inside(self, size) ? size : sizeof self->path,
                                     depth + 1);
    } else {
        at = table_take_json_word(self, at);
    }
    if (!at)
        return NULL;
    for (size_t i = 0; i < field_count; ++i)
        if (name.size == self->wanted[i].size && memcmp(name.start, self->wanted[i].start, name.size) == 0)
            self->values[i] = (table_json_value){{start, at - is_string - start}, kind};
    if (self->all_names && name.size < sizeof self->path && !table_add_name(self->all_names, name))
        return table_fail_json(self, start, "out of memory");
    return at;
}

// Takes an object or an array, whose name is the first `outer` bytes of the path.
static const char *table_take_json_members(table_json_line *self, const char *at, size_t outer, int depth)
{
    if (depth == table_deepest_json)
        return table_fail_json(self, at, "values are nested too deep");
    const bool is_object = *at == '{';
    const char closer = is_object ? '}' : ']';
    at = table_after_json_blanks(at + 1);
    if (*at == closer)
        return at + 1;
    for (size_t index = 0;; ++index) {
        table_span name = {0};
        table_json_kind kind = table_no_json;
        if (is_object) {
            name.start = at + 1;
            at = *at == '"' ? table_take_json_string(self, at + 1, &kind)
                            : table_fail_json(self, at, "a name in double quotes is missing");
            if (!at)
                return NULL;
            name.size = at - 1 - name.start;
            at = table_after_json_blanks(at);
            if (*at != ':')
                return table_fail_json(self, at, "a colon is missing");
            at = table_after_json_blanks(at + 1);
        }
        if (depth > 0 || kind != table_plain_json)
            name = table_name_json_member(self, outer, depth, name, index);
        at = table_take_json_value(self, at, name, depth);
        if (!at)
            return NULL;
        at = table_after_json_blanks(at);
        if (*at != ',')
            return *at == closer ? at + 1 : table_fail_json(self, at, "a comma is missing");
        at = table_after_json_blanks(at + 1);
    }
}

// Gives the line's end, or NULL. `line` follows the blanks at its start.
static inline const char *table_take_json_line(table_json_line *self, const char *line)
{
    for (size_t i = 0; i < field_count; ++i)
        self->values[i].kind = table_no_json;
    const char *end = *line == '{' ? table_take_json_members(self, line, 0, 0)
                                   : table_fail_json(self, line, "the line holds no object");
    if (!end)
        return NULL;
    end = table_after_json_blanks(end);
    return *end == '\n' ? end : table_fail_json(self, end, "more follows the object");
}
