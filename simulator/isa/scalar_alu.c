// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Executes the scalar ALU's integer instructions, on values extended to 64 bits.
#include "instruction.h"

INLINE uint64_t fetch(const isa_wave *wave, const operand *from) {
  uint64_t value = read_scalar(wave, from) >> from->field_shift;
  return from->type.kind == KIND_SIGNED ? (uint64_t)sign_extend(value, from->type.bits) : value;
}

INLINE uint64_t compute(isa_wave *wave, const computation *c) {
  uint64_t a = fetch(wave, &c->source[0]);
  uint64_t b = fetch(wave, &c->source[1]);
  uint64_t third = fetch(wave, &c->source[2]);
  uint64_t result = isa_operations_64[c->operation].one(a, b, third, c->format) ^ c->inverts;
  if (c->tests_result)
    wave->sgpr[SGPR_SCC] = (c->result.type.bits == 64 ? result : (uint32_t)result) != 0;
  else if (c->flag_operation)
    wave->sgpr[SGPR_SCC] = isa_operations_64[c->flag_operation].one(a, b, third, c->format);
  return result;
}

bool isa_execute_scalar(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const computation *c = self->alu.part;
  write_scalar(wave, &c->result, compute(wave, c));
  return true;
}

bool isa_execute_scalar_move(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const computation *c = self->alu.part;
  write_scalar(wave, &c->result, read_scalar(wave, &c->source[0]));
  return true;
}

// EXEC takes the value. The result register takes it too (wrexec), or the old EXEC (saveexec).
bool isa_execute_save_exec(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  const computation *c = self->alu.part;
  uint64_t old = read_pair(wave, ISA_EXEC);
  uint64_t value = compute(wave, c);
  write_scalar(wave, &c->result, c->writes_exec ? value : old);
  write_sgprs(wave, ISA_EXEC, c->result.type.bits, value);
  return true;
}

// Out of range, s0 is read and nothing is written.
bool isa_execute_scalar_relative(isa_wave *wave, const instruction *self, isa_stop *stop) {
  (void)stop;
  operand from = self->alu.part[0].source[0];
  operand to = self->alu.part[0].result;
  bool writes = self->indexed == INDEX_RESULT;
  operand *indexed = writes ? &to : &from;
  indexed->value += wave->sgpr[ISA_M0];
  if (indexed->value + (indexed->type.bits / 32) > ISA_TTMP0)
    indexed->value = writes ? SGPR_SINK : 0;
  write_scalar(wave, &to, read_scalar(wave, &from));
  return true;
}
