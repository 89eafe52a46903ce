// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a code object may tell the checks beyond its instructions.
#ifndef SIMULATOR_ANNOTATIONS_H
#define SIMULATOR_ANNOTATIONS_H

#include "gpu/code_object.h"

enum {
  MARK_ATOMIC = 1,  // this load or store, or the next, is atomic or volatile
  MARK_MEETING = 2, // the wave's lanes synchronise before this instruction
  MARK_BARRIER = 4, // and that is a barrier of the workgroup, which may have no instruction
  MARK_GUESS = 8,   // the compiler may have added this load, whose value then goes unused
  MARK_SOURCE = 16, // it was compiled with a line table
};

typedef struct {
  const char *name; // null for a guard, which no access may touch
  uint64_t start, end;
} variable;

typedef struct {
  bool is_marked; // if not, any load or store may be atomic, and the lanes may meet anywhere
  uint64_t text_start, text_bytes;
  uint8_t *marks; // for each dword of the text
  size_t variable_count;
  variable variables[]; // by address
} annotations;

// They last as long as the code object.
const annotations *annotations_of(code_object *object);

static inline unsigned marks_at(const annotations *known, uint64_t pc) {
  return pc - known->text_start < known->text_bytes ? known->marks[(pc - known->text_start) / 4]
                                                    : 0;
}

// The last variable or guard that starts at or before the address, or null.
const variable *variable_before(const annotations *known, uint64_t address);

#endif
