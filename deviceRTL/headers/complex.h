// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Adds the functions of <complex.h> for the device. Other compilations get only the next header.
#include_next <complex.h>

// Strict C++ does not read C's header.
#if defined(__OMPWAVE_DEVICE_PASS) && defined(_Complex_I) && !defined(__OMPWAVE_COMPLEX_H)
#define __OMPWAVE_COMPLEX_H
#include "ompwave/complex_functions.h"

// A program may define these itself. In C that replaces ours; C++ lets only a variant stand beside
// it.
#pragma omp begin declare target
#ifdef __cplusplus
#define __OMPWAVE_REPLACEABLE static inline __attribute__((__always_inline__, __nothrow__))
extern "C" {
#pragma omp begin declare variant match(device = {kind(nohost)})
#else
#define __OMPWAVE_REPLACEABLE extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#endif

#define __OMPWAVE_OF_Z(name, complex)                                                              \
  __OMPWAVE_REPLACEABLE double complex name(double _Complex __z) { return __ompwave_##name(__z); } \
  __OMPWAVE_REPLACEABLE float complex name##f(float _Complex __z) {                                \
    return __ompwave_##name##f(__z);                                                               \
  }
__OMPWAVE_OF_Z(cabs, )
__OMPWAVE_OF_Z(carg, )
__OMPWAVE_OF_Z(cimag, )
__OMPWAVE_OF_Z(creal, )
__OMPWAVE_OF_Z(cacos, _Complex)
__OMPWAVE_OF_Z(cacosh, _Complex)
__OMPWAVE_OF_Z(casin, _Complex)
__OMPWAVE_OF_Z(casinh, _Complex)
__OMPWAVE_OF_Z(catan, _Complex)
__OMPWAVE_OF_Z(catanh, _Complex)
__OMPWAVE_OF_Z(ccos, _Complex)
__OMPWAVE_OF_Z(ccosh, _Complex)
__OMPWAVE_OF_Z(cexp, _Complex)
__OMPWAVE_OF_Z(clog, _Complex)
__OMPWAVE_OF_Z(conj, _Complex)
__OMPWAVE_OF_Z(cproj, _Complex)
__OMPWAVE_OF_Z(csin, _Complex)
__OMPWAVE_OF_Z(csinh, _Complex)
__OMPWAVE_OF_Z(csqrt, _Complex)
__OMPWAVE_OF_Z(ctan, _Complex)
__OMPWAVE_OF_Z(ctanh, _Complex)

__OMPWAVE_REPLACEABLE double _Complex cpow(double _Complex __z, double _Complex __power) {
  return __ompwave_cpow(__z, __power);
}

__OMPWAVE_REPLACEABLE float _Complex cpowf(float _Complex __z, float _Complex __power) {
  return __ompwave_cpowf(__z, __power);
}

#ifdef __cplusplus
#pragma omp end declare variant
}
#endif
#pragma omp end declare target
#endif
