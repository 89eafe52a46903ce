// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Makes clang-linker-wrapper take device code from static libraries as a linker takes host code.
#include "archives.h"

#include "device_code.h"
#include "files.h"

#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Of an archive's mentions, the first under --whole-archive stands for all, or else the first.
static bool is_repeat(const struct inputs *inputs, const struct input *input) {
  for (const struct input *other = inputs->items; other < inputs->items + inputs->count; other++) {
    bool comes_first = other->is_whole == input->is_whole ? other < input : other->is_whole;
    if (comes_first && other->is_archive && is_same_file(other->path, input->path))
      return true;
  }
  return false;
}

// The host's linker follows a script, and so still searches the archive at this place. The wrapper
// does not.
static const char *hide_in_script(const char *path) {
  if (strchr(path, '"'))
    stop("%s is named twice, which a library with a quote in its path cannot be", path);
  int descriptor;
  const char *script = make_unnamed_file(&descriptor);
  char *folder = path[0] == '/' ? "" : format("%s/", get_current_dir_name());
  if (dprintf(descriptor, "INPUT(\"%s%s\")\n", folder, path) < 0)
    stop("cannot write a linker script: %m");
  return script;
}

void show_each_archive_once(const struct inputs *inputs) {
  for (const struct input *input = inputs->items; input < inputs->items + inputs->count; input++) {
    struct device_code code = {0};
    if (input->is_archive)
      find_device_code(input->path, &code);
    if (!code.is_present)
      continue;
    if (is_repeat(inputs, input))
      *input->argument = hide_in_script(input->path);
    else if (input->is_static) // the wrapper would prefer a shared library of the same name
      *input->argument = input->path;
  }
}

static const char *compile_empty_object(const struct words *archs, const char *clang) {
  static const char *const options[] = {
      "--no-default-config", "-w", "-fopenmp", "-foffload-lto", "-nogpulib", "-nogpuinc",
      // It must link with code objects of any version.
      "-Xclang", "-mcode-object-version=none", "-fno-temp-file", "-c", "-xc", "/dev/null", "-o"};
  int descriptor, status;
  const char *object = make_unnamed_file(&descriptor);
  struct words command = {0};
  words_add(&command, clang);
  for (size_t i = 0; i < archs->count; i++)
    words_add(&command, format("--offload-arch=%s", archs->items[i]));
  for (size_t i = 0; i < sizeof options / sizeof *options; i++)
    words_add(&command, options[i]);
  words_add(&command, object);

  pid_t child;
  if (posix_spawn(&child, clang, NULL, NULL, (char *const *)command.items, environ) != 0 ||
      waitpid(child, &status, 0) < 0 || status != 0)
    stop("%s cannot compile for the chips that this link's static libraries have code for", clang);
  return object;
}

const char *make_object_for_archives(const struct inputs *inputs, const char *clang) {
  struct device_code in_objects = {0}, in_archives = {0};
  for (const struct input *input = inputs->items; input < inputs->items + inputs->count; input++) {
    if (strcmp(*input->argument, "-lomptarget.devicertl") != 0) // which has code for every chip
      find_device_code(input->path,
                       input->is_archive && !input->is_whole ? &in_archives : &in_objects);
    if (in_objects.is_present)
      return NULL;
  }
  return in_archives.archs.count ? compile_empty_object(&in_archives.archs, clang) : NULL;
}
