// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns machine code into instructions, by way of LLVM's disassembler.
#ifndef SIMULATOR_ISA_DECODE_H
#define SIMULATOR_ISA_DECODE_H

#include "instruction.h"

// For one chip and wave size, and one thread at a time. Set the first two fields and zero the rest.
typedef struct {
  isa_chip chip;
  unsigned lane_count;
  void *disassembler; // made at first use
} decoder;

void isa_close_decoder(decoder *d);

// Returns the instruction's length, or 0 if the bytes are none.
size_t isa_instruction_text(decoder *d, const uint8_t *bytes, size_t available, char *text,
                            size_t size);

// False if the instruction is not implemented; `out->bytes` is set all the same.
bool isa_decode(decoder *d, const uint8_t *bytes, size_t available, instruction *out);

#endif
