// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Loads code objects onto a device, and finds their kernels and globals there.
#include "image.h"

#include "call_graph.h"
#include "common/driver.h"
#include "dispatch.h"
#include "register_budget.h"
#include "scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct plugin_image {
  struct plugin_device *device;
  struct code_object object;
  void *relabelled;                // a copy of the bytes, if ROCr needs one as version 5
  hsa_code_object_reader_t reader; // must outlive the executable
  hsa_executable_t executable;
  struct plugin_kernel *kernels; // in the order of `object.kernels`
};

static enum status symbol_address(const struct plugin_image *image, const char *name,
                                  hsa_executable_symbol_info_t attribute, uint64_t *address) {
  hsa_executable_symbol_t symbol = {0};
  enum status status = HSA(executable_get_symbol_by_name, image->executable, name,
                           &image->device->gpu->agent, &symbol);
  if (status == STATUS_OK)
    status = HSA(executable_symbol_get_info, symbol, attribute, address);
  return status == STATUS_OK ? status : add_context(status, "symbol '%s'", name);
}

static enum status resolve_kernels(struct plugin_image *image) {
  image->kernels = calloc(image->object.kernel_count + 1, sizeof *image->kernels);
  if (!image->kernels)
    return out_of_host_memory();
  for (size_t i = 0; i < image->object.kernel_count; i++) {
    struct plugin_kernel *kernel = &image->kernels[i];
    kernel->metadata = &image->object.kernels[i];
    kernel->device = image->device;
    char *descriptor = NULL;
    if (asprintf(&descriptor, "%s.kd", kernel->metadata->name) < 0)
      return out_of_host_memory();
    enum status status = symbol_address(image, descriptor, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                        &kernel->descriptor);
    free(descriptor);
    TRY(status);
  }
  return STATUS_OK;
}

// ROCr says only that a symbol is undefined, and not which.
static enum status check_all_defined(const struct elf_image *elf) {
  const char *name = elf_image_undefined_symbol(elf);
  return name ? fail("the code object uses '%s', which it does not define", name) : STATUS_OK;
}

static void forget_executable(struct plugin_image *image) {
  if (image->executable.handle)
    hsa.executable_destroy(image->executable);
  if (image->reader.handle)
    hsa.code_object_reader_destroy(image->reader);
  image->executable.handle = image->reader.handle = 0;
}

static enum status try_to_load(struct plugin_image *image, struct image_bytes bytes,
                               hsa_status_t *answer) {
  TRY(HSA(code_object_reader_create_from_memory, bytes.start, bytes.size, &image->reader));
  TRY(HSA(executable_create_alt, HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
          &image->executable));
  *answer = hsa.executable_load_agent_code_object(image->executable, image->device->gpu->agent,
                                                  image->reader, NULL, NULL);
  return STATUS_OK;
}

// All that version 6 adds to version 5 is generic processors.
static enum status try_as_version_5(struct plugin_image *image, struct image_bytes bytes,
                                    hsa_status_t *answer) {
  forget_executable(image);
  image->relabelled = malloc(bytes.size);
  if (!image->relabelled)
    return out_of_host_memory();
  memcpy(image->relabelled, bytes.start, bytes.size);
  ((unsigned char *)image->relabelled)[EI_ABIVERSION]--;
  return try_to_load(image, (struct image_bytes){image->relabelled, bytes.size}, answer);
}

static enum status load_code_object(struct plugin_image *image, struct image_bytes bytes) {
  const struct code_object *object = &image->object;
  hsa_status_t answer = HSA_STATUS_SUCCESS;
  TRY(try_to_load(image, bytes, &answer));
  if (answer == HSA_STATUS_ERROR_INVALID_CODE_OBJECT && object->version == 6 &&
      !strstr(object->target, "generic"))
    TRY(try_as_version_5(image, bytes, &answer));
  if (answer == HSA_STATUS_ERROR_VARIABLE_UNDEFINED)
    TRY(check_all_defined(&object->elf));
  if (answer == HSA_STATUS_ERROR_INVALID_CODE_OBJECT)
    return fail("ROCr refuses the code object; its version, %d, needs ROCm %s or later (%s)",
                object->version, code_object_least_rocm(object), rocr_file());
  return rocr_check(answer, "hsa_executable_load_agent_code_object");
}

