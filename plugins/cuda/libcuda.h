// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// NVIDIA's driver, bound at first use so that programs start on machines without it.
#ifndef OMPWAVE_LIBCUDA_H
#define OMPWAVE_LIBCUDA_H

#include "ompwave/status.h"

#include <stddef.h>

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef unsigned CUresult, CUlimit, CUdevice_attribute, CUfunction_attribute, CUpointer_attribute;
typedef struct CUctx_st *CUcontext;
typedef struct CUevent_st *CUevent;
typedef struct CUfunc_st *CUfunction;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;

enum {
#define CUDA_CONSTANT(name, value) name = (value),
#define CUDA_FUNCTION(name, suffix, parameters)
#include "libcuda.def"
};

struct libcuda {
#define CUDA_CONSTANT(name, value)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator
#define CUDA_FUNCTION(name, suffix, parameters) CUresult(*name) parameters;
#include "libcuda.def"
};
extern struct libcuda cuda;

enum status libcuda_open(void);

// STATUS_OK, or a failure whose message names `function`.
enum status libcuda_check(CUresult result, const char *function);

// What a kernel did, if `result` says that it has cost the process its context; else null.
const char *libcuda_fault_cause(CUresult result);

#endif
