// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Execution of gfx machine code, a wave at a time. The caller owns the waves, their scheduling and
// global memory; this part owns what an instruction means.
#ifndef SIMULATOR_ISA_H
#define SIMULATOR_ISA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Chips

typedef enum { ISA_GFX9 = 9, ISA_GFX10, ISA_GFX11, ISA_GFX12 } isa_generation;

typedef struct {
  char name[16];
  isa_generation generation;
  bool has_wave32;
  bool has_agprs;
  bool unified_agprs;         // AGPRs follow the VGPRs, from the descriptor's ACCUM_OFFSET
  bool packed_thread_ids;     // v0 holds x, y and z, ten bits each
  bool architected_scratch;   // the dispatcher sets FLAT_SCRATCH; there is no scratch SGPR
  bool architected_sgprs;     // workgroup ids arrive in TTMP9 and TTMP7
  bool fnuz_floats;           // its 8-bit floats have one zero and one NaN; those of OCP otherwise
  bool flushes_half_products; // MFMA and dot products of 16-bit floats keep no subnormals
} isa_chip;

// Describes a name such as "gfx90a". False for a name outside the generations above.
bool isa_chip_describe(const char *name, isa_chip *chip);

// Code

// The decoded instructions of one executable segment. Any number of threads may run it at once.
typedef struct isa_code isa_code;

// The bytes are read where they are loaded, on first execution: a PC is a host address. Null when
// memory is short.
isa_code *isa_code_create(const isa_chip *chip, const void *start, size_t bytes);
void isa_code_destroy(isa_code *code);

// Global memory, which the caller implements

enum { ISA_MAX_LANES = 64 };

typedef enum { ISA_LOAD, ISA_STORE, ISA_ATOMIC } isa_access_kind;

// An instruction's cache bits, as written. On an atomic, ISA_GLC only asks for the old value.
enum {
  ISA_GLC = 1, // sc0 on gfx942
  ISA_SLC = 2, // nt on gfx942
  ISA_SC1 = 4, // scc on gfx90a
  ISA_DLC = 8,
  ISA_SCOPE_SHIFT = 4, // gfx12, two bits: CU, SE, device, system
};

// One instruction's access to global memory. Of a flat instruction, only the lanes that are in
// neither aperture. A scalar access has lane 0 alone.
typedef struct {
  isa_access_kind kind;
  bool scalar;
  unsigned cache_bits;
  unsigned bytes;                      // for each lane: 1 to 16, or up to 64 if scalar
  uint64_t lanes;                      // never empty
  const uint64_t *address;             // by lane; meaningful for `lanes` only
  uint64_t lowest, highest;            // of those addresses
  const struct isa_transfer *transfer; // the registers and the operation, for the functions below
} isa_access;

// Carries out the access for all lanes, taking its addresses as the host's.
void isa_access_perform(const isa_access *access);
// Carries it out for one lane on the `bytes` at `memory`. Atomics are host atomics. A store may be
// repeated on several copies; a load or an atomic must be made once.
void isa_access_perform_lane(const isa_access *access, unsigned lane, void *memory);

typedef enum {
  ISA_ATOMIC_ADD_OR_EXCHANGE,
  ISA_ATOMIC_COMPARE_AND_SWAP,
  ISA_ATOMIC_OTHER_INTEGER,
  ISA_ATOMIC_FLOAT
} isa_atomic_family;

isa_atomic_family isa_access_atomic_family(const isa_access *access);
// Of an atomic: whether it does arithmetic, and whether the wave learns the old value.
bool isa_access_computes(const isa_access *access);
bool isa_access_returns(const isa_access *access);

typedef enum {
  ISA_WAIT_VECTOR_MEMORY, // s_waitcnt vmcnt(0), or its like for loads or stores on later chips
  ISA_INVALIDATE_SCALAR,  // s_dcache_inv
  ISA_INVALIDATE_L1,      // buffer_wbinvl1[_vol], buffer_gl0_inv, buffer_gl1_inv, s_gl1_inv
  ISA_INVALIDATE_L2,      // buffer_invl2
  ISA_INVALIDATE_SCOPE,   // buffer_inv, global_inv: the cache bits give the scope
  ISA_WRITE_BACK_L2,      // buffer_wbl2, global_wb: likewise, except on gfx90a
} isa_cache_operation;

typedef struct isa_wave isa_wave;

// Watching a wave, which is slow

typedef enum { ISA_GLOBAL, ISA_LDS, ISA_SCRATCH } isa_space;

// The load that brought an undefined value into a register. `address` is that of one lane.
typedef struct {
  uint64_t pc, address;
  isa_space space;
} isa_origin;

typedef enum { ISA_USE_IN_BRANCH, ISA_USE_AS_ADDRESS, ISA_USE_IN_RESULT } isa_use;

enum { ISA_MAX_DWORDS = 16 };

// Which lanes of each dword of an access are undefined.
typedef struct {
  uint64_t lanes[ISA_MAX_DWORDS];
  isa_origin origin;
} isa_undefined;

