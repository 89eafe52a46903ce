// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// SplitMix64.
#include "gpu/shuffle.h"

#include "machine/machine.h"

unsigned shuffle_below(unsigned limit) {
  static uint64_t draws;
  uint64_t bits = machine.seed + ++draws * UINT64_C(0x9e3779b97f4a7c15);
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return (unsigned)((bits ^ bits >> 31) % limit);
}
