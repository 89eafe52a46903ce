// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// An instruction in decoded form, and the parts that execute one. When a wave first reaches one,
// LLVM's disassembler makes text of it, which is parsed once into a structure that all threads
// share.
//
// To add arithmetic, give its meaning a line in operations.def, and its mnemonic, less prefix and
// types, a row in alu_table.c: that serves every encoding, type and generation. An atomic is a row
// in memory_decode.c and an operation; a control instruction is a row and a function in control.c.
// Then add a case to test/simulator/isa/Inputs: to idioms.c if C can select it, else to
// modifiers.c.
#ifndef SIMULATOR_ISA_INSTRUCTION_H
#define SIMULATOR_ISA_INSTRUCTION_H

#include "number.h"
#include "operations.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// More places in isa_wave.sgpr. The sink is a pair that takes what is written to `null`.
enum { SGPR_SINK = 134, SGPR_XNACK_MASK = 136, SGPR_SCC = 138 };

// MODE has two bits of rounding for 32-bit floats, two for the others, then the like for
// subnormals: one bit that keeps them in sources and one in results.
enum {
  MODE_FLOAT_BITS = 0xff,
  MODE_USUAL = 0xf0,
  KEEPS_IN_SOURCES = 0x10,
  KEEPS_IN_RESULTS = 0x20,
  MODE_FP16_OVFL = 1 << 23,
};

typedef enum { IN_CONSTANT, IN_SGPR, IN_VGPR, IN_AGPR, IN_LANE_NUMBER } operand_place;

// What becomes of a register's bits outside the field that is written.
typedef enum { REST_ZERO, REST_SIGN, REST_KEEP } field_rest;

// All zeros is the constant 0.
typedef struct {
  uint64_t value; // the constant, or the register's number
  uint8_t place;
  number_type type;
  uint8_t field_shift, field_bits; // a byte or a half of the register; 0 bits for all of it
  uint8_t rest;
  bool sign_extends : 1, negate : 1, absolute : 1;
  bool plain;             // the register's bits are the operation's word, as they are
  uint8_t register_count; // of VGPRs or AGPRs, from `value` on; 0 in any other place
} operand;

// One operation of either ALU.
typedef struct {
  uint8_t operation, flag_operation; // the second gives `flag`: a carry, or SCC
  uint8_t source_count;
  uint8_t first_source; // which of them the text has first
  source_format format;
  bool wide;         // works on 64-bit words
  bool inverts;      // a comparison's outcome
  bool writes_exec;  // as well as the result
  bool clamps;       // a float to [0, 1], an integer to its range
  bool clamps_nan;   // to 0, whatever MODE says
  bool scales;       // by `output_exponent`, whatever MODE says
  bool flushes;      // subnormals, whatever MODE says
  bool truncates;    // rounds toward zero, whatever MODE says
  bool tests_result; // SCC tells whether it is non-zero
  int8_t output_exponent;
  operand result, source[MAX_SOURCES], flag;
} computation;

// Where each lane takes its first source from, under DPP.
typedef struct {
  int8_t from[ISA_MAX_LANES]; // negative where there is no such lane
  uint64_t enabled;
  bool zero_fills; // a lane with no source reads 0 rather than sit out
  bool reads_inactive;
} lane_pattern;

INLINE bool has_source_lane(const lane_pattern *pattern, uint64_t active, size_t lane) {
  int from = (int)pattern->from[lane];
  return from >= 0 && (pattern->reads_inactive || active >> from & 1);
}

// Converts `element_count` floats in each lane, which come from the sources in turn.
typedef struct {
  uint8_t element_count, source_count;
  bool scales, is_stochastic;
  operand result, source[2], random, scale;
  lane_pattern pattern;
} conversion;

// A or B of a matrix product. A line is a row of A or a column of B. The lines of all blocks lie in
// consecutive lanes, and that `groups` times over: each group holds a `run` of a line's elements
// in turn, until its lanes have `items` each.
typedef struct {
  operand registers, scale;
  uint8_t groups, items, run;
  bool interleaved;               // the groups take their turns in the order 0, 2, 1, 3
  uint8_t lane_mask, lane_offset; // a lane's elements are read from (lane & mask) + offset
  uint8_t negated;                // a bit for the even items and one for the odd
} matrix_factor;

enum { MAX_MATRIX_ELEMENTS = 2048 };

// D = A * B + C, in each of `blocks`. Every lane of D depends on other lanes of A and B.
typedef struct {
  operand result, addend;
  matrix_factor factor[2];
  operand index;        // of a sparse A
  uint8_t size, blocks; // C and D have `size` rows and columns
  uint8_t result_run;   // how many consecutive rows a lane holds
  uint8_t result_pitch; // the bits from one of a lane's elements to the next
  bool result_interleaved;
  bool replicated; // the blocks are copies, and each forms its share of the rows
  bool scales, clamps, flushes;
  bool truncates; // the factors, to 10 bits of mantissa
} matrix_instruction;

