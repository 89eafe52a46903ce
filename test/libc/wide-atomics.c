// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// `omp atomic` works on types of 16 bytes, and on float _Complex, whose alignment is half its size.
// RUN: %compile -Wno-atomic-alignment -latomic && %t
// RUN: %if full %{ %compile -Wno-atomic-alignment -latomic -O0 && %t %}
// SWEEP: wave
// FULL-SWEEP: arch, clang
#include "check.h"

enum { N = 300 };
#define UNIT __builtin_complex(1.0, 2.0)

// Both halves of `unit` change, so that a torn access shows.
#define TEST(name, type, unit, is_whole)                                                           \
  static void name(void) {                                                                         \
    type sums[3] = {0}, counter = 0, latest = 0, swapped = 0, seen[N], taken[N];                   \
    _Pragma("omp target teams distribute parallel for num_teams(3) \
             map(sums, counter, latest, swapped) map(from : seen, taken)") for (int i = 0; i < N;  \
                                                                                i++) {             \
      type value = (type)(unit) * (i + 1), old, *sum = &sums[i % 3];                               \
      _Pragma("omp atomic") *sum += (type)(unit);                                                  \
      _Pragma("omp atomic capture") seen[i] = counter += (type)(unit);                             \
      _Pragma("omp atomic write") latest = value;                                                  \
      _Pragma("omp atomic read") old = latest;                                                     \
      EXPECT(is_whole(old));                                                                       \
      _Pragma("omp atomic capture seq_cst") {                                                      \
        taken[i] = swapped;                                                                        \
        swapped = value;                                                                           \
      }                                                                                            \
    }                                                                                              \
    type all_seen = 0, all_taken = swapped, in_team = 0;                                           \
    for (int i = 0; i < N; i++) {                                                                  \
      all_seen += seen[i];                                                                         \
      all_taken += taken[i];                                                                       \
      EXPECT(sums[i % 3] == (type)(unit) * (N / 3));                                               \
    }                                                                                              \
    EXPECT(all_seen == (type)(unit) * (N * (N + 1) / 2) && all_taken == all_seen);                 \
    _Pragma("omp target map(in_team)") {                                                           \
      type shared = 0;                                                                             \
      _Pragma("omp atomic") shared += (type)(unit);                                                \
      _Pragma("omp parallel for") for (int i = 0; i < N; i++) {                                    \
        type own = 0;                                                                              \
        _Pragma("omp atomic") own += (type)(unit);                                                 \
        _Pragma("omp atomic") shared += own;                                                       \
      }                                                                                            \
      in_team = shared;                                                                            \
    }                                                                                              \
    EXPECT(in_team == (type)(unit) * (N + 1));                                                     \
  }

#define HAS_WHOLE_PARTS(z) (__imag__(z) == 2 * __real__(z))
#define HAS_WHOLE_HALVES(n) ((unsigned long)((n) >> 64) == (unsigned long)(n))
TEST(of_doubles, double _Complex, UNIT, HAS_WHOLE_PARTS)
TEST(of_floats, float _Complex, UNIT, HAS_WHOLE_PARTS)
TEST(of_integers, __int128, ((__int128)1 << 64) + 1, HAS_WHOLE_HALVES)

int main(void) {
  of_doubles();
  of_floats();
  of_integers();
  return finish_on_device();
}
