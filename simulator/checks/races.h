// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Finds two accesses to one byte, one of them a write, with nothing between that orders them.
#ifndef SIMULATOR_RACES_H
#define SIMULATOR_RACES_H

#include "checks/team.h"

void races_start_team(team_record *team);
void races_end_team(team_record *team);
void races_open_barrier(team_record *team);
void races_let_lanes_meet(const isa_wave *wave);
void races_check(const isa_wave *wave, isa_space space, const isa_access *access);

#endif
