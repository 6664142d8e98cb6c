// What the expression of math.map, math.zip or math.filter may use.
#pragma once

#include "../common/number.h"

#include <stdlib.h>
#include <tgmath.h>

// An expression need not use each of its variables.
#define VARIABLE __attribute__((unused)) const

#define COEFFICIENTS(k) VARIABLE double a = (k)->params.a, b = (k)->params.b, c = (k)->params.c
