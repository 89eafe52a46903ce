#!/usr/bin/env bash
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# exit-status.sh COMMAND...: prints a command's output, then its messages, then "exit STATUS".
"$@" 2> messages
status=$?
cat messages
echo "exit $status"
