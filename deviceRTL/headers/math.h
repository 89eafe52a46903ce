// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Completes clang's <math.h> for the device. Other compilations get only the next <math.h>.
#if defined(__OMPWAVE_DEVICE_PASS) && !defined(__cplusplus) && !defined(static_assert)
#define static_assert _Static_assert // clang's nan and nanf use it without <assert.h>
#include_next <math.h>
#undef static_assert
#else
#include_next <math.h>
#endif

#ifdef __OMPWAVE_DEVICE_PASS
#include "ompwave/real_functions.h"
#endif
