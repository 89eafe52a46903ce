// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The red-black tree under libstdc++'s std::map and std::set. Its headers fix the layout: the tree
// has a red header, whose parent is the root and whose children are the least and greatest nodes.
// The root's parent is the header.
#include "target_common.h"

enum color { RED, BLACK };
enum { LEFT, RIGHT };

struct node {
  enum color color;
  struct node *parent;
  struct node *child[2];
};

INLINE bool is_red(const struct node *node) { return node && node->color == RED; }
INLINE bool is_header(const struct node *node) {
  return is_red(node) && node->parent->parent == node;
}
INLINE int side_of(const struct node *node) { return node == node->parent->child[RIGHT]; }

static struct node *outermost(struct node *node, int side) {
  while (node->child[side])
    node = node->child[side];
  return node;
}

// The header stands beyond both ends.
static struct node *neighbour(struct node *node, int side) {
  if (is_header(node))
    return node->child[!side];
  if (node->child[side])
    return outermost(node->child[side], !side);
  while (!is_header(node->parent) && side_of(node) == side)
    node = node->parent;
  return node->parent;
}

#define STEP(name, side)                                                                           \
  LIBC struct node *_ZSt18_Rb_tree_##name##PSt18_Rb_tree_node_base(struct node *node) {            \
    return neighbour(node, side);                                                                  \
  }                                                                                                \
  LIBC struct node *_ZSt18_Rb_tree_##name##PKSt18_Rb_tree_node_base(struct node *node) {           \
    return neighbour(node, side);                                                                  \
  }
STEP(increment, RIGHT)
STEP(decrement, LEFT)

static void attach(struct node *parent, int side, struct node *child) {
  parent->child[side] = child;
  if (child)
    child->parent = parent;
}

// Hangs `heir`, which may be null, where `node` hangs.
static void replace(struct node *header, const struct node *node, struct node *heir) {
  if (node->parent == header)
    header->parent = heir;
  else
    node->parent->child[side_of(node)] = heir;
  if (heir)
    heir->parent = node->parent;
}

// A rotation: the node and its parent change levels and colours.
static NOINLINE void lift(struct node *header, struct node *node) {
  struct node *parent = node->parent;
  int side = side_of(node);
  enum color color = node->color;
  replace(header, parent, node);
  attach(parent, side, node->child[!side]);
  attach(node, !side, parent);
  node->color = parent->color;
  parent->color = color;
}

LIBC void
insert(bool on_the_left, struct node *node, struct node *parent, struct node *header) __asm__(
    "_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_");
void insert(bool on_the_left, struct node *node, struct node *parent, struct node *header) {
  *node = (struct node){.color = RED, .parent = parent};
  int side = on_the_left ? LEFT : RIGHT;
  if (parent == header) {
    header->parent = header->child[LEFT] = header->child[RIGHT] = node;
  } else {
    parent->child[side] = node;
    if (header->child[side] == parent)
      header->child[side] = node;
  }
  // The only flaw is that `node` and its parent may both be red.
  while (node->parent != header && is_red(node->parent)) {
    parent = node->parent;
    struct node *uncle = parent->parent->child[!side_of(parent)];
    if (!is_red(uncle)) {
      if (side_of(node) != side_of(parent)) {
        lift(header, node);
        parent = node;
      }
      lift(header, parent);
      break;
    }
    parent->color = uncle->color = BLACK;
    node = parent->parent;
    node->color = RED;
  }
  header->parent->color = BLACK;
}

// Every path through the black leaf `node` is about to lose a black node.
static void make_up_for(struct node *header, struct node *node) {
  for (; node->parent != header && !is_red(node); node = node->parent) {
    struct node *parent = node->parent;
    int far = !side_of(node);
    if (is_red(parent->child[far]))
      lift(header, parent->child[far]);
    struct node *sibling = parent->child[far];
    if (!is_red(sibling->child[far]) && is_red(sibling->child[!far])) {
      lift(header, sibling->child[!far]);
      sibling = parent->child[far];
    }
    if (is_red(sibling->child[far])) {
      sibling->child[far]->color = BLACK;
      lift(header, sibling);
      return;
    }
    sibling->color = RED;
  }
  node->color = BLACK;
}

// For a node with at most one child.
static void cut_out(struct node *header, struct node *node) {
  struct node *child = node->child[node->child[LEFT] ? LEFT : RIGHT];
  if (child)
    child->color = BLACK;
  else if (!is_red(node))
    make_up_for(header, node);
  replace(header, node, child);
}

LIBC struct node *
erase(struct node *node,
      struct node *header) __asm__("_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_");
struct node *erase(struct node *node, struct node *header) {
  for (int side = LEFT; side <= RIGHT; side++)
    if (header->child[side] == node)
      header->child[side] = neighbour(node, !side);
  bool has_both = node->child[LEFT] && node->child[RIGHT];
  struct node *removed = has_both ? outermost(node->child[RIGHT], LEFT) : node;
  cut_out(header, removed);
  if (has_both) { // iterators point to nodes, so the successor itself moves here
    replace(header, node, removed);
    attach(removed, LEFT, node->child[LEFT]);
    attach(removed, RIGHT, node->child[RIGHT]);
    removed->color = node->color;
  }
  return node;
}
