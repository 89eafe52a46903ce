// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Sends to the vendor's library the builtins that a GPU's back end cannot compile, or compiles to a
// rough approximation. libstdc++ uses them for std::sin(1), std::pow(1.5F, 2.5F) and the like.
#ifndef __OMPWAVE_MATH_BUILTINS_H
#define __OMPWAVE_MATH_BUILTINS_H

#ifdef __AMDGCN__
#define __OMPWAVE_DOUBLE(name) __ocml_##name##_f64
#define __OMPWAVE_FLOAT(name) __ocml_##name##_f32
#else
#define __OMPWAVE_DOUBLE(name) __nv_##name
#define __OMPWAVE_FLOAT(name) __nv_##name##f
#endif

#define __builtin_acos(x) __OMPWAVE_DOUBLE(acos)(x)
#define __builtin_asin(x) __OMPWAVE_DOUBLE(asin)(x)
#define __builtin_atan(x) __OMPWAVE_DOUBLE(atan)(x)
#define __builtin_atan2(x, y) __OMPWAVE_DOUBLE(atan2)(x, y)
#define __builtin_cos(x) __OMPWAVE_DOUBLE(cos)(x)
#define __builtin_cosh(x) __OMPWAVE_DOUBLE(cosh)(x)
#define __builtin_exp(x) __OMPWAVE_DOUBLE(exp)(x)
#define __builtin_exp10(x) __OMPWAVE_DOUBLE(exp10)(x)
#define __builtin_exp2(x) __OMPWAVE_DOUBLE(exp2)(x)
#define __builtin_fmod(x, y) __OMPWAVE_DOUBLE(fmod)(x, y)
#define __builtin_log(x) __OMPWAVE_DOUBLE(log)(x)
#define __builtin_log10(x) __OMPWAVE_DOUBLE(log10)(x)
#define __builtin_log2(x) __OMPWAVE_DOUBLE(log2)(x)
#define __builtin_pow(x, y) __OMPWAVE_DOUBLE(pow)(x, y)
#define __builtin_sin(x) __OMPWAVE_DOUBLE(sin)(x)
#define __builtin_sinh(x) __OMPWAVE_DOUBLE(sinh)(x)
#define __builtin_tan(x) __OMPWAVE_DOUBLE(tan)(x)
#define __builtin_tanh(x) __OMPWAVE_DOUBLE(tanh)(x)

#define __builtin_acosf(x) __OMPWAVE_FLOAT(acos)(x)
#define __builtin_asinf(x) __OMPWAVE_FLOAT(asin)(x)
#define __builtin_atanf(x) __OMPWAVE_FLOAT(atan)(x)
#define __builtin_atan2f(x, y) __OMPWAVE_FLOAT(atan2)(x, y)
#define __builtin_cosf(x) __OMPWAVE_FLOAT(cos)(x)
#define __builtin_coshf(x) __OMPWAVE_FLOAT(cosh)(x)
#define __builtin_fmodf(x, y) __OMPWAVE_FLOAT(fmod)(x, y)
#define __builtin_powf(x, y) __OMPWAVE_FLOAT(pow)(x, y)
#define __builtin_sinf(x) __OMPWAVE_FLOAT(sin)(x)
#define __builtin_sinhf(x) __OMPWAVE_FLOAT(sinh)(x)
#define __builtin_tanf(x) __OMPWAVE_FLOAT(tan)(x)
#define __builtin_tanhf(x) __OMPWAVE_FLOAT(tanh)(x)

// The AMDGPU back end has accurate forms of these, which clang's own <math.h> relies on.
#ifdef __NVPTX__
#define __builtin_expf(x) __OMPWAVE_FLOAT(exp)(x)
#define __builtin_exp10f(x) __OMPWAVE_FLOAT(exp10)(x)
#define __builtin_exp2f(x) __OMPWAVE_FLOAT(exp2)(x)
#define __builtin_logf(x) __OMPWAVE_FLOAT(log)(x)
#define __builtin_log10f(x) __OMPWAVE_FLOAT(log10)(x)
#define __builtin_log2f(x) __OMPWAVE_FLOAT(log2)(x)
#define __builtin_lrint(x) ((long)__OMPWAVE_DOUBLE(llrint)(x))
#define __builtin_lrintf(x) ((long)__OMPWAVE_FLOAT(llrint)(x))
#define __builtin_llrint(x) __OMPWAVE_DOUBLE(llrint)(x)
#define __builtin_llrintf(x) __OMPWAVE_FLOAT(llrint)(x)
#define __builtin_lround(x) ((long)__OMPWAVE_DOUBLE(llround)(x))
#define __builtin_lroundf(x) ((long)__OMPWAVE_FLOAT(llround)(x))
#define __builtin_llround(x) __OMPWAVE_DOUBLE(llround)(x)
#define __builtin_llroundf(x) __OMPWAVE_FLOAT(llround)(x)
#endif

#endif
