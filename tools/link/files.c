// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Files that the link step reads, and those that it makes for the tools that it runs.
#include "files.h"

#include "words.h"

#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool map_file(const char *path, struct contents *contents) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  int descriptor = open(path, O_RDONLY);
  if (descriptor < 0)
    return false;
  contents->size = status.st_size;
  contents->bytes =
      contents->size ? mmap(NULL, contents->size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
  close(descriptor);
  return contents->bytes != MAP_FAILED;
}

void unmap_file(struct contents contents) {
  if (contents.size)
    munmap((void *)contents.bytes, contents.size);
}

bool contents_start_with(struct contents contents, const char *magic) {
  return contents.size >= strlen(magic) && memcmp(contents.bytes, magic, strlen(magic)) == 0;
}

bool is_same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

char *folder_of(const char *path) { return dirname(format("%s", path)); }

const char *make_unnamed_file(int *descriptor) {
  *descriptor = memfd_create("ompwave-link", 0);
  if (*descriptor < 0)
    stop("cannot make a temporary file: %m");
  return format("/dev/fd/%d", *descriptor);
}
