// Writes the strings of JSON, and the text that stands between a record's values.
#pragma once

#include "columns.h"

// `text` is valid UTF-8. False if there is no memory.
static inline bool table_add_json_string(io_bytes *line, table_span text)
{
    if (!io_make_room(line, 6 * text.size + 2))
        return false;
    char *next = line->data + line->size;
    *next++ = '"';
    for (size_t i = 0; i < text.size; ++i) {
        const unsigned char byte = text.start[i];
        if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
            *next++ = '\\';
            *next++ = (char)(byte == '\n' ? 'n' : byte == '\t' ? 't' : byte);
        } else if (byte < ' ' || byte == 0x7f) {
            next += sprintf(next, "\\u%04x", byte);
        } else {
            *next++ = (char)byte;
        }
    }
    *next++ = '"';
    line->size = next - line->data;
    return true;
}

// Writes what leads from the value of the field `from` to that of `to`, such as `},"taps":[` from "at.y" to
// "taps[0]". An empty name stands for the line's start or end.
static inline bool table_add_json_joint(io_bytes *text, const char *from, const char *to)
{
    // Both lie inside the objects and arrays that the first `shared` characters open.
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; ++i)
        shared = from[i] == '.' || from[i] == '[' ? i + 1 : shared;
    bool has_memory = true;
    for (size_t i = strlen(from); i-- > shared;)
        if (from[i] == '.' || from[i] == '[')
            has_memory &= io_append(text, from[i] == '.' ? "}" : "]", 1);
    has_memory &= io_append(text, !*from ? "{" : !*to ? "}" : ",", 1);
    for (const char *part = to + shared; *part;) {
        const size_t size = strcspn(part, ".[");
        if (!io_is_digit(*part))
            has_memory &= table_add_json_string(text, (table_span){part, size}) && io_append(text, ":", 1);
        part += size;
        if (*part)
            has_memory &= io_append(text, *part++ == '.' ? "{" : "[", 1);
    }
    return has_memory;
}
