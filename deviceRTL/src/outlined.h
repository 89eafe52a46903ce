// Calls the function that clang outlined for a parallel region, which has a parameter for each
// variable that the region uses.
#ifndef OMPWAVE_OUTLINED_H
#define OMPWAVE_OUTLINED_H

#include "stop.h"
#include "team.h"

struct outlined {
  void *function;
  void **arguments;
  size_t argument_count;
};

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

// OpenMPOpt turns the call below into a choice among all the program's regions. If regions nest,
// that looks like recursion, which is never inlined and for which clang reserves too little stack.
// So in such a program the function gets an offset that only later passes can tell is zero.
INLINE void *hidden_if_nested(void *function) {
  uint32_t zero = team_id() << (__ompwave_unset_marker + 1) & (__ompwave_may_nest & 1);
  return (char *)function + (MAY_BE_SET(__ompwave_unset_marker) ? 0 : zero);
}

// A call through a type without a prototype takes its signature from its arguments.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-non-prototype"
#pragma clang diagnostic ignored "-Wstrict-prototypes"
// NOLINTNEXTLINE(readability-function-size): inlining leaves one call
INLINE void call_outlined(struct outlined body) {
  void (*function)() = (void (*)())hidden_if_nested(body.function);
  int32_t gtid = (int32_t)thread_slot(), bound_thread = 0;
  void *loaded[128];
  CALLS_128(0, &gtid, &bound_thread)
  __ompwave_stop("a parallel region uses more than 127 variables from outside it; gather some in a "
                 "struct");
}
#pragma clang diagnostic pop

#endif
