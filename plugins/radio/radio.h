// Opens and tunes the radio of a kernel. The kernel's file first names its struct `kernel`.
#pragma once

#include "../common/device.h"
#include "soapy.h"

#include <SoapySDR/Formats.h>

typedef struct radio {
    // Only `init` writes these.
    SoapySDRDevice *device;
    SoapySDRStream *stream;
    int direction;
    size_t channel;
    char name[256]; // Messages show this.
    SoapySDRRange *bands, gains;
    size_t band_count;
    double first_gain;
    bool offers_agc;

    bool is_streaming;
} radio;

static inline danbi_status fail_to_set(const kernel *k, const radio *self, const char *what)
{
    return danbi_fail(k, "cannot set the %s of %s: %s", what, self->name, SoapySDRDevice_lastError());
}

// Gives NULL, or why there is no device.
static inline const char *make_device(radio *self, const char *arguments)
{
    if (arguments[0]) {
        self->device = SoapySDRDevice_makeStrArgs(arguments);
        return self->device ? NULL : SoapySDRDevice_lastError();
    }
    size_t count = 0, first = 0;
    SoapySDRKwargs *found = SoapySDRDevice_enumerate(NULL, &count);
    while (first < count && is_sound_card(&found[first]))
        ++first;
    if (first < count)
        self->device = SoapySDRDevice_make(&found[first]);
    SoapySDRKwargsList_clear(found, count);
    return self->device     ? NULL
           : first == count ? "none is plugged in, or its SoapySDR driver is not installed"
                            : SoapySDRDevice_lastError();
}

static inline danbi_status check_frequency(const kernel *k, const radio *self)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < self->band_count; ++i) {
        if (k->params.frequency >= self->bands[i].minimum && k->params.frequency <= self->bands[i].maximum)
            return DANBI_OK;
        lowest = fmin(lowest, self->bands[i].minimum);
        highest = fmax(highest, self->bands[i].maximum);
    }
    if (self->band_count == 0)
        return DANBI_OK;
    return danbi_fail(k, "%s cannot reach a frequency of %.10g MHz; it tunes from %.10g to %.10g MHz%s",
                      self->name, k->params.frequency / 1e6, lowest / 1e6, highest / 1e6,
                      self->band_count > 1 ? ", with gaps" : "");
}

// A radio that has no gain to set states an empty range.
static inline double nearest_gain(const radio *self, double gain)
{
    return self->gains.minimum < self->gains.maximum
               ? fmin(fmax(gain, self->gains.minimum), self->gains.maximum)
               : gain;
}

// A gain that was out of range from the start has drawn its warning, and does not stand in the way of tuning.
static inline danbi_status check_tuning(const kernel *k, const radio *self, bool is_automatic)
{
    if (is_automatic && !self->offers_agc)
        return danbi_fail(k, "%s has no automatic gain control", self->name);
    if (k->params.gain != self->first_gain && nearest_gain(self, k->params.gain) != k->params.gain)
        return danbi_fail(k, "%s has no gain of %g dB; it goes from %g to %g dB", self->name, k->params.gain,
                          self->gains.minimum, self->gains.maximum);
    return check_frequency(k, self);
}

// Both give 0 if they succeed.
static inline int set_frequency(const kernel *k, const radio *self)
{
    return SoapySDRDevice_setFrequency(self->device, self->direction, self->channel, k->params.frequency,
                                       NULL);
}

static inline int set_gain(const kernel *k, const radio *self, bool is_automatic)
{
    if (self->offers_agc &&
        SoapySDRDevice_setGainMode(self->device, self->direction, self->channel, is_automatic) != 0)
        return -1;
    return is_automatic ? 0
                        : SoapySDRDevice_setGain(self->device, self->direction, self->channel,
                                                 nearest_gain(self, k->params.gain));
}

// The stream is described before the radio is opened, so a radio that takes another rate would make that a
// lie.
static inline danbi_status set_sample_rate(const kernel *k, const radio *self)
{
    const double wanted = k->params.sample_rate;
    if (SoapySDRDevice_setSampleRate(self->device, self->direction, self->channel, wanted) != 0)
        return fail_to_set(k, self, "sample rate");
    const double actual = SoapySDRDevice_getSampleRate(self->device, self->direction, self->channel);
    if (fabs(actual - wanted) > wanted * 1e-5)
        return danbi_fail(k, "%s has no sample rate of %.10g; it offers %.10g instead", self->name, wanted,
                          actual);
    danbi_set_pace(k, wanted);
    return DANBI_OK;
}

// The RTL-SDR's driver would deliver a twentieth of a second at a time. It counts two bytes for a sample.
static inline SoapySDRKwargs stream_arguments(const kernel *k, const radio *self)
{
    enum { granule = 16384 };
    SoapySDRKwargs arguments = {0};
    size_t count = 0;
    SoapySDRArgInfo *known =
        SoapySDRDevice_getStreamArgsInfo(self->device, self->direction, self->channel, &count);
    for (size_t i = 0; i < count; ++i)
        if (strcmp(known[i].key, "bufflen") == 0) {
            const size_t granules = 2 * frames_in(period_seconds(k), k->params.sample_rate) / granule;
            char text[24];
            snprintf(text, sizeof text, "%zu", (granules > 0 ? granules : 1) * granule);
            SoapySDRKwargs_set(&arguments, "bufflen", text);
        }
    SoapySDRArgInfoList_clear(known, count);
    return arguments;
}

