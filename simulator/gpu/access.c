// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Checks a whole wave's access against one remembered window where it can, else lane by lane.
#include "gpu/access.h"

#include "gpu/stale_cache.h"
#include "gpu/workgroup.h"
#include "memory/regions.h"
#include "memory/zones.h"

enum { WINDOWS = 16, HOST_PAGES = 1024, MAX_ACCESS_BYTES = 64 };

typedef struct {
  const agent *gpu;
  uint64_t epoch, dispatch_serial;
  window windows[WINDOWS];
  unsigned next_window;
  // The host may unmap memory between dispatches, so a page is trusted for one only.
  struct host_page {
    uint64_t number, dispatch_serial;
    bool writable;
  } host_pages[HOST_PAGES];
  bool watching;
  watch_result watched;
  access_fault fault;
} worker_state;

static _Thread_local worker_state worker;

void access_begin_slice(const dispatch *launch) {
  uint64_t epoch = window_epoch;
  if (worker.gpu != launch->gpu || worker.epoch != epoch) {
    memset(worker.windows, 0, sizeof worker.windows);
    worker.next_window = 0;
  }
  worker.gpu = launch->gpu;
  worker.epoch = epoch;
  worker.dispatch_serial = launch->serial;
}

access_fault access_last_fault(void) { return worker.fault; }
watch_result access_watch_result(void) { return worker.watched; }

void access_watch(bool on) {
  worker.watching = on;
  worker.watched = (watch_result){0};
}

static bool host_page_is_usable(worker_state *state, uint64_t number, bool write) {
  struct host_page *page = &state->host_pages[number % HOST_PAGES];
  if (page->number == number && page->dispatch_serial == state->dispatch_serial &&
      page->writable >= write)
    return true;
  if (!host_page_allows(number * PAGE_BYTES, write))
    return false;
  *page = (struct host_page){number, state->dispatch_serial, write};
  return true;
}

// The window round `first`. For the host's own memory, it ends soon after `last`.
static bool find_window(worker_state *state, uint64_t first, uint64_t last, bool write,
                        window *found) {
  for (const window *each = state->windows; each < state->windows + WINDOWS && each->end; each++)
    if (first >= each->start && first < each->end) {
      *found = *each;
      return true;
    }
  if (zone_of(first) != ZONE_NONE) {
    if (!window_find(state->gpu, first, BY_KERNEL, found))
      return false;
    state->windows[state->next_window++ % WINDOWS] = *found;
    return true;
  }
  if (!machine.under_rocr || !window_find(state->gpu, first, BY_KERNEL, found)) {
    if (!agent_shares_host_memory(state->gpu))
      return false;
    *found = (window){.end = UINT64_MAX, .host_visible = true, .fine_grained_host = true};
  }
  uint64_t page = first / PAGE_BYTES;
  if (!host_page_is_usable(state, page, write))
    return false;
  bool both = last / PAGE_BYTES > page && host_page_is_usable(state, page + 1, write);
  found->start = page * PAGE_BYTES;
  found->end = MIN(found->end, (page + 1 + both) * PAGE_BYTES);
  return true;
}

// Null unless the atomic would be lost on the host's fine-grained memory.
static const char *why_dropped(const agent *gpu, const isa_access *access) {
  enum { GFX12_SYSTEM_SCOPE = 3 };
  isa_atomic_family family = isa_access_atomic_family(access);
  cache_family caches = gpu->chip->design->caches;
  if (family == ISA_ATOMIC_FLOAT && caches <= CACHES_GFX90A)
    return "this chip drops floating-point atomics on such memory";
  // Later chips keep an atomic of narrower scope in their L2.
  bool leaves_chip = caches == CACHES_GFX942 ? access->cache_bits & ISA_SC1
                     : caches == CACHES_GFX12
                         ? (access->cache_bits >> ISA_SCOPE_SHIFT & 3) == GFX12_SYSTEM_SCOPE
                         : true;
  if (family >= ISA_ATOMIC_OTHER_INTEGER && leaves_chip && !machine.apu)
    return "PCIe carries only the integer add, exchange and compare-and-swap";
  return NULL;
}

