// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The checks that are in use.
#include "gpu/inspector.h"

const inspector_table *inspector;
