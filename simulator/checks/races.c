// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Time counts segments: stretches in which one wave runs and does not synchronise. Each dword keeps
// its last write and one read. In place of a vector clock a wave has three horizons (see team.h),
// which a barrier or an atomic read moves forward.
//
// An atomic read that sees a write of time T orders all that anyone did up to T, which is more than
// it guarantees. So a race may be missed, but what is reported is one.
#include "checks/races.h"

#include "checks/findings.h"
#include "memory/regions.h"
#include "memory/zones.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SITES = 1 << 16, WAVE_BITS = 5, WHOLE_DWORD = 0xf, MAX_ACCESS_BYTES = 64 };

typedef struct {
  uint32_t time; // 0 for no access
  uint16_t site;
  uint16_t lane : 6, bytes : 4; // a bit for each byte of the dword
  uint16_t by_many : 1;         // other lanes of the wave too, with no order among them
  uint16_t is_atomic : 1, is_swap : 1;
  uint16_t is_repeated : 1; // a write that other threads made too. The reader may be one of them
} past_access;

typedef struct cell {
  past_access write, read;
} cell;

static uint32_t now;
static const isa_wave *segments_wave; // null once the segment is over
// Who ran at each time after `quiet_time`, when last no kernel was running: a team's serial, and a
// wave.
static uint32_t *runners, quiet_time;
static uint32_t team_count;

// By serial, from the first team after `quiet_time`.
static struct past_team {
  uint64_t number, dispatch;
} *teams;

// The dispatches that have begun and not ended. All before a dispatch's start is ordered before it.
typedef struct open_dispatch {
  uint64_t serial, teams_left;
  uint32_t start;
  LIST_ENTRY(open_dispatch) link;
} open_dispatch;
static LIST_HEAD(, open_dispatch) open_dispatches;

// Sites

static site sites[MAX_SITES]; // a hash table. Place 0 stays empty, for those that find no room

static uint16_t site_number(site wanted) {
  uint16_t number =
      (uint16_t)((wanted.pc ^ wanted.caller << 7) * UINT64_C(0x9e3779b97f4a7c15) >> 48);
  for (int tries = 0; tries < 16; tries++, number++) {
    if (number && !sites[number].pc)
      sites[number] = wanted;
    if (sites[number].pc == wanted.pc && sites[number].caller == wanted.caller)
      return number;
  }
  return 0;
}

// Cells

typedef struct {
  uint64_t number;
  cell cells[PAGE_BYTES / 4];
} page;

