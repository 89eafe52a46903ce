// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// target_impl.h compiles on its own for every target, with the values of its contract, and refuses
// any other machine.
// REQUIRES: toolchain
// DEFINE: %{check} = %bare-clang -c -o %t.o -Wall -Werror -nogpulib -nostdlibinc -I%root/include
// DEFINE: %{amd} = %{check} --target=amdgcn-amd-amdhsa -I%root/deviceRTL/amdgcn %s
// RUN: for row in 900:64:64 906:64:64 908:64:120 90a:64:110 90c:64:120 942:64:304 950:64:256 \
// RUN:     1030:32:72 1031:32:40 1100:32:96 1101:32:60 1102:32:32 1150:32:16 1151:32:40 \
// RUN:     1200:32:32 1201:32:64 902:64:120 1010:32:120; do \
// RUN:   IFS=: read -r gfx lanes units <<< $row; \
// RUN:   [ $gfx = 950 ] && [ %major = 19 ] || %{amd} -mcpu=gfx$gfx -DLANES=$lanes -DUNITS=$units || exit; \
// RUN: done
// RUN: not %{check} -I%root/deviceRTL/amdgcn %s 2>&1 | FileCheck %s
// CHECK: error: "amdgcn/target_impl.h is for AMD GPUs
// RUN: %{amd} -mcpu=gfx90a -DLANES=64 -DUNITS=110
// RUN: llvm-objdump -t %t.o | FileCheck %s --check-prefix=SYMBOL
// SYMBOL: w {{.*}} .data {{.*}} .protected for_plugin
#ifndef __AMDGCN__
#ifndef __clang_analyzer__
#include "target_impl.h"
#endif
#else
#include "target_impl.h"

_Static_assert(WARPSIZE == LANES && MAX_SM == UNITS && MAX_THREADS_PER_TEAM == 1024, "sizes");
_Static_assert(sizeof(__kmpc_impl_lanemask_t) == 8 && __kmpc_impl_all_lanes + 1 == 0, "lane masks");
_Static_assert(OMP_STATE_COUNT == 32 && OMP_ACTIVE_PARALLEL_LEVEL == 128, "state");
_Static_assert(DS_Slot_Size == 256 && DS_Worker_Warp_Slot_Size == 256 * LANES &&
                   DS_Max_Warp_Number == 1024 / LANES,
               "data sharing");

PLUGIN_ACCESSIBLE ALIGN(64) int for_plugin;
_Static_assert(__alignof__(for_plugin) == 64, "ALIGN");

INLINE int release(void *block) { return global_free(block); }
DEVICE NOINLINE char *allocate(uint32_t size) { return global_allocate(size); }
EXTERN int use(int64_t a, uint64_t b) {
  return printf("%" PRId64 " %" PRIu64, a, b) + release(allocate(1));
}
#endif
