// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads a whole file.
#include "plugin.h"

#include <stdio.h>
#include <stdlib.h>

static struct image_bytes read_image(const char *path) {
  static _Alignas(16) char bytes[1 << 20];
  FILE *file = fopen(path, "rb");
  if (!file)
    abort();
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  return (struct image_bytes){bytes, size};
}
