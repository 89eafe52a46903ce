// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The options that ompwave adds to the link of device code, each with its reason.
#include "device_options.h"

#include <string.h>
#include <unistd.h>

#define AFTER_O0                                                                                   \
  "lto<O0>,forceattrs,always-inline,function(lower-constant-intrinsics,sccp),globaldce"

static const struct device_option {
  const char *option;
  int first_clang, last_clang; // 0 for no bound
  // Only if an argument starts so. The rest of that argument is appended to the option.
  const char *if_given;
  const char *unless_given;
  bool if_unoptimised; // only at -O0, as clang 19 says it
  enum { ANY_BUILD, WITH_PASSES, PLAIN } build;
  bool overrides; // what the user gave
} device_options[] = {
    // As in offload.cfg. A plain -mllvm there would reach the link too, but with a warning.
    {.option = "--offload-opt=-openmp-opt-shared-limit=40960"},
    {.option = "--offload-opt=-openmp-opt-max-iterations=1000000"},
    // clang declares that the body of a parallel region never recurses. Where one does, as in
    // nested regions, register allocation across functions would let the inner call overwrite the
    // outer's.
    {.option = "--offload-opt=-enable-ipra=false"},
    // The AMD plugin adds up the frames behind a call through a pointer, as at -O0.
    // ptxas cannot read that list, and clang 19 has one set of options for both vendors.
    {.option = "--offload-opt=-stack-size-section",
     .last_clang = 19,
     .unless_given = "--cuda-path="},
    {.option = "--device-linker=amdgcn-amd-amdhsa=--plugin-opt=-stack-size-section",
     .first_clang = 20},
    // With -g and no -O, clang 19 would optimise code that has full debug information: ptxas
    // refuses it.
    {.option = "--opt-level=O0", .if_given = "--device-debug"},
    // Its AMDGPU back end crashes on a reduction that is linked at -O1, with LLVM's own library
    // too.
    {.option = "--opt-level=O2", .last_clang = 19, .if_given = "--opt-level=O1", .overrides = true},
    // It also realigns LDS that it has already placed, and then stops because the place does not
    // fit.
    {.option = "--offload-opt=-amdgpu-super-align-lds-globals=false", .last_clang = 19},
    // Where it folds a choice of bytes into an instruction that has one, it can take too many:
    // see test/device/bytes-of-a-register.c.
    {.option = "--offload-opt=-amdgpu-sdwa-peephole=false", .last_clang = 19},
    // And it crashes on a function whose last call goes with the dead code that the back end itself
    // removes, as in an empty loop or behind abort(). So that code and those functions go earlier.
    {.option = "--offload-opt=-passes=" AFTER_O0,
     .last_clang = 19,
     .if_unoptimised = true,
     .build = WITH_PASSES},
    // Without the passes, so does clang's function for crossing waves, whose LDS no kernel has.
    {.option = "--offload-opt=-passes=deadargelim,globaldce," AFTER_O0,
     .last_clang = 19,
     .if_unoptimised = true,
     .build = PLAIN},
    {.option = "--offload-opt=-force-remove-attribute=optnone",
     .last_clang = 19,
     .if_unoptimised = true},
    // Each back end reloads spilled scalars in all lanes of a vector register, of which the
    // inactive ones can hold a variable. This reserves registers for them. Tests:
    // test/libc/snprintf.c, and
    // test/device/locks-and-order.c on gfx906.
    {.option = "--offload-opt=-amdgpu-prealloc-sgpr-spill-vgprs"},
    // Where a loop ends an `if`, it switches the lanes back on once for both. Its register
    // allocator can then restore a register in between, while all lanes are off. Test:
    // test/device/locks-and-order.c on gfx906.
    {.option = "--offload-opt=-amdgpu-remove-redundant-endcf=false"},
    // After clang 19, the AMDGPU register allocator of -O0 loses spilled lane masks in nested
    // loops.
    {.option = "--device-linker=amdgcn-amd-amdhsa=--lto-CGO1",
     .first_clang = 20,
     .if_given = "--device-compiler=amdgcn-amd-amdhsa=-O0",
     .overrides = true},
};

static bool is_unoptimised(const struct words *given) {
  const char *level = words_value(given, "--opt-level=");
  return level ? strcmp(level, "O0") == 0 : words_have(given, "--device-debug");
}

void add_device_options(int clang_version, bool has_passes, const struct words *given,
                        struct words *before, struct words *after) {
  for (size_t i = 0; i < sizeof device_options / sizeof *device_options; i++) {
    const struct device_option *row = &device_options[i];
    if (clang_version < row->first_clang || (row->last_clang && clang_version > row->last_clang))
      continue;
    if ((row->if_unoptimised && !is_unoptimised(given)) ||
        row->build == (has_passes ? PLAIN : WITH_PASSES))
      continue;
    if (row->unless_given && words_value(given, row->unless_given))
      continue;
    struct words *place = row->overrides ? after : before;
    if (!row->if_given) {
      words_add(place, row->option);
      continue;
    }
    for (size_t j = 0; j < given->count; j++) {
      const char *rest = after_prefix(given->items[j], row->if_given);
      const char *option = rest ? format("%s%s", row->option, rest) : NULL;
      if (option && !words_have(place, option))
        words_add(place, option);
    }
  }
}

bool take_refusal_of_passes(struct words *given) {
  struct words kept = {0};
  for (size_t i = 0; i < given->count; i++)
    if (strcmp(given->items[i], "--device-linker=--no-ompwave-passes") != 0)
      words_add(&kept, given->items[i]);
  bool is_refused = kept.count < given->count;
  *given = kept;
  return is_refused;
}

// clang 19 optimises in the wrapper itself. Later ones leave that to each vendor's linker.
void add_passes(const struct toolchain *tools, struct words *command) {
  const char *passes = format("%s/passes.so", tools->device_folder);
  if (access(passes, F_OK) != 0)
    return;
  if (tools->clang_version == 19) {
    words_add(command, format("--offload-opt=-load-pass-plugin=%s", passes));
    return;
  }
  words_add(command, format("--device-linker=amdgcn-amd-amdhsa=--load-pass-plugin=%s", passes));
  words_add(command, format("--device-linker=nvptx64-nvidia-cuda=--plugin-opt=-load-pass-plugin=%s",
                            passes));
}
