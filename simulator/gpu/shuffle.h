// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The random choices of a seeded run, which has one worker to make them.
#ifndef SIMULATOR_SHUFFLE_H
#define SIMULATOR_SHUFFLE_H

#include <stdint.h>

unsigned shuffle_below(unsigned limit);

#endif
