// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds the folders and programs that the link step works with.
#include "toolchain.h"

#include "files.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct words folders_in(const char *variable) {
  struct words folders = {0};
  const char *value = getenv(variable);
  for (char *rest = format("%s", value ? value : ""), *folder; (folder = strsep(&rest, ":"));)
    if (*folder)
      words_add(&folders, folder);
  return folders;
}

// The first program of that name in `folders` that is not this one, or null.
static const char *find_program(const char *name, const struct words *folders, const char *self) {
  for (size_t i = 0; i < folders->count; i++) {
    const char *path = format("%s/%s", folders->items[i], name);
    if (access(path, X_OK) == 0 && !is_same_file(path, self))
      return path;
  }
  return NULL;
}

// A clang's tools lie beside its real file.
static void add_folder_of_clang(struct words *folders, const char *clang) {
  const char *real = clang ? realpath(clang, NULL) : NULL;
  if (real)
    words_add(folders, folder_of(real));
}

// After OpenMP's libraries, clang names the lib/ of its own prefix.
static void add_folder_of_calling_clang(struct words *folders, const struct words *arguments) {
  size_t i = arguments->count;
  while (i > 0 && !after_prefix(arguments->items[i - 1], "-lomptarget"))
    i--;
  const char *lib = i > 0 && i < arguments->count ? after_prefix(arguments->items[i], "-L") : NULL;
  if (lib)
    words_add(folders, format("%s/bin", folder_of(lib)));
}

static const char *clang_of_the_build(const char *device_folder) {
  struct contents file;
  if (!map_file(format("%s/compiler", device_folder), &file))
    return NULL;
  char *line = format("%.*s", (int)file.size, file.bytes);
  return strsep(&line, "\n");
}

struct toolchain find_toolchain(const char *self, const struct words *arguments) {
  const char *real = realpath(self, NULL);
  if (!real)
    stop("the link step cannot find its own file, %s: %m", self);
  struct toolchain tools = {.device_folder = folder_of(real)};
  tools.host_folder = folder_of(folder_of(tools.device_folder));
  const char *name = basename(tools.device_folder), *version = after_prefix(name, "clang-");
  if (!version)
    stop("the link step must lie in lib/ompwave/clang-N, and not in %s", tools.device_folder);
  tools.clang_version = (int)strtol(version, NULL, 10);

  struct words folders = {0}, path = folders_in("PATH");
  add_folder_of_calling_clang(&folders, arguments);
  add_folder_of_clang(&folders, clang_of_the_build(tools.device_folder));
  add_folder_of_clang(&folders, find_program(name, &path, self));
  tools.wrapper = find_program("clang-linker-wrapper", &folders, self);
  if (!tools.wrapper)
    stop("the clang-linker-wrapper of clang %s was not found. Install it beside clang (on Debian, "
         "clang-tools-%s), and put %s on the PATH",
         version, version, name);
  tools.clang = format("%s/clang", folder_of(tools.wrapper));
  return tools;
}

const char *find_host_linker(const char *self) {
  struct words folders = folders_in("COMPILER_PATH"), path = folders_in("PATH");
  const char *name = basename(self), *others = "";
  for (size_t i = 0; i < folders.count; i++)
    if (!is_same_file(folders.items[i], folder_of(self)))
      others = format("%s%s%s", others, *others ? ":" : "", folders.items[i]);
  setenv("COMPILER_PATH", others, true);

  words_add_all(&folders, &path);
  const char *linker = find_program(name, &folders, self);
  if (!linker)
    stop("the linker %s was not found on the PATH", name);
  return linker;
}
