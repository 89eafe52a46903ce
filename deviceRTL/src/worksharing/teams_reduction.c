// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Reductions across teams, through the functions that clang makes for each.
#include "core/team.h"
#include "workarounds/inlining.h"
#include "worksharing/reduction.h"
#include "worksharing/team_records.h"

struct records {
  void *buffer;
  uint32_t count;
  void **list;
  record_function *copy_to, *combine_into, *copy_from, *combine_from;
};

// One thread's news for the rest of its team.
static SHARED bool has_result;

INLINE bool leave_record(struct records records) {
  if (team_id() < records.count)
    records.copy_to(records.buffer, (int32_t)team_id(), records.list);
  else
    records.combine_into(records.buffer,
                         (int32_t)wait_for_shared_record(__ompwave_launch, records.count),
                         records.list);
  return count_in(team_counter(__ompwave_launch), team_count());
}

// Replaces the list's values by the combination of every `step`-th record from `first` to `end`.
INLINE void gather(struct records records, uint32_t first, uint32_t end, uint32_t step) {
  records.copy_from(records.buffer, (int32_t)first, records.list);
  for (uint32_t record = first + step; record < end; record += step)
    records.combine_from(records.buffer, (int32_t)record, records.list);
}

INLINE bool tell_team(bool news) {
  if (thread_slot() == 0)
    has_result = news;
  __kmpc_impl_aligned_barrier();
  return has_result;
}

// In a kernel that clang made SPMD, every thread has a copy of the team's variables, and any of
// them may have changed.
INLINE bool reduce_with_block(struct records records, shuffle_function *shuffle) {
  __kmpc_impl_lds_barrier();
  uint32_t holders = slot_count();
  // The last team goes round again with the records, so that there is one copy of the tree.
#pragma nounroll
  for (bool is_done = team_count() == 1;; is_done = true) {
    __ompwave_combine_slots(records.list, shuffle, holders, true);
    if (is_done)
      return thread_slot() == 0;
    if (!tell_team(thread_slot() == 0 && leave_record(records)))
      return false;
    uint32_t used = MIN(team_count(), records.count);
    if (thread_slot() < used)
      gather(records, thread_slot(), used, slot_count());
    holders = MIN(used, slot_count());
  }
}

// In other kernels only one thread can use the team's variables. So the teams form groups: the last
// of each combines its group's records, and the last of those combines the groups'.
INLINE bool reduce_alone(struct records records) {
  uint32_t teams = team_count();
  if (teams == 1)
    return true;
  if (!__ompwave_device_info.full_launch_environment || teams <= REDUCTION_GROUPS) {
    if (!leave_record(records))
      return false;
    gather(records, 0, MIN(teams, records.count), 1);
    return true;
  }
  uint32_t group = team_id() % REDUCTION_GROUPS;
  uint32_t members = (teams - group + REDUCTION_GROUPS - 1) / REDUCTION_GROUPS;
  records.copy_to(records.buffer, (int32_t)team_id(), records.list);
  if (!count_in(&__ompwave_launch->group_counters[group], members))
    return false;
  gather(records, group, teams, REDUCTION_GROUPS);
  records.copy_to(records.buffer, (int32_t)group, records.list);
  if (!count_in(team_counter(__ompwave_launch), REDUCTION_GROUPS))
    return false;
  gather(records, 0, REDUCTION_GROUPS, 1);
  return true;
}

// For passes/fortran/reductions.cpp: all threads of the outermost region call it, in any mode.
EXTERN_INLINE int32_t __ompwave_reduce_teams_from_region(const struct ident *loc, void *buffer,
                                                         uint32_t promised_records, uint64_t size,
                                                         void **list, shuffle_function *shuffle,
                                                         record_function *copy_to_record,
                                                         record_function *combine_into_record,
                                                         record_function *copy_from_record,
                                                         record_function *combine_from_record) {
  struct team team = current_team();
  __ompwave_combine_slots(list, shuffle, team.size, false);
  return team.thread == 0 &&
         reduce_alone((struct records){buffer, record_count(promised_records), list, copy_to_record,
                                       combine_into_record, copy_from_record, combine_from_record});
}

EXTERN void *__kmpc_reduction_get_fixed_buffer(void) { return __ompwave_launch->reduction_buffer; }

EXTERN_INLINE int32_t __kmpc_nvptx_teams_reduce_nowait_v2(
    const struct ident *loc, void *buffer, uint32_t promised_records, uint64_t size, void **list,
    shuffle_function *shuffle, void *copy_between_waves, record_function *copy_to_record,
    record_function *combine_into_record, record_function *copy_from_record,
    record_function *combine_from_record) {
  struct records records = {buffer,
                            record_count(promised_records),
                            list,
                            copy_to_record,
                            combine_into_record,
                            copy_from_record,
                            combine_from_record};
  if (__ompwave_exec_mode == EXEC_MODE_SPMD)
    return reduce_with_block(records, shuffle);
  if (!is_spmd())
    return reduce_alone(records);
  // OpenMPOpt has converted the kernel: all threads act as the main thread, and must get one
  // answer.
  __kmpc_impl_lds_barrier();
  return tell_team(thread_slot() == 0 && reduce_alone(records));
}

// clang 23's form, for which the host has to give each team a record.
EXTERN_INLINE int32_t __kmpc_gpu_xteam_reduce_nowait(const struct ident *loc, void **list,
                                                     shuffle_function *shuffle,
                                                     void *copy_between_waves,
                                                     record_function *copy_to_record,
                                                     record_function *copy_from_record,
                                                     record_function *combine_from_record) {
  return __kmpc_nvptx_teams_reduce_nowait_v2(loc, __ompwave_launch->reduction_buffer, UINT32_MAX, 0,
                                             list, shuffle, copy_between_waves, copy_to_record,
                                             copy_to_record, copy_from_record, combine_from_record);
}
