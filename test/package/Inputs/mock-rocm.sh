#!/bin/sh
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Lays out $3 like a ROCm install, around the clang in the folder $1 and the device-libs in $2.
set -eu
mkdir -p "$3/bin" "$3/lib/llvm/bin" "$3/lib/cmake" "$3/amdgcn/bitcode" "$3/include/hsa"
ln -s lib/llvm "$3/llvm"
ln -s "$1/clang" "$3/llvm/bin/"
ln -s "$2"/*.bc "$3/amdgcn/bitcode/"
printf '#define HSA_AMD_INTERFACE_VERSION_%s\n' 'MAJOR 1' 'MINOR 7' >"$3/include/hsa/hsa_ext_amd.h"
printf '#!/bin/sh\necho "%s"\n' "$(realpath "$3")" >"$3/bin/hipconfig"
chmod +x "$3/bin/hipconfig"
