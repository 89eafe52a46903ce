// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The ALU mnemonics, without their prefix and their type suffixes.
#ifndef SIMULATOR_ISA_ALU_TABLE_H
#define SIMULATOR_ISA_ALU_TABLE_H

#include "operations.h"

enum {
  REVERSED = 1 << 0,     // the first two sources change places
  INVERTED = 1 << 1,     // a comparison's outcome
  TESTS_RESULT = 1 << 2, // SCC tells whether the result is non-zero
  OVERFLOWS = 1 << 3,    // SCC is the overflow, not the carry, if the type is signed
  WIDE = 1 << 4,         // needs 64-bit words whatever the types
  SATURATES = 1 << 5,    // an integer result
  FLUSHES = 1 << 6,      // 32-bit subnormals, whatever MODE says
  TRUNCATES = 1 << 7,    // rounds toward zero
  PROPAGATES_NAN = 1 << 8,
  PACKS = 1 << 9,        // done on each of two sources, for a half of the result each
  MIXED = 1 << 10,       // op_sel_hi tells which sources are f16
  HIGH_RESULT = 1 << 11, // the half that is written
  HIGH_FIRST = 1 << 12,  // the half of the source that is read
  HIGH_SECOND = 1 << 13,
  SWAPS = 1 << 14,
  RELATIVE_SOURCE = 1 << 15, // M0 is added to the register number
  RELATIVE_RESULT = 1 << 16,
};

// `operands` has a letter for each, in the order of the text. A mnemonic's first type suffix is the
// result's type and its last the sources'.
//   d  the result                        s  a source
//   M  a comparison's result             t  a source of the result's type
//   C  a lane mask for the flag          u  a source of 32 raw bits
//   m  a lane mask; VCC if not written   b  a source's raw bits
//   D  a result of 32 raw bits           n  an exponent
//   k  a 16-bit immediate                e  32 bits of the sources' floats
// These are not in the text:
//   a  the result's old value            c  SCC
//   l  the lane's number                 1 to 4  that number
//   T  the bitop3 modifier               S  the neg_lo modifier
//   R  a dot product's dot_rules
typedef struct {
  const char *stem, *operands;
  operation_id on_integers, on_floats; // by the type of the sources
  unsigned traits;
  operation_id flag;
} alu_entry;

// Null if there is none. The scalar ALU shares the entries that leave SCC alone.
const alu_entry *isa_find_alu_entry(const char *stem, bool scalar, bool on_floats);

#endif
