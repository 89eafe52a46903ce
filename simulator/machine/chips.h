// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The chips that can be simulated. The figures are those of one product with each.
#ifndef SIMULATOR_CHIPS_H
#define SIMULATOR_CHIPS_H

#include <stdbool.h>
#include <stddef.h>

// Which cache bits and instructions keep memory coherent.
typedef enum { CACHES_GFX9, CACHES_GFX90A, CACHES_GFX942, CACHES_GFX10, CACHES_GFX12 } cache_family;

// What chips of one design share. Amounts are for one compute unit.
typedef struct {
  cache_family caches;
  unsigned simds;
  unsigned waves;
  unsigned register_kib;
  unsigned lds_kib;
  unsigned dies; // each has an L2 cache
} chip_design;

enum { CHIP_XNACK = 1, CHIP_SRAMECC = 2 };

typedef struct {
  const char *name;
  unsigned elf_machine;
  unsigned generic_elf_machine; // of the generic target whose code it also runs, or 0
  unsigned compute_units;
  unsigned features;
  const chip_design *design;
} chip;

const chip *chip_named(const char *name);
// The name for the machine in an ELF header's flags.
const char *chip_name_of_machine(unsigned elf_machine);
void chip_list_names(char *text, size_t size);

#endif
