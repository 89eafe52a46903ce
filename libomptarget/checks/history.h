// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What became of each variable's device copy over the whole run. Much that looks like a mistake is
// explained by a later directive, so most verdicts wait for the end.
//
// Places are from keep_text. The caller holds the checks' lock, except where a field says
// otherwise.
#ifndef OMPWAVE_HISTORY_H
#define OMPWAVE_HISTORY_H

#include "checks/findings.h"
#include "device/mapping_table.h"

#include <stdatomic.h>

// A variable of up to this size is a flag, a count or a sum, and no buffer.
enum { LARGEST_SCALAR = 16 };

// One for all the mappings that one place makes of one host range on one device, so that a loop
// needs no more memory. What excuses one of them excuses all.
struct history {
  int device;
  const char *host;
  size_t size;
  const char *mapped_at; // null for a `declare target` variable

  const char *variable; // as describe_variable has it
  const char *section;  // as a clause would name it
  unsigned live_count;  // of its mappings
  const char *unmapped_at;
  const char *changed_at; // by the last region that was seen to; null if there was none
  uint64_t change_count;
  struct finding *if_lost; // for that region
  bool is_disposable;      // the compiler mapped it, and asked for nothing back
  bool is_fetched;         // some of it has been copied to the host
  bool is_fetched_alone;   // by `from`, where `tofrom` may be only the default
  bool is_copied_in_parts; // so each side may own a part

  // These are set under the table's lock alone.
  atomic_bool is_exposed;            // the program has its device address, and can do anything
  const char *_Atomic vain_fetch_at; // a `from` that copied nothing, since it stayed mapped

  bool reaches_host; // worked out at the end
  struct history *next;
};

struct history *history_of(int device, const struct mapping *mapping, const char *mapped_at);

// The region at `place` had the variable among its items.
void history_note_use(const char *place, struct history *history, bool has_changed_it);
// The region may have left a result where the checks do not look.
void history_note_unseen_result(const char *place);
bool history_has_unseen_result(const char *place);

// What would show a suspicion to be groundless, beside the variable's being exposed.
enum excuse {
  EXCUSE_PARTS = 1,        // the program copies parts of it
  EXCUSE_OUTPUT = 2,       // a region changes it, or it is fetched
  EXCUSE_LATER_CHANGE = 4, // a region changes it after this
  EXCUSE_OTHER_RESULT = 8, // the region that changed it last has a result besides it
};

bool history_suspects(const struct history *history, const struct finding *finding);
// `lines` is for finding_report, and from keep_text.
void history_suspect(struct history *history, struct finding *finding, unsigned excuses,
                     const char *lines);

// Whether the range has ever been mapped on another device.
bool history_is_on_other_device(const struct history *history);

// Reports the suspicions that have no excuse, and the changes that led to nothing.
void history_conclude(bool is_whole_run);

#endif
