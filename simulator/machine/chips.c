// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The table of chips.
#include "machine/chips.h"

#include "support/basics.h"

#include <stdio.h>
#include <string.h>

// clang-format off
static const chip_design gcn5       = {CACHES_GFX9,   4, 40, 256,  64, 1};
static const chip_design cdna2      = {CACHES_GFX90A, 4, 32, 512,  64, 1};
static const chip_design cdna3      = {CACHES_GFX942, 4, 32, 512,  64, 8};
static const chip_design cdna4      = {CACHES_GFX942, 4, 32, 512, 160, 8};
static const chip_design rdna1      = {CACHES_GFX10,  2, 40, 256,  64, 1};
static const chip_design rdna2      = {CACHES_GFX10,  2, 32, 256,  64, 1};
static const chip_design rdna3      = {CACHES_GFX10,  2, 32, 256,  64, 1};
static const chip_design rdna3_full = {CACHES_GFX10,  2, 32, 384,  64, 1};
static const chip_design rdna4      = {CACHES_GFX12,  2, 32, 384,  64, 1};

enum { GFX9 = 0x51, GFX10_1 = 0x52, GFX10_3 = 0x53, GFX11 = 0x54, GFX12 = 0x59, GFX9_4 = 0x5f };

static const chip chips[] = {
    {"gfx900",  0x2c, GFX9,     64, CHIP_XNACK,                &gcn5},
    {"gfx902",  0x2d, GFX9,     11, CHIP_XNACK,                &gcn5},
    {"gfx904",  0x2e, GFX9,     20, CHIP_XNACK,                &gcn5},
    {"gfx906",  0x2f, GFX9,     60, CHIP_XNACK | CHIP_SRAMECC, &gcn5},
    {"gfx908",  0x30, 0,       120, CHIP_XNACK | CHIP_SRAMECC, &gcn5},
    {"gfx909",  0x31, GFX9,      3, CHIP_XNACK,                &gcn5},
    {"gfx90a",  0x3f, 0,       110, CHIP_XNACK | CHIP_SRAMECC, &cdna2},
    {"gfx90c",  0x32, GFX9,      8, CHIP_XNACK,                &gcn5},
    {"gfx942",  0x4c, GFX9_4,  304, CHIP_XNACK | CHIP_SRAMECC, &cdna3},
    {"gfx950",  0x4f, GFX9_4,  256, CHIP_XNACK | CHIP_SRAMECC, &cdna4},
    {"gfx1010", 0x33, GFX10_1,  40, CHIP_XNACK,                &rdna1},
    {"gfx1011", 0x34, GFX10_1,  40, CHIP_XNACK,                &rdna1},
    {"gfx1012", 0x35, GFX10_1,  22, CHIP_XNACK,                &rdna1},
    {"gfx1013", 0x42, GFX10_1,  24, CHIP_XNACK,                &rdna1},
    {"gfx1030", 0x36, GFX10_3,  80, 0,                         &rdna2},
    {"gfx1031", 0x37, GFX10_3,  40, 0,                         &rdna2},
    {"gfx1032", 0x38, GFX10_3,  32, 0,                         &rdna2},
    {"gfx1033", 0x39, GFX10_3,   8, 0,                         &rdna2},
    {"gfx1034", 0x3e, GFX10_3,  16, 0,                         &rdna2},
    {"gfx1035", 0x3d, GFX10_3,  12, 0,                         &rdna2},
    {"gfx1036", 0x45, GFX10_3,   2, 0,                         &rdna2},
    {"gfx1100", 0x41, GFX11,    96, 0,                         &rdna3_full},
    {"gfx1101", 0x46, GFX11,    60, 0,                         &rdna3_full},
    {"gfx1102", 0x47, GFX11,    32, 0,                         &rdna3},
    {"gfx1103", 0x44, GFX11,    12, 0,                         &rdna3},
    {"gfx1150", 0x43, GFX11,    16, 0,                         &rdna3},
    {"gfx1151", 0x4a, GFX11,    40, 0,                         &rdna3_full},
    {"gfx1152", 0x55, GFX11,     8, 0,                         &rdna3},
    {"gfx1153", 0x58, GFX11,     4, 0,                         &rdna3},
    {"gfx1200", 0x48, GFX12,    32, 0,                         &rdna4},
    {"gfx1201", 0x4e, GFX12,    64, 0,                         &rdna4},
};
// clang-format on

const chip *chip_named(const char *name) {
  for (size_t i = 0; i < COUNT_OF(chips); i++)
    if (!strcmp(chips[i].name, name))
      return &chips[i];
  return NULL;
}

const char *chip_name_of_machine(unsigned elf_machine) {
  for (size_t i = 0; i < COUNT_OF(chips); i++)
    if (chips[i].elf_machine == elf_machine)
      return chips[i].name;
  return "another chip";
}

void chip_list_names(char *text, size_t size) {
  for (size_t i = 0, used = 0; i < COUNT_OF(chips) && used < size; i++)
    used += (size_t)snprintf(text + used, size - used, "%s%s", i ? ", " : "", chips[i].name);
}
