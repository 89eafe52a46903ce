// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Whatever a kernel leaves in a printf record, the host formats it or refuses it.
//
// REQUIRES: toolchain, simulator
// TIMEOUT: 900
// RUN: mkdir corpus
// RUN: printf '%%s\0\1text\0%%064d' '%%-9.3s %%*d %%#lx %%+.2f %%La %%c %%p %%hhu %%%% %%n' 0 \
// RUN:   > corpus/seed
// RUN: %if full %{ env FUZZ_RUNS=300000 %} %S/Inputs/fuzz.sh %bare-clang %s \
// RUN:   %root/libomptarget/services/output_format.c
#include "Inputs/fuzz.h"
#include "services/output_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = NULL;
  size_t length = 0;
  if (!taken(format_record(data, size, &text, &length)))
    return 0;
  size_t format_length = strnlen((const char *)data, size);
  if (!memchr(data, '%', format_length))
    require(length == format_length && memcmp(text, data, length) == 0);
  free(text);
  return 0;
}
