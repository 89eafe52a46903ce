// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The links under libstdc++'s std::list: a ring, in which one link is the list's header.
#include "target_common.h"

struct link {
  struct link *next, *previous;
};

#define MEMBER(name) _ZNSt8__detail15_List_node_base##name

INLINE void join(struct link *first, struct link *second) {
  first->next = second;
  second->previous = first;
}

LIBC void MEMBER(7_M_hookEPS0_)(struct link *link, struct link *before) {
  join(before->previous, link);
  join(link, before);
}

LIBC void MEMBER(9_M_unhookEv)(struct link *link) { join(link->previous, link->next); }

// Moves the links from `first` up to, but without, `end`.
static void move(struct link *before, struct link *first, struct link *end) {
  if (first == end || before == end)
    return;
  struct link *last = end->previous;
  join(first->previous, end);
  join(before->previous, first);
  join(last, before);
}

LIBC void MEMBER(11_M_transferEPS0_S1_)(struct link *before, struct link *first, struct link *end) {
  move(before, first, end);
}

LIBC void MEMBER(10_M_reverseEv)(struct link *header) {
  struct link *link = header;
  do {
    *link = (struct link){.next = link->previous, .previous = link->next};
    link = link->previous;
  } while (link != header);
}

LIBC void MEMBER(4swapERS0_S1_)(struct link *left, struct link *right) {
  if (left == right)
    return;
  struct link *first_of_right = right->next;
  move(first_of_right, left->next, left);
  move(left, first_of_right, right);
}
