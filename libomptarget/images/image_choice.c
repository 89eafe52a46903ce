// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Matches a library's images against a device, and words the refusal.
#include "images/image_choice.h"

#include "common/elf_image.h"
#include "images/offload_binary.h"
#include "support/settings.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

struct candidate {
  struct image_bytes bytes;
  const struct plugin *plugin; // null for a foreign image
  char target[96];
};

struct target_list {
  char text[384];
  char stand_in[128]; // the first advice of a plugin on running one of them without a device
};

const char *library_name(const struct library *library) {
  Dl_info info;
  return dladdr(library->descriptor, &info) && info.dli_fname[0] ? info.dli_fname : "the program";
}

static const struct plugin *plugin_for_machine(uint16_t machine) {
  for (int i = 0; plugin_at(i); i++)
    if (plugin_at(i)->elf_machine == machine)
      return plugin_at(i);
  return NULL;
}

static void ask_for_stand_in(struct target_list *list, const struct plugin *plugin,
                             const char *target) {
  if (plugin && plugin->advise_stand_in && !list->stand_in[0])
    plugin->advise_stand_in(target, list->stand_in, sizeof list->stand_in);
}

// Goes through a library's wrappers, and through the images of each.
struct cursor {
  int32_t wrapper;
  size_t image;
};

// Moves the cursor on, also if it fails.
static enum status read_candidate(const struct library *library, struct cursor *cursor,
                                  struct candidate *candidate) {
  const struct embedded_image *embedded = &library->descriptor->images[cursor->wrapper];
  struct offload_binary binary;
  enum status status =
      offload_binary_parse(embedded->start, (uintptr_t)embedded->end - (uintptr_t)embedded->start,
                           cursor->image, &binary);
  if (++cursor->image >= binary.image_count)
    *cursor = (struct cursor){cursor->wrapper + 1, 0};
  TRY(status);
  struct elf_image elf;
  TRY(elf_image_open(&elf, binary.image, binary.image_size));
  uint16_t machine = elf.header.e_machine;
  elf_image_close(&elf);

  *candidate = (struct candidate){.bytes = {binary.image, binary.image_size}};
  candidate->plugin = plugin_for_machine(machine);
  if (candidate->plugin)
    return candidate->plugin->image_target(candidate->bytes, candidate->target,
                                           sizeof candidate->target);
  snprintf(candidate->target, sizeof candidate->target, "a foreign processor (ELF machine %u)",
           machine);
  return STATUS_OK;
}

static void list_targets(const struct library *library, void *context) {
  struct target_list *list = context;
  for (struct cursor at = {0}; at.wrapper < library->descriptor->image_count;) {
    struct candidate candidate;
    if (read_candidate(library, &at, &candidate) != STATUS_OK)
      candidate = (struct candidate){.target = "a target that cannot be read"};
    size_t used = strlen(list->text);
    if (!strstr(list->text, candidate.target))
      snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "",
               candidate.target);
    ask_for_stand_in(list, candidate.plugin, candidate.target);
  }
}

static const char *targets_or_none(const struct target_list *list) {
  return list->text[0] ? list->text : "no GPU";
}

// The fit of the best image, or 0. If an image cannot be read, that is the message, and
// `has_damage` is set.
static int best_fit(const struct library *library, const struct device *device,
                    struct image_bytes *bytes, bool *has_damage) {
  int best = 0;
  for (struct cursor at = {0}; at.wrapper < library->descriptor->image_count;) {
    struct candidate candidate;
    if (read_candidate(library, &at, &candidate) != STATUS_OK) {
      *has_damage = true;
    } else if (candidate.plugin == device->plugin) {
      int fit = device->plugin->image_fit(candidate.target, device->properties->target);
      if (fit > best) {
        best = fit;
        *bytes = candidate.bytes;
      }
    }
  }
  return best;
}

static enum status fail_without_image(const struct library *library, const struct device *device) {
  struct target_list built = {0};
  list_targets(library, &built);
  char other[64] = "";
  for (int number = 0; device_at(number) && !other[0]; number++)
    if (best_fit(library, device_at(number), &(struct image_bytes){0}, &(bool){false}))
      snprintf(other, sizeof other, ", or set OMP_DEFAULT_DEVICE=%d", number);
  const char *target = device->properties->target;
  return fail("%s was built for %s, but device %d is %s: rebuild it with --offload-arch=%.*s%s",
              library_name(library), targets_or_none(&built), device->number, target,
              (int)strcspn(target, ":"), target, other);
}

static bool meets_requirements(const struct library *library, const struct device *device) {
  return !(library->entries.requirements & REQUIRES_UNIFIED_SHARED_MEMORY) ||
         device->properties->reaches_host_memory;
}

enum status choose_image(const struct library *library, const struct device *device,
                         struct image_bytes *bytes) {
  if (library->damage)
    return fail("%s: %s", library_name(library), library->damage);
  bool has_damage = false;
  if (!best_fit(library, device, bytes, &has_damage))
    return has_damage ? add_context(STATUS_ERROR, "%s", library_name(library))
                      : fail_without_image(library, device);
  if (!meets_requirements(library, device))
    return fail("%s requires unified_shared_memory, but device %d (%s) cannot use host memory: %s",
                library_name(library), device->number, device->properties->target,
                device->properties->host_memory_advice);
  return STATUS_OK;
}

static void announce_library(const struct library *library, void *unused) {
  (void)unused;
  for (struct cursor at = {0}; at.wrapper < library->descriptor->image_count;) {
    struct candidate candidate;
    if (read_candidate(library, &at, &candidate) == STATUS_OK && candidate.plugin &&
        candidate.plugin->expect_image)
      candidate.plugin->expect_image(candidate.bytes, settings()->stack_size);
  }
}

// A program that loads the runtime only with a module, as Python does, is likely to load more. What
// a plugin fixed for the first could then make those fail.
void announce_images(void) {
  if (dlsym(dlopen(NULL, RTLD_LAZY), "__tgt_register_lib"))
    each_library(announce_library, NULL);
}

struct score {
  const struct device *device;
  int libraries;
};

static void count_if_runs(const struct library *library, void *context) {
  struct score *score = context;
  score->libraries += meets_requirements(library, score->device) &&
                      best_fit(library, score->device, &(struct image_bytes){0}, &(bool){false});
}

int fittest_device(void) {
  struct score best = {0};
  for (int number = 0; number < device_count(); number++) {
    struct score score = {device_at(number), 0};
    each_library(count_if_runs, &score);
    if (score.libraries > best.libraries)
      best = score;
  }
  return best.device ? best.device->number : 0;
}

enum status fail_without_devices(void) {
  struct target_list built = {0};
  each_library(list_targets, &built);
  for (int i = 0; plugin_at(i); i++)
    ask_for_stand_in(&built, plugin_at(i), NULL);
  return fail(
      "the program was built for %s, but no device was found (%s): check the GPU's driver%s%s",
      targets_or_none(&built), no_device_reason(), built.stand_in[0] ? ", or " : "",
      built.stand_in);
}
