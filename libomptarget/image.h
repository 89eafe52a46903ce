// A library's code on one device: loaded, with its variables in the mapping table, or refused.
#ifndef OMPWAVE_IMAGE_H
#define OMPWAVE_IMAGE_H

#include "common/elf_image.h"
#include "device.h"
#include "registry.h"

// What the device has for one entry of the library.
union image_entry {
  struct kernel *kernel;    // from its first launch on
  struct mapping *variable; // null if the image lacks it, or an older library has it too
  uint64_t function;        // an indirect one's address on the device; 0 if the image lacks it
};

// Guarded by the device's `images_lock`.
struct image {
  struct device *device;
  const struct library *library;
  char *refusal; // why it does not run on this device; the rest is then empty

  void *bytes; // a patched copy
  struct elf_image elf;
  struct plugin_image *handle;
  union image_entry *entries; // in the order of the library's
  void *indirect_calls;       // on the device
  bool is_constructed;
  size_t users; // regions that run its kernels

  struct image *next;
};

// Starts the device and loads the libraries that were registered since the last call. Fails if the
// device does not start, or refuses every library.
enum status images_catch_up(struct device *device);

// Waits for the library's running regions, and unloads it.
void images_drop(struct device *device, const struct library *library);

// At exit: runs the destructors of the images that no region is using.
void images_finish(struct device *device);

#endif
