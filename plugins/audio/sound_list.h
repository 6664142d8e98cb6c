// Lists the sound server's devices, and then ALSA's.
#pragma once

#include "../common/listing.h"
#include "alsa.h"
#include "pulse_server.h"

static inline void list_sink(pa_context *context, const pa_sink_info *sink, int is_end, void *k)
{
    (void)context;
    if (!is_end)
        push_device(k, sink->name, sink->description);
}

static inline void list_source(pa_context *context, const pa_source_info *source, int is_end, void *k)
{
    (void)context;
    if (!is_end)
        push_device(k, source->name, source->description);
}

static inline void list_server_devices(const kernel *k, bool plays)
{
    sound_stream stream = {0};
    pulse_server server = {0};
    if (connect_to_server(k, &server, &stream)) {
        pa_operation *asked = plays ? pa_context_get_sink_info_list(server.context, list_sink, (void *)k)
                                    : pa_context_get_source_info_list(server.context, list_source, (void *)k);
        const double since = monotonic_seconds();
        exchange_with_server(&server);
        while (asked && pa_operation_get_state(asked) == PA_OPERATION_RUNNING &&
               await_server(k, &server, since))
            continue;
        if (asked)
            pa_operation_unref(asked);
    }
    leave_server(&server);
}

// ALSA also names plugins that lead to no card, which nobody would choose from a list.
static inline void list_alsa_devices(const kernel *k, bool plays)
{
    void **hints;
    snd_lib_error_set_handler(ignore_alsa_message);
    if (snd_device_name_hint(-1, "pcm", &hints) < 0)
        return;
    for (void **hint = hints; *hint; ++hint) {
        char *name = snd_device_name_get_hint(*hint, "NAME"),
             *label = snd_device_name_get_hint(*hint, "DESC");
        char *direction = snd_device_name_get_hint(*hint, "IOID");
        if (name && strstr(name, "CARD=") &&
            (!direction || strcmp(direction, plays ? "Output" : "Input") == 0)) {
            char value[256];
            snprintf(value, sizeof value, ALSA_PREFIX "%s", name);
            push_device(k, value, label);
        }
        free(name);
        free(label);
        free(direction);
    }
    snd_device_name_free_hint(hints);
}

static inline danbi_status list_sound_devices(const kernel *k, bool plays)
{
    list_server_devices(k, plays);
    list_alsa_devices(k, plays);
    return DANBI_DONE;
}
