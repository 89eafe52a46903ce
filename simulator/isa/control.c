// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Instructions that steer a wave: branches, calls, waits, cache control, messages, and access to
// hardware registers.
#include "statement.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// Most executors here have no use for one parameter or another.
#define EXECUTOR(name) static SHARED_EXECUTOR(name)
#define SHARED_EXECUTOR(name)                                                                      \
  bool name(__attribute__((unused)) isa_wave *wave,                                                \
            __attribute__((unused)) const instruction *self,                                       \
            __attribute__((unused)) isa_stop *stop)

static uint64_t argument(const isa_wave *wave, const instruction *self) {
  return read_scalar(wave, &self->simple.source[0]);
}

EXECUTOR(nothing) { return true; }

// Branches

static bool branch_if(isa_wave *wave, const instruction *self, bool condition) {
  if (condition == self->simple.code)
    wave->pc += 4 * sign_extend(self->simple.source[0].value, 16);
  return true;
}

EXECUTOR(branch) { return branch_if(wave, self, true); }
SHARED_EXECUTOR(isa_execute_branch_on_scc) { return branch_if(wave, self, wave->sgpr[SGPR_SCC]); }
SHARED_EXECUTOR(isa_execute_branch_on_vcc) {
  return branch_if(wave, self, read_mask(wave, ISA_VCC));
}
EXECUTOR(branch_on_exec) { return branch_if(wave, self, active_lanes(wave)); }

EXECUTOR(get_pc) {
  write_scalar(wave, &self->simple.result, wave->pc);
  return true;
}

static void note_call(isa_wave *wave) {
  size_t index = wave->call_depth++ % COUNT_OF(wave->callers);
  wave->callers[index] = wave->pc;
  wave->caller_exec[index] = active_lanes(wave);
}

// A return, a tail call or a long branch. The calling convention returns through s[30:31].
EXECUTOR(set_pc) {
  enum { RETURN_ADDRESS = 30 };
  wave->pc = argument(wave, self);
  wave->call_depth -= wave->call_depth && self->simple.source[0].value == RETURN_ADDRESS;
  return true;
}

EXECUTOR(swap_pc) {
  uint64_t target = argument(wave, self);
  note_call(wave);
  get_pc(wave, self, stop);
  wave->pc = target;
  return true;
}

EXECUTOR(call) {
  note_call(wave);
  return get_pc(wave, self, stop) && branch(wave, self, stop);
}

// Stops

EXECUTOR(stop_wave) { return stop_with(stop, self->simple.code, argument(wave, self)); }
EXECUTOR(interrupt) { return stop_with(stop, ISA_STOP_INTERRUPT, wave->sgpr[ISA_M0]); }
EXECUTOR(halt) { return !(argument(wave, self) & 1) || stop_with(stop, ISA_STOP_HALT, 0); }

EXECUTOR(barrier) {
  wave->counters.barriers++;
  return stop_with(stop, ISA_STOP_BARRIER, 0);
}

// Memory order. Accesses finish at once, but other host threads must see them in order.

static bool tell_caches(isa_wave *wave, const instruction *self) {
  if (wave->system->cache)
    wave->system->cache(wave, self->simple.code, self->simple.detail);
  return true;
}

EXECUTOR(wait_for_memory) {
  atomic_thread_fence(memory_order_acq_rel);
  return tell_caches(wave, self);
}

EXECUTOR(control_cache) {
  atomic_thread_fence(memory_order_seq_cst);
  return tell_caches(wave, self);
}

// Hardware registers

typedef enum {
  REGISTER_MODE,
  REGISTER_SCRATCH_LOW,
  REGISTER_SCRATCH_HIGH,
  REGISTER_ID, // read-only from here on
  REGISTER_RDNA_ID,
  REGISTER_XCC,
  REGISTER_APERTURES,
  REGISTER_CYCLES,
  REGISTER_CYCLES_LOW,
  REGISTER_CYCLES_HIGH,
} hardware_register;

static uint32_t *writable_register(isa_wave *wave, hardware_register id) {
  return id == REGISTER_MODE ? &wave->mode
                             : &wave->sgpr[ISA_FLAT_SCRATCH + (id == REGISTER_SCRATCH_HIGH)];
}

static uint32_t register_value(isa_wave *wave, hardware_register id) {
  switch (id) {
  case REGISTER_ID:
    return (wave->place.slot & 15) | (wave->place.simd & 3) << 4 |
           (wave->place.compute_unit & 15) << 8 | (wave->place.array & 1) << 12 |
           (wave->place.engine & 7) << 13;
  case REGISTER_RDNA_ID:
    return (wave->place.slot & 31) | (wave->place.simd & 3) << 8 |
           (wave->place.compute_unit & 15) << 10 | (wave->place.array & 1) << 16 |
           (wave->place.engine & 7) << 18;
  case REGISTER_XCC:
    return wave->place.xcc;
  case REGISTER_APERTURES:
    return wave->sgpr[ISA_PRIVATE_BASE + 1] >> 16 | (wave->sgpr[ISA_SHARED_BASE + 1] & 0xffff0000);
  case REGISTER_CYCLES:
    return wave->system->clock() & low_bits(20);
  case REGISTER_CYCLES_LOW:
    return (uint32_t)wave->system->clock();
  case REGISTER_CYCLES_HIGH:
    return wave->system->clock() >> 32;
  default:
    return *writable_register(wave, id);
  }
}

