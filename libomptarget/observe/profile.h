// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The listener behind LIBOMPTARGET_PROFILE.
#ifndef OMPWAVE_PROFILE_H
#define OMPWAVE_PROFILE_H

#include "observe/records.h"

void profile_open(const char *pattern);
void profile_close(void);
bool profile_listens(void);
void profile_device(int device, const struct device_properties *properties);
void profile_region(const struct observed_region *region);

#endif
