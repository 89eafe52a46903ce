// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The words for what is recorded.
#include "observe/records.h"

const char *region_name(const struct region_facts *facts) {
  static const char *const names[] = {[REGION_TARGET] = "target",
                                      [REGION_ENTER_DATA] = "target enter data",
                                      [REGION_EXIT_DATA] = "target exit data",
                                      [REGION_UPDATE] = "target update"};
  return facts->kind == REGION_ROUTINE ? facts->routine : names[facts->kind];
}

const char *data_kind_name(enum data_kind kind) {
  static const char *const names[] = {[DATA_ALLOCATE] = "allocate",
                                      [DATA_RELEASE] = "release",
                                      [DATA_TO_DEVICE] = "copy to device",
                                      [DATA_TO_HOST] = "copy to host",
                                      [DATA_BETWEEN] = "copy between devices",
                                      [DATA_ASSOCIATE] = "associate",
                                      [DATA_DISASSOCIATE] = "disassociate"};
  return names[kind];
}
