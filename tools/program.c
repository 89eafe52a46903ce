// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lists the device images in a file with their kernels, and judges them against each device.
#include "amdgpu/target_id.h"
#include "common/driver.h"
#include "common/elf_image.h"
#include "images/entry_table.h"
#include "images/offload_binary.h"
#include "info.h"
#include "support/clang_abi.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WRAPPER_ALIGNMENT = 8, CLANG_19_ENTRY_BYTES = 32, CLANG_20_ENTRY_BYTES = 56 };

struct image {
  const struct plugin *plugin;
  struct image_bytes bytes;
  char target[64];
  uint32_t most_lds; // of any kernel
};

struct program {
  struct image *images; // those that are not refused
  size_t image_count;
  size_t listed_count;
  bool needs_shared_memory;
};

static enum status map_file(int file, struct image_bytes *bytes) {
  struct stat about;
  if (fstat(file, &about) != 0)
    return fail("%s", strerror(errno));
  if (!S_ISREG(about.st_mode) || about.st_size == 0)
    return fail("it is %s", S_ISREG(about.st_mode) ? "empty" : "not a regular file");
  bytes->size = (size_t)about.st_size;
  bytes->start = mmap(NULL, bytes->size, PROT_READ, MAP_PRIVATE, file, 0);
  return bytes->start == MAP_FAILED ? fail("%s", strerror(errno)) : STATUS_OK;
}

static enum status read_file(const char *path, struct image_bytes *bytes) {
  int file = open(path, O_RDONLY | O_NONBLOCK);
  if (file < 0)
    return fail("%s", strerror(errno));
  enum status status = map_file(file, bytes);
  close(file);
  return status;
}

static const struct plugin *plugin_for(const struct driver drivers[PLUGIN_COUNT],
                                       uint16_t machine) {
  for (int i = 0; i < PLUGIN_COUNT; i++)
    if (drivers[i].plugin->elf_machine == machine)
      return drivers[i].plugin;
  return NULL;
}

static void print_kernel(void *context, const char *name, const struct kernel_resources *kernel) {
  struct image *image = context;
  image->most_lds = MAX(image->most_lds, kernel->lds_bytes);
  printf("    %5u %5u %6u %7u%c %7u  %s\n", kernel->vector_registers, kernel->scalar_registers,
         kernel->lds_bytes, kernel->scratch_bytes, kernel->dynamic_stack ? '+' : ' ',
         kernel->max_threads, name);
}

static enum status list_image(const struct driver drivers[PLUGIN_COUNT], size_t number,
                              struct image *image) {
  struct elf_image elf;
  TRY(elf_image_open(&elf, image->bytes.start, image->bytes.size));
  uint16_t machine = elf.header.e_machine;
  elf_image_close(&elf);
  image->plugin = plugin_for(drivers, machine);
  if (!image->plugin)
    return fail("it is for ELF machine %u, which is no AMD or NVIDIA GPU", machine);
  TRY(image->plugin->image_target(image->bytes, image->target, sizeof image->target));
  printf("  image %zu: %s, %zu bytes\n", number, image->target, image->bytes.size);
  puts("    VGPRs SGPRs    LDS scratch  threads  kernel");
  return image->plugin->list_kernels(image->bytes, print_kernel, image);
}

static enum status add_image(const struct driver drivers[PLUGIN_COUNT], struct program *program,
                             struct image_bytes bytes) {
  struct image image = {.bytes = bytes};
  TRY(list_image(drivers, program->listed_count, &image));
  struct image *images = reallocarray(program->images, program->image_count + 1, sizeof image);
  if (!images)
    return out_of_host_memory();
  images[program->image_count++] = image;
  program->images = images;
  return STATUS_OK;
}

// `section` holds wrapped images, one after another, or one bare image.
static void add_images(const struct driver drivers[PLUGIN_COUNT], struct program *program,
                       struct image_bytes section) {
  for (size_t at = 0, index = 0; at < section.size; program->listed_count++) {
    struct offload_binary binary;
    enum status status =
        offload_binary_parse((const char *)section.start + at, section.size - at, index, &binary);
    if (status == STATUS_OK)
      status = add_image(drivers, program, (struct image_bytes){binary.image, binary.image_size});
    if (status != STATUS_OK)
      printf("  image %zu is refused: %s\n", program->listed_count, failure_message());
    index = index + 1 < binary.image_count ? index + 1 : 0;
    if (index == 0)
      at += roundup(MAX(binary.size, 1), WRAPPER_ALIGNMENT);
  }
}

// In a file the entries' pointers may await relocation, and the parser refuses null ones. A
// `requires` entry has none, so each entry is parsed alone.
static uint64_t requirements_in(const struct elf_image *elf, const char *section,
                                size_t entry_size) {
  const void *bytes = NULL;
  size_t size = 0;
  uint64_t requirements = 0;
  elf_image_find_section(elf, section, &bytes, &size);
  for (size_t at = 0; bytes && at + entry_size <= size; at += entry_size) {
    struct entry_table table;
    if (entry_table_parse((const char *)bytes + at, entry_size, &table) == STATUS_OK) {
      requirements |= table.requirements;
      free(table.entries);
    }
  }
  return requirements;
}

