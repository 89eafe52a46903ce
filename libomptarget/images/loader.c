// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads and unloads a library's image, and keeps a device's list of them in step with the registry.
#include "images/loader.h"

#include "device/pool.h"
#include "images/image_choice.h"
#include "images/image_globals.h"
#include "images/kernel.h"
#include "images/sanitized_image.h"
#include "observe/observer.h"
#include "services/services.h"
#include "support/array.h"
#include "support/process_state.h"
#include "support/report.h"

#include <assert.h>
#include <string.h>

static struct image_bytes bytes_of(const struct image *image) {
  return (struct image_bytes){image->bytes, image->elf.size};
}

static enum status prepare_services(struct image *image, struct queue *queue) {
  struct device *device = image->device;
  enum status status = services_prepare_image(device->services, queue->handle, &image->elf);
  if (status == STATUS_NO_MEMORY && pool_trim(device->pools[MEMORY_DEVICE]))
    status = services_prepare_image(device->services, queue->handle, &image->elf);
  return status;
}

static enum status load_on_queue(struct image *image, struct image_bytes bytes,
                                 struct queue *queue) {
  struct device *device = image->device;
  image->entries = calloc(image->library->entries.count + 1, sizeof *image->entries);
  image->bytes = malloc(bytes.size);
  if (!image->entries || !image->bytes)
    return out_of_host_memory();
  memcpy(image->bytes, bytes.start, bytes.size);
  struct elf_image elf;
  TRY(elf_image_open(&elf, image->bytes, bytes.size));
  image->elf = elf;
  TRY(globals_patch(image));
  TRY(sanitized_image_prepare(image));
  TRY(prepare_services(image, queue));
  struct plugin_image *handle;
  TRY(device->plugin->load_image(device->handle, bytes_of(image), &handle));
  image->handle = handle;
  TRY(services_finish_image(device->services, queue->handle, handle));
  TRY(sanitized_image_connect(image, queue));
  TRY(globals_connect(image, queue));
  queue->has_work = true;
  TRY(device->plugin->run_constructors(image->handle, queue->handle));
  TRY(queue_wait(queue));
  image->needs_destruction = device->plugin->has_destructors(handle);
  return STATUS_OK;
}

static enum status load(struct image *image) {
  struct device *device = image->device;
  struct image_bytes bytes;
  TRY(choose_image(image->library, device, &bytes));
  TRY(device_start(device));
  struct queue *queue;
  TRY(queue_borrow(device, &queue));
  enum status status = load_on_queue(image, bytes, queue);
  if (status != STATUS_OK)
    add_context(status, "cannot load the code of %s on device %d", library_name(image->library),
                device->number);
  queue_return(queue);
  return status;
}

static enum status run_destructors(struct image *image) {
  if (!image->needs_destruction)
    return STATUS_OK;
  image->needs_destruction = false;
  struct queue *queue;
  TRY(queue_borrow(image->device, &queue));
  queue->has_work = true;
  enum status status = image->device->plugin->run_destructors(image->handle, queue->handle);
  if (status == STATUS_OK)
    status = queue_wait(queue);
  queue_return(queue);
  return status;
}

static void destruct(struct image *image) {
  if (run_destructors(image) != STATUS_OK)
    report("cannot run the destructors of %s on device %d: %s", library_name(image->library),
           image->device->number, failure_message());
}

// Also undoes a load that failed halfway.
static void unload(struct image *image) {
  assert(image->users == 0);
  if (image->handle) {
    globals_disconnect(image);
    sanitized_image_disconnect(image);
    kernels_destroy(image);
    image->device->plugin->unload_image(image->handle);
  }
  if (image->elf.elf)
    elf_image_close(&image->elf);
  free(image->bytes);
  free(image->entries);
  free(image->refusal);
  *image = (struct image){.device = image->device, .library = image->library};
}

static void note_refusals(struct device *device) {
  bool refuses_all = device->images != NULL;
  for (const struct image *image = device->images; image; image = image->next)
    refuses_all &= image->refusal != NULL;
  device->refuses_all = refuses_all;
}

