// The words for a variable, and for the mistakes that a map clause can make.
#ifndef OMPWAVE_MAP_MESSAGES_H
#define OMPWAVE_MAP_MESSAGES_H

#include "construct.h"

struct variable_text {
  char text[256];
};

// "a[0:n] (400 bytes at 0x1000)", or without a name "400 bytes at 0x1000".
struct variable_text describe_variable(const char *name, const void *host, size_t size);

enum status fail_extension(const struct construct *construct, const struct map_item *item,
                           const struct mapping *mapping);
enum status fail_not_present(const struct construct *construct, const struct map_item *item);

#endif
