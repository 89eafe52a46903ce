// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The AMD plugin.
#ifndef OMPWAVE_AMDGPU_TABLE_H
#define OMPWAVE_AMDGPU_TABLE_H

#include "plugin.h"

extern const struct plugin amdgpu_plugin;

#endif
