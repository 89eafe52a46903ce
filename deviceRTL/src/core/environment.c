// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The globals that the host fills when it loads an image.
#include "core/environment.h"

PLUGIN_ACCESSIBLE struct device_environment __omp_rtl_device_environment;
// Not all zero, or a cubin would have no bytes for the host to write before it loads the image.
PLUGIN_ACCESSIBLE struct device_info __ompwave_device_info = {.compute_units = MAX_SM};
