// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the values of environment variables. Letter case and white space around a value do not
// matter. Each function returns false, and leaves its result alone, if the text is no such value.
#ifndef OMPWAVE_SETTING_VALUES_H
#define OMPWAVE_SETTING_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Bytes: "4096", "0x1000", "64k", "1.5 GiB". K, M, G and T are powers of 1024 however spelt.
bool parse_size(const char *text, uint64_t *size);
// A bit mask: "17", "0x11", or "-1" or "all" for every bit.
bool parse_mask(const char *text, uint32_t *mask);
// "1", "true", "on" or "yes", and their opposites. Any other number is true.
bool parse_switch(const char *text, bool *on);
// One of `words`, which ends with a null.
bool parse_word(const char *text, const char *const *words, size_t *index);

// Where the value starts, and its length without the white space after it.
const char *trim_value(const char *text, size_t *length);

#endif
