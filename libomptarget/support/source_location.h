// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reads the strings in which clang tells where a construct or a mapped variable is. Without -g they
// are null or say "unknown".
#ifndef OMPWAVE_SOURCE_LOCATION_H
#define OMPWAVE_SOURCE_LOCATION_H

#include <stddef.h>

// What is unknown is empty or 0. Print a field with "%.*s".
struct source_location {
  const char *name; // of the variable, or of the function around the construct
  int name_length;
  const char *file;
  int file_length;
  int line;
};

struct source_location construct_location(const char *text); // ";file;function;line;column;;"
struct source_location variable_location(const char *text);  // ";name;file;line;column;;"

// Of a construct. Without -g the name of its kernel, which may be null, has the function and line.
struct source_location kernel_location(const char *text, const char *kernel);

struct place_text {
  char text[512];
};

// "x.c:12", "line 12 in main" or "code address 0x1000": the best that is known of a construct.
struct place_text describe_place(const char *text, const char *kernel, const void *return_address);

// The end of a message about a construct: nothing, or how to get names and lines.
const char *naming_advice(const char *text);

struct variable_text {
  char text[256];
};

// "a[0:n] (400 bytes at 0x1000)", or without a name "400 bytes at 0x1000".
struct variable_text describe_variable(const char *name, const void *host, size_t size);

#endif
