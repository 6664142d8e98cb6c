// Generated wiring tells the runtime through this header which names a run can set, and how a kernel's values
// follow from them. The terms of <danbi/program.h> hold for these calls too.
#ifndef DANBI_TUNABLES_H
#define DANBI_TUNABLES_H

#include <danbi/program.h>

#ifdef __cplusplus
extern "C" {
#endif

// A name that is live, or has bounds, or that a user may take for live. Values are written as for --param.
// Lists end with NULL, and any pointer but the first two may be NULL.
typedef struct danbi_tunable {
    const char *name, *type; // These are as in danbi_param_info.
    const char *fixed_by;    // This says why it is not live, such as "it sets pop of 'low.in'".
    const char *min, *max;
    const char *const *choices;
    bool keeps_length; // It is an array whose length cannot change.

    // A derived one is not among the program's params, and gets its value from an alias call. Once a run has
    // set it, it keeps that value until the run sets one of those that it `follows`.
    bool is_derived;
    const char *const *follows;
} danbi_tunable;

// Each gives the value that the run has set for the derived tunable, or else `value`, within its bounds.
int64_t danbi_alias_i64(danbi_graph *graph, const char *name, int64_t value);
double danbi_alias_f64(danbi_graph *graph, const char *name, double value);
bool danbi_alias_bool(danbi_graph *graph, const char *name, bool value);

// This is the same for a string or an array. It gives the name to read: `name`, or else `source`.
const char *danbi_alias(danbi_graph *graph, const char *name, const char *source);

// Says that the kernel that was added last is computed from these live tunables. `tune`, if it is not NULL,
// fills in the live parameters that its settle function does not. It is called now. When one of the names is
// set, it is called again on a copy of the kernel, and then the settle function is. `names` is copied.
void danbi_tune_with(danbi_graph *graph, danbi_settle_function *tune, const char *const *names);

#ifdef __cplusplus
}
#endif

#endif
