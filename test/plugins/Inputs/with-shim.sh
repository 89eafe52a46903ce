#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# with-shim.sh SIMULATOR_FOLDER COMMAND...: runs a command on the shim in the current folder.
set -euo pipefail
exec env -u OMPWAVE_SIM SHIM_CHIPS="$OMPWAVE_SIM" SHIM_LIBRARY="$1/libhsa-runtime64.so" \
  LD_LIBRARY_PATH="$PWD${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "${@:2}"
