// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// ROCm's math library against the host's. The tolerances are OpenCL's, which that library keeps.
#include "case.h"

#ifdef __AMDGCN__
#define FUNCTION(name, bits) __ocml_##name##_f##bits
#define DECLARE(type, name, bits, ...) type FUNCTION(name, bits)(__VA_ARGS__);
#define ARGUMENT(x) (x)
#else
// The host works in long double, so that its own errors do not count.
#include <math.h>
#define FUNCTION(name, bits) name##l
#define DECLARE(type, name, bits, ...)
#define ARGUMENT(x) ((long double)(x))
#endif

#define UNARY_OF(type, bits, field, bits_of, name, ulps)                                           \
  DECLARE(type, name, bits, type)                                                                  \
  CLOSE_CASE(name##_##bits, bits, ulps) {                                                          \
    return bits_of((type)FUNCTION(name, bits)(ARGUMENT(t.own->field[0])));                         \
  }
#define BINARY_OF(type, bits, field, bits_of, name, ulps)                                          \
  DECLARE(type, name, bits, type, type)                                                            \
  CLOSE_CASE(name##_##bits, bits, ulps) {                                                          \
    return bits_of(                                                                                \
        (type)FUNCTION(name, bits)(ARGUMENT(t.own->field[0]), ARGUMENT(t.own->field[1])));         \
  }
#define EACH_TYPE(arity, name, ulps)                                                               \
  arity##_OF(double, 64, d, bits_of_double, name, ulps)                                            \
      arity##_OF(float, 32, f, bits_of_float, name, ulps)                                          \
          arity##_OF(_Float16, 16, h, bits_of_half, name, ulps)

// The default run has a few of each kind.
EACH_TYPE(UNARY, cos, 4)
EACH_TYPE(UNARY, exp, 3)
EACH_TYPE(UNARY, log, 3)
EACH_TYPE(UNARY, cbrt, 2)
EACH_TYPE(UNARY, asin, 4)
EACH_TYPE(UNARY, round, 0)
EACH_TYPE(BINARY, pow, 16)
EACH_TYPE(BINARY, fmod, 0)
EACH_TYPE(BINARY, hypot, 4)

#ifdef WHOLE_LIBRARY
// ROCm 5.2.3's own faults: its half sine is NaN, and its float gamma is far off below zero.
UNARY_OF(double, 64, d, bits_of_double, sin, 4)
UNARY_OF(float, 32, f, bits_of_float, sin, 4)
UNARY_OF(double, 64, d, bits_of_double, tgamma, 16)
EACH_TYPE(UNARY, tan, 5)
EACH_TYPE(UNARY, acos, 4)
EACH_TYPE(UNARY, atan, 5)
EACH_TYPE(UNARY, sinh, 4)
EACH_TYPE(UNARY, cosh, 4)
EACH_TYPE(UNARY, tanh, 5)
EACH_TYPE(UNARY, asinh, 4)
EACH_TYPE(UNARY, acosh, 4)
EACH_TYPE(UNARY, atanh, 5)
EACH_TYPE(UNARY, exp2, 3)
EACH_TYPE(UNARY, exp10, 3)
EACH_TYPE(UNARY, expm1, 3)
EACH_TYPE(UNARY, log2, 3)
EACH_TYPE(UNARY, log10, 3)
EACH_TYPE(UNARY, log1p, 2)
EACH_TYPE(UNARY, logb, 0)
EACH_TYPE(UNARY, sqrt, 3)
EACH_TYPE(UNARY, erf, 16)
EACH_TYPE(UNARY, erfc, 16)
EACH_TYPE(UNARY, rint, 0)
EACH_TYPE(BINARY, atan2, 6)
EACH_TYPE(BINARY, remainder, 0)
EACH_TYPE(BINARY, fdim, 1)
#endif