static enum status add_image(struct device *device, const struct library *library) {
  struct image *image = malloc(sizeof *image);
  if (!image)
    return out_of_host_memory();
  *image = (struct image){.device = device, .library = library};
  if (load(image) != STATUS_OK) {
    char *refusal = keep_failure_message();
    unload(image);
    image->refusal = refusal;
  }
  struct image **link = &device->images;
  while (*link)
    link = &(*link)->next;
  *link = image;
  note_refusals(device);
  // This comes due before the library unregisters, which tells an exit from a dlclose.
  watch_for_exit();
  return STATUS_OK;
}

static enum status catch_up(struct device *device) {
  uint64_t newest = newest_library_serial();
  for (const struct library *library; (library = library_after(device->library_serial));) {
    TRY(add_image(device, library));
    device->library_serial = library->serial;
  }
  // The newest library may have come and gone.
  if (device->library_serial < newest)
    device->library_serial = newest;
  return device->refuses_all ? fail("%s", device->images->refusal) : device_start(device);
}

// Keeps other threads from using or dropping what the observer has yet to hear of. A tool's
// callback may call routines for any device, so the lock is recursive, and then one for all.
static pthread_mutex_t *lock_for_news(struct device *device) {
  static pthread_mutex_t of_all_devices = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  pthread_mutex_t *lock = observed_by_tool() ? &of_all_devices : &device->news_lock;
  pthread_mutex_lock(lock);
  return lock;
}

static struct image *take_unannounced(struct device *device) {
  pthread_mutex_lock(&device->images_lock);
  struct image *image = device->images;
  while (image && (image->is_announced || image->refusal))
    image = image->next;
  if (image)
    image->is_announced = true;
  pthread_mutex_unlock(&device->images_lock);
  return image;
}

// A call from one of the callbacks leaves the rest to the outer call.
static void announce(struct device *device) {
  if (device->state != DEVICE_STARTED || device->is_announcing)
    return;
  device->is_announcing = true;
  if (!device->is_announced)
    observe_device_start(device->number, device->properties);
  device->is_announced = true;
  for (const struct image *image; (image = take_unannounced(device));)
    observe_image_load(device->number, bytes_of(image));
  device->is_announcing = false;
  device->announced_serial = device->library_serial;
}

enum status images_catch_up(struct device *device) {
  if (device->announced_serial == newest_library_serial() && !device->refuses_all)
    return STATUS_OK;
  pthread_mutex_t *news_lock = lock_for_news(device);
  pthread_mutex_lock(&device->images_lock);
  enum status status = catch_up(device);
  pthread_mutex_unlock(&device->images_lock);
  if (status == STATUS_OK)
    announce(device);
  pthread_mutex_unlock(news_lock);
  return status;
}

// Null if the device has no image of the library.
static struct image *take_idle_image(struct device *device, const struct library *library) {
  pthread_mutex_lock(&device->images_lock);
  struct image **link = &device->images;
  while (*link && (*link)->library != library)
    link = &(*link)->next;
  struct image *image = *link;
  if (image) {
    *link = image->next;
    note_refusals(device);
    while (image->users)
      pthread_cond_wait(&device->image_idle, &device->images_lock);
  }
  pthread_mutex_unlock(&device->images_lock);
  return image;
}

void images_drop(struct device *device, const struct library *library) {
  struct image *image = take_idle_image(device, library);
  if (!image)
    return;
  pthread_mutex_t *news_lock = lock_for_news(device);
  destruct(image);
  if (image->is_announced)
    observe_image_unload(device->number, bytes_of(image));
  unload(image);
  free(image);
  pthread_mutex_unlock(news_lock);
}

static void finish_newest_first(struct image *image, const struct library *library) {
  if (!image)
    return;
  finish_newest_first(image->next, library);
  if (image->users == 0 && (!library || image->library == library))
    destruct(image);
}

void images_finish(struct device *device, const struct library *library) {
  pthread_mutex_lock(&device->images_lock);
  finish_newest_first(device->images, library);
  pthread_mutex_unlock(&device->images_lock);
}
