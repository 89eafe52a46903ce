// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the linker's command line.
#ifndef OMPWAVE_LINK_ARGUMENTS_H
#define OMPWAVE_LINK_ARGUMENTS_H

#include "words.h"

// `given` ends with a null. Response files are expanded, and each option that the link step looks
// at gets one spelling, in one word: `--library m` and `-l m` become `-lm`.
struct words read_arguments(char **given);

#endif