static int compare_pages(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left;
  uint64_t b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static cell *global_cell(uint64_t address) {
  static void *pages;
  static page *recent[4096];
  uint64_t number = address / PAGE_BYTES;
  page **slot = &recent[number % COUNT_OF(recent)];
  if (!*slot || (*slot)->number != number) {
    page **found = (page **)tfind(&number, &pages, compare_pages);
    *slot = found ? *found : allocate(sizeof(page));
    (*slot)->number = number;
    if (!found)
      tsearch(*slot, &pages, compare_pages);
  }
  return &(*slot)->cells[address % PAGE_BYTES / 4];
}

// Time

static open_dispatch *dispatch_of(const team_record *team) {
  const dispatch *launch = team->group->launch;
  open_dispatch *each;
  LIST_FOREACH(each, &open_dispatches, link) {
    if (each->serial == launch->serial)
      return each;
  }
  if (!runners) {
    runners = reserve_zeros(UINT32_MAX * sizeof *runners);
    teams = reserve_zeros((UINT32_MAX >> WAVE_BITS) * sizeof *teams);
  }
  if (LIST_EMPTY(&open_dispatches)) {
    quiet_time = now;
    team_count = 0;
  }
  each = allocate(sizeof *each);
  *each = (open_dispatch){launch->serial, launch->group_count, .start = now};
  LIST_INSERT_HEAD(&open_dispatches, each, link);
  return each;
}

void races_start_team(team_record *team) {
  if (!(machine.checks & CHECK_RACES))
    return;
  const workgroup *group = team->group;
  uint32_t start = dispatch_of(team)->start;
  team->serial = team_count++ % (UINT32_MAX >> WAVE_BITS);
  teams[team->serial] = (struct past_team){group->number, group->launch->serial};
  for (unsigned i = 0; i < group->wave_count; i++)
    team->waves[i].horizon = start;
  segments_wave = NULL;
}

void races_end_team(team_record *team) {
  if (!(machine.checks & CHECK_RACES))
    return;
  open_dispatch *launch = dispatch_of(team);
  if (!--launch->teams_left) {
    LIST_REMOVE(launch, link);
    free(launch);
  }
  free(team->lds_cells);
  segments_wave = NULL;
}

static uint32_t teams_horizon(const team_record *team) {
  uint32_t latest = 0;
  for (unsigned i = 0; i < team->group->wave_count; i++)
    latest = MAX(latest, team->waves[i].horizon);
  return latest;
}

void races_open_barrier(team_record *team) {
  uint32_t horizon = teams_horizon(team);
  for (unsigned i = 0; i < team->group->wave_count; i++) {
    team->waves[i].horizon = horizon;
    team->waves[i].team_horizon = now;
  }
  segments_wave = NULL;
}

void races_let_lanes_meet(const isa_wave *wave) {
  record_of(wave)->lane_horizon = now;
  segments_wave = NULL;
}

// Accesses

typedef struct {
  const isa_wave *wave;
  const team_record *team;
  const wave_record *record;
  uint32_t runner;
  isa_space space;
  const isa_access *access;
  past_access stamp;
  unsigned offset; // of the bytes at hand, in the lane's access
  uint32_t seen;   // the latest write that it has read
} current_access;

typedef enum { ORDERED, OTHER_LANE, OTHER_WAVE, OTHER_TEAM } relation;

static relation relate(const current_access *current, past_access past) {
  const wave_record *record = current->record;
  if (past.time <= record->horizon)
    return ORDERED;
  uint32_t runner = runners[past.time - quiet_time];
  if (runner >> WAVE_BITS != current->runner >> WAVE_BITS)
    return OTHER_TEAM;
  if (past.time <= record->team_horizon || !current->team->annotations->is_marked)
    return ORDERED;
  if (runner != current->runner)
    return OTHER_WAVE;
  bool same_lane = past.lane == current->stamp.lane && !past.by_many && !current->stamp.by_many;
  return same_lane || past.time <= record->lane_horizon ? ORDERED : OTHER_LANE;
}

// Threads often all store one value, and so does a compiler that runs a scalar statement in all
// lanes.
static bool store_changes_nothing(const current_access *current, past_access past) {
  const isa_access *access = current->access;
  unsigned lane = current->stamp.lane;
  uint64_t address = access->address[lane];
  uint8_t before[MAX_ACCESS_BYTES];
  uint8_t after[MAX_ACCESS_BYTES];
  isa_access_perform_lane(access, lane, after);
  // The lanes before this one have not yet stored.
  if (past.time == now && past.site == current->stamp.site && past.lane < lane &&
      access->lanes >> past.lane & 1 && access->address[past.lane] == address)
    isa_access_perform_lane(access, past.lane, before);
  else if (current->space == ISA_LDS)
    memcpy(before, current->wave->lds + address, access->bytes);
  else if (!memory_peek(current->team->group->launch->gpu, address, before, access->bytes))
    return true;
  return !memcmp(before + current->offset, after + current->offset,
                 __builtin_popcount(current->stamp.bytes));
}

static bool is_harmless(const current_access *current, past_access past, bool past_writes) {
  past_access stamp = current->stamp;
  bool writes = current->access->kind != ISA_LOAD;
  if ((past.is_atomic && stamp.is_atomic) || (past.is_repeated && !writes))
    return true;
  if (past.is_atomic || stamp.is_atomic) {
    past_access plain = past.is_atomic ? stamp : past;
    bool plain_writes = past.is_atomic ? writes : past_writes;
    // An atomic on a byte is widened to its dword, and a loop of swaps starts with a plain load.
    if (!current->team->annotations->is_marked || plain.bytes != WHOLE_DWORD ||
        (!plain_writes && (past.is_swap || stamp.is_swap)))
      return true;
  }
  // Unmarked, an atomic store looks like any other.
  if (writes && past_writes && !current->team->annotations->is_marked)
    return true;
  return current->access->kind == ISA_STORE && store_changes_nothing(current, past);
}

static const char *verb_of(bool writes, past_access access) {
  static const char *const verbs[2][2] = {{"read", "atomic read"}, {"write", "atomic update"}};
  return verbs[writes][access.is_atomic];
}

static void judge(const current_access *current, past_access past, bool past_writes) {
  static const char *const kinds[] = {"race in a team", "race between teams",
                                      "race between kernels"};
  relation between = past.bytes & current->stamp.bytes ? relate(current, past) : ORDERED;
  if (between == ORDERED || is_harmless(current, past, past_writes) ||
      finding_is_known(kinds[0], programs_pc(current->wave, site_of(current->wave)),
                       programs_pc(current->wave, sites[past.site])))
    return;
  uint32_t runner = runners[past.time - quiet_time];
  struct past_team team = teams[runner >> WAVE_BITS];
  char title[128];
  int length = snprintf(title, sizeof title, "the earlier %s, by team %" PRIu64,
                        verb_of(past_writes, past), team.number);
  if (past.by_many && between == OTHER_LANE)
    snprintf(title + length, sizeof title - length, ", other threads of that wave");
  else
    snprintf(title + length, sizeof title - length, ", thread %u",
             bit_field(runner, 0, WAVE_BITS) * current->wave->lane_count + past.lane);
  const isa_access *access = current->access;
  unsigned lane = current->stamp.lane;
  finding found = {
      kinds[(between == OTHER_TEAM) + (team.dispatch != current->team->group->launch->serial)],
      current->wave,
      lane,
      .other = sites[past.site],
      .other_title = title,
      .has_address = true,
      .space = current->space,
      .address = access->address[access->scalar ? 0 : lane]};
  finding_report(&found, "nothing orders this %s of %u bytes after another thread's %s",
                 verb_of(access->kind != ISA_LOAD, current->stamp), access->bytes,
                 verb_of(past_writes, past));
}

// Of two reads with no order between them the older is kept, since the newer one's thread is the
// likelier to write next.
static void note_read(const current_access *current, past_access *read) {
  relation between = relate(current, *read);
  if (between == ORDERED || (read->is_atomic && !current->stamp.is_atomic))
    *read = current->stamp;
  else if (between == OTHER_LANE && read->bytes == current->stamp.bytes)
    read->by_many = true;
}

// As `x = min(x, y)` mostly does. No reader can tell whether it came before or after. Every update
// comes here, so device memory is read directly: the earlier read shows that it is there.
static bool stores_back(const current_access *current, past_access read) {
  const isa_access *access = current->access;
  if (current->space != ISA_GLOBAL || access->kind != ISA_STORE || current->stamp.is_atomic ||
      read.time <= current->record->horizon)
    return false;
  uint64_t address = access->address[current->stamp.lane];
  if (zone_of(address) != ZONE_HIDDEN || current->stamp.bytes != WHOLE_DWORD)
    return store_changes_nothing(current, (past_access){0});
  uint8_t after[MAX_ACCESS_BYTES];
  isa_access_perform_lane(access, current->stamp.lane, after);
  return !memcmp(zone_storage(address + current->offset), after + current->offset, 4);
}

static void visit(current_access *current, cell *visited) {
  isa_access_kind kind = current->access->kind;
  current->seen = MAX(current->seen, visited->write.time);
  if (visited->write.time > current->record->horizon)
    judge(current, visited->write, true);
  if (kind == ISA_LOAD) {
    note_read(current, &visited->read);
    return;
  }
  if (stores_back(current, visited->read))
    return;
  if (visited->read.time > current->record->horizon)
    judge(current, visited->read, false);
  // What it stores is there already, so whoever reads it is ordered as before.
  if (kind == ISA_STORE && !current->stamp.is_atomic &&
      visited->write.bytes == current->stamp.bytes &&
      visited->write.time > current->record->horizon &&
      relate(current, visited->write) != ORDERED) {
    visited->write.by_many |= relate(current, visited->write) == OTHER_LANE;
    visited->write.is_repeated = true;
    return;
  }
  visited->write = current->stamp;
}

static void visit_lane(current_access *current, uint64_t address) {
  current->offset = 0;
  for (uint64_t end = address + current->access->bytes; address < end;
       address = (address | 3) + 1) {
    unsigned count = (unsigned)MIN(end - address, 4 - address % 4);
    current->stamp.bytes = ((1U << count) - 1) << address % 4;
    visit(current, current->space == ISA_LDS ? &current->team->lds_cells[address / 4]
                                             : global_cell(address));
    current->offset += count;
  }
}

// LDS is the team's alone, but a thread that wrote there may have learnt of other teams. The host
// may have written its own memory at any time.
static void acquire(const current_access *current, wave_record *record) {
  if (current->space == ISA_LDS) {
    record->team_horizon = MAX(record->team_horizon, current->seen);
    record->horizon = teams_horizon(current->team);
  } else {
    bool is_hosts = memory_is_hosts(current->team->group->launch->gpu, current->access->lowest);
    record->horizon = MAX(record->horizon, is_hosts ? now : current->seen);
  }
}

void races_check(const isa_wave *wave, isa_space space, const isa_access *access) {
  team_record *team = team_of(wave);
  if (!team->group->launch->kernel->object->elf)
    return; // the runtime's own copies
  if (space == ISA_LDS && !team->lds_cells)
    team->lds_cells = allocate(wave->lds_bytes / 4 * sizeof(cell));
  wave_record *record = record_of(wave);
  bool is_atomic = access->kind == ISA_ATOMIC || (record->next_is_atomic && !access->scalar) ||
                   (!team->annotations->is_marked && (access->cache_bits || space == ISA_LDS));
  record->next_is_atomic &= access->scalar;
  if (access->kind == ISA_LOAD && !is_atomic &&
      (marks_at(team->annotations, wave->instruction_pc) & MARK_GUESS))
    return;
  uint32_t runner = team->serial << WAVE_BITS | index_of(wave);
  if (segments_wave != wave)
    runners[++now - quiet_time] = runner;
  segments_wave = is_atomic ? NULL : wave;
  current_access current = {
      wave,
      team,
      record,
      runner,
      space,
      access,
      .stamp = {now, site_number(site_of(wave)), .is_atomic = is_atomic,
                .is_swap = access->kind == ISA_ATOMIC &&
                           isa_access_atomic_family(access) == ISA_ATOMIC_COMPARE_AND_SWAP}};
  uint64_t active = active_lanes(wave);
  if (access->scalar && active) {
    current.stamp.lane = __builtin_ctzll(active);
    current.stamp.by_many = __builtin_popcountll(active) > 1;
    visit_lane(&current, access->address[0]);
  } else if (!access->scalar) {
    FOR_EACH_LANE(lane, access->lanes) {
      current.stamp.lane = lane;
      visit_lane(&current, access->address[lane]);
    }
  }
  if (is_atomic && (access->kind == ISA_LOAD || isa_access_returns(access)))
    acquire(&current, record);
}
