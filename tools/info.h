// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The two halves of ompwave-info: the devices of this machine, and what a program holds for them.
#ifndef OMPWAVE_INFO_H
#define OMPWAVE_INFO_H

#include "plugin.h"

// Exit statuses. Of several, the greatest wins.
enum verdict { VERDICT_YES, VERDICT_NO, VERDICT_BAD_INPUT };

enum { PLUGIN_COUNT = 2 };

// Devices are numbered through these in order, as in libomptarget.
struct driver {
  const struct plugin *plugin;
  int device_count;
  char *absence; // why there are none
};

void discover_drivers(struct driver drivers[PLUGIN_COUNT]);
void explain_no_device(const struct driver drivers[PLUGIN_COUNT]);
enum verdict print_devices(const struct driver drivers[PLUGIN_COUNT]);

enum verdict print_program(const struct driver drivers[PLUGIN_COUNT], const char *path);

#endif
