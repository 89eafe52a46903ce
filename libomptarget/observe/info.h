// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The listener behind LIBOMPTARGET_INFO and LIBOMPTARGET_KERNEL_TRACE.
#ifndef OMPWAVE_INFO_H
#define OMPWAVE_INFO_H

#include "observe/records.h"

void info_set_mask(uint32_t mask);
bool info_listens(void);
void info_region_begin(const struct observed_region *region);
void info_data(const struct observed_region *region, const struct data_facts *facts);
void info_launch(const struct observed_operation *operation, const struct launch_facts *facts);
void info_mapping(const struct observed_region *region, enum mapping_event event,
                  const struct mapping_facts *facts);
// False if the table is not asked for.
bool info_table_begin(const struct observed_region *region);

#endif
