// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The arithmetic operations of operations.def, for one value and for a span of lanes.
#ifndef SIMULATOR_ISA_OPERATIONS_H
#define SIMULATOR_ISA_OPERATIONS_H

#include "lanes.h"

typedef enum {
  OP_NONE,
#define OPERATION(name, value) OP_##name,
#include "operations.def"
#undef OPERATION
  OPERATION_COUNT
} operation_id;

// What a minimum or maximum gives when one source is a NaN.
typedef enum {
  NAN_LOSES_IF_QUIET, // IEEE 754-2008, in MODE.IEEE
  NAN_LOSES,
  NAN_WINS,
} nan_rule;

// The sources' format as the instruction names it.
typedef struct {
  uint8_t bits;
  bool is_signed;
  uint8_t nan_rule;
} source_format;

// How a float dot product reads its factors. A mask's bits are for the low halves of a and b, then
// for their high halves.
typedef struct {
  uint8_t kinds[2];
  uint8_t swapped : 4, negated : 4; // masks; a swapped half is read from the other
  bool flushes;                     // subnormals, in the sources and the result
} dot_rules;
_Static_assert(sizeof(dot_rules) == sizeof(uint32_t), "it travels as a source");

enum { MAX_SOURCES = 4 };

// A result row may be one of the source rows.
typedef struct {
  rows source[MAX_SOURCES];
  uint32_t *low, *high;
  lane_span span;
  source_format format;
} lane_work;

typedef struct {
  uint64_t (*one)(uint64_t a, uint64_t b, uint64_t c, source_format format);
  void (*lanes)(const lane_work *work);
} operation;

// On words of 32 bits, which use low rows alone, and of 64.
extern const operation isa_operations_32[OPERATION_COUNT], isa_operations_64[OPERATION_COUNT];

#endif