static inline danbi_status configure_radio(const kernel *k, radio *self, bool is_automatic)
{
    SoapySDRDevice *device = self->device;
    const size_t channels = SoapySDRDevice_getNumChannels(device, self->direction);
    if (self->channel >= channels)
        return danbi_fail(k, "%s has no channel %zu to %s on; it has %zu, counted from 0", self->name,
                          self->channel, self->direction == SOAPY_SDR_RX ? "receive" : "transmit", channels);
    if (k->params.antenna[0] &&
        SoapySDRDevice_setAntenna(device, self->direction, self->channel, k->params.antenna) != 0)
        return fail_to_set(k, self, "antenna");
    if (set_sample_rate(k, self) != DANBI_OK)
        return DANBI_FAILED;
    if (k->params.bandwidth > 0 &&
        SoapySDRDevice_setBandwidth(device, self->direction, self->channel, k->params.bandwidth) != 0)
        return fail_to_set(k, self, "bandwidth");
    self->bands = SoapySDRDevice_getFrequencyRange(device, self->direction, self->channel, &self->band_count);
    self->gains = SoapySDRDevice_getGainRange(device, self->direction, self->channel);
    self->first_gain = k->params.gain;
    self->offers_agc = SoapySDRDevice_hasGainMode(device, self->direction, self->channel);
    if (check_tuning(k, self, is_automatic) != DANBI_OK)
        return DANBI_FAILED;
    if (set_frequency(k, self) != 0)
        return fail_to_set(k, self, "frequency");
    if (!is_automatic && nearest_gain(self, k->params.gain) != k->params.gain)
        danbi_warn(k, "%s has no gain of %g dB, and takes %g dB", self->name, k->params.gain,
                   nearest_gain(self, k->params.gain));
    if (set_gain(k, self, is_automatic) != 0)
        return fail_to_set(k, self, "gain");

    SoapySDRKwargs arguments = stream_arguments(k, self);
    self->stream =
        SoapySDRDevice_setupStream(device, self->direction, SOAPY_SDR_CF32, &self->channel, 1, &arguments);
    SoapySDRKwargs_clear(&arguments);
    return self->stream ? DANBI_OK
                        : danbi_fail(k, "cannot stream with %s: %s", self->name, SoapySDRDevice_lastError());
}

// If it is given what happens `instead`, a radio that cannot be opened draws a warning and gives DANBI_DONE.
static inline danbi_status open_radio(const kernel *k, radio *self, int direction, const char *instead)
{
    quieten_drivers();
    self->direction = direction;
    self->channel = k->params.channel;
    const char *arguments = k->params.device;
    const char *fault = make_device(self, arguments);
    snprintf(self->name, sizeof self->name, arguments[0] ? "the radio \"%s\"" : "%s radio",
             arguments[0] ? arguments
             : fault      ? "a"
                          : "the");
    if (!fault)
        return DANBI_OK;
    if (!instead)
        return danbi_fail(k, "cannot open %s: %s; `danbi devices` lists those that are there", self->name,
                          fault);
    danbi_warn(k, "cannot open %s: %s; %s", self->name, fault, instead);
    return DANBI_DONE;
}

static inline void close_radio(const radio *self)
{
    if (self->is_streaming)
        SoapySDRDevice_deactivateStream(self->device, self->stream, 0, 0);
    if (self->stream)
        SoapySDRDevice_closeStream(self->device, self->stream);
    if (self->device)
        SoapySDRDevice_unmake(self->device);
    SoapySDR_free(self->bands);
}

// Gives 0, or SoapySDR's code for the error.
static inline int start_streaming(radio *self)
{
    const int result = SoapySDRDevice_activateStream(self->device, self->stream, 0, 0, 0);
    self->is_streaming = result == 0;
    return result;
}

// Words a stream call's error. It must follow on the same thread, which holds the driver's own words.
static inline const char *word_loss(const radio *self, int result, char message[message_size])
{
    const char *words = SoapySDRDevice_lastStatus() != 0 ? SoapySDRDevice_lastError() : "";
    snprintf(message, message_size, "%s has failed or was unplugged: %s", self->name,
             words[0] ? words : SoapySDR_errToStr(result));
    return message;
}

static inline danbi_status retune(const kernel *k, const kernel *old, const radio *self, bool was_automatic,
                                  bool is_automatic)
{
    const bool has_new_gain = k->params.gain != old->params.gain || is_automatic != was_automatic;
    if ((k->params.frequency != old->params.frequency && set_frequency(k, self) != 0) ||
        (has_new_gain && set_gain(k, self, is_automatic) != 0))
        return danbi_fail_draining(k, "cannot tune %s: %s", self->name, SoapySDRDevice_lastError());
    return DANBI_OK;
}
