// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Records which regions used which variables, and follows changes from there to the host.
//
// Nothing shows whether the host reads a variable, so a device's changes count as thrown away only
// if they led to nothing: the variable was never fetched, and no region that used it afterwards had
// a result that was. That lets scratch arrays be.
#include "checks/history.h"

#include "support/source_location.h"

#include <search.h>
#include <string.h>

struct region_history {
  const char *place;
  bool has_unseen_result;
  // Worked out at the end: one of its variables that reaches the host, and whether there are more.
  const struct history *result;
  bool has_more_results;
};

struct use {
  struct region_history *region;
  struct history *history;
  bool has_changed_it;
  bool follows_change; // its own, or an earlier one
  struct use *next;
};

struct suspicion {
  struct history *history;
  struct finding *finding;
  unsigned excuses;
  const char *lines;
  // As they were when it arose.
  uint64_t change_count;
  const struct region_history *changer;
  struct suspicion *next;
};

static void *history_tree, *region_tree, *use_tree, *suspicion_tree;
static struct history *histories;
static struct use *uses;
static struct suspicion *suspicions, **suspicions_end = &suspicions;

static int order(const void *a, const void *b) {
  return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static int compare_histories(const void *left, const void *right) {
  const struct history *a = left, *b = right;
  if (a->host != b->host)
    return order(a->host, b->host);
  if (a->size != b->size)
    return a->size < b->size ? -1 : 1;
  return a->device != b->device ? a->device - b->device : order(a->mapped_at, b->mapped_at);
}

static int compare_regions(const void *left, const void *right) {
  return order(((const struct region_history *)left)->place,
               ((const struct region_history *)right)->place);
}

static int compare_uses(const void *left, const void *right) {
  const struct use *a = left, *b = right;
  return a->region != b->region ? order(a->region, b->region) : order(a->history, b->history);
}

static int compare_suspicions(const void *left, const void *right) {
  const struct suspicion *a = left, *b = right;
  return a->finding != b->finding ? order(a->finding, b->finding) : order(a->history, b->history);
}

// The tree's record that equals `key`, or else a copy of `key` that is entered in it.
static void *find_or_add(void **tree, const void *key, size_t size,
                         int (*compare)(const void *, const void *), bool *is_new) {
  void **node = (void **)checks_require(tsearch(key, tree, compare));
  *is_new = *node == key;
  if (*is_new)
    *node = memcpy(checks_allocate(size), key, size);
  return *node;
}

static struct region_history *region_at(const char *place) {
  struct region_history key = {.place = place};
  return find_or_add(&region_tree, &key, sizeof key, compare_regions, &(bool){false});
}

struct history *history_of(int device, const struct mapping *mapping, const char *mapped_at) {
  struct history key = {device, mapping->host, mapping->size, mapped_at, .next = histories};
  bool is_new;
  struct history *history =
      find_or_add(&history_tree, &key, sizeof key, compare_histories, &is_new);
  if (is_new) {
    struct source_location name = variable_location(mapping->name);
    history->variable =
        keep_text("%s", describe_variable(mapping->name, mapping->host, mapping->size).text);
    history->section = name.name_length ? keep_text("%.*s", name.name_length, name.name) : "...";
    histories = history;
  }
  return history;
}

void history_note_use(const char *place, struct history *history, bool has_changed_it) {
  struct use key = {region_at(place), history, .next = uses};
  bool is_new;
  struct use *use = find_or_add(&use_tree, &key, sizeof key, compare_uses, &is_new);
  if (is_new)
    uses = use;
  if (has_changed_it && history->changed_at != place) {
    history->changed_at = place;
    history->if_lost = finding_for("lost", place, history->section);
  }
  history->change_count += has_changed_it;
  use->has_changed_it |= has_changed_it;
  use->follows_change |= history->changed_at != NULL;
}

void history_note_unseen_result(const char *place) { region_at(place)->has_unseen_result = true; }

bool history_has_unseen_result(const char *place) { return region_at(place)->has_unseen_result; }

bool history_suspects(const struct history *history, const struct finding *finding) {
  struct suspicion key = {(struct history *)history, .finding = (struct finding *)finding};
  return tfind(&key, &suspicion_tree, compare_suspicions) != NULL;
}

void history_suspect(struct history *history, struct finding *finding, unsigned excuses,
                     const char *lines) {
  struct suspicion key = {history,
                          finding,
                          excuses,
                          lines,
                          history->change_count,
                          .changer = history->changed_at ? region_at(history->changed_at) : NULL};
  bool is_new;
  struct suspicion *suspicion =
      find_or_add(&suspicion_tree, &key, sizeof key, compare_suspicions, &is_new);
  if (is_new) {
    *suspicions_end = suspicion;
    suspicions_end = &suspicion->next;
  }
}

bool history_is_on_other_device(const struct history *history) {
  for (const struct history *other = histories; other; other = other->next)
    if (other->device != history->device && other->host < history->host + history->size &&
        history->host < other->host + other->size)
      return true;
  return false;
}

// A variable that no region seemed to change may have got the values that it had.
static bool is_result(const struct history *history) {
  return history->reaches_host && (history->changed_at || history->is_exposed ||
                                   history->is_fetched_alone || history->size <= LARGEST_SCALAR);
}

// True if that is news.
static bool follow_use(const struct use *use) {
  struct region_history *region = use->region;
  struct history *history = use->history;
  if (is_result(history) && region->result != history && !region->has_more_results) {
    region->has_more_results = region->result != NULL;
    region->result = history;
    return true;
  }
  // What the program has asked to get back is no scratch array of the region that wrote it.
  if (history->reaches_host || !use->follows_change ||
      (use->has_changed_it && history->vain_fetch_at))
    return false;
  return history->reaches_host = region->result || region->has_unseen_result;
}

static void follow_changes(bool is_whole_run) {
  for (struct history *history = histories; history; history = history->next)
    history->reaches_host = history->is_fetched || history->is_exposed || !history->mapped_at ||
                            (history->live_count && !is_whole_run);
  for (bool has_news = true; has_news;) {
    has_news = false;
    for (const struct use *use = uses; use; use = use->next)
      has_news |= follow_use(use);
  }
}

static bool has_result_besides(const struct region_history *region, const struct history *history) {
  return !region || region->has_unseen_result || region->has_more_results ||
         (region->result && region->result != history);
}

static bool is_excused(const struct suspicion *suspicion) {
  const struct history *history = suspicion->history;
  unsigned excuses = 0;
  if (history->is_copied_in_parts)
    excuses |= EXCUSE_PARTS;
  if (history->changed_at || history->is_fetched)
    excuses |= EXCUSE_OUTPUT;
  if (history->change_count > suspicion->change_count)
    excuses |= EXCUSE_LATER_CHANGE;
  if (has_result_besides(suspicion->changer, history))
    excuses |= EXCUSE_OTHER_RESULT;
  return history->is_exposed || excuses & suspicion->excuses;
}

#define LOST                                                                                       \
  "%s: lost changes: this region changes %s on device %d, but they never reach the host\n"

static void report_lost(const struct history *history) {
  if (history->vain_fetch_at)
    finding_report(history->if_lost,
                   LOST "the map(from:) at %s copies nothing, since the map at %s still holds\n"
                        "add `target update from(%s)`, or use map(always, from:)",
                   history->changed_at, history->variable, history->device, history->vain_fetch_at,
                   history->mapped_at, history->section);
  else if (history->unmapped_at == history->mapped_at && !history->live_count)
    finding_report(history->if_lost,
                   LOST "the map at %s copies nothing back\n"
                        "use map(tofrom: %s) there, or map(from:)",
                   history->changed_at, history->variable, history->device, history->mapped_at,
                   history->section);
  else
    finding_report(history->if_lost,
                   LOST "it is mapped at %s, and %s%s with no copy back\n"
                        "end the mapping with map(from: %s), or add `target update from(%s)`",
                   history->changed_at, history->variable, history->device, history->mapped_at,
                   history->live_count ? "the program ends" : "unmapped at ",
                   history->live_count ? "" : history->unmapped_at, history->section,
                   history->section);
}

void history_conclude(bool is_whole_run) {
  follow_changes(is_whole_run);
  for (const struct suspicion *suspicion = suspicions; suspicion; suspicion = suspicion->next)
    if (!is_excused(suspicion))
      finding_report(suspicion->finding, "%s", suspicion->lines);
  for (const struct history *history = histories; history; history = history->next)
    if (history->changed_at && !history->reaches_host && !history->is_disposable)
      report_lost(history);
}
