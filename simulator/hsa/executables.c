// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// HSA: code object readers, executables and their symbols. Each handle is its object's address.
#include "gpu/code_object.h"
#include "hsa/api.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  size_t size;
  const void *bytes; // the client's, which must outlive the reader, or `copy`
  char copy[];
} reader;

typedef struct {
  bool frozen;
  size_t object_count;
  code_object **objects;
} executable;

static reader *make_reader(const void *bytes, size_t size, bool copied) {
  reader *made = allocate(sizeof *made + (copied ? size : 0));
  made->size = size;
  made->bytes = copied ? made->copy : bytes;
  return made;
}

hsa_status_t hsa_code_object_reader_create_from_memory(const void *code_object, size_t size,
                                                       hsa_code_object_reader_t *result) {
  REQUIRE_OPEN();
  REQUIRE(code_object && size && result, INVALID_ARGUMENT);
  result->handle = as_address(make_reader(code_object, size, false));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_create_from_file(hsa_file_t file,
                                                     hsa_code_object_reader_t *result) {
  REQUIRE_OPEN();
  REQUIRE(result, INVALID_ARGUMENT);
  struct stat facts;
  REQUIRE(!fstat(file, &facts), INVALID_FILE);
  reader *made = make_reader(NULL, (size_t)facts.st_size, true);
  if (pread(file, made->copy, made->size, 0) != facts.st_size) {
    free(made);
    return HSA_STATUS_ERROR_INVALID_FILE;
  }
  result->handle = as_address(made);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t handle) {
  REQUIRE_OPEN();
  REQUIRE(handle.handle, INVALID_CODE_OBJECT_READER);
  free(as_pointer(handle.handle));
  return HSA_STATUS_SUCCESS;
}

// The older interface's code object is a reader with a copy of the bytes.
hsa_status_t hsa_code_object_deserialize(void *bytes, size_t size, const char *options,
                                         hsa_code_object_t *result) {
  (void)options;
  REQUIRE_OPEN();
  REQUIRE(bytes && size && result, INVALID_ARGUMENT);
  reader *made = make_reader(NULL, size, true);
  memcpy(made->copy, bytes, size);
  result->handle = as_address(made);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_destroy(hsa_code_object_t handle) {
  REQUIRE(handle.handle, INVALID_CODE_OBJECT);
  return hsa_code_object_reader_destroy((hsa_code_object_reader_t){handle.handle});
}

hsa_status_t hsa_executable_create(hsa_profile_t profile, hsa_executable_state_t state,
                                   const char *options, hsa_executable_t *result) {
  (void)options;
  REQUIRE_OPEN();
  REQUIRE(result && profile <= HSA_PROFILE_FULL && state <= HSA_EXECUTABLE_STATE_FROZEN,
          INVALID_ARGUMENT);
  executable *made = allocate(sizeof *made);
  made->frozen = state == HSA_EXECUTABLE_STATE_FROZEN;
  result->handle = as_address(made);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t profile,
                                       hsa_default_float_rounding_mode_t rounding,
                                       const char *options, hsa_executable_t *result) {
  REQUIRE(rounding <= HSA_DEFAULT_FLOAT_ROUNDING_MODE_NEAR, INVALID_ARGUMENT);
  return hsa_executable_create(profile, HSA_EXECUTABLE_STATE_UNFROZEN, options, result);
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  REQUIRE_OPEN();
  executable *program = as_pointer(handle.handle);
  REQUIRE(program, INVALID_EXECUTABLE);
  for (size_t i = 0; i < program->object_count; i++)
    code_object_release(program->objects[i]);
  free((void *)program->objects);
  free(program);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t target,
                                                   hsa_code_object_reader_t source,
                                                   const char *options,
                                                   hsa_loaded_code_object_t *loaded) {
  (void)options;
  REQUIRE_OPEN();
  executable *program = as_pointer(handle.handle);
  const reader *file = as_pointer(source.handle);
  const agent *gpu = agent_of(target);
  REQUIRE(program, INVALID_EXECUTABLE);
  REQUIRE(file, INVALID_CODE_OBJECT_READER);
  REQUIRE(gpu && gpu->chip, INVALID_AGENT);
  REQUIRE(!program->frozen, FROZEN_EXECUTABLE);
  code_object **objects = (code_object **)reallocarray(
      (void *)program->objects, program->object_count + 1, sizeof(code_object *));
  REQUIRE(objects, OUT_OF_RESOURCES);
  program->objects = objects;
  hsa_status_t status =
      code_object_load(gpu, file->bytes, file->size, &objects[program->object_count]);
  if (!status && loaded)
    loaded->handle = as_address(objects[program->object_count]);
  program->object_count += !status;
  return status;
}

hsa_status_t hsa_executable_load_code_object(hsa_executable_t handle, hsa_agent_t target,
                                             hsa_code_object_t source, const char *options) {
  REQUIRE(source.handle, INVALID_CODE_OBJECT);
  return hsa_executable_load_agent_code_object(
      handle, target, (hsa_code_object_reader_t){source.handle}, options, NULL);
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char *options) {
  (void)options;
  REQUIRE_OPEN();
  executable *program = as_pointer(handle.handle);
  REQUIRE(program, INVALID_EXECUTABLE);
  REQUIRE(!program->frozen, FROZEN_EXECUTABLE);
  program->frozen = true;
  for (size_t i = 0; i < program->object_count; i++)
    program->objects[i]->frozen = true;
  return HSA_STATUS_SUCCESS;
}

// The loader has refused whatever could be wrong.
hsa_status_t hsa_executable_validate(hsa_executable_t handle, uint32_t *result) {
  REQUIRE_OPEN();
  REQUIRE(handle.handle, INVALID_EXECUTABLE);
  REQUIRE(result, INVALID_ARGUMENT);
  *result = 0;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_validate_alt(hsa_executable_t handle, const char *options,
                                         uint32_t *result) {
  (void)options;
  return hsa_executable_validate(handle, result);
}

hsa_status_t hsa_executable_iterate_symbols(hsa_executable_t handle,
                                            hsa_status_t (*callback)(hsa_executable_t exec,
                                                                     hsa_executable_symbol_t symbol,
                                                                     void *data),
                                            void *data) {
  REQUIRE_OPEN();
  const executable *program = as_pointer(handle.handle);
  REQUIRE(program, INVALID_EXECUTABLE);
  REQUIRE(callback, INVALID_ARGUMENT);
  hsa_status_t status = HSA_STATUS_SUCCESS;
  for (size_t i = 0; i < program->object_count; i++) {
    const code_object *object = program->objects[i];
    for (size_t j = 0; !status && j < object->symbol_count; j++)
      status = callback(handle, (hsa_executable_symbol_t){as_address(&object->symbols[j])}, data);
  }
  return status;
}

typedef struct {
  const char *name;
  const agent *gpu;
  hsa_executable_symbol_t *result;
} symbol_search;

static hsa_status_t match_symbol(hsa_executable_t program, hsa_executable_symbol_t handle,
                                 void *data) {
  (void)program;
  const symbol_search *search = data;
  const symbol *each = as_pointer(handle.handle);
  if (each->object->gpu != search->gpu || strcmp(each->name, search->name) != 0)
    return HSA_STATUS_SUCCESS;
  *search->result = handle;
  return HSA_STATUS_INFO_BREAK;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char *symbol_name,
                                               const hsa_agent_t *target,
                                               hsa_executable_symbol_t *result) {
  REQUIRE(symbol_name && result, INVALID_ARGUMENT);
  symbol_search search = {symbol_name, target ? agent_of(*target) : NULL, result};
  hsa_status_t status = hsa_executable_iterate_symbols(handle, match_symbol, &search);
  REQUIRE(status, INVALID_SYMBOL_NAME);
  return status == HSA_STATUS_INFO_BREAK ? HSA_STATUS_SUCCESS : status;
}

static hsa_status_t describe_kernel(const symbol *kernel, hsa_executable_symbol_info_t attribute,
                                    void *value) {
  kernel_descriptor descriptor = kernel_read_descriptor(kernel);
  switch (attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    return ANSWER(value, uint32_t, descriptor.kernarg_bytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_ALIGNMENT:
    return ANSWER(value, uint32_t, KERNARG_ALIGNMENT);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
    return ANSWER(value, uint32_t, descriptor.lds_bytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    return ANSWER(value, uint32_t, descriptor.scratch_bytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_DYNAMIC_CALLSTACK:
    return ANSWER(value, bool, (descriptor.properties & KERNEL_DYNAMIC_STACK) != 0);
  default:
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  }
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t handle,
                                            hsa_executable_symbol_info_t attribute, void *value) {
  REQUIRE_OPEN();
  const symbol *found = as_pointer(handle.handle);
  REQUIRE(found, INVALID_EXECUTABLE_SYMBOL);
  REQUIRE(value, INVALID_ARGUMENT);
  switch (attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_TYPE:
    return ANSWER(value, hsa_symbol_kind_t,
                  found->is_kernel ? HSA_SYMBOL_KIND_KERNEL : HSA_SYMBOL_KIND_VARIABLE);
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH:
    return ANSWER(value, uint32_t, (uint32_t)strlen(found->name));
  case HSA_EXECUTABLE_SYMBOL_INFO_NAME: // with no terminating null
    memcpy(value, found->name, strlen(found->name));
    return HSA_STATUS_SUCCESS;
  case HSA_EXECUTABLE_SYMBOL_INFO_AGENT:
    return ANSWER(value, hsa_agent_t, agent_handle(found->object->gpu).handle);
  case HSA_EXECUTABLE_SYMBOL_INFO_LINKAGE:
    return ANSWER(value, hsa_symbol_linkage_t, HSA_SYMBOL_LINKAGE_PROGRAM);
  case HSA_EXECUTABLE_SYMBOL_INFO_IS_DEFINITION:
    return ANSWER(value, bool, true);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS:
    return ANSWER(value, uint64_t, found->object->frozen ? found->address : 0);
  case HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_SIZE:
    return ANSWER(value, uint32_t, (uint32_t)found->bytes);
  default:
    REQUIRE(found->is_kernel, INVALID_ARGUMENT);
    return describe_kernel(found, attribute, value);
  }
}
