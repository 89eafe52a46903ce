// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What the checks of a program's own mistakes learn of workgroups. There is one worker then.
#ifndef SIMULATOR_INSPECTOR_H
#define SIMULATOR_INSPECTOR_H

#include "gpu/workgroup.h"

typedef struct {
  void (*start_group)(workgroup *group);
  void (*end_group)(workgroup *group);
  void (*reach_barrier)(workgroup *group, wave *wave);
  void (*open_barrier)(workgroup *group);
} inspector_table;

// Null unless a check is on. Set once, before any queue exists.
extern const inspector_table *inspector;

#endif
