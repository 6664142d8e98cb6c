// Compiles only if the public headers are clean C, and their windows have the port's own item type.
#include <danbi/paper.h>
#include <danbi/program.h>

#define HAS_TYPE(expression, type) __builtin_types_compatible_p(__typeof__(expression), type)

_Static_assert(HAS_TYPE(danbi_reserve_pop((danbi_f32_input)0, 1), const float *), "inputs are read-only");
_Static_assert(HAS_TYPE(danbi_reserve_push((danbi_cf64_output)0, 1), double _Complex *), "outputs are typed");
