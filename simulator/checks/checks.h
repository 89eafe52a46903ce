// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Looks for a program's own mistakes, as OMPWAVE_CHECK asks.
#ifndef SIMULATOR_CHECKS_H
#define SIMULATOR_CHECKS_H

// After the machine is configured. It does nothing if no check is on.
void checks_start(void);

#endif
