// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A code object, loaded into a GPU's memory.
#ifndef SIMULATOR_CODE_OBJECT_H
#define SIMULATOR_CODE_OBJECT_H

#include "machine/machine.h"

#include <libelf.h>
#include <sys/queue.h>

// AMDGPUUsage, "Kernel Descriptor".
typedef struct {
  uint32_t lds_bytes, scratch_bytes, kernarg_bytes;
  uint32_t reserved0;
  int64_t entry_offset;
  uint32_t reserved1[5];
  uint32_t rsrc3, rsrc1, rsrc2;
  uint16_t properties;
  uint16_t kernarg_preload;
  uint32_t reserved2;
} kernel_descriptor;

_Static_assert(sizeof(kernel_descriptor) == 64, "the ABI fixes the layout");

enum {
  KERNEL_SCRATCH_BUFFER = 1 << 0,
  KERNEL_DISPATCH_POINTER = 1 << 1,
  KERNEL_QUEUE_POINTER = 1 << 2,
  KERNEL_KERNARG_POINTER = 1 << 3,
  KERNEL_DISPATCH_ID = 1 << 4,
  KERNEL_FLAT_SCRATCH = 1 << 5,
  KERNEL_SCRATCH_SIZE = 1 << 6,
  KERNEL_WAVE32 = 1 << 10,
  KERNEL_DYNAMIC_STACK = 1 << 11,
};

enum { KERNARG_ALIGNMENT = 16 };

// An exported variable, or a kernel's descriptor.
typedef struct {
  const char *name;
  uint64_t address, bytes;
  bool is_kernel;
  struct code_object *object;
} symbol;

typedef struct code_object {
  const agent *gpu;
  uint64_t base, bytes; // where ELF address 0 lies, and the extent from there
  uint64_t text_start, text_bytes;
  isa_code *code;
  symbol *symbols; // by address
  size_t symbol_count;
  char *file;
  Elf *elf;     // null for code that came with no file
  bool adopted; // the memory is another loader's
  _Atomic bool frozen;
  void *inspection;             // the inspector's own: one block, which is freed with this
  unsigned references;          // guarded by the lock in code_object.c
  LIST_ENTRY(code_object) link; // likewise
} code_object;

// Says why, if it refuses the file.
hsa_status_t code_object_load(const agent *gpu, const void *file, size_t bytes,
                              code_object **loaded);
// Takes on what another loader has placed, and gives the one reference. It takes `file`, which was
// allocated. With none, all is taken for code, and each aligned place for a kernel's descriptor.
code_object *code_object_adopt(const agent *gpu, uint64_t base, uint64_t bytes, char *file,
                               size_t file_bytes);
// The code object that holds an address, or null. A running kernel keeps its own alive this way.
code_object *code_object_acquire(const agent *gpu, uint64_t address);
void code_object_release(code_object *object);

const symbol *code_object_kernel_at(const code_object *object, uint64_t address);
kernel_descriptor kernel_read_descriptor(const symbol *kernel);
// The length of a kernel's name without the descriptor's suffix.
int kernel_name_length(const symbol *kernel);

// Calls `visit` for each symbol of the tables of a type, until it returns false.
typedef bool (*symbol_visitor)(const Elf64_Sym *symbol, const char *name, void *closure);
void code_object_visit_symbols(const code_object *object, unsigned table_type, symbol_visitor visit,
                               void *closure);

#endif
