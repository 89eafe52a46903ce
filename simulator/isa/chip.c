// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What a chip's name says about its instruction set.
#include "isa.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool isa_chip_describe(const char *name, isa_chip *chip) {
  if (strncmp(name, "gfx", 3) != 0)
    return false;
  // The name is the generation in decimal, then a digit each for the minor version and stepping.
  char *end = NULL;
  unsigned long id = strtoul(name + 3, &end, 16);
  bool cdna3 = id >= 0x940 && id <= 0x950;
  bool known = (id >= 0x900 && id <= 0x90c) || cdna3 || (id >= 0x1010 && id <= 0x1036) ||
               (id >= 0x1100 && id <= 0x1153) || id == 0x1200 || id == 0x1201;
  if (*end || !known)
    return false;

  isa_generation generation = (id >> 12) * 10 + (id >> 8 & 15);
  bool cdna2 = id == 0x90a || cdna3;
  *chip = (isa_chip){
      .generation = generation,
      .has_wave32 = generation >= ISA_GFX10,
      .has_agprs = id == 0x908 || cdna2,
      .unified_agprs = cdna2,
      .packed_thread_ids = cdna2 || generation >= ISA_GFX11,
      .architected_scratch = cdna3 || generation >= ISA_GFX11,
      .architected_sgprs = generation >= ISA_GFX12,
      .fnuz_floats = cdna3 && id < 0x950,
      .flushes_half_products = id == 0x90a,
  };
  snprintf(chip->name, sizeof chip->name, "gfx%lx", id);
  return true;
}