// `code` is the register and `detail` the mask of the field.
EXECUTOR(get_register) {
  uint32_t mask = self->simple.detail;
  uint32_t value = register_value(wave, self->simple.code);
  write_scalar(wave, &self->simple.result, (value & mask) >> __builtin_ctz(mask));
  return true;
}

static bool set_field(uint32_t *target, uint32_t mask, uint64_t value) {
  *target = (*target & ~mask) | ((uint32_t)value << __builtin_ctz(mask) & mask);
  return true;
}

EXECUTOR(set_register) {
  return set_field(writable_register(wave, self->simple.code), self->simple.detail,
                   argument(wave, self));
}

EXECUTOR(set_mode) { return set_field(&wave->mode, self->simple.code, argument(wave, self)); }

EXECUTOR(read_clock) {
  write_scalar(wave, &self->simple.result, wave->system->clock());
  return true;
}

// Register indexing on gfx9

EXECUTOR(set_index) { return set_field(&wave->sgpr[ISA_M0], 0xff, argument(wave, self)); }

EXECUTOR(set_index_mode) {
  wave->gpr_index_mode = self->simple.code;
  return true;
}

EXECUTOR(start_indexing) {
  set_field(&wave->sgpr[ISA_M0], 0xf000, self->simple.code);
  return set_index(wave, self, stop) && set_index_mode(wave, self, stop);
}

// Decoding

// "hwreg(HW_REG_MODE, 4, 2)", or without the offset and size.
static void take_register(statement *s, instruction *out) {
  static const char *const names[] = {
      [REGISTER_MODE] = "MODE",
      [REGISTER_SCRATCH_LOW] = "FLAT_SCR_LO SCRATCH_BASE_LO",
      [REGISTER_SCRATCH_HIGH] = "FLAT_SCR_HI SCRATCH_BASE_HI",
      [REGISTER_ID] = "HW_ID",
      [REGISTER_RDNA_ID] = "HW_ID1",
      [REGISTER_XCC] = "XCC_ID",
      [REGISTER_APERTURES] = "SH_MEM_BASES",
      [REGISTER_CYCLES] = "SHADER_CYCLES",
      [REGISTER_CYCLES_LOW] = "SHADER_CYCLES_LO",
      [REGISTER_CYCLES_HIGH] = "SHADER_CYCLES_HI",
  };
  char name[MAX_TEXT];
  snprintf(name, sizeof name, "%s", isa_take_word(s));
  cut(name, "hwreg(HW_REG_");
  cut(name, "WAVE_");
  char *end = name + strcspn(name, ",)");
  uint32_t mask = UINT32_MAX;
  if (*end == ',') {
    char *size = NULL;
    unsigned long offset = strtoul(end + 1, &size, 0);
    mask = (uint32_t)(low_bits(strtoul(size + 1, NULL, 0)) << offset);
  }
  *end = '\0';
  size_t id = 0;
  while (id < COUNT_OF(names) && !isa_is_among(name, names[id]))
    id++;
  s->failed |= id >= (out->execute == set_register ? REGISTER_ID : COUNT_OF(names));
  out->simple.code = (int32_t)id;
  out->simple.detail = (int32_t)mask;
}

static void take_index_mode(statement *s, instruction *out) {
  static const char *const names[] = {"SRC0", "SRC1", "SRC2", "DST"};
  const char *text = isa_take_word(s);
  for (size_t i = 0; i < COUNT_OF(names); i++)
    out->simple.code |= strstr(text, names[i]) ? 1 << i : 0;
}

static void take_operand(statement *s, instruction *out, char letter) {
  switch (letter) {
  case 'd':
  case 'D':
    out->simple.result = isa_take_result(s, letter == 'd' ? TYPE_U32 : TYPE_U64);
    break;
  case 's':
  case 'S':
    out->simple.source[0] = isa_take_source(s, letter == 's' ? TYPE_U32 : TYPE_U64);
    break;
  case 'h':
    take_register(s, out);
    break;
  case 'i':
    take_index_mode(s, out);
    break;
  case 'c':
    out->simple.detail = (int32_t)isa_take_cache_bits(s);
    break;
  default:
    s->operands_taken = s->operand_count;
    s->modifiers_taken = low_bits(s->modifier_count);
  }
}

