// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the host writes into each image when it loads it.
#ifndef OMPWAVE_ENVIRONMENT_H
#define OMPWAVE_ENVIRONMENT_H

#include "target_impl.h"

extern
    __attribute__((visibility("protected"))) struct device_environment __omp_rtl_device_environment;
extern __attribute__((visibility("protected"))) struct device_info __ompwave_device_info;

#endif
