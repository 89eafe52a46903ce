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
} backtrace;

// Writes a line for each function that is inlined at `pc`, innermost first, and one for the
// function that holds it.
void backtrace_add(backtrace *trace, const agent *gpu, uint64_t pc);

#endif
