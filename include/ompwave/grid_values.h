// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The sizes that clang assumes of a GPU. A test holds them equal to LLVM's OMPGridValues.h.
#ifndef OMPWAVE_GRID_VALUES_H
#define OMPWAVE_GRID_VALUES_H

// A row lists its columns in the order of the selectors below. The table is made of macros so that
// its values can size arrays and appear in #if.
#define GRID_AMDGPU_WAVE64 (256, 64, 65536, 440, 896, 1024, 256)
#define GRID_AMDGPU_WAVE32 (256, 32, 65536, 440, 896, 1024, 256)
#define GRID_NVPTX (256, 32, 65536, 3200, 896, 1024, 128)

#define GRID_SLOT_SIZE(value, ...) value
#define GRID_WARP_SIZE(a, value, ...) value
#define GRID_MAX_TEAMS(a, b, value, ...) value
#define GRID_DEFAULT_TEAMS(a, b, c, value, ...) value
#define GRID_SIMPLE_BUFFER_SIZE(a, b, c, d, value, ...) value
#define GRID_MAX_THREADS(a, b, c, d, e, value, ...) value
#define GRID_DEFAULT_THREADS(a, b, c, d, e, f, value) value

// For example, GRID_VALUE(GRID_NVPTX, GRID_WARP_SIZE) is 32.
#define GRID_VALUE(row, column) (column row) // NOLINT(bugprone-macro-parentheses)

// The same on every GPU. The device library sizes its tables by it, and the plugins enforce it.
#define MAX_THREADS_PER_TEAM GRID_VALUE(GRID_AMDGPU_WAVE64, GRID_MAX_THREADS)

#endif
