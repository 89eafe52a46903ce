// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// For a program of mistakes. Each is a function whose `slip` is 1, or 0 for the right code.
//
//   PROGRAM          runs all of them with 0
//   PROGRAM each     makes each mistake in a process of its own, which must end with status 1
#ifndef OMPWAVE_TEST_MISTAKES_H
#define OMPWAVE_TEST_MISTAKES_H

#include "check.h"

#include <sys/wait.h>
#include <unistd.h>

typedef void mistake(int slip);
static int mistake_number; // of the one that is running

static inline int run_mistakes(mistake *const *mistakes, int argc) {
  for (; *mistakes; mistakes++, mistake_number++) {
    int status = 0;
    if (argc == 1) {
      (*mistakes)(0);
    } else if (fork() == 0) {
      (*mistakes)(1);
      _exit(0);
    } else {
      wait(&status);
      EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    }
  }
  return argc == 1 ? finish_on_device() : finish();
}

#endif
