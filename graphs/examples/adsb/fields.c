// Spells out the fields of each Mode S message as a line of JSON. Bits count from 1, as in the standard.
#include "fields.gen.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_BYTES = 7, LONG_BYTES = 14, LONGEST_LINE = 512 };
enum { ALL_CALL_REPLY = 11, EXTENDED_SQUITTER = 17, SQUITTER_WITHOUT_TRANSPONDER = 18 };

typedef struct {
    uint8_t bytes[LONG_BYTES];
    char line[LONGEST_LINE];
    size_t length;
} message;

static int field(const message *self, int first, int count)
{
    int value = 0;
    for (int bit = first - 1; bit < first - 1 + count; ++bit)
        value = value << 1 | (self->bytes[bit / 8] >> (7 - bit % 8) & 1);
    return value;
}

__attribute__((format(printf, 2, 3))) static void add(message *self, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    self->length += vsnprintf(self->line + self->length, LONGEST_LINE - self->length, format, values);
    va_end(values);
}

// Prints by way of integers, since a host program's locale may have another decimal mark.
static void add_real(message *self, const char *name, double value, int decimals)
{
    const long scale = lround(pow(10, decimals)), scaled = lround(fabs(value) * (double)scale);
    add(self, ",\"%s\":%s%ld.%0*ld", name, value < 0 ? "-" : "", scaled / scale, decimals, scaled % scale);
}

static void add_call_sign(message *self)
{
    char text[8];
    int length = 0;
    for (int i = 0; i < 8; ++i) {
        const int code = field(self, 41 + 6 * i, 6);
        const bool is_letter = code >= 1 && code <= 26,
                   is_plain = code == ' ' || (code >= '0' && code <= '9');
        text[i] = (char)(is_letter ? 'A' + code - 1 : is_plain ? code : '?');
        length = code == ' ' ? length : i + 1;
    }
    add(self, ",\"callsign\":\"%.*s\"", length, text);
}

// Gives the number whose Gray code is in these bits of the message.
static int gray_field(const message *self, const int *bits, int count)
{
    int value = 0;
    for (int i = 0; i < count; ++i)
        value = value << 1 | ((value & 1) ^ field(self, bits[i], 1));
    return value;
}

// An altitude counts steps of 25 feet, or else of 500 and 100 feet in Gillham's code.
static void add_altitude(message *self, const char *name)
{
    if (field(self, 48, 1)) {
        add(self, ",\"%s\":%d", name, 25 * (field(self, 41, 7) << 4 | field(self, 49, 4)) - 1000);
        return;
    }
    const int coarse = gray_field(self, (const int[]){50, 52, 42, 44, 46, 47, 49, 51}, 8);
    const int code = gray_field(self, (const int[]){41, 43, 45}, 3), fine = code == 7 ? 5 : code;
    if (code != 0 && code != 5 && code != 6)
        add(self, ",\"%s\":%d", name, 500 * coarse + 100 * (coarse % 2 ? 6 - fine : fine) - 1300);
}

// Gives the number of zones of longitude round the earth at this latitude.
static int zones_at(double latitude)
{
    const double cosine = 1 - (1 - cos(M_PI / 30)) / pow(cos(latitude * M_PI / 180), 2);
    return cosine < -1 ? 1 : (int)fmin(2 * M_PI / acos(cosine), 59);
}

// A message gives only a place within a zone. This takes the zone that puts it nearest to the reference.
static double nearest_place(double reference, double zone, int code)
{
    const double share = code * 0x1p-17;
    return zone * (round(reference / zone - share) + share);
}

// The zones of a position on the ground divide 90 degrees, and those of one in the air 360.
static void add_position(const fields_kernel *k, message *self, double degrees)
{
    const int odd = field(self, 54, 1), north = field(self, 55, 17), east = field(self, 72, 17);
    add(self, ",\"cpr_odd\":%s,\"cpr_latitude\":%d,\"cpr_longitude\":%d", odd ? "true" : "false", north,
        east);
    if (k->params.near_count == 0)
        return;
    const double latitude = nearest_place(k->params.near[0], degrees / (60 - odd), north);
    const double longitude =
        nearest_place(k->params.near[1], degrees / fmax(zones_at(latitude) - odd, 1), east);
    add_real(self, "latitude", latitude, 5);
    add_real(self, "longitude", remainder(longitude, 360), 5);
}

// The movement's code counts ever larger steps of knots.
static void add_ground_movement(message *self)
{
    static const struct {
        int code;
        double knots, step;
    } ranges[] = {{109, 100, 5}, {94, 70, 2}, {39, 15, 1}, {13, 2, 0.5}, {9, 1, 0.25}, {1, 0, 0.125}};
    const int code = field(self, 38, 7);
    size_t range = 0;
    while (code > 0 && code < ranges[range].code)
        ++range;
    if (code > 0 && code <= 124)
        add_real(self, "speed", ranges[range].knots + (code - ranges[range].code) * ranges[range].step, 1);
    if (field(self, 45, 1))
        add_real(self, "track", field(self, 46, 7) * 360.0 / 128, 1);
}

