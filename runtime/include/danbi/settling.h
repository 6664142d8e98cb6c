// Generated wiring calls these in its settle functions and its arithmetic. They apply the rules that
// `danbi check` applies, and report in its words. The terms of <danbi/program.h> hold for them too.
#ifndef DANBI_SETTLING_H
#define DANBI_SETTLING_H

#include <danbi/program.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- The functions of "$( )" ----

// Those of one number ignore `b`. A result that is not finite, or that no int64_t holds, is a fault.
double danbi_real_function(danbi_graph *graph, const char *name, double a, double b);
int64_t danbi_integer_function(danbi_graph *graph, const char *name, int64_t a, int64_t b);
int64_t danbi_rounding_function(danbi_graph *graph, const char *name, double a);

// ---- Inputs ----

typedef enum danbi_property {
    DANBI_SAMPLE_RATE,
    DANBI_CHANNELS,
    DANBI_CENTRE_FREQUENCY,
    DANBI_WIDTH,
    DANBI_HEIGHT,
} danbi_property;

// Unknown channels are 1, and any other unknown property is a fault. `port` names the input in messages.
bool danbi_knows(danbi_graph *graph, size_t input, danbi_property property);
double danbi_fact(danbi_graph *graph, size_t input, const char *port, danbi_property property);

// These values were typed, and a 0 was not.
typedef struct danbi_typed {
    double sample_rate, channels, centre_frequency, width, height;
} danbi_typed;

// Replaces what the kernel sees of an input. A contradiction draws a warning that names `source`, unless that
// is empty.
void danbi_claim(danbi_graph *graph, size_t input, const char *port, const char *source, danbi_typed typed);

typedef struct danbi_combined {
    size_t input;
    const char *port;
    size_t pop; // Only the ratios among the inputs matter.
} danbi_combined;

// The inputs take from each other what they do not know. A contradiction is a fault, or else a warning.
void danbi_agree(danbi_graph *graph, const danbi_combined *inputs, size_t count, bool only_warns);
void danbi_limit_channels(danbi_graph *graph, size_t input, const char *port, size_t most, bool only_warns);

// Refuses a parameter that stands for this frequency in cycles an item, if that is above 0.5.
void danbi_limit_frequency(danbi_graph *graph, const char *param, double value, double frequency);

// ---- Outputs ----

// Describes an output that has no `like`, unless an earlier call has found out something about it.
void danbi_carry(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push);

// Describes an output that is `like` the input.
void danbi_take_after(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push);

// Both take 0 for unknown. danbi_reframe sets the channels, and keeps the items a second.
void danbi_set_fact(danbi_graph *graph, size_t output, danbi_property property, double value);
void danbi_reframe(danbi_graph *graph, size_t output, size_t channels);

// The first notes that the output is a part of the input. The second gives the output the description that
// the input was dealt from, if these rates undo that.
void danbi_deal(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push);
void danbi_gather(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push);

#ifdef __cplusplus
}
#endif

#endif
