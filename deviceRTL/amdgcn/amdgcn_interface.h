// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// What an AMD GPU and its host hand to a kernel, as AMDGPUUsage lays it out for code objects 5
// and 6.
#ifndef OMPWAVE_AMDGCN_INTERFACE_H
#define OMPWAVE_AMDGCN_INTERFACE_H

#include "ompwave/implicit_arguments.h"

// The operand of s_getreg_b32 that reads `width` bits from bit `offset` of a hardware register.
#define HARDWARE_REGISTER(id, offset, width) ((id) | (offset) << 6 | ((width) - 1) << 11)

// The bits that tell one compute unit from another.
#ifdef __GFX9__
#define COMPUTE_UNIT_BITS HARDWARE_REGISTER(4, 8, 8) // HW_ID: CU_ID, SH_ID and SE_ID
#else
#define COMPUTE_UNIT_BITS HARDWARE_REGISTER(23, 10, 11) // HW_ID1: WGP_ID, SA_ID and SE_ID
#endif

// Each die of these chips numbers its compute units alike.
#if defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__)
#define DIE_BITS HARDWARE_REGISTER(20, 0, 4) // XCC_ID
enum { DIES = 8 };
#endif

// s_sendmsg_rtn_b64 reads the constant-rate clock with this message, from gfx11 on.
enum { MESSAGE_GET_REALTIME = 0x83 };

#endif