// How a memory instruction moves data between registers and one address.
typedef struct {
  uint8_t kind, bytes;
  bool sign_extends;
  bool is_half, is_high; // only that half of the register is used
  bool returns;          // an atomic's old value
  uint8_t atomic;        // its operation
  source_format format;
} data_shape;

typedef struct {
  data_shape shape;
  uint8_t cache_bits;
  bool is_pair; // of LDS accesses; the second has offset[1] and data[1]
  bool to_lds;  // a load with no result: each lane's data go to LDS, from M0 and the offset on
  uint8_t generation; // by which a buffer's descriptor is read
  int32_t offset[2];
  // A buffer's descriptor is the four SGPRs from `scalar_address`.
  operand vector_address, vector_index, scalar_address, scalar_offset;
  operand result, data[2]; // an atomic takes both data, as its b and c
} memory_instruction;

// Bits of instruction.indexed and isa_wave.gpr_index_mode; the other sources follow the first.
enum { INDEX_FIRST_SOURCE = 1, INDEX_RESULT = 8 };

typedef struct instruction instruction;

// The wave's PC is already past the instruction. Returns false, with `stop` set, to stop the wave.
typedef bool executor(isa_wave *wave, const instruction *self, isa_stop *stop);

struct instruction {
  executor *execute;
  uint16_t vgprs_needed, agprs_needed;
  uint8_t bytes;
  uint8_t part_count; // of `alu`
  bool is_memory;
  uint8_t indexed; // the operands whose register number M0 is added to
  union {
    // The parts of a packed or dual instruction read their sources before either writes.
    struct {
      computation part[2];
      lane_pattern pattern;
    } alu;
    memory_instruction memory;
    conversion conversion;
    matrix_instruction matrix;
    struct {
      operand result, source[3];
      int32_t code, detail; // each executor's own
    } simple;
  };
};

INLINE uint64_t read_pair(const isa_wave *wave, size_t index) {
  return join(wave->sgpr[index], wave->sgpr[index + 1]);
}

INLINE uint64_t read_mask(const isa_wave *wave, size_t index) {
  return wave->lane_count == 64 ? read_pair(wave, index) : wave->sgpr[index];
}

INLINE uint64_t active_lanes(const isa_wave *wave) { return read_mask(wave, ISA_EXEC); }

// Of a constant or an SGPR.
INLINE uint64_t read_scalar(const isa_wave *wave, const operand *from) {
  if (from->place == IN_CONSTANT)
    return from->value;
  return from->type.bits == 64 ? read_pair(wave, from->value) : wave->sgpr[from->value];
}

INLINE void write_sgprs(isa_wave *wave, size_t index, unsigned bits, uint64_t value) {
  wave->sgpr[index] = (uint32_t)value;
  if (bits == 64)
    wave->sgpr[index + 1] = (uint32_t)(value >> 32);
}

INLINE void write_scalar(isa_wave *wave, const operand *to, uint64_t value) {
  write_sgprs(wave, to->value, to->type.bits, value);
}

INLINE bool is_vector(const operand *o) { return o->place == IN_VGPR || o->place == IN_AGPR; }

// The following registers' rows come right after it.
INLINE uint32_t *vector_row(const isa_wave *wave, const operand *o) {
  return (uint32_t *)((o->place == IN_AGPR ? wave->agpr : wave->vgpr) + o->value);
}

INLINE bool stop_with(isa_stop *stop, isa_stop_reason reason, uint64_t value) {
  *stop = (isa_stop){.reason = reason, .value = value};
  return false;
}

// scalar_alu.c
executor isa_execute_scalar, isa_execute_scalar_move, isa_execute_save_exec;
executor isa_execute_scalar_relative;

// vector_alu.c
executor isa_execute_vector, isa_execute_plain, isa_execute_vector_move;
executor isa_execute_dpp, isa_execute_uniform, isa_execute_vector_relative;

// memory.c
executor isa_execute_scalar_load, isa_execute_global, isa_execute_flat, isa_execute_scratch;
executor isa_execute_buffer, isa_execute_scalar_buffer_load, isa_execute_lds;
executor isa_execute_global_to_lds, isa_execute_buffer_to_lds;

// control.c, cross_lane.c
executor isa_execute_branch_on_scc, isa_execute_branch_on_vcc;
executor isa_execute_read_lane, isa_execute_read_first_lane, isa_execute_write_lane,
    isa_execute_gather;

// conversion.c, matrix.c
executor isa_execute_conversion, isa_execute_matrix;

#endif
