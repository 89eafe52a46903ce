// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The listener behind OMPWAVE_STATS.
#ifndef OMPWAVE_STATS_H
#define OMPWAVE_STATS_H

#include "observe/records.h"

bool stats_listen(void);
void stats_region_begin(const struct observed_region *region);
void stats_data(const struct observed_operation *operation);
void stats_launch(struct observed_operation *operation, const struct launch_facts *facts);
void stats_region_end(const struct observed_region *region);
void stats_print(void);

#endif
