// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Calls the function that clang outlined for a parallel region, which has a parameter for each
// variable that the region uses.
#ifndef OMPWAVE_OUTLINED_H
#define OMPWAVE_OUTLINED_H

#include "core/stop.h"
#include "core/team.h"
#include "workarounds/nested_regions.h"

struct outlined {
  void *function;
  void **arguments;
  size_t argument_count;
};

// C has no call whose number of arguments is a variable, so there is a call for each number.
// ARGUMENTS_N(i) lists N arguments from the i-th on. CALLS_N(i, ...) has the calls with i to
// i + N - 1 arguments, given the list for the first of them.
#define ARGUMENTS_1(i) loaded[i]
#define ARGUMENTS_2(i) ARGUMENTS_1(i), ARGUMENTS_1((i) + 1)
#define ARGUMENTS_4(i) ARGUMENTS_2(i), ARGUMENTS_2((i) + 2)
#define ARGUMENTS_8(i) ARGUMENTS_4(i), ARGUMENTS_4((i) + 4)
#define ARGUMENTS_16(i) ARGUMENTS_8(i), ARGUMENTS_8((i) + 8)
#define ARGUMENTS_32(i) ARGUMENTS_16(i), ARGUMENTS_16((i) + 16)
#define ARGUMENTS_64(i) ARGUMENTS_32(i), ARGUMENTS_32((i) + 32)
#define CALLS_1(i, ...)                                                                            \
  if (body.argument_count == (i)) {                                                                \
    function(__VA_ARGS__);                                                                         \
    return;                                                                                        \
  }                                                                                                \
  loaded[i] = body.arguments[i];
#define CALLS_2(i, ...) CALLS_1(i, __VA_ARGS__) CALLS_1((i) + 1, __VA_ARGS__, ARGUMENTS_1(i))
#define CALLS_4(i, ...) CALLS_2(i, __VA_ARGS__) CALLS_2((i) + 2, __VA_ARGS__, ARGUMENTS_2(i))
#define CALLS_8(i, ...) CALLS_4(i, __VA_ARGS__) CALLS_4((i) + 4, __VA_ARGS__, ARGUMENTS_4(i))
#define CALLS_16(i, ...) CALLS_8(i, __VA_ARGS__) CALLS_8((i) + 8, __VA_ARGS__, ARGUMENTS_8(i))
#define CALLS_32(i, ...) CALLS_16(i, __VA_ARGS__) CALLS_16((i) + 16, __VA_ARGS__, ARGUMENTS_16(i))
#define CALLS_64(i, ...) CALLS_32(i, __VA_ARGS__) CALLS_32((i) + 32, __VA_ARGS__, ARGUMENTS_32(i))
#define CALLS_128(i, ...) CALLS_64(i, __VA_ARGS__) CALLS_64((i) + 64, __VA_ARGS__, ARGUMENTS_64(i))

// A call through a type without a prototype takes its signature from its arguments.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#pragma clang diagnostic ignored "-Wstrict-prototypes"
// NOLINTNEXTLINE(readability-function-size): inlining leaves one call
INLINE void call_outlined(struct outlined body) {
  void (*function)() = (void (*)())hide_if_nested(body.function, __ompwave_may_nest);
  int32_t gtid = (int32_t)thread_slot(), bound_thread = 0;
  void *loaded[128];
  CALLS_128(0, &gtid, &bound_thread)
  __ompwave_stop("a parallel region uses more than 127 variables from outside it; gather some in a "
                 "struct");
}
#pragma clang diagnostic pop

#endif