// The compiler may widen a load over the end of an object: to the rest of a dword, or a scalar load
// as far as the object's alignment proves harmless. It widens an atomic on a byte or two likewise.
static uint64_t readable_end(const isa_access *access, const window *object) {
  if (access->kind == ISA_STORE || (access->kind == ISA_ATOMIC && access->bytes > 4))
    return object->end;
  return roundup(object->end, access->scalar && access->bytes > 8 ? 16 : 4);
}

// The dword of an atomic on a byte or two, which a loop first loads, may begin before the object.
static bool is_widened_backwards(worker_state *state, const isa_access *access, uint64_t address,
                                 window *found) {
  if (access->kind == ISA_STORE || access->bytes != 4 || address % 4)
    return false;
  for (uint64_t byte = address + 1; byte < address + 4; byte++)
    if (find_window(state, byte, byte, access->kind != ISA_LOAD, found))
      return true;
  return false;
}

static void perform_watched(worker_state *state, const isa_access *access, unsigned lane,
                            uint8_t *storage) {
  uint8_t before[MAX_ACCESS_BYTES];
  memcpy(before, storage, access->bytes);
  isa_access_perform_lane(access, lane, storage);
  state->watched.progress |= memcmp(before, storage, access->bytes) != 0;
}

static bool access_by_lane(worker_state *state, const isa_wave *wave, const isa_access *access) {
  const workgroup *group = wave->context;
  if (machine.stale_caches)
    stale_cache_begin_access(state->gpu, group->unit, wave);
  for (uint64_t lanes = access->lanes; lanes; lanes &= lanes - 1) {
    unsigned lane = (unsigned)__builtin_ctzll(lanes);
    uint64_t address = access->address[lane];
    uint64_t last = address + access->bytes - 1;
    window found;
    bool starts_inside = find_window(state, address, last, access->kind != ISA_LOAD, &found) ||
                         is_widened_backwards(state, access, address, &found);
    bool fits = starts_inside && last < readable_end(access, &found);
    const char *dropped = fits && found.fine_grained_host && access->kind == ISA_ATOMIC
                              ? why_dropped(state->gpu, access)
                              : NULL;
    if (!fits || dropped) {
      state->fault = (access_fault){
          address, starts_inside ? found.end : address, lane, access->bytes, access->kind, dropped};
      return false;
    }
    uint8_t *storage = as_pointer(address + found.to_storage);
    state->watched.read_host_memory |= found.host_visible && !access->scalar;
    if (machine.stale_caches)
      state->watched.progress |=
          stale_cache_access(state->gpu, group->unit, access, lane, storage, found.device_memory);
    else if (state->watching)
      perform_watched(state, access, lane, storage);
    else
      isa_access_perform_lane(access, lane, storage);
  }
  return true;
}

static bool access_memory(isa_wave *wave, const isa_access *access) {
  worker_state *state = &worker;
  uint64_t last = access->highest + access->bytes - 1;
  window found;
  if (state->watching || machine.stale_caches ||
      !find_window(state, access->lowest, last, access->kind != ISA_LOAD, &found) ||
      last >= found.end || last < access->highest ||
      (found.fine_grained_host && access->kind == ISA_ATOMIC))
    return access_by_lane(state, wave, access);
  uint64_t storage[ISA_MAX_LANES];
  unsigned lane_count = ISA_MAX_LANES - (unsigned)__builtin_clzll(access->lanes);
  for (unsigned lane = 0; lane < lane_count; lane++)
    storage[lane] = access->address[lane] + found.to_storage;
  isa_access moved = *access;
  moved.address = storage;
  moved.lowest += found.to_storage;
  moved.highest += found.to_storage;
  isa_access_perform(&moved);
  return true;
}

static void operate_on_cache(isa_wave *wave, isa_cache_operation operation, unsigned cache_bits) {
  const workgroup *group = wave->context;
  stale_cache_operate(group->launch->gpu, group->unit, operation, cache_bits);
}

static uint64_t read_clock(void) {
  worker.watched.progress = true;
  return now_ticks();
}

const isa_system *access_system(void) {
  static const isa_system coherent = {.access = access_memory, .clock = read_clock};
  static const isa_system stale = {
      .access = access_memory, .cache = operate_on_cache, .clock = read_clock};
  return machine.stale_caches ? &stale : &coherent;
}
