// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// ROCr lists its code objects for debuggers in the form of the dynamic linker's r_debug. The name
// of each is a URI (AMDGPUUsage, "Loaded Code Object Path Uniform Resource Identifier").
#include "driver/code.h"

#include "gpu/code_object.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

typedef struct adoption {
  code_object *object;
  LIST_ENTRY(adoption) link;
} adoption;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, adoption) adoptions;   // guarded by lock
static const struct r_debug *loaded_list; // likewise

HSAKMT_STATUS hsaKmtRuntimeEnable(void *list, bool sets_up_traps) {
  (void)sets_up_traps;
  pthread_mutex_lock(&lock);
  loaded_list = list;
  pthread_mutex_unlock(&lock);
  return HSAKMT_STATUS_SUCCESS;
}

HSAKMT_STATUS hsaKmtRuntimeDisable(void) { return hsaKmtRuntimeEnable(NULL, false); }

HSAKMT_STATUS hsaKmtGetRuntimeCapabilities(HSAuint32 *capabilities) {
  *capabilities = 0;
  return HSAKMT_STATUS_SUCCESS;
}

// For memory that another thread may free meanwhile.
static bool read_safely(void *to, const void *from, size_t bytes) {
  return process_vm_readv(getpid(), &(struct iovec){to, bytes}, 1,
                          &(struct iovec){(void *)from, bytes}, 1, 0) == (ssize_t)bytes;
}

// The entry that is found stays, since its code is about to run.
static const char *uri_of(uint64_t base) {
  enum { MAX_ENTRIES = 1 << 16 };
  struct link_map entry = {.l_next = loaded_list ? loaded_list->r_map : NULL};
  for (int i = 0; i < MAX_ENTRIES && read_safely(&entry, entry.l_next, sizeof entry); i++)
    if (entry.l_addr == base)
      return entry.l_name;
  return NULL;
}

static uint64_t parameter(const char *uri, const char *name) {
  const char *found = strchr(uri, '#') ? strstr(strchr(uri, '#'), name) : NULL;
  return found ? strtoull(found + strlen(name), NULL, 0) : 0;
}

static int open_path(const char *encoded) {
  char path[PATH_MAX];
  size_t length = 0;
  for (; *encoded && *encoded != '#' && length < sizeof path - 1; encoded++) {
    bool is_escape = encoded[0] == '%' && encoded[1] && encoded[2];
    path[length++] =
        is_escape ? (char)strtoul((char[]){encoded[1], encoded[2], 0}, NULL, 16) : *encoded;
    encoded += is_escape ? 2 : 0;
  }
  path[length] = 0;
  return open(path, O_RDONLY | O_CLOEXEC);
}

// Null if it is gone, as a buffer may be once it is loaded.
static char *read_file(const char *uri, uint64_t base, size_t *bytes) {
  uint64_t offset = parameter(uri, "offset=");
  *bytes = parameter(uri, "size=");
  int file = strncmp(uri, "file://", strlen("file://")) ? -1 : open_path(uri + strlen("file://"));
  struct stat facts;
  if (!*bytes && file >= 0 && !fstat(file, &facts))
    *bytes = (size_t)facts.st_size;
  char *copy = allocate(*bytes);
  bool is_read = file >= 0 ? pread(file, copy, *bytes, (off_t)offset) == (ssize_t)*bytes
                           : read_safely(copy, as_pointer(offset), *bytes);
  if (file >= 0)
    close(file);
  // The first segment begins with the file's header.
  if (is_read && *bytes > sizeof(Elf64_Ehdr) &&
      !memcmp(copy, zone_storage(base), sizeof(Elf64_Ehdr)))
    return copy;
  free(copy);
  return NULL;
}

static bool is_adopted(const agent *gpu, uint64_t start) {
  const adoption *each;
  LIST_FOREACH(each, &adoptions, link) {
    if (each->object->gpu == gpu && each->object->base == start)
      return true;
  }
  return false;
}

void code_find(const agent *gpu, uint64_t address) {
  region found;
  if (!region_find(address, &found) || !(found.accessible & agent_bit(gpu)) ||
      !(HsaMemFlags){.Value = found.driver_flags}.ui32.ExecuteAccess)
    return;
  pthread_mutex_lock(&lock);
  if (!is_adopted(gpu, found.start)) {
    const char *uri = uri_of(found.start);
    size_t bytes = 0;
    char *file = uri ? read_file(uri, found.start, &bytes) : NULL;
    adoption *added = allocate(sizeof *added);
    added->object = code_object_adopt(gpu, found.start, found.bytes, file, bytes);
    LIST_INSERT_HEAD(&adoptions, added, link);
  }
  pthread_mutex_unlock(&lock);
}

void code_forget(uint64_t start) {
  pthread_mutex_lock(&lock);
  for (adoption *each = LIST_FIRST(&adoptions), *next; each; each = next) {
    next = LIST_NEXT(each, link);
    if (each->object->base == start) {
      LIST_REMOVE(each, link);
      code_object_release(each->object);
      free(each);
    }
  }
  pthread_mutex_unlock(&lock);
}
