// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Builds the machine from the environment.
#include "machine/machine.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct machine machine;

enum { MAX_VALUE = 4096 };

// Copies a variable's value in lower case, without spaces. False if it is unset or empty.
static bool read_variable(const char *name, char value[MAX_VALUE]) {
  size_t length = 0;
  for (const char *text = getenv(name); text && *text && length < MAX_VALUE - 1; text++)
    if (!isspace((unsigned char)*text))
      value[length++] = (char)tolower((unsigned char)*text);
  value[length] = 0;
  return length > 0;
}

static bool parse_number(const char *text, uint64_t *number) {
  char *end;
  errno = 0;
  *number = strtoull(text, &end, strncmp(text, "0x", 2) ? 10 : 16);
  return isdigit((unsigned char)*text) && !*end && !errno;
}

static bool read_number(const char *name, uint64_t least, uint64_t most, bool *is_set,
                        uint64_t *number) {
  char value[MAX_VALUE];
  *is_set = read_variable(name, value);
  if (!*is_set || (parse_number(value, number) && *number >= least && *number <= most))
    return true;
  say("%s='%s' is not a number from %" PRIu64 " to %" PRIu64, name, getenv(name), least, most);
  return false;
}

static bool read_switch(const char *name, bool *on) {
  static const char *const words[] = {"0", "1", "off", "on", "false", "true", "no", "yes"};
  char value[MAX_VALUE];
  *on = false;
  if (!read_variable(name, value))
    return true;
  for (size_t i = 0; i < COUNT_OF(words); i++)
    if (!strcmp(value, words[i])) {
      *on = i % 2;
      return true;
    }
  say("%s='%s' is neither 0 nor 1", name, getenv(name));
  return false;
}

static bool set_feature(agent *gpu, const char *feature) {
  bool on = strchr(feature, '+');
  unsigned has = gpu->chip->features;
  if ((has & CHIP_XNACK) && !strcmp(feature, on ? "xnack+" : "xnack-")) {
    gpu->xnack = on;
  } else if ((has & CHIP_SRAMECC) && !strcmp(feature, on ? "sramecc+" : "sramecc-")) {
    gpu->sramecc = on;
  } else {
    say("OMPWAVE_SIM: %s has no feature '%s'", gpu->chip->name, feature);
    return false;
  }
  return true;
}

static void name_target(agent *gpu) {
  const char *sramecc = gpu->sramecc ? ":sramecc+" : ":sramecc-";
  const char *xnack = gpu->xnack ? ":xnack+" : ":xnack-";
  snprintf(gpu->target_id, sizeof gpu->target_id, "%s%s%s", gpu->chip->name,
           gpu->chip->features & CHIP_SRAMECC ? sramecc : "",
           gpu->chip->features & CHIP_XNACK ? xnack : "");
}

static bool parse_target(char *target, bool xnack, agent *gpu) {
  const char *name = strsep(&target, ":");
  *gpu = (agent){.chip = chip_named(name)};
  if (!gpu->chip || !isa_chip_describe(name, &gpu->isa)) {
    char names[512];
    chip_list_names(names, sizeof names);
    say("OMPWAVE_SIM: unknown chip '%s'; the chips are %s", name, names);
    return false;
  }
  gpu->compute_units = gpu->chip->compute_units;
  gpu->xnack = xnack && (gpu->chip->features & CHIP_XNACK);
  gpu->sramecc = gpu->chip->features & CHIP_SRAMECC;
  while (target)
    if (!set_feature(gpu, strsep(&target, ":")))
      return false;
  name_target(gpu);
  return true;
}

static bool read_gpus(agent gpus[MAX_GPUS], unsigned *count) {
  bool xnack;
  bool units_set;
  uint64_t units;
  if (!read_switch("HSA_XNACK", &xnack) ||
      !read_number("OMPWAVE_SIM_CUS", 1, MAX_COMPUTE_UNITS, &units_set, &units))
    return false;
  char value[MAX_VALUE];
  read_variable("OMPWAVE_SIM", value);
  *count = 0;
  char *rest;
  for (char *target = strtok_r(value, ",", &rest); target; target = strtok_r(NULL, ",", &rest)) {
    if (*count == MAX_GPUS) {
      say("OMPWAVE_SIM names more than %d chips", MAX_GPUS);
      return false;
    }
    agent *gpu = &gpus[(*count)++];
    if (!parse_target(target, xnack, gpu))
      return false;
    if (units_set)
      gpu->compute_units = (unsigned)units;
    snprintf(gpu->uuid, sizeof gpu->uuid, "GPU-%02x5100000000%04x", *count % 256,
             gpu->chip->elf_machine % 0x10000);
  }
  if (!*count)
    say("OMPWAVE_SIM names no chip; set it to one, such as OMPWAVE_SIM=gfx90a");
  return *count > 0;
}