// Operands: a result or source of 32 bits (d, s) or 64 (D, S), a hardware register (h), an index
// mode (i), cache bits (c), or anything (*). An entry with `needs` must have that among them.
static const struct {
  const char *mnemonics, *needs, *operands;
  executor *execute;
  int32_t code;
} entries[] = {
    {"s_waitcnt", "vmcnt(0)", "*", wait_for_memory, ISA_WAIT_VECTOR_MEMORY},
    {"s_waitcnt_vscnt s_waitcnt_vmcnt s_wait_loadcnt s_wait_storecnt s_wait_loadcnt_dscnt "
     "s_wait_storecnt_dscnt",
     "0x0", "*", wait_for_memory, ISA_WAIT_VECTOR_MEMORY},
    {"s_branch", NULL, "s", branch, true},
    {"s_cbranch_scc0", NULL, "s", isa_execute_branch_on_scc, false},
    {"s_cbranch_scc1", NULL, "s", isa_execute_branch_on_scc, true},
    {"s_cbranch_vccz", NULL, "s", isa_execute_branch_on_vcc, false},
    {"s_cbranch_vccnz", NULL, "s", isa_execute_branch_on_vcc, true},
    {"s_cbranch_execz", NULL, "s", branch_on_exec, false},
    {"s_cbranch_execnz", NULL, "s", branch_on_exec, true},
    {"s_getpc_b64", NULL, "D", get_pc, 0},
    {"s_setpc_b64", NULL, "S", set_pc, 0},
    {"s_swappc_b64", NULL, "DS", swap_pc, 0},
    {"s_call_b64", NULL, "Ds", call, true},
    {"s_endpgm", NULL, "*", stop_wave, ISA_STOP_END},
    {"s_trap", NULL, "s", stop_wave, ISA_STOP_TRAP},
    {"s_sleep s_sleep_var", NULL, "s", stop_wave, ISA_STOP_SLEEP},
    {"s_sethalt", NULL, "s", halt, 0},
    {"s_barrier", NULL, "", barrier, 0},
    // The workgroup's barrier in two steps: arriving only when waiting is a legal delay.
    {"s_barrier_signal", "-1", "*", nothing, 0},
    {"s_barrier_wait", NULL, "*", barrier, 0},
    {"s_sendmsg", "sendmsg(MSG_INTERRUPT)", "*", interrupt, 0},
    {"s_sendmsg", "sendmsg(MSG_DEALLOC_VGPRS)", "*", nothing, 0},
    {"s_sendmsg_rtn_b32", "sendmsg(MSG_RTN_GET_REALTIME)", "d*", read_clock, 0},
    {"s_sendmsg_rtn_b64", "sendmsg(MSG_RTN_GET_REALTIME)", "D*", read_clock, 0},
    {"s_memtime s_memrealtime", NULL, "D", read_clock, 0},
    {"s_getreg_b32", NULL, "dh", get_register, 0},
    {"s_setreg_b32 s_setreg_imm32_b32", NULL, "hs", set_register, 0},
    {"s_round_mode", NULL, "s", set_mode, 0x0f},
    {"s_denorm_mode", NULL, "s", set_mode, 0xf0},
    {"s_set_gpr_idx_on", NULL, "si", start_indexing, 0},
    {"s_set_gpr_idx_idx", NULL, "s", set_index, 0},
    {"s_set_gpr_idx_off", NULL, "", set_index_mode, 0},
    {"s_dcache_inv s_dcache_inv_vol", NULL, "", control_cache, ISA_INVALIDATE_SCALAR},
    {"buffer_wbinvl1 buffer_wbinvl1_vol buffer_gl0_inv buffer_gl1_inv s_gl1_inv", NULL, "",
     control_cache, ISA_INVALIDATE_L1},
    {"buffer_invl2", NULL, "", control_cache, ISA_INVALIDATE_L2},
    {"buffer_inv global_inv", NULL, "c", control_cache, ISA_INVALIDATE_SCOPE},
    {"buffer_wbl2 global_wb", NULL, "c", control_cache, ISA_WRITE_BACK_L2},
    {"s_nop v_nop s_clause s_delay_alu s_setprio s_wakeup s_icache_inv s_dcache_wb s_inst_prefetch "
     "s_set_inst_prefetch_distance s_prefetch_data s_prefetch_inst s_prefetch_data_pc_rel "
     "s_prefetch_inst_pc_rel s_buffer_prefetch_data",
     NULL, "*", nothing, 0},
};

static bool has_operand(const statement *s, const char *text) {
  for (unsigned i = 0; i < s->operand_count; i++)
    if (is(s->operands[i], text))
      return true;
  return false;
}

bool isa_decode_control(statement *s, instruction *out) {
  for (size_t i = 0; i < COUNT_OF(entries); i++) {
    if (!isa_is_among(s->mnemonic, entries[i].mnemonics) ||
        (entries[i].needs && !has_operand(s, entries[i].needs)))
      continue;
    out->execute = entries[i].execute;
    out->simple.code = entries[i].code;
    for (const char *letter = entries[i].operands; *letter; letter++)
      take_operand(s, out, *letter);
    return true;
  }
  bool lacks_other_half = is(s->mnemonic, "v_permlane64_b32") && s->lane_count == HALF_WAVE;
  if (!starts_with(s->mnemonic, "s_wait") && !lacks_other_half)
    return false;
  out->execute = nothing;
  take_operand(s, out, '*');
  return true;
}