// clang 20 has the new layout under the old name.
static bool requires_shared_memory(const struct elf_image *elf) {
  return (requirements_in(elf, "omp_offloading_entries", CLANG_19_ENTRY_BYTES) |
          requirements_in(elf, "omp_offloading_entries", CLANG_20_ENTRY_BYTES) |
          requirements_in(elf, "llvm_offload_entries", CLANG_20_ENTRY_BYTES)) &
         REQUIRES_UNIFIED_SHARED_MEMORY;
}

static enum status find_images(const struct driver drivers[PLUGIN_COUNT], struct image_bytes file,
                               struct program *program, struct image_bytes *section) {
  struct elf_image elf;
  TRY(elf_image_open(&elf, file.start, file.size));
  enum status status = STATUS_OK;
  if (plugin_for(drivers, elf.header.e_machine))
    *section = file;
  else if (elf.header.e_type == ET_REL)
    status = fail("it is an object file, and device code is made only when it is linked");
  else if (elf_image_find_section(&elf, ".llvm.offloading", &section->start, &section->size))
    program->needs_shared_memory = requires_shared_memory(&elf);
  elf_image_close(&elf);
  return status;
}

static enum status explain_misfit(const struct program *program, const char *target) {
  int processor = (int)strcspn(target, ":");
  char xnack = target_feature(target, "xnack");
  for (size_t i = 0; i < program->image_count; i++) {
    const char *built = program->images[i].target;
    if (strncmp(built, target, (size_t)processor + 1) != 0)
      continue;
    char wanted = target_feature(built, "xnack");
    if (wanted && wanted != xnack)
      return fail("%s needs XNACK %s: run with HSA_XNACK=%d", built, wanted == '+' ? "on" : "off",
                  wanted == '+');
    return fail("%s needs another SRAM ECC setting: build with --offload-arch=%.*s", built,
                processor, target);
  }
  return fail("no image fits: build with --offload-arch=%.*s", processor, target);
}

static void exit_on_fault(void *context, const struct device_fault *fault) {
  (void)context;
  fprintf(stderr, "ompwave: %s while an image was loaded\n", fault->cause);
  _exit(VERDICT_NO);
}

// Only the driver knows for sure whether it takes an image. None of the image's code runs.
static enum status try_to_load(const struct image *image, int index) {
  const struct plugin *plugin = image->plugin;
  struct plugin_device *device = NULL;
  struct plugin_image *loaded = NULL;
  TRY(plugin->open_device(index, &(struct device_options){.on_fault = exit_on_fault}, &device));
  enum status status = plugin->load_image(device, image->bytes, &loaded);
  if (status == STATUS_OK)
    plugin->unload_image(loaded);
  plugin->close_device(device);
  return status;
}

static enum status judge(const struct program *program, const struct plugin *plugin, int index,
                         const struct image **chosen) {
  const struct device_properties *device = plugin->properties(index);
  int best_fit = 0;
  for (size_t i = 0; i < program->image_count; i++) {
    const struct image *image = &program->images[i];
    int fit = image->plugin == plugin ? plugin->image_fit(image->target, device->target) : 0;
    if (fit > best_fit) {
      best_fit = fit;
      *chosen = image;
    }
  }
  if (!*chosen)
    return explain_misfit(program, device->target);
  if (program->needs_shared_memory && !device->reaches_host_memory)
    return fail("it requires unified_shared_memory, but %s", device->host_memory_advice);
  if ((*chosen)->most_lds > device->lds_per_team)
    return fail("a kernel needs %u bytes of LDS, and a team has %u", (*chosen)->most_lds,
                device->lds_per_team);
  return try_to_load(*chosen, index);
}

static enum verdict print_verdicts(const struct driver drivers[PLUGIN_COUNT],
                                   const struct program *program) {
  enum verdict verdict = VERDICT_NO;
  int number = 0;
  for (const struct driver *driver = drivers; driver < drivers + PLUGIN_COUNT; driver++)
    for (int i = 0; i < driver->device_count; i++) {
      const struct image *image = NULL;
      enum status status = judge(program, driver->plugin, i, &image);
      printf("  device %d (%s): ", number++, driver->plugin->properties(i)->target);
      if (status == STATUS_OK && image) {
        printf("will run, with the image for %s\n", image->target);
        verdict = VERDICT_YES;
      } else {
        printf("will not run: %s\n", failure_message());
      }
    }
  if (number == 0) {
    puts("  It will not run on a device, because there is none.");
    explain_no_device(drivers);
  }
  return verdict;
}

static enum status print_file(const struct driver drivers[PLUGIN_COUNT], const char *path,
                              struct image_bytes file, enum verdict *verdict) {
  struct program program = {0};
  struct image_bytes section = {0};
  TRY(find_images(drivers, file, &program, &section));
  printf("%s:\n", path);
  if (!section.start || !section.size) {
    puts("  It has no device image: it was built without --offload-arch, or its target regions are "
         "in a shared library.");
    *verdict = VERDICT_NO;
    return STATUS_OK;
  }
  add_images(drivers, &program, section);
  *verdict = print_verdicts(drivers, &program);
  free(program.images);
  return STATUS_OK;
}

enum verdict print_program(const struct driver drivers[PLUGIN_COUNT], const char *path) {
  enum verdict verdict = VERDICT_BAD_INPUT;
  struct image_bytes file = {0};
  enum status status = read_file(path, &file);
  if (status == STATUS_OK) {
    status = print_file(drivers, path, file, &verdict);
    munmap((void *)file.start, file.size);
  }
  if (status != STATUS_OK)
    fprintf(stderr, "ompwave: %s: %s\n", path, failure_message());
  return verdict;
}
