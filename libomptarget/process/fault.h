// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reports a kernel's fault or trap.
#ifndef OMPWAVE_FAULT_H
#define OMPWAVE_FAULT_H

#include "plugin.h"

// The `on_fault` of a device, whose `struct device` is the context. It ends the program.
void report_fault(void *context, const struct device_fault *fault);

#endif