// Such a field has a sign bit, and then 1 more than its magnitude, or 0 if it is not known.
static int signed_field(const message *self, int sign, int count)
{
    return (field(self, sign, 1) ? -1 : 1) * (field(self, sign + 1, count) - 1);
}

static void add_velocity(message *self)
{
    const int kind = field(self, 38, 3), unit = kind % 2 ? 1 : 4; // The even kinds are supersonic.
    if (kind < 1 || kind > 4)
        return;
    if (kind <= 2 && field(self, 47, 10) && field(self, 58, 10)) {
        const double east = unit * signed_field(self, 46, 10), north = unit * signed_field(self, 57, 10);
        add_real(self, "speed", hypot(east, north), 1);
        add_real(self, "track", fmod(atan2(east, north) * 180 / M_PI + 360, 360), 1);
    }
    if (kind > 2 && field(self, 46, 1))
        add_real(self, "heading", field(self, 47, 10) * 360.0 / 1024, 1);
    if (kind > 2 && field(self, 58, 10))
        add(self, ",\"%s_airspeed\":%d", field(self, 57, 1) ? "true" : "indicated",
            unit * (field(self, 58, 10) - 1));
    if (field(self, 70, 9))
        add(self, ",\"vertical_rate\":%d", 64 * signed_field(self, 69, 9));
}

static void add_squitter(const fields_kernel *k, message *self)
{
    const int type = field(self, 33, 5);
    add(self, ",\"type\":%d", type);
    if (type >= 1 && type <= 4) {
        add_call_sign(self);
    } else if (type >= 5 && type <= 8) {
        add_ground_movement(self);
        add_position(k, self, 90);
    } else if (type == 19) {
        add_velocity(self);
    } else if (type >= 9 && type <= 22) {
        add_altitude(self, type < 19 ? "altitude" : "gnss_altitude");
        add_position(k, self, 360);
    }
}

// False if it is no message with an address in the open. Silence, which is all zeros, passes the CRC too.
static bool spell_out(const fields_kernel *k, message *self, size_t size, uint64_t sample)
{
    const int format = field(self, 1, 5), control = field(self, 6, 3);
    if (format == ALL_CALL_REPLY)
        size = SHORT_BYTES; // With silence after it, it has passed as a long packet.
    else if ((format != EXTENDED_SQUITTER && format != SQUITTER_WITHOUT_TRANSPONDER) || size != LONG_BYTES)
        return false;
    add(self, "{\"sample\":%llu,\"hex\":\"", (unsigned long long)sample);
    for (size_t i = 0; i < size; ++i)
        add(self, "%02X", self->bytes[i]);
    add(self, "\",\"df\":%d,\"icao\":\"%06X\"", format, (unsigned)field(self, 9, 24));
    // The other kinds of format 18 lay their fields out differently.
    if (format == EXTENDED_SQUITTER ||
        (format == SQUITTER_WITHOUT_TRANSPONDER && control != 3 && control != 4 && control != 7))
        add_squitter(k, self);
    add(self, "}\n");
    return true;
}

danbi_status fields_init(fields_kernel *k)
{
    const double *near = k->params.near;
    if (k->params.near_count > 0 &&
        (k->params.near_count != 2 || !(fabs(near[0]) <= 90 && fabs(near[1]) <= 360)))
        return danbi_fail(k, "near must be a latitude and a longitude in degrees, such as 37.5,126.5");
    k->state = calloc(1, sizeof(uint64_t)); // This counts the packets of other formats.
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

danbi_status fields_fire(const fields_kernel *k)
{
    const uint32_t *size = danbi_reserve_pop(k->sizes, 1);
    const uint8_t *bytes = size ? danbi_reserve_pop(k->in, *size) : NULL;
    const uint64_t *sample = bytes ? danbi_reserve_pop(k->samples, 1) : NULL;
    if (!sample)
        return DANBI_DONE;
    message decoded = {0};
    memcpy(decoded.bytes, bytes, *size < LONG_BYTES ? *size : LONG_BYTES);
    if (!spell_out(k, &decoded, *size, *sample))
        ++*(uint64_t *)k->state;
    uint8_t *line = danbi_reserve_push(k->out, decoded.length);
    if (!line)
        return DANBI_DONE;
    memcpy(line, decoded.line, decoded.length);
    danbi_commit_push(k->out);
    danbi_commit_pop(k->sizes);
    danbi_commit_pop(k->in);
    danbi_commit_pop(k->samples);
    return DANBI_OK;
}

danbi_status fields_finish(const fields_kernel *k)
{
    const unsigned long long others = *(uint64_t *)k->state;
    free(k->state);
    if (others > 0)
        danbi_warn(k, "it left out %llu packets that passed the CRC, but were not of format 11, 17 or 18",
                   others);
    return DANBI_OK;
}
