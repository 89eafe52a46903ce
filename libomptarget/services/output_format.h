// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Turns the record of one device printf (output_layout.h) into its text.
#ifndef OMPWAVE_OUTPUT_FORMAT_H
#define OMPWAVE_OUTPUT_FORMAT_H

#include "ompwave/status.h"

#include <stddef.h>

// Takes any bytes. On success the caller frees `text`, which may hold NULs.
enum status format_record(const void *record, size_t size, char **text, size_t *length);

#endif
