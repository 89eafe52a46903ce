// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The C library has no checks of its own, so each call that takes a buffer gets them: as an
// intrinsic, as a call, and in its fortified form.
// REQUIRES: passes
// UNSUPPORTED: sanitizer
// RUN: %if gpu %{ export ASAN_OPTIONS=detect_leaks=0 %}
// DEFINE: %{build} = %offload -O1 -g -fsanitize=address -fgpu-sanitize -Wno-option-ignored \
// DEFINE:   -Wno-atomic-alignment -Wno-error=atomic-alignment %s -o %t -l:libatomic.a
// DEFINE: %{check} = %t && %t each 2>&1 | FileCheck %s
// RUN: %{build} -fno-builtin && %{check}
// RUN: %if full %{ %{build} && %{check} && %{build} -D_FORTIFY_SOURCE=2 && %{check} %}
// FULL-SWEEP: clang
#include "Inputs/mistakes.h"

#include <string.h>

struct wide {
  long words[3];
};

// `text` has 24 bytes, and no NUL if there is a slip. `room` has 32, and `full` 31 letters.
// clang-format off
#define CALLS(CALL) \
  CALL(memcpy(room, text, size)) \
  CALL(memmove(text, room, size)) \
  CALL(memset(text, 0, size)) \
  CALL(memcmp(room, text, size)) \
  CALL(strlen(text)) \
  CALL(strnlen(text, 30)) \
  CALL(strrchr(text, 'a')) \
  CALL(strcpy(text, full + 32 - size)) \
  CALL(strncpy(text, "a", size)) \
  CALL(strcat(room, full + 32 - size)) \
  CALL(strncat(room, full, size - 1)) \
  CALL((*(struct wide *)room = *wide, 0)) \
  CALL((__atomic_load(wide, (struct wide *)room, __ATOMIC_RELAXED), 0)) \
  CALL((__atomic_store(wide, (struct wide *)room, __ATOMIC_RELAXED), 0))
// clang-format on
// CHECK: read of 25 bytes
// CHECK: write of 25 bytes
// CHECK: write of 25 bytes
// CHECK-COUNT-4: read of 25 bytes
// CHECK-COUNT-2: write of 25 bytes
// CHECK-COUNT-2: write of 33 bytes
// CHECK-COUNT-2: read of 24 bytes
// CHECK: write of 24 bytes
// CHECK: {{^}}ok

static void make_call(int slip) {
  int chosen = mistake_number;
  _Alignas(8) char texts[24] = "", rooms[32] = "12345678";
  char fulls[32] = "abcdefghijklmnopqrstuvwxyz01234";
  char *text = texts, *room = rooms, *full = fulls;
  memset(text, 'a', 23 + slip);
  size_t size = 24 + slip;
  long result = 0;
#pragma omp target map(text[ : 24], room[ : 32], full[ : 32], result)
  {
    struct wide *wide = (struct wide *)((long *)text + slip);
    int number = 0;
#define RUN(call)                                                                                  \
  if (number++ == chosen)                                                                          \
    result = (long)(call);
    CALLS(RUN)
  }
}

int main(int argc, char **argv) {
  (void)argv;
#define ONE_MORE(call) make_call,
  return run_mistakes((mistake *[]){CALLS(ONE_MORE) NULL}, argc);
}
