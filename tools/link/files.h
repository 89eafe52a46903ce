// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Files that the link step reads, and those that it makes for the tools that it runs.
#ifndef OMPWAVE_LINK_FILES_H
#define OMPWAVE_LINK_FILES_H

#include <stdbool.h>
#include <stddef.h>

struct contents {
  const char *bytes;
  size_t size;
};

// False if `path` is no regular file that can be read.
bool map_file(const char *path, struct contents *contents);
void unmap_file(struct contents contents);
bool contents_start_with(struct contents contents, const char *magic);

// A thin archive names its members' files, and does not hold them.
#define THIN_ARCHIVE_MAGIC "!<thin>\n"

bool is_same_file(const char *path, const char *other);

char *folder_of(const char *path);

// An empty file with no name on any disk, so that none is left behind however the link ends.
// Programs that this one runs inherit it, and open it by the path that is returned.
const char *make_unnamed_file(int *descriptor);

#endif
