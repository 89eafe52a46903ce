// From a kernel's instruction to its place in the source. Callers take turns.
#ifndef SIMULATOR_SOURCE_H
#define SIMULATOR_SOURCE_H

#include "gpu/machine.h"

#include <stdio.h>

// Writes a line for the function that holds `pc`, and one for each function inlined there,
// innermost first. `*lead` opens the first line and becomes "from". False if the code object has no
// line for it.
bool source_describe(FILE *out, const agent *gpu, uint64_t pc, const char **lead);

#endif
