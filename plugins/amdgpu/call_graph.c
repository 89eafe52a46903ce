// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A code object records no calls, so they are read from the machine code. To call a function or
// take its address, every generation adds a literal to the program counter, and encodes that alike.
// The sum is the function, or a word that the loader fills with its address.
#include "call_graph.h"

#include "common/driver.h"
#include "ompwave/kernel_abi.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
  uint64_t frame, stack; // a function's own bytes of stack, and those of its deepest chain of calls
  bool is_measured;
};

struct graph {
  struct node *nodes; // sorted by address
  size_t count;
};

static int compare_nodes(const void *a, const void *b) {
  uint64_t left = ((const struct node *)a)->address, right = ((const struct node *)b)->address;
  return (left > right) - (left < right);
}

static struct node *node_at(const struct graph *graph, uint64_t address) {
  const struct node key = {.address = address};
  return bsearch(&key, graph->nodes, graph->count, sizeof key, compare_nodes);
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

// Gives one node after another that `node` refers to, and then null. `*pc` starts at 0.
static struct node *next_target(const struct graph *graph, const struct node *node, size_t *pc) {
  if (!node->code)
    return (*pc)++ ? NULL : node_at(graph, node->target);
  enum { FARTHEST_ADD = 8 }; // gfx12 has up to two instructions in between
  while ((*pc += 4) < node->size) {
    if (!may_read_pc(word_at(node, *pc - 4)))
      continue;
    for (size_t add = *pc; add <= *pc + FARTHEST_ADD; add += 4) {
      uint64_t address = node->address + *pc + (int32_t)word_at(node, add + 4);
      if (adds_literal(word_at(node, add)) && node_at(graph, address))
        return node_at(graph, address);
    }
  }
  return NULL;
}

static bool refers_to(const struct graph *graph, const struct node *node, enum trait trait) {
  size_t pc = 0;
  for (const struct node *target; (target = next_target(graph, node, &pc));)
    if (target->has[trait])
      return true;
  return false;
}

// A cycle counts once.
static uint64_t measure_stack(const struct graph *graph, struct node *node) {
  if (node->is_measured)
    return node->stack;
  node->is_measured = true;
  uint64_t deepest = 0;
  size_t pc = 0;
  for (struct node *target; (target = next_target(graph, node, &pc));) {
    uint64_t stack = measure_stack(graph, target);
    deepest = MAX(deepest, stack);
  }
  return node->stack = node->frame + deepest;
}

// The link step has the compiler list each function's address and, in LEB128, the size of its
// frame.
static void read_frames(const struct elf_image *image, const struct graph *graph) {
  const void *section;
  size_t size;
  if (!elf_image_find_section(image, ".stack_sizes", &section, &size) || !section)
    return;
  const unsigned char *next = section, *end = next + size;
  for (uint64_t address; (size_t)(end - next) > sizeof address;) {
    memcpy(&address, next, sizeof address);
    next += sizeof address;
    uint64_t frame = 0;
    bool has_more = true;
    for (unsigned shift = 0; has_more && next < end && shift < 32; shift += 7, next++) {
      frame |= (uint64_t)(*next & 0x7f) << shift;
      has_more = *next & 0x80;
    }
    if (node_at(graph, address))
      node_at(graph, address)->frame = frame;
  }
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
      .has = {[WAITS] = strstr(name, WAITING_FUNCTION_SYMBOL) == name, [RECURSES] = true}};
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

// The code does not tell a call from the taking of an address. But a program takes none of a
// construct's parts, and if it does of a routine that waits, that stops with a message.
static bool may_be_behind_pointer(const struct node *node) {
  static const char *const prefixes[] = {"__omp", "__kmpc_", "omp_",
                                         "_omp_", ".omp",    "__cxa_guard_"};
  for (size_t i = 0; node->code && i < sizeof prefixes / sizeof *prefixes; i++)
    if (strstr(node->name, prefixes[i]) == node->name)
      return false;
  return !node->code || !strstr(node->name, "omp_outlined");
}

// A kernel that calls through a pointer has a dynamic stack. Any kernel may have stored that
// pointer.
//
// clang declares that the body of a region or task never recurses, and the optimiser concludes the
// same of its callees. So the metadata misses any recursion that passes through such a body.
static void mark_kernels(struct code_object *object, const struct graph *graph) {
  bool any_waits = false;
  for (const struct node *node = graph->nodes; node < graph->nodes + graph->count; node++)
    any_waits |= node->has[WAITS] && may_be_behind_pointer(node);
  for (struct node *node = graph->nodes; node < graph->nodes + graph->count; node++) {
    const struct kernel_metadata *kernel =
        node->code ? code_object_kernel(object, node->name) : NULL;
    if (!kernel)
      continue;
    struct kernel_resources *resources = &object->kernels[kernel - object->kernels].resources;
    resources->thread_per_wave = node->has[WAITS] || (any_waits && resources->dynamic_stack);
    resources->dynamic_stack |= node->has[RECURSES];
    // The compiler's figure stops at the first call through a pointer.
    if (resources->dynamic_stack)
      resources->scratch_bytes = MAX(resources->scratch_bytes, measure_stack(graph, node));
  }
}

// The passes have seen the program, and know better. Without them and without symbols, every kernel
// is taken to wait if any may.
static enum status read_records(struct code_object *object, bool has_symbols) {
  const void *bytes;
  size_t size;
  bool may_wait =
      !has_symbols && elf_image_find_section(&object->elf, WAITING_SECTION, &bytes, &size);
  for (struct kernel_metadata *kernel = object->kernels;
       kernel < object->kernels + object->kernel_count; kernel++) {
    struct kernel_needs needs = {
        .flags = may_wait || kernel->resources.thread_per_wave ? KERNEL_WAITS : 0};
    TRY(elf_image_read_record(&object->elf, kernel->name, KERNEL_NEEDS_SUFFIX, &needs,
                              sizeof needs));
    kernel->resources.thread_per_wave = needs.flags & KERNEL_WAITS;
  }
  return STATUS_OK;
}

enum status follow_calls(struct code_object *object) {
  struct graph graph = {0};
  enum status status = read_graph(&object->elf, &graph);
  if (status == STATUS_OK && graph.count > 0) {
    qsort(graph.nodes, graph.count, sizeof *graph.nodes, compare_nodes);
    spread(&graph, WAITS, true);
    spread(&graph, RECURSES, false);
    read_frames(&object->elf, &graph);
    mark_kernels(object, &graph);
  }
  bool has_symbols = false;
  for (size_t i = 0; i < graph.count; i++)
    has_symbols |= graph.nodes[i].code != NULL;
  if (status == STATUS_OK)
    status = read_records(object, has_symbols);
  free(graph.nodes);
  return status;
}