static void plan_scratch(const struct plugin_image *image) {
  struct plugin_device *device = image->device;
  uint64_t most = 0;
  for (size_t i = 0; i < image->object.kernel_count; i++)
    most = MAX(most, scratch_for(&image->object.kernels[i].resources, device->options.stack_size));
  if (scratch_fits_one_queue_only(&device->gpu->properties, most))
    device->keeps_scratch_on_one_queue = true;
}

static enum status load(struct plugin_image *image, struct image_bytes bytes) {
  TRY(code_object_open(&image->object, bytes));
  TRY(follow_calls(&image->object));
  TRY(load_code_object(image, bytes));
  TRY(HSA(executable_freeze, image->executable, NULL));
  plan_scratch(image);
  return resolve_kernels(image);
}

enum status amdgpu_load_image(struct plugin_device *device, struct image_bytes bytes,
                              struct plugin_image **image) {
  struct plugin_image *loaded = calloc(1, sizeof *loaded);
  if (!loaded)
    return out_of_host_memory();
  loaded->device = device;
  enum status status = load(loaded, bytes);
  if (status == STATUS_OK)
    *image = loaded;
  else
    amdgpu_unload_image(loaded);
  return status;
}

void amdgpu_unload_image(struct plugin_image *image) {
  forget_executable(image);
  free(image->relabelled);
  code_object_close(&image->object);
  free(image->kernels);
  free(image);
}

static struct plugin_kernel *kernel_named(struct plugin_image *image, const char *name) {
  const struct kernel_metadata *metadata = code_object_kernel(&image->object, name);
  return metadata ? &image->kernels[metadata - image->object.kernels] : NULL;
}

static enum status run_if_present(struct plugin_image *image, struct plugin_queue *queue,
                                  const char *name) {
  struct launch launch = {
      .kernel = kernel_named(image, name), .teams = {1, 1, 1}, .threads = {1, 1, 1}};
  return launch.kernel ? amdgpu_launch(queue, &launch, NULL) : STATUS_OK;
}

enum status amdgpu_run_constructors(struct plugin_image *image, struct plugin_queue *queue) {
  return run_if_present(image, queue, "amdgcn.device.init");
}

bool amdgpu_has_destructors(struct plugin_image *image) {
  return kernel_named(image, "amdgcn.device.fini") != NULL;
}

enum status amdgpu_run_destructors(struct plugin_image *image, struct plugin_queue *queue) {
  return run_if_present(image, queue, "amdgcn.device.fini");
}

enum status amdgpu_find_global(struct plugin_image *image, const char *name, void **address,
                               size_t *size) {
  // The size comes from the file, because ROCr's has only 32 bits.
  struct elf_symbol symbol;
  if (!elf_image_find_symbol(&image->object.elf, name, &symbol))
    return fail("the image has no global '%s'", name);
  uint64_t value = 0;
  TRY(symbol_address(image, name, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS, &value));
  *address = (void *)value;
  *size = symbol.size;
  return STATUS_OK;
}

enum status amdgpu_find_kernel(struct plugin_image *image, const char *name,
                               struct plugin_kernel **kernel, struct kernel_resources *resources) {
  *kernel = kernel_named(image, name);
  if (!*kernel)
    return fail("the image has no kernel '%s'", name);
  *resources = (*kernel)->metadata->resources;
  resources->may_call_out = has_registers_for_any_callee(&image->object, (*kernel)->metadata);
  const struct device_properties *device = &image->device->gpu->properties;
  resources->max_threads =
      MIN(largest_team_that_fits(device->target, resources), device->max_threads_per_team);
  return STATUS_OK;
}
