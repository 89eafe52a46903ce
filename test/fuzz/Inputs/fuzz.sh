#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# fuzz.sh COMPILER... SOURCES...: builds a libFuzzer target and runs it on the folder `corpus`, from
# a fixed seed. FUZZ_RUNS sets the number of inputs.
set -euo pipefail
root=$(dirname "$0")/../../..
"$@" -std=c17 -D_GNU_SOURCE -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined \
  -fno-sanitize-recover=all -I"$root" -I"$root/include" -I"$root/plugins" \
  -I"$root/libomptarget" "$root/plugins/common/status.c" -o fuzzer
mkdir -p corpus
./fuzzer -seed=1 -runs="${FUZZ_RUNS:-30000}" -timeout=20 corpus
