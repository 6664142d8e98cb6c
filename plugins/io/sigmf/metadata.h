// Takes from a .sigmf-meta file what is needed to read its samples. The kernel's file first names its struct
// `kernel`.
#pragma once

#include "../../common/text/bytes.h"
#include "recording.h"

enum { sigmf_most_channels = 1 << 16 };

typedef struct sigmf_capture {
    uint64_t header, start; // Its header bytes and its samples start at these bytes of the data file.
    bool has_frequency;
    double frequency;
} sigmf_capture;

typedef struct sigmf_metadata {
    json_t *document; // This owns the strings.
    sigmf_datatype type;
    double sample_rate; // 0 if it is not stated
    uint64_t channels, trailing_bytes;
    uint64_t annotated_frames;    // The last annotation ends here.
    const char *dataset, *sha512; // Either may be NULL.
    sigmf_capture *captures;      // There is at least one.
    size_t capture_count;
    uint64_t lead; // This many bytes of samples come before the first capture's.
    char fault[256];
} sigmf_metadata;

// Keeps the first fault.
#define SIGMF_REFUSE(self, ...)                                                                              \
    ((self)->fault[0] ? (void)0 : (void)snprintf((self)->fault, sizeof(self)->fault, __VA_ARGS__))

// Gives NULL for a field that is missing or null, and also, with a fault, for one of another type.
static inline const json_t *sigmf_field(sigmf_metadata *self, const json_t *object, const char *key,
                                        json_type type)
{
    const json_t *value = json_object_get(object, key);
    if (!value || json_is_null(value))
        return NULL;
    if (json_typeof(value) == type)
        return value;
    SIGMF_REFUSE(self, "\"%s\" must be %s", key,
                 type == JSON_REAL     ? "a number"
                 : type == JSON_STRING ? "a string"
                 : type == JSON_ARRAY  ? "an array"
                                       : "an object");
    return NULL;
}

static inline uint64_t sigmf_count(sigmf_metadata *self, const json_t *object, const char *key,
                                   uint64_t otherwise)
{
    const json_t *value = sigmf_field(self, object, key, JSON_REAL);
    const double number = json_real_value(value);
    if (number < 0 || number > 0x1p63 || number != floor(number))
        SIGMF_REFUSE(self, "\"%s\" is %.12g, which is no count", key, number);
    return value && !self->fault[0] ? (uint64_t)number : otherwise;
}

static inline size_t sigmf_frame_size(const sigmf_metadata *self)
{
    return sigmf_sample_size(&self->type) * self->channels;
}

static inline void sigmf_take_global(sigmf_metadata *self, const json_t *global)
{
    const char *type = json_string_value(sigmf_field(self, global, "core:datatype", JSON_STRING));
    if (!type)
        SIGMF_REFUSE(self, "it has no \"global\" object with a \"core:datatype\"");
    else if (!sigmf_parse_datatype(&self->type, type))
        SIGMF_REFUSE(self, "\"core:datatype\" is \"%.20s\", but must be " SIGMF_DATATYPES, type);
    const json_t *rate = sigmf_field(self, global, "core:sample_rate", JSON_REAL);
    self->sample_rate = json_real_value(rate);
    if (self->sample_rate < 0)
        SIGMF_REFUSE(self, "\"core:sample_rate\" is negative");
    self->channels = sigmf_count(self, global, "core:num_channels", 1);
    if (self->channels < 1 || self->channels > sigmf_most_channels)
        SIGMF_REFUSE(self, "\"core:num_channels\" must be from 1 to %d", sigmf_most_channels);
    self->trailing_bytes = sigmf_count(self, global, "core:trailing_bytes", 0);
    self->sha512 = json_string_value(sigmf_field(self, global, "core:sha512", JSON_STRING));
    self->dataset = json_string_value(sigmf_field(self, global, "core:dataset", JSON_STRING));
    if (self->dataset && strchr(self->dataset, '/'))
        SIGMF_REFUSE(self, "\"core:dataset\" must name a file in the same folder");
    if (json_is_true(json_object_get(global, "core:metadata_only")))
        SIGMF_REFUSE(self, "\"core:metadata_only\" says that it comes without samples");
}

