// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The NVIDIA plugin.
#ifndef OMPWAVE_CUDA_TABLE_H
#define OMPWAVE_CUDA_TABLE_H

#include "plugin.h"

extern const struct plugin cuda_plugin;

#endif
