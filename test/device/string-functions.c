// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The functions of <string.h> link, and are right at every alignment.
// RUN: %compile -fno-builtin && %t
#include "check.h"

#include <string.h>

enum { SIZE = 48 };

#pragma omp begin declare target
static void count_up(char *bytes) {
  for (int i = 0; i < SIZE; i++)
    bytes[i] = (char)i;
}

static void move_and_fill(int to, int from, int size) {
  _Alignas(8) char moved[SIZE], copied[SIZE], filled[SIZE], source[SIZE];
  count_up(moved);
  count_up(copied);
  count_up(filled);
  count_up(source);
  EXPECT(memmove(moved + to, moved + from, size) == moved + to);
  EXPECT(memcpy(copied + to, source + from, size) == copied + to);
  EXPECT(memset(filled + to, -2, size) == filled + to);
  for (int i = 0; i < SIZE; i++) {
    int is_inside = i >= to && i < to + size;
    EXPECT_EQ(moved[i], is_inside ? i - to + from : i);
    EXPECT_EQ(copied[i], moved[i]);
    EXPECT_EQ((signed char)filled[i], is_inside ? -2 : i);
  }
}

static void strings(void) {
  char text[12];
  EXPECT(strcpy(text, "ab") == text && strcat(text, "ca") == text);
  EXPECT(strncat(text, "bxyz", 1) == text);
  EXPECT(strlen(text) == 5 && strnlen(text, 3) == 3 && strlen("") == 0);
  EXPECT(strcmp(text, "abcab") == 0 && strcmp(text, "abca") > 0 && strcmp(text, "ab\xff") < 0);
  EXPECT(strncmp(text, "abd", 2) == 0 && strncmp(text, "abd", 3) < 0);
  EXPECT(memcmp("a\0b", "a\0c", 3) < 0 && memcmp("\xff", "a", 1) > 0 && memcmp("a", "b", 0) == 0);
  EXPECT(strchr(text, 'b') == text + 1 && strchr(text, 0) == text + 5 && !strchr(text, 'z'));
  EXPECT(strrchr(text, 'b') == text + 4 && !strrchr(text, 'z'));
  EXPECT(memchr(text, 'c', 3) == text + 2 && !memchr(text, 'c', 2));
  EXPECT(strstr(text, "cab") == text + 2 && strstr(text, "") == text && !strstr(text, "abd"));
  EXPECT(memcmp(strncpy(text, "x", 3), "x\0\0ab", 6) == 0);
}
#pragma omp end declare target

int main(void) {
#pragma omp target teams distribute parallel for collapse(3) num_teams(2)
  for (int to = 0; to <= 16; to += 4)
    for (int from = 0; from <= 16; from += 4)
      for (int size = 0; size < 30; size += 9)
        move_and_fill(to, from, size);
#pragma omp target
  strings();
  return finish_on_device();
}
