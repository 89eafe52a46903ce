// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The variables are read as people type them, and a wrong value is refused by name.
//
// RUN: %cc %s -o %t -L%simdir -lhsa-runtime64 -Wl,-rpath,%simdir
// RUN: { env OMPWAVE_SIM=' GFX90A, gfx1100 ,gfx942:xnack+:sramecc-,' %t; \
// RUN:   env OMPWAVE_SIM=gfx90a,gfx1201 HSA_XNACK=1 OMPWAVE_SIM_CUS=' 8' OMPWAVE_SIM_APU=On %t; \
// RUN:   env OMPWAVE_SIM=gfx900,gfx906,gfx908 ROCR_VISIBLE_DEVICES='2, 0,7,1' %t; \
// RUN:   env OMPWAVE_SIM=gfx900,gfx906 ROCR_VISIBLE_DEVICES=GPU-02 %t; \
// RUN:   env OMPWAVE_SIM=gfx900 ROCR_VISIBLE_DEVICES= %t; } | FileCheck %s
// CHECK:      amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack- wave64, 110 CUs, discrete
// CHECK-NEXT: amdgcn-amd-amdhsa--gfx1100 wave32, 96 CUs, discrete
// CHECK-NEXT: amdgcn-amd-amdhsa--gfx942:sramecc-:xnack+ wave64, 304 CUs, discrete
// CHECK-NEXT: end
// CHECK-NEXT: gfx90a:sramecc+:xnack+ wave64, 8 CUs, APU
// CHECK-NEXT: gfx1201 wave32, 8 CUs, APU
// CHECK-NEXT: end
// CHECK-NEXT: gfx908
// CHECK-NEXT: gfx900
// CHECK-NEXT: end
// CHECK-NEXT: gfx906
// CHECK-NEXT: end
// CHECK-NEXT: end
//
// RUN: for wrong in OMPWAVE_SIM={,gfx803,gfx1100:xnack+} OMPWAVE_SIM_CUS={0,many} \
// RUN:   OMPWAVE_SIM_APU=2 OMPWAVE_SIM_SEED=-1 OMPWAVE_SIM_COUNTS=no/such; do \
// RUN:   not env $wrong %t 2>&1 || exit; done | FileCheck %s --check-prefix=WRONG
// WRONG: simulator: OMPWAVE_SIM names no chip; set it to one, such as OMPWAVE_SIM=gfx90a
// WRONG: simulator: OMPWAVE_SIM: unknown chip 'gfx803'; the chips are gfx900, {{.*}}, gfx1201
// WRONG: simulator: OMPWAVE_SIM: gfx1100 has no feature 'xnack+'
// WRONG: simulator: OMPWAVE_SIM_CUS='0' is not a number from 1 to 1024
// WRONG: simulator: OMPWAVE_SIM_CUS='many' is not a number from 1 to 1024
// WRONG: simulator: OMPWAVE_SIM_APU='2' is neither 0 nor 1
// WRONG: simulator: OMPWAVE_SIM_SEED='-1' is not a number
// WRONG: simulator: OMPWAVE_SIM_COUNTS: cannot open 'no/such': No such file or directory
//
// RUN: %if !sanitizer %{ (ulimit -v 4000000 && not %t) 2>&1 | FileCheck %s --check-prefix=SPACE %}
// SPACE: simulator: cannot reserve 388 GiB of address space (see ulimit -v
//
// RUN: llvm-readelf -d --dyn-syms %simdir/libhsa-runtime64.so | FileCheck %s --check-prefix=ELF
// ELF: Library soname: [libhsa-runtime64.so.1]
// ELF: hsa_init@@ROCR_1
#include "Inputs/client.h"

enum { MEMORY_PROPERTIES = 0xA114 };

static hsa_status_t print_isa(hsa_isa_t isa, void *data) {
  char name[128];
  uint32_t lanes, units;
  uint8_t properties[8];
  hsa_agent_t agent = *(hsa_agent_t *)data;
  MUST(hsa_isa_get_info_alt(isa, HSA_ISA_INFO_NAME, name));
  MUST(hsa_agent_get_info(agent, HSA_AGENT_INFO_WAVEFRONT_SIZE, &lanes));
  MUST(hsa_agent_get_info(agent, (hsa_agent_info_t)HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT, &units));
  MUST(hsa_agent_get_info(agent, (hsa_agent_info_t)MEMORY_PROPERTIES, properties));
  printf("%s wave%u, %u CUs, %s\n", name, lanes, units, properties[0] ? "APU" : "discrete");
  return HSA_STATUS_SUCCESS;
}

static hsa_status_t print_agent(hsa_agent_t agent, void *data) {
  (void)data;
  return hsa_agent_iterate_isas(agent, print_isa, &agent);
}

int main(void) {
  MUST(hsa_init());
  MUST(hsa_iterate_agents(print_agent, NULL));
  MUST(hsa_shut_down());
  puts("end");
  return hsa_shut_down() != HSA_STATUS_ERROR_NOT_INITIALIZED;
}
