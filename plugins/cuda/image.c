// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads cubins, finds their kernels and globals, and runs their constructors and destructors.
#include "image.h"

#include "common/driver.h"
#include "cubin.h"
#include "device.h"
#include "launch.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

// nvlink makes no .init_array. Instead clang emits a global for each constructor, which holds its
// address and whose name ends in its priority, and a kernel that calls what lies between two
// pointers. The kernel for destructors walks its array backwards.
struct function_array_names {
  const char *entry_prefix, *start, *end, *kernel;
};

enum { CONSTRUCTORS, DESTRUCTORS };

static const struct function_array_names function_array_names[] = {
    [CONSTRUCTORS] = {"__init_array_object_", "__init_array_start", "__init_array_end",
                      "nvptx$device$init"},
    [DESTRUCTORS] = {"__fini_array_object_", "__fini_array_start", "__fini_array_end",
                     "nvptx$device$fini"},
};

struct function_array {
  uint64_t *start, *end; // in device memory
};

struct plugin_image {
  struct plugin_device *device;
  struct cubin cubin;
  CUmodule module;
  struct plugin_kernel *kernels; // for each symbol; `function` is null unless it is a kernel
  struct function_array arrays[COUNT_OF(function_array_names)];
};

// The driver sizes the stacks for a kernel whose depth is known. Otherwise a limit of the context
// holds, which costs memory for every thread that the GPU can run, so it is raised only on demand.
static enum status reserve_stack(struct plugin_device *device, size_t frame) {
  uint64_t asked = device->options.stack_size;
  size_t wanted = frame + (asked ? asked : DEFAULT_STACK_BYTES), limit = 0;
  TRY(CUDA_CALL(device, cuCtxGetLimit, &limit, CU_LIMIT_STACK_SIZE));
  if (wanted <= limit)
    return STATUS_OK;
  enum status status = CUDA_CALL(device, cuCtxSetLimit, CU_LIMIT_STACK_SIZE, wanted);
  if (status == STATUS_OK)
    return status;
  return add_context(status, "no room for stacks of %zu bytes (see LIBOMPTARGET_STACK_SIZE)",
                     wanted);
}

// The driver would load each kernel at its first use, and might then wait for those that run.
static enum status load_kernels(struct plugin_image *image) {
  struct plugin_device *device = image->device;
  image->kernels = calloc(image->cubin.elf.symbol_count + 1, sizeof *image->kernels);
  if (!image->kernels)
    return out_of_host_memory();
  for (size_t i = 0; i < image->cubin.elf.symbol_count; i++) {
    struct elf_symbol symbol;
    if (!cubin_kernel_at(&image->cubin, i, &symbol))
      continue;
    image->kernels[i].device = device;
    TRY(CUDA_CALL(device, cuModuleGetFunction, &image->kernels[i].function, image->module,
                  symbol.name));
    if (image->cubin.resources[i].dynamic_stack)
      TRY(reserve_stack(device, image->cubin.resources[i].scratch_bytes));
  }
  return STATUS_OK;
}

static enum status load(struct plugin_image *image, struct image_bytes bytes) {
  TRY(cubin_open(&image->cubin, bytes));
  TRY(CUDA_CALL(image->device, cuModuleLoadData, &image->module, bytes.start));
  return load_kernels(image);
}

enum status cuda_load_image(struct plugin_device *device, struct image_bytes bytes,
                            struct plugin_image **image) {
  struct plugin_image *loaded = calloc(1, sizeof *loaded);
  if (!loaded)
    return out_of_host_memory();
  loaded->device = device;
  enum status status = load(loaded, bytes);
  if (status == STATUS_OK)
    *image = loaded;
  else
    cuda_unload_image(loaded);
  return status;
}

void cuda_unload_image(struct plugin_image *image) {
  for (size_t i = 0; i < COUNT_OF(image->arrays); i++)
    if (image->arrays[i].start)
      cuda_release(image->device, MEMORY_DEVICE, image->arrays[i].start);
  if (image->module && enter_context(image->device) == CUDA_SUCCESS)
    cuda.cuModuleUnload(image->module);
  cubin_close(&image->cubin);
  free(image->kernels);
  free(image);
}

enum status cuda_find_global(struct plugin_image *image, const char *name, void **address,
                             size_t *size) {
  CUdeviceptr pointer = 0;
  enum status status =
      CUDA_CALL(image->device, cuModuleGetGlobal, &pointer, size, image->module, name);
  *address = (void *)pointer;
  return status == STATUS_OK ? status : add_context(status, "the image has no global '%s'", name);
}