// A recording that is one part of a longer one may count its samples from the start of that, or from its own.
static inline uint64_t sigmf_first_index(sigmf_metadata *self, const json_t *global, const json_t *list)
{
    const uint64_t offset = sigmf_count(self, global, "core:offset", 0);
    return sigmf_count(self, json_array_get(list, 0), "core:sample_start", 0) >= offset ? offset : 0;
}

static inline void sigmf_take_captures(sigmf_metadata *self, const json_t *global, const json_t *list)
{
    self->capture_count = json_array_size(list) > 0 ? json_array_size(list) : 1;
    self->captures = calloc(self->capture_count, sizeof *self->captures);
    if (!self->captures)
        SIGMF_REFUSE(self, "%s", strerror(ENOMEM));
    uint64_t index = sigmf_first_index(self, global, list);
    unsigned __int128 place = 0;
    for (size_t i = 0; i < json_array_size(list) && !self->fault[0]; ++i) {
        const json_t *each = json_array_get(list, i);
        const uint64_t next = sigmf_count(self, each, "core:sample_start", 0);
        if (!json_is_object(each) || next < index)
            SIGMF_REFUSE(self, "its captures must be objects, in the order of \"core:sample_start\"");
        place += (unsigned __int128)(next - index) * sigmf_frame_size(self);
        index = next;
        const json_t *frequency = sigmf_field(self, each, "core:frequency", JSON_REAL);
        const uint64_t header = place;
        place += sigmf_count(self, each, "core:header_bytes", 0);
        if (place + self->trailing_bytes > INT64_MAX)
            SIGMF_REFUSE(self, "capture %zu starts beyond the end of any file", i + 1);
        self->captures[i] = (sigmf_capture){header, place, frequency != NULL, json_real_value(frequency)};
        self->lead = self->captures[0].header;
    }
}

static inline void sigmf_take_annotations(sigmf_metadata *self, const json_t *global, const json_t *list)
{
    const uint64_t first = sigmf_first_index(self, global, list);
    for (size_t i = 0; i < json_array_size(list); ++i) {
        const json_t *each = json_array_get(list, i);
        const double end = json_real_value(json_object_get(each, "core:sample_start")) +
                           json_real_value(json_object_get(each, "core:sample_count")) - (double)first;
        self->annotated_frames = u64_from_real(GREATER(end, (double)self->annotated_frames));
    }
}

static inline danbi_status sigmf_parse_metadata(const kernel *k, sigmf_metadata *self, const char *name,
                                                const io_bytes *text)
{
    const size_t mark = text->size >= 3 && memcmp(text->data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    locale_t earlier = io_enter_c_locale();
    self->document = json_loadb(text->data + mark, text->size - mark, JSON_DECODE_INT_AS_REAL, &error);
    io_leave_c_locale(earlier);
    if (!self->document)
        return danbi_fail(k, "%s, line %d: SigMF metadata must be JSON in UTF-8: %s", name, error.line,
                          error.text);
    const json_t *global = sigmf_field(self, self->document, "global", JSON_OBJECT);
    sigmf_take_global(self, global);
    sigmf_take_captures(self, global, sigmf_field(self, self->document, "captures", JSON_ARRAY));
    // Annotations say nothing of how to read the samples, so a faulty one is passed over.
    const bool is_readable = !self->fault[0];
    if (is_readable)
        sigmf_take_annotations(self, global, json_object_get(self->document, "annotations"));
    return is_readable ? DANBI_OK : danbi_fail(k, "cannot read %s: %s", name, self->fault);
}

static inline void sigmf_free_metadata(sigmf_metadata *self)
{
    json_decref(self->document);
    free(self->captures);
}