// A GPU is named by its index or by the start of its UUID. Gives `count` for any other text.
static unsigned find_gpu(const char *text, const agent *gpus, unsigned count) {
  uint64_t index;
  if (parse_number(text, &index))
    return (unsigned)MIN(index, count);
  unsigned found = count;
  for (unsigned i = 0; i < count && strlen(text) > strlen("gpu-"); i++)
    if (!strncasecmp(text, gpus[i].uuid, strlen(text))) {
      if (found != count)
        return count;
      found = i;
    }
  return found;
}

static void add_gpu(const agent *gpu) {
  machine.agents[machine.agent_count] = *gpu;
  machine.agents[machine.agent_count].node = machine.agent_count;
  machine.agent_count++;
}

// As in ROCr, the list ends at the first entry that is wrong or repeated.
static void add_visible_gpus(const agent *gpus, unsigned count) {
  machine.agent_count = 1;
  if (machine.under_rocr || !getenv("ROCR_VISIBLE_DEVICES")) {
    for (unsigned i = 0; i < count; i++)
      add_gpu(&gpus[i]);
    return;
  }
  char value[MAX_VALUE];
  read_variable("ROCR_VISIBLE_DEVICES", value);
  bool added[MAX_GPUS] = {0};
  for (char *rest = value; rest;) {
    unsigned index = find_gpu(strsep(&rest, ","), gpus, count);
    if (index == count || added[index])
      return;
    added[index] = true;
    add_gpu(&gpus[index]);
  }
}

// `maps` is for the client to check.
static bool read_checks(void) {
  static const struct {
    const char *name;
    unsigned bits;
  } checks[] = {{"all", CHECK_RACES | CHECK_UNINITIALISED | CHECK_BOUNDS},
                {"races", CHECK_RACES},
                {"uninitialised", CHECK_UNINITIALISED},
                {"uninitialized", CHECK_UNINITIALISED},
                {"bounds", CHECK_BOUNDS},
                {"maps", 0},
                {"0", 0},
                {"off", 0},
                {"none", 0}};
  const char *separators = ", \t\r\n", *text = getenv("OMPWAVE_CHECK");
  for (size_t length; text && *(text += strspn(text, separators)); text += length) {
    length = strcspn(text, separators);
    size_t i = 0;
    while (i < COUNT_OF(checks) &&
           (strlen(checks[i].name) != length || strncasecmp(text, checks[i].name, length) != 0))
      i++;
    if (i == COUNT_OF(checks)) {
      say("OMPWAVE_CHECK: '%.*s' is none of all, races, uninitialised, bounds and maps",
          (int)length, text);
      return false;
    }
    machine.checks |= checks[i].bits;
  }
  return true;
}

static bool open_counts_file(void) {
  const char *path = getenv("OMPWAVE_SIM_COUNTS");
  machine.counts_file = -1;
  if (!path || !*path)
    return true;
  machine.counts_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (machine.counts_file < 0)
    say("OMPWAVE_SIM_COUNTS: cannot open '%s': %s", path, strerror(errno));
  return machine.counts_file >= 0;
}

bool machine_has_xnack(void) {
  bool all = machine.agent_count > 1;
  for (unsigned node = 1; node < machine.agent_count; node++)
    all &= machine.agents[node].xnack;
  return all;
}

bool machine_configure(bool under_rocr) {
  machine.under_rocr = under_rocr;
  agent gpus[MAX_GPUS];
  unsigned count;
  if (!read_gpus(gpus, &count) || !read_checks() || !read_switch("OMPWAVE_SIM_APU", &machine.apu) ||
      !read_switch("OMPWAVE_SIM_STALE_CACHE", &machine.stale_caches) ||
      !read_number("OMPWAVE_SIM_SEED", 0, UINT64_MAX, &machine.seeded, &machine.seed))
    return false;
  add_visible_gpus(gpus, count);
  for (unsigned node = 1; node < machine.agent_count && under_rocr && !machine_has_xnack();
       node++) {
    machine.agents[node].xnack = false;
    name_target(&machine.agents[node]);
  }
  return open_counts_file();
}
