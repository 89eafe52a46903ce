// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Any text in an environment variable is read or refused, and spaces around it change nothing.
//
// REQUIRES: toolchain, simulator
// TIMEOUT: 900
// RUN: mkdir corpus && n=0 && for value in '1.5 GiB' 0x1000 64k -1 all On Mandatory \
// RUN:   18446744073709551615; do printf '%%s' "$value" > corpus/$((n += 1)); done
// RUN: %if full %{ env FUZZ_RUNS=300000 %} %S/Inputs/fuzz.sh %bare-clang %s \
// RUN:   %root/libomptarget/support/setting_values.c
#include "Inputs/fuzz.h"
#include "support/setting_values.h"

#include <stdio.h>

struct reading {
  uint64_t size;
  size_t word;
  uint32_t mask;
  bool on;
  unsigned accepted;
};

static struct reading read_padded(const char *padding, const uint8_t *data, size_t size) {
  static const char *const words[] = {"default", "mandatory", "disabled", NULL};
  char *text = NULL;
  require(asprintf(&text, "%s%.*s%s", padding, (int)size, size ? (const char *)data : "",
                   padding) >= 0);
  struct reading reading = {0};
  reading.accepted = parse_size(text, &reading.size) | parse_mask(text, &reading.mask) << 1 |
                     parse_switch(text, &reading.on) << 2 |
                     parse_word(text, words, &reading.word) << 3;
  free(text);
  return reading;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  struct reading plain = read_padded("", data, size), padded = read_padded(" \t", data, size);
  require(plain.accepted == padded.accepted && plain.size == padded.size &&
          plain.word == padded.word && plain.mask == padded.mask && plain.on == padded.on);
  return 0;
}
