// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Runs the same code on the device and on the host, and compares what it noted. For C and C++.
#ifndef OMPWAVE_TEST_TRANSCRIPT_H
#define OMPWAVE_TEST_TRANSCRIPT_H

#include "check.h"

#include <stdlib.h>

#ifndef NOTES
#define NOTES 256
#endif

struct transcript {
  int count;
  int lines[NOTES];
  long long values[NOTES];
};

#pragma omp begin declare target
static __attribute__((noinline)) void note_at(struct transcript *out, long long value, int line) {
  if (out->count < NOTES) {
    out->lines[out->count] = line;
    out->values[out->count] = value;
  }
  out->count++;
}

static inline long long digest_of(const void *bytes, size_t size) {
  unsigned long long digest = size;
  for (size_t i = 0; i < size; i++)
    digest = digest * 1000003 + ((const unsigned char *)bytes)[i];
  return (long long)digest;
}
#pragma omp end declare target

#define NOTE(value) note_at(out, (long long)(value), __LINE__)
#define NOTE_BYTES(bytes, size) NOTE(digest_of(bytes, size))

static inline void compare_transcripts(const char *title, int index, const struct transcript *got,
                                       const struct transcript *want) {
  int same = 0;
  while (same < want->count && same < NOTES && got->values[same] == want->values[same])
    same++;
  if (same < want->count && same < NOTES)
    fprintf(stderr, "%s, case %d, note %d from line %d: %lld, not %lld\n", title, index, same,
            want->lines[same], got->values[same], want->values[same]);
  EXPECT(want->count > 0 && same == want->count && got->count == want->count);
}

// Calls `function(index, out)` for each index below `cases`, on the device in a thread each.
#define AGREE(function, cases)                                                                     \
  do {                                                                                             \
    const int count = (int)(cases);                                                                \
    struct transcript *got = (struct transcript *)calloc(count, sizeof *got);                      \
    _Pragma("omp target teams distribute parallel for map(got[:count])") for (int i = 0;           \
                                                                              i < count; i++)      \
        function(i, got + i);                                                                      \
    for (int i = 0; i < count; i++) {                                                              \
      static struct transcript want;                                                               \
      want.count = 0;                                                                              \
      function(i, &want);                                                                          \
      compare_transcripts(#function, i, got + i, &want);                                           \
    }                                                                                              \
    free(got);                                                                                     \
  } while (0)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#endif