// In all three the wave's `instruction_pc` is that of the instruction, which has had no effect yet.
typedef struct {
  void (*step)(isa_wave *wave, bool is_shuffle);
  // The access may yet fault. Outside global memory its addresses are offsets, and it has no lowest
  // or highest. `undefined` comes filled for a store, and is to be filled for a load or an atomic.
  void (*access)(isa_wave *wave, isa_space space, const isa_access *access,
                 isa_undefined *undefined);
  // Copying an undefined value is no use, and neither is a computation whose result is dropped.
  void (*use)(isa_wave *wave, isa_use use, unsigned lane, isa_origin origin);
} isa_watcher;

typedef struct {
  // Checks the access and performs it. False stops the wave with ISA_STOP_GLOBAL_FAULT.
  bool (*access)(isa_wave *wave, const isa_access *access);
  // Null when caches are not modelled.
  void (*cache)(isa_wave *wave, isa_cache_operation operation, unsigned cache_bits);
  // The time in ticks of 100 MHz.
  uint64_t (*clock)(void);
} isa_system;

// Waves

// Places in isa_wave.sgpr after s0 to s105. Pairs have their low half first.
enum {
  ISA_VCC = 106,
  ISA_TTMP0 = 108,
  ISA_M0 = 124,
  ISA_EXEC = 126,
  ISA_FLAT_SCRATCH = 128,
  ISA_SHARED_BASE = 130,  // the LDS aperture: 4 GiB, so the low half is 0
  ISA_PRIVATE_BASE = 132, // the scratch aperture, likewise
  ISA_SCALAR_REGISTERS = 144,
};

// MODE: bits 0 to 7 are COMPUTE_PGM_RSRC1's bits 12 to 19 (rounding, subnormals).
enum { ISA_MODE_DX10_CLAMP = 1 << 8, ISA_MODE_IEEE = 1 << 9 };

// One register of every lane. A wave32 uses the first half.
typedef uint32_t isa_vgpr[ISA_MAX_LANES];

typedef struct {
  uint64_t instructions, barriers, atomics; // each counts wave-instructions
  uint64_t lds_writes;                      // stores and atomics: a sign of progress
} isa_counters;

// The caller zeroes a new wave and sets all but `gpr_index_mode`, the counters and the calls.
struct isa_wave {
  uint32_t sgpr[ISA_SCALAR_REGISTERS];
  uint64_t pc;
  uint32_t mode;
  uint8_t gpr_index_mode;
  unsigned lane_count; // 32 or 64

  // An instruction that names a register past these counts stops the wave.
  isa_vgpr *vgpr, *agpr; // best aligned to 64 bytes
  unsigned vgpr_count, agpr_count;

  uint8_t *lds; // the workgroup's; aligned to 8 bytes
  uint32_t lds_bytes;

  // This wave's scratch, interleaved by dword as on the hardware. Its host address is what
  // FLAT_SCRATCH, or the base of the scratch buffer descriptor, must come to once the kernel has
  // added its wave offset. The descriptor needs ADD_TID_ENABLE (bit 23 of word 3).
  uint8_t *scratch;
  uint32_t scratch_bytes_per_lane; // a multiple of 4

  struct {
    uint8_t xcc, engine, array, compute_unit, simd, slot;
  } place; // what s_getreg reports

  isa_code *code;
  const isa_system *system;
  void *context; // the caller's
  isa_counters counters;

  // For reports: the return addresses of the innermost calls, the latest at call_depth - 1, modulo
  // the length.
  uint64_t callers[16];
  uint64_t caller_exec[16]; // the lanes that made each call
  unsigned call_depth;

  const isa_watcher *watcher; // or null
  uint64_t instruction_pc;    // kept only for a watcher
  struct isa_taint *taint;    // null until a load gives something undefined; the caller frees it
};

typedef enum {
  // The PC is past the instruction, and the wave may be run again.
  ISA_STOP_BUDGET,
  ISA_STOP_BARRIER,
  ISA_STOP_SLEEP,
  ISA_STOP_INTERRUPT, // s_sendmsg MSG_INTERRUPT; `value` is M0
  // The PC is at the instruction.
  ISA_STOP_END,
  ISA_STOP_TRAP, // `value` is the id. s_trap is 4 bytes long
  ISA_STOP_HALT,
  ISA_STOP_GLOBAL_FAULT,  // isa_system.access returned false
  ISA_STOP_LDS_FAULT,     // `lane`, `kind`, `bytes`; `value` is the LDS address
  ISA_STOP_SCRATCH_FAULT, // likewise; `value` is the offset in the lane's scratch
  ISA_STOP_MISALIGNED,    // likewise, of an atomic; `value` is the address
  ISA_STOP_BAD_REGISTER,  // past vgpr_count or agpr_count
  ISA_STOP_BAD_PC,        // outside `code`; `value` is the PC of the jump
  ISA_STOP_UNKNOWN,       // an instruction that is not implemented
} isa_stop_reason;

typedef struct {
  isa_stop_reason reason;
  uint64_t value;
  unsigned lane, bytes;
  isa_access_kind kind;
} isa_stop;

// Runs at most `budget` instructions. The thread's floating-point environment is preserved.
isa_stop isa_run(isa_wave *wave, uint64_t budget);

// Writes the text of the instruction at the wave's PC, for a message.
void isa_disassemble(const isa_wave *wave, char *text, size_t size);

#endif