static struct plugin_kernel *kernel_named(struct plugin_image *image, const char *name) {
  struct elf_symbol symbol;
  if (!elf_image_find_symbol(&image->cubin.elf, name, &symbol))
    return NULL;
  return image->kernels[symbol.index].function ? &image->kernels[symbol.index] : NULL;
}

enum status cuda_find_kernel(struct plugin_image *image, const char *name,
                             struct plugin_kernel **kernel, struct kernel_resources *resources) {
  *kernel = kernel_named(image, name);
  if (!*kernel)
    return fail("the image has no kernel '%s'", name);
  const struct device_properties *limits = &image->device->properties;
  *resources = image->cubin.resources[*kernel - image->kernels];
  const struct {
    CUfunction_attribute attribute;
    uint32_t *value;
  } queries[] = {
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &resources->max_threads},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &resources->lds_bytes},
      {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &resources->scratch_bytes},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, &resources->vector_registers},
  };
  for (size_t i = 0; i < COUNT_OF(queries); i++)
    TRY(CUDA_CALL(image->device, cuFuncGetAttribute, (int *)queries[i].value, queries[i].attribute,
                  (*kernel)->function));
  resources->max_threads = MIN(resources->max_threads, limits->max_threads_per_team);
  resources->wave_size = limits->wave_size;
  return STATUS_OK;
}

struct array_entry {
  const char *name;
  unsigned long priority;
  size_t index;
};

static int compare_entries(const void *left, const void *right) {
  const struct array_entry *a = left, *b = right;
  if (a->priority != b->priority)
    return a->priority < b->priority ? -1 : 1;
  return (a->index > b->index) - (a->index < b->index);
}

static size_t list_entries(const struct elf_image *elf, const char *prefix,
                           struct array_entry *entries) {
  size_t count = 0;
  for (size_t i = 0; i < elf->symbol_count; i++) {
    struct elf_symbol symbol;
    if (elf_image_symbol_at(elf, i, &symbol) && strncmp(symbol.name, prefix, strlen(prefix)) == 0)
      entries[count++] =
          (struct array_entry){symbol.name, strtoul(strrchr(symbol.name, '_') + 1, NULL, 10), i};
  }
  qsort(entries, count, sizeof *entries, compare_entries);
  return count;
}

static enum status pointer_global(struct plugin_image *image, const char *name, void **address) {
  size_t size = 0;
  TRY(cuda_find_global(image, name, address, &size));
  return size == sizeof(uint64_t) ? STATUS_OK : fail("global '%s' is no pointer", name);
}

static enum status fill_array(struct plugin_image *image, struct plugin_queue *queue, int which,
                              const struct array_entry *entries, size_t count) {
  const struct function_array_names *names = &function_array_names[which];
  struct function_array *array = &image->arrays[which];
  if (!array->start)
    TRY(cuda_allocate(image->device, MEMORY_DEVICE, count * sizeof(uint64_t),
                      (void **)&array->start));
  array->end = array->start + count;
  void *global = NULL;
  for (size_t i = 0; i < count; i++) {
    TRY(pointer_global(image, entries[i].name, &global));
    TRY(cuda_copy(queue, array->start + i, global, sizeof(uint64_t), NULL));
  }
  TRY(pointer_global(image, names->start, &global));
  TRY(cuda_copy(queue, global, (const void *)&array->start, sizeof(uint64_t), NULL));
  TRY(pointer_global(image, names->end, &global));
  return cuda_copy(queue, global, (const void *)&array->end, sizeof(uint64_t), NULL);
}

static enum status run_array(struct plugin_image *image, struct plugin_queue *queue, int which) {
  const struct function_array_names *names = &function_array_names[which];
  struct launch launch = {
      .kernel = kernel_named(image, names->kernel), .teams = {1, 1, 1}, .threads = {1, 1, 1}};
  if (!launch.kernel)
    return STATUS_OK;
  struct array_entry *entries = calloc(image->cubin.elf.symbol_count, sizeof *entries);
  if (!entries)
    return out_of_host_memory();
  size_t count = list_entries(&image->cubin.elf, names->entry_prefix, entries);
  enum status status = count ? fill_array(image, queue, which, entries, count) : STATUS_OK;
  free(entries);
  return count && status == STATUS_OK ? cuda_launch(queue, &launch, NULL) : status;
}

enum status cuda_run_constructors(struct plugin_image *image, struct plugin_queue *queue) {
  return run_array(image, queue, CONSTRUCTORS);
}

bool cuda_has_destructors(struct plugin_image *image) {
  return kernel_named(image, function_array_names[DESTRUCTORS].kernel) != NULL;
}

enum status cuda_run_destructors(struct plugin_image *image, struct plugin_queue *queue) {
  return run_array(image, queue, DESTRUCTORS);
}
