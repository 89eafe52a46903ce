// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The command line of ompwave-info.
#include "amdgpu/rocr.h"
#include "info.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "usage: ompwave-info [FILE...]\n"
    "\n"
    "Without a file, lists the devices that OpenMP programs can use here.\n"
    "Given a program, a shared library or a device image, lists its images and\n"
    "kernels, and says whether it will run on those devices.\n"
    "\n"
    "  -h, --help   print this text\n"
    "  --version    print ompwave's version\n"
    "\n"
    "The exit status is 0 if there is a device and each file will run on one,\n"
    "1 if not, and 2 if a file cannot be read.\n";

static enum verdict print_programs(const struct driver drivers[PLUGIN_COUNT], char **paths) {
  enum verdict worst = VERDICT_YES;
  for (char **path = paths; *path; path++) {
    if (path != paths)
      putchar('\n');
    enum verdict verdict = print_program(drivers, *path);
    worst = verdict > worst ? verdict : worst;
  }
  return worst;
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'V'}, {0}};
  switch (getopt_long(argc, argv, "h", options, NULL)) {
  case -1:
    break;
  case 'h':
    fputs(usage, stdout);
    return VERDICT_YES;
  case 'V':
    puts("ompwave " OMPWAVE_VERSION);
    return VERDICT_YES;
  default:
    fputs(usage, stderr);
    return VERDICT_BAD_INPUT;
  }

  // Keeps messages in order when both streams go to one file.
  setvbuf(stdout, NULL, _IOLBF, 0);
  path_to_library_folder = LIBRARY_FOLDER;
  struct driver drivers[PLUGIN_COUNT];
  discover_drivers(drivers);
  enum verdict verdict =
      optind == argc ? print_devices(drivers) : print_programs(drivers, argv + optind);
  for (int i = 0; i < PLUGIN_COUNT; i++)
    free(drivers[i].absence);
  return (int)verdict;
}
