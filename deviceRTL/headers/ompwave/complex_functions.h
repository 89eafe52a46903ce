// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The complex functions on the device, in double and float: __ompwave_cabs, __ompwave_cabsf and so
// on. The device library cannot hold them, because clang links the vendor's mathematics into each
// object file and not into the program.
#ifndef __OMPWAVE_COMPLEX_FUNCTIONS_H
#define __OMPWAVE_COMPLEX_FUNCTIONS_H

#include <math.h>

#pragma omp begin declare target

#define __OMPWAVE_REAL double
#define __OMPWAVE_FN(name) name
#define __OMPWAVE_LIMIT(name) __DBL_##name##__
#include "complex_formulas.h"

#define __OMPWAVE_REAL float
#define __OMPWAVE_FN(name) name##f
#define __OMPWAVE_LIMIT(name) __FLT_##name##__
#include "complex_formulas.h"

#pragma omp end declare target

// What libstdc++ calls.
#define __builtin_cabs __ompwave_cabs
#define __builtin_cabsf __ompwave_cabsf
#define __builtin_cacos __ompwave_cacos
#define __builtin_cacosf __ompwave_cacosf
#define __builtin_cacosh __ompwave_cacosh
#define __builtin_cacoshf __ompwave_cacoshf
#define __builtin_carg __ompwave_carg
#define __builtin_cargf __ompwave_cargf
#define __builtin_casin __ompwave_casin
#define __builtin_casinf __ompwave_casinf
#define __builtin_casinh __ompwave_casinh
#define __builtin_casinhf __ompwave_casinhf
#define __builtin_catan __ompwave_catan
#define __builtin_catanf __ompwave_catanf
#define __builtin_catanh __ompwave_catanh
#define __builtin_catanhf __ompwave_catanhf
#define __builtin_ccos __ompwave_ccos
#define __builtin_ccosf __ompwave_ccosf
#define __builtin_ccosh __ompwave_ccosh
#define __builtin_ccoshf __ompwave_ccoshf
#define __builtin_cexp __ompwave_cexp
#define __builtin_cexpf __ompwave_cexpf
#define __builtin_clog __ompwave_clog
#define __builtin_clogf __ompwave_clogf
#define __builtin_cpow __ompwave_cpow
#define __builtin_cpowf __ompwave_cpowf
#define __builtin_cproj __ompwave_cproj
#define __builtin_cprojf __ompwave_cprojf
#define __builtin_csin __ompwave_csin
#define __builtin_csinf __ompwave_csinf
#define __builtin_csinh __ompwave_csinh
#define __builtin_csinhf __ompwave_csinhf
#define __builtin_csqrt __ompwave_csqrt
#define __builtin_csqrtf __ompwave_csqrtf
#define __builtin_ctan __ompwave_ctan
#define __builtin_ctanf __ompwave_ctanf
#define __builtin_ctanh __ompwave_ctanh
#define __builtin_ctanhf __ompwave_ctanhf

#endif
