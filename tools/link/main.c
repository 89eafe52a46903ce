// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The link step: adds ompwave to a link that offloads, and runs clang's clang-linker-wrapper.
//
// clang runs this program in that wrapper's place, and so only for links that offload. A config
// file has no such condition: its libraries and run paths would reach every program. Any other
// compiler runs it as `ld`, when it is given the folder linker/ with -B.
#include "archives.h"
#include "arguments.h"
#include "device_code.h"
#include "device_options.h"
#include "toolchain.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Noreturn void run(const struct words *command) {
  execv(command->items[0], (char *const *)command->items);
  stop("cannot run %s: %m", command->items[0]);
}

static struct device_code device_code_of(const struct inputs *inputs) {
  struct device_code code = {0};
  for (size_t i = 0; i < inputs->count; i++)
    find_device_code(inputs->items[i].path, &code);
  return code;
}

// HIP and CUDA links come here too. clang names libomptarget for OpenMP, except under -r.
static bool clang_links_openmp(const struct words *given, const struct inputs *inputs) {
  if (!words_have(given, "-r"))
    return words_have(given, "-lomptarget");
  return !device_code_of(inputs).is_not_openmp;
}

static void refuse_static_runtimes(const struct inputs *inputs) {
  for (size_t i = 0; i < inputs->count; i++) {
    const char *argument = *inputs->items[i].argument;
    if (inputs->items[i].is_static && (!strcmp(argument, "-lomp") || !strcmp(argument, "-lc")))
      stop("a program that offloads cannot be linked with -static, -static-pie or -static-openmp: "
           "libomptarget, libomp and the GPU's driver are shared libraries");
  }
}

static bool names_library(const struct words *given, const char *name) {
  for (size_t i = 0; i < given->count; i++)
    if (strstr(given->items[i], name))
      return true;
  return false;
}

static void add_device_library(const struct toolchain *tools, const struct words *given,
                               struct words *before, struct words *after) {
  words_add(before, format("-L%s", tools->device_folder));
  words_add(before, format("--device-linker=-L%s", tools->device_folder));
  if (!words_have(given, "-lomptarget.devicertl")) // as clang 19 and 20 ask for it
    words_add(after, format("%s/libomptarget.devicertl.a", tools->device_folder));
  const char *fortran = format("%s/flang/runtime.a", tools->device_folder);
  if (names_library(given, "flang_rt.runtime") && access(fortran, F_OK) == 0)
    words_add(after, fortran);
}

static void add_host_runtime(const struct toolchain *tools, const struct words *given,
                             struct words *before, struct words *after) {
  const char *folders[] = {tools->host_folder, format("%s/ompwave", tools->host_folder)};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
    words_add(before, format("-L%s", folders[i]));
    words_add(after, "-rpath");
    words_add(after, folders[i]);
  }
  // LD_LIBRARY_PATH, where LLVM's libomptarget.so may be, goes before a run path. So the program
  // first asks for ours by a name that LLVM lacks, and the loader then has a libomptarget.so.
  const char *own_name = format("%s/ompwave/own-name.so", tools->host_folder);
  if (access(own_name, F_OK) == 0) { // a build of the device library alone has none
    words_add(before, "--push-state");
    words_add(before, "--no-as-needed");
    words_add(before, own_name);
    words_add(before, "--pop-state");
  }
  // libomptarget comes first, because it wraps some of libomp's entry points. libomp serves GCC's
  // OpenMP code too, and comes before libgomp so that a program has one set of threads.
  words_add(before, "-lomptarget");
  if (!words_have(given, "-lomptarget"))
    words_add(before, "-lomp");
  // A sysroot, such as conda's, lacks the system's libraries that libomptarget itself needs.
  if (words_value(given, "--sysroot="))
    words_add(after, "--allow-shlib-undefined");
}

// They are weak, as the sanitizer's own are, so they come before those.
static void add_sanitizer_defaults(const struct toolchain *tools, const struct words *given,
                                   const struct inputs *inputs, struct words *before) {
  if (!names_library(given, "libclang_rt.asan") || !device_code_of(inputs).is_sanitized)
    return;
  words_add(before, "--whole-archive");
  words_add(before, format("%s/ompwave/sanitizer-defaults.a", tools->host_folder));
  words_add(before, "--no-whole-archive");
}

// Only __start_ and __stop_ symbols lead to the table of kernels and variables. To lld, and to GNU
// ld if it is told so, that is no reason to keep it under --gc-sections. gold lacks the option.
static void keep_offload_entries(const char *linker, const struct words *given,
                                 struct words *after) {
  const char *real = linker ? realpath(linker, NULL) : NULL;
  if ((real && strstr(basename(real), "lld")) || words_have(given, "start-stop-gc") ||
      words_have(given, "-zstart-stop-gc"))
    words_add(after, "-znostart-stop-gc");
}

static bool is_harmful(const char *argument) {
  // Without its .dwo file, an image cannot name a fault's line. NVIDIA's link refuses the option.
  if (after_prefix(argument, "--device-compiler=") && strstr(argument, "=-gsplit-dwarf"))
    return true;
  // A kernel is known by the address of a constant, and all those constants are equal.
  return strcmp(argument, "--ignore-data-address-equality") == 0;
}

int main(int argc, char **argv) {
  if (argc < 2)
    stop("this is the link step, which a compiler runs: see docs/install.md");
  struct words given = read_arguments(argv + 1), command = {0}, after = {0};
  bool is_plain = take_refusal_of_passes(&given);
  struct inputs inputs = find_inputs(&given);
  struct toolchain tools = find_toolchain(argv[0], &given);
  words_add(&command, tools.wrapper);

  const char *linker = words_value(&given, "--linker-path=");
  if (after_prefix(basename(argv[0]), "ld")) {
    linker = find_host_linker(argv[0]);
    words_add(&command, format("--linker-path=%s", linker));
  } else if (!clang_links_openmp(&given, &inputs)) {
    words_add_all(&command, &given);
    run(&command);
  }

  if (!words_value(&given, "--should-extract=")) { // by which later clangs name the chips
    const char *object = make_object_for_archives(&inputs, tools.clang);
    if (object)
      words_add(&after, object);
  }
  add_device_library(&tools, &given, &command, &after);
  if (!words_have(&given, "-r")) {
    refuse_static_runtimes(&inputs);
    add_host_runtime(&tools, &given, &command, &after);
    add_sanitizer_defaults(&tools, &given, &inputs, &command);
    keep_offload_entries(linker, &given, &after);
  }
  add_device_options(tools.clang_version, !is_plain, &given, &command, &after);
  if (!is_plain)
    add_passes(&tools, &command);
  show_each_archive_once(&inputs);

  for (size_t i = 0; i < given.count; i++)
    if (!is_harmful(given.items[i]))
      words_add(&command, given.items[i]);
  words_add_all(&command, &after);
  run(&command);
}
