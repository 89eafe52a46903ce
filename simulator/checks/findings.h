// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reports a mistake, once for each place in the source, and lets the program go on.
#ifndef SIMULATOR_FINDINGS_H
#define SIMULATOR_FINDINGS_H

#include "checks/team.h"

typedef struct {
  const char *kind; // the words with which its report begins
  const isa_wave *wave;
  unsigned lane;
  site place; // if it has no PC: the wave's instruction, with all of its calls
  site other; // or none
  const char *other_title;
  bool has_address;
  isa_space space;
  uint64_t address;
} finding;

site site_of(const isa_wave *wave);
// For an instruction in a library, such as memcpy's, the program's call.
uint64_t programs_pc(const isa_wave *wave, site place);
// Whether a finding of that kind has been made at those instructions. It costs little.
bool finding_is_known(const char *kind, uint64_t pc, uint64_t other_pc);
PRINTF_LIKE(2) void finding_report(const finding *found, const char *format, ...);

#pragma GCC visibility push(default)
// For a client that knows what lies at an address, and how its programs should be mended. The
// listener is called after each report, with 0 for an address outside global memory. The client
// then sees to it that the process fails; with no listener, the simulator does.
void simulator_listen(void (*listener)(const char *kind, uint64_t address));
#pragma GCC visibility pop

#endif
