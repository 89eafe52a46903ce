// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Matches the target ID of a code object with that of a device, by AMDGPUUsage's rules.
#include "target_id.h"

#include "common/driver.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

struct processor_name {
  char text[32];
};

struct chip {
  const char *name;
  uint32_t wave_size;
  uint32_t vector_registers;
  uint32_t compute_units, dies;
};

static const struct chip chips[] = {
#define GFX_TARGET(name, wave_size, max_sm, clang, registers, dies)                                \
  {#name, wave_size, registers, max_sm, dies},
#include "ompwave/gfx_targets.def"
#undef GFX_TARGET
};

// Code for a generic processor runs on each one that matches the pattern.
static const struct {
  const char *name, *pattern;
} generic_processors[] = {
    {"gfx9-generic", "gfx90[02469c]"}, {"gfx9-4-generic", "gfx9[45]?"},
    {"gfx10-1-generic", "gfx101?"},    {"gfx10-3-generic", "gfx103?"},
    {"gfx11-generic", "gfx11[05]?"},   {"gfx12-generic", "gfx120?"},
};

static struct processor_name processor_of(const char *target) {
  struct processor_name name;
  snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(target, ":"), target);
  return name;
}

// A chip that the table lacks gets the least of its generation.
static struct chip chip_of(const char *target) {
  struct processor_name name = processor_of(target);
  for (size_t i = 0; i < COUNT_OF(chips); i++)
    if (strcmp(chips[i].name, name.text) == 0)
      return chips[i];
  if (fnmatch("gfx1*", name.text, 0) == 0)
    return (struct chip){.wave_size = 32, .vector_registers = 1024, 120, 1};
  return (struct chip){.wave_size = 64, .vector_registers = 256, 120, 1};
}

uint32_t target_wave_size(const char *target) { return chip_of(target).wave_size; }
uint32_t target_vector_registers(const char *target) { return chip_of(target).vector_registers; }
uint32_t target_dies(const char *target) { return chip_of(target).dies; }
uint32_t target_compute_units(const char *target) { return chip_of(target).compute_units; }

char target_feature(const char *target, const char *feature) {
  size_t length = strlen(feature);
  for (const char *colon = strchr(target, ':'); colon; colon = strchr(colon + 1, ':'))
    if (strncmp(colon + 1, feature, length) == 0)
      return colon[1 + length];
  return 0;
}

// Each feature that an image fixes adds one, and the exact processor outweighs them all.
enum { NO_FIT = 0, GENERIC_FIT = 1, EXACT_FIT = 4 };

static int processor_fit(const char *image, const char *device) {
  if (strcmp(image, device) == 0)
    return EXACT_FIT;
  for (size_t i = 0; i < COUNT_OF(generic_processors); i++)
    if (strcmp(image, generic_processors[i].name) == 0 &&
        fnmatch(generic_processors[i].pattern, device, 0) == 0)
      return GENERIC_FIT;
  return NO_FIT;
}

int amdgpu_image_fit(const char *image_target, const char *device_target) {
  static const char *const features[] = {"sramecc", "xnack"};
  int fit = processor_fit(processor_of(image_target).text, processor_of(device_target).text);
  for (size_t i = 0; i < COUNT_OF(features) && fit != NO_FIT; i++) {
    char wanted = target_feature(image_target, features[i]);
    if (wanted)
      fit = wanted == target_feature(device_target, features[i]) ? fit + 1 : NO_FIT;
  }
  return fit;
}
