// The variables of markers.h.
#include "workarounds/markers.h"

DEVICE uint32_t __ompwave_never_set;
DEVICE void *volatile __ompwave_opaque_null;
