// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Disassembles an instruction and hands its text to the decoder of its kind.
#include "decode.h"

#include "statement.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <stdio.h>

static void register_target(void) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
}

static void *open_disassembler(const decoder *d) {
  static pthread_once_t registered = PTHREAD_ONCE_INIT;
  pthread_once(&registered, register_target);
  char features[64];
  snprintf(features, sizeof features, "+wavefrontsize%u%s", d->lane_count,
           d->chip.generation >= ISA_GFX11 ? ",+real-true16" : "");
  return LLVMCreateDisasmCPUFeatures("amdgcn-amd-amdhsa", d->chip.name, features, NULL, 0, NULL,
                                     NULL);
}

void isa_close_decoder(decoder *d) {
  if (d->disassembler)
    LLVMDisasmDispose(d->disassembler);
}

size_t isa_instruction_text(decoder *d, const uint8_t *bytes, size_t available, char *text,
                            size_t size) {
  if (!d->disassembler)
    d->disassembler = open_disassembler(d);
  char line[MAX_TEXT];
  size_t length = 0;
  if (d->disassembler)
    length =
        LLVMDisasmInstruction(d->disassembler, (uint8_t *)bytes, available, 0, line, sizeof line);
  if (length) {
    snprintf(text, size, "%s", line + strspn(line, " \t"));
  } else {
    uint32_t word = 0;
    memcpy(&word, bytes, available < sizeof word ? available : sizeof word);
    snprintf(text, size, ".long 0x%08x", word);
  }
  return length;
}

bool isa_decode(decoder *d, const uint8_t *bytes, size_t available, instruction *out) {
  char text[MAX_TEXT];
  memset(out, 0, sizeof *out);
  out->bytes = isa_instruction_text(d, bytes, available, text, sizeof text);
  statement s = {.chip = &d->chip, .lane_count = d->lane_count};
  isa_split_statement(&s, text);
  bool known = isa_decode_control(&s, out) || isa_decode_cross_lane(&s, out) ||
               (out->is_memory = isa_decode_memory(&s, out)) || isa_decode_matrix(&s, out) ||
               isa_decode_conversion(&s, out) || isa_decode_alu(&s, out);
  out->vgprs_needed = s.vgprs_needed;
  out->agprs_needed = s.agprs_needed;
  return known && isa_statement_understood(&s);
}
