// clang 19 does not give a kernel the LDS that is used by the callees of a function that it calls
// through a pointer (kept_lds.h). Tasks and virtual functions are called so at any optimisation
// level. Code that never runs, but that the optimiser has to keep, shows clang the way.
#ifndef OMPWAVE_INDIRECT_LDS_H
#define OMPWAVE_INDIRECT_LDS_H

#include "services.h"

INLINE bool only_for_the_compiler(void) {
  return __clang_major__ < 22 && __ompwave_services.version != SERVICES_VERSION;
}

// A function that uses LDS and is not inlined passes itself. With its address taken, it counts for
// every kernel that has an indirect call.
INLINE void show_lds_use(void *function) {
  if (only_for_the_compiler())
    __ompwave_services.state_pool = function;
}

#endif
