// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A code object records no calls, so they are read from the machine code. To call a function or
// take its address, every generation adds a literal to the program counter, and encodes that alike.
// The sum is the function, or a word that the loader fills with its address.
#include "call_graph.h"

#include "common/driver.h"
#include "ompwave/kernel_abi.h"

#include <stdlib.h>
#include <string.h>

// What a node may lead to: the waiting function, or a cycle of calls.
enum trait { WAITS, RECURSES, TRAIT_COUNT };

// A function, or a relocated word.
struct node {
  uint64_t address;
  const char *name;          // of a function
  const unsigned char *code; // of a function
  size_t size;
  uint64_t target; // of a word
  bool has[TRAIT_COUNT];
};

struct graph {
  struct node *nodes; // sorted by address
  size_t count;
};

static int compare_nodes(const void *a, const void *b) {
  uint64_t left = ((const struct node *)a)->address, right = ((const struct node *)b)->address;
  return (left > right) - (left < right);
}

static bool has_at(const struct graph *graph, uint64_t address, enum trait trait) {
  const struct node key = {.address = address};
  const struct node *node = bsearch(&key, graph->nodes, graph->count, sizeof key, compare_nodes);
  return node && node->has[trait];
}

static uint32_t word_at(const struct node *function, size_t offset) {
  uint32_t word = 0;
  if (offset + sizeof word <= function->size)
    memcpy(&word, function->code + offset, sizeof word);
  return word;
}

// The opcode of s_getpc_b64 varies, but not its format (SOP1) nor its empty source.
static bool may_read_pc(uint32_t word) { return (word & 0xff8000ff) == 0xbe800000; }
static bool adds_literal(uint32_t word) { return (word & 0xff80ff00) == 0x8000ff00; } // s_add_u32

static bool refers_to(const struct graph *graph, const struct node *node, enum trait trait) {
  if (!node->code)
    return has_at(graph, node->target, trait);
  enum { FARTHEST_ADD = 8 }; // gfx12 has up to two instructions in between
  for (size_t pc = 4; pc < node->size; pc += 4) {
    if (!may_read_pc(word_at(node, pc - 4)))
      continue;
    for (size_t add = pc; add <= pc + FARTHEST_ADD; add += 4)
      if (adds_literal(word_at(node, add)) &&
          has_at(graph, node->address + pc + (int32_t)word_at(node, add + 4), trait))
        return true;
  }
  return false;
}

// Spreads the trait to the callers of nodes that have it. Or, if `value` is false, takes it from
// nodes none of whose callees have it, which leaves those that lead to a cycle.
static void spread(struct graph *graph, enum trait trait, bool value) {
  for (bool changed = true; changed;) {
    changed = false;
    for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
      if (node->has[trait] != value && refers_to(graph, node, trait) == value) {
        node->has[trait] = value;
        changed = true;
      }
  }
}

// The link makes nearly every function local, so only the full symbol table has them.
static bool read_function(const struct elf_image *image, const GElf_Shdr *table, Elf_Data *data,
                          int index, struct node *node) {
  GElf_Sym symbol;
  GElf_Shdr text;
  if (!gelf_getsym(data, index, &symbol) || GELF_ST_TYPE(symbol.st_info) != STT_FUNC ||
      !gelf_getshdr(elf_getscn(image->elf, symbol.st_shndx), &text) || text.sh_type != SHT_PROGBITS)
    return false;
  uint64_t offset = symbol.st_value - text.sh_addr;
  const char *name = elf_strptr(image->elf, table->sh_link, symbol.st_name);
  if (!name || offset > text.sh_size || symbol.st_size > text.sh_size - offset ||
      text.sh_offset + text.sh_size > image->size)
    return false;
  *node = (struct node){
      symbol.st_value, name, image->start + text.sh_offset + offset, symbol.st_size,
      .has = {[WAITS] = strcmp(name, WAITING_FUNCTION_SYMBOL) == 0, [RECURSES] = true}};
  return true;
}

static bool read_word(const struct elf_image *image, Elf_Data *data, int index, struct node *node) {
  GElf_Rela relocation;
  if (!gelf_getrela(data, index, &relocation))
    return false;
  struct elf_symbol symbol;
  bool has_symbol = elf_image_symbol_at(image, GELF_R_SYM(relocation.r_info), &symbol);
  *node = (struct node){relocation.r_offset,
                        .target = (has_symbol ? symbol.value : 0) + relocation.r_addend,
                        .has[RECURSES] = true};
  return true;
}

static enum status read_graph(const struct elf_image *image, struct graph *graph) {
  for (Elf_Scn *scn = NULL; (scn = elf_nextscn(image->elf, scn));) {
    GElf_Shdr table;
    if (!gelf_getshdr(scn, &table) || (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_RELA))
      continue;
    Elf_Data *data = elf_getdata(scn, NULL);
    _Static_assert(sizeof(Elf64_Sym) == sizeof(Elf64_Rela), "one count serves both");
    size_t entries = data ? data->d_size / sizeof(Elf64_Sym) : 0;
    struct node *nodes = reallocarray(graph->nodes, graph->count + entries + 1, sizeof *nodes);
    if (!nodes)
      return out_of_host_memory();
    graph->nodes = nodes;
    for (int i = 0; (size_t)i < entries; i++)
      graph->count += table.sh_type == SHT_SYMTAB
                          ? read_function(image, &table, data, i, &nodes[graph->count])
                          : read_word(image, data, i, &nodes[graph->count]);
  }
  return STATUS_OK;
}

// A kernel that calls through a pointer has a dynamic stack, and may get the pointer from any table
// of virtual or indirect functions.
static void mark_indirect_callers(struct code_object *object, const struct graph *graph) {
  bool table_waits = false;
  for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
    table_waits |= node->has[WAITS] && !node->code;
  for (size_t i = 0; i < object->kernel_count; i++)
    if (table_waits && object->kernels[i].resources.dynamic_stack)
      object->kernels[i].resources.thread_per_wave = true;
}

// clang declares that the body of a region or task never recurses, and the optimiser concludes the
// same of its callees. So the metadata misses any recursion that passes through such a body.
static void mark_kernels(struct code_object *object, const struct graph *graph) {
  for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
    const struct kernel_metadata *kernel = node->code && (node->has[WAITS] || node->has[RECURSES])
                                               ? code_object_kernel(object, node->name)
                                               : NULL;
    if (!kernel)
      continue;
    struct kernel_resources *resources = &object->kernels[kernel - object->kernels].resources;
    resources->thread_per_wave |= node->has[WAITS];
    resources->dynamic_stack |= node->has[RECURSES];
  }
}

enum status follow_calls(struct code_object *object) {
  struct graph graph = {0};
  enum status status = read_graph(&object->elf, &graph);
  if (status == STATUS_OK && graph.count > 0) {
    qsort(graph.nodes, graph.count, sizeof *graph.nodes, compare_nodes);
    spread(&graph, WAITS, true);
    spread(&graph, RECURSES, false);
    mark_indirect_callers(object, &graph);
    mark_kernels(object, &graph);
  }
  free(graph.nodes);
  return status;
}
