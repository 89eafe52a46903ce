// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Each function of <math.h> agrees with the host's, in double and float: called, through a pointer,
// as a builtin and through <tgmath.h>.
// RUN: %compile-and-run
// RUN: %compile -O0 -DINDIRECT && %t
// RUN: %if full %{ %compile-O0-and-run %}
// RUN: %if full %{ %compile -DINDIRECT && %t %}
// RUN: %if full %{ %compile -DBUILTINS && %t && %compile -DBUILTINS -O0 && %t %}
// RUN: %if full %{ %compile -DGENERIC && %t && %compile -DGENERIC -O0 && %t %}
// RUN: %if full %{ %compile -fno-builtin && %t %}
// FULL-SWEEP: clang
#include "Inputs/real-functions.h"

#define PLAIN(name) name
#define WITH_F(name) name##f

#if defined(INDIRECT)
#define DOUBLE(name) ((__typeof__(&name))name)
#define FLOAT(name) DOUBLE(name##f)
#elif defined(BUILTINS)
#define DOUBLE(name) __builtin_##name
#define FLOAT(name) __builtin_##name##f
#elif defined(GENERIC)
#include <tgmath.h>
#define modf(x, whole) _Generic(x, float: modff, double: modf)(x, whole)
#define DOUBLE PLAIN
#define FLOAT PLAIN
#else
#define DOUBLE PLAIN
#define FLOAT WITH_F
#endif

// NOLINTBEGIN(readability-function-size)
EVALUATOR(doubles, double, double, double, REAL_FUNCTIONS(PUT_REAL, DOUBLE))
EVALUATOR(floats, float, float, float, REAL_FUNCTIONS(PUT_REAL, FLOAT))
// NOLINTEND(readability-function-size)
EVALUATOR(other_doubles, double, double, double, OTHER_REAL_FUNCTIONS(PUT_REAL, PLAIN, PLAIN))
EVALUATOR(other_floats, float, float, float, OTHER_REAL_FUNCTIONS(PUT_REAL, WITH_F, PLAIN))

int main(void) {
  SWEEP(doubles, real_names, false);
  SWEEP(floats, real_names, true);
  SWEEP(other_doubles, other_real_names, false);
  SWEEP(other_floats, other_real_names, true);
  return finish_on_device();
}
