// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Usage: list-unknown GFX LANES < TEXT-SECTION
// Prints each instruction that the simulator cannot decode, then how many it can.
#include "simulator/isa/decode.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  static uint8_t code[1 << 24];
  static decoder d;
  if (argc != 3 || !isa_chip_describe(argv[1], &d.chip))
    return 2;
  d.lane_count = strtoul(argv[2], NULL, 10);
  size_t bytes = fread(code, 1, sizeof code, stdin);

  size_t known = 0;
  instruction decoded;
  for (size_t at = 0; at < bytes; at += decoded.bytes ? decoded.bytes : 4) {
    if (isa_decode(&d, code + at, bytes - at, &decoded)) {
      known++;
      continue;
    }
    char text[256];
    isa_instruction_text(&d, code + at, bytes - at, text, sizeof text);
    bool is_padding = strcmp(text, "s_code_end") == 0;
    if (!is_padding)
      printf("unknown: %s\n", text);
  }
  printf("%zu decoded\n", known);
  isa_close_decoder(&d);
  return 0;
}
