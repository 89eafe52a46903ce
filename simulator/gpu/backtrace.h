// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// From a kernel's instruction to its place in the source. Callers take turns.
#ifndef SIMULATOR_BACKTRACE_H
#define SIMULATOR_BACKTRACE_H

#include "machine/machine.h"

#include <stdio.h>

typedef struct {
  FILE *out;
  unsigned frames;
  bool has_lines; // the code was compiled with a line table
  char last_line[1024];
  char first_line[1024]; // FILE:LINE, or without lines the first function
} backtrace;

// Writes a line for each function that is inlined at `pc`, innermost first, and one for the
// function that holds it.
void backtrace_add(backtrace *trace, const agent *gpu, uint64_t pc);
// The same for `pc` and the calls that a wave is in. A call that recurses is written once.
void backtrace_add_stack(backtrace *trace, const agent *gpu, const isa_wave *wave, uint64_t pc);

enum { CALL_BYTES = 4 };

// Where the wave has the call that is `up` frames out, from 1.
static inline unsigned frame_index(const isa_wave *wave, unsigned up) {
  return (wave->call_depth - up) % COUNT_OF(wave->callers);
}

#endif
