// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the files that a linker's command line names, as the linker will.
#include "inputs.h"

#include "files.h"

#include <ar.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_one_of(const char *word, const char *const *choices) {
  for (; *choices; choices++)
    if (strcmp(word, *choices) == 0)
      return true;
  return false;
}
#define IS_ONE_OF(word, ...) is_one_of(word, (const char *const[]){__VA_ARGS__, NULL})

static struct words library_folders(const struct words *arguments) {
  const char *sysroot = words_value(arguments, "--sysroot="), *value;
  sysroot = sysroot ? sysroot : "";
  struct words folders = {0};
  for (size_t i = 0; i < arguments->count; i++)
    if ((value = after_prefix(arguments->items[i], "-L")))
      words_add(&folders, value[0] == '=' ? format("%s%s", sysroot, value + 1) : value);
  return folders;
}

static const char *if_it_exists(char *path) {
  if (access(path, F_OK) == 0)
    return path;
  free(path);
  return NULL;
}

static const char *find_library(const char *name, const struct words *folders, bool is_static) {
  const char *path = NULL;
  for (size_t i = 0; i < folders->count && !path; i++) {
    const char *folder = folders->items[i];
    if (name[0] == ':')
      path = if_it_exists(format("%s/%s", folder, name + 1));
    else if (is_static || !(path = if_it_exists(format("%s/lib%s.so", folder, name))))
      path = if_it_exists(format("%s/lib%s.a", folder, name));
  }
  return path;
}

static bool is_archive(const char *path) {
  struct contents file;
  if (!path || !map_file(path, &file))
    return false;
  bool result = contents_start_with(file, ARMAG) || contents_start_with(file, THIN_ARCHIVE_MAGIC);
  unmap_file(file);
  return result;
}

struct inputs find_inputs(struct words *arguments) {
  struct words folders = library_folders(arguments);
  struct inputs inputs = {.items = calloc(arguments->count + 1, sizeof *inputs.items)};
  if (!inputs.items)
    stop("the link step is out of memory");

  struct input state = {0}, pushed = {0};
  for (size_t i = 0; i < arguments->count; i++) {
    const char *word = arguments->items[i], *library = after_prefix(word, "-l");
    if (library || word[0] != '-') {
      struct input *input = &inputs.items[inputs.count++];
      *input = state;
      input->argument = &arguments->items[i];
      input->path = library ? find_library(library, &folders, state.is_static) : word;
      input->is_archive = is_archive(input->path);
    } else if (IS_ONE_OF(word, "-o", "--output", "-soname", "--soname", "-h")) {
      i++; // its value may name the result of an earlier link
    } else if (IS_ONE_OF(word, "--whole-archive", "--no-whole-archive")) {
      state.is_whole = !after_prefix(word, "--no-");
    } else if (IS_ONE_OF(word, "-Bstatic", "-static", "--static", "-dn", "-non_shared")) {
      state.is_static = true;
    } else if (IS_ONE_OF(word, "-Bdynamic", "-dy", "-call_shared")) {
      state.is_static = false;
    } else if (IS_ONE_OF(word, "--push-state")) {
      pushed = state;
    } else if (IS_ONE_OF(word, "--pop-state")) {
      state = pushed;
    }
  }
  return inputs;
}
