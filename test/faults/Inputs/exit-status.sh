#!/usr/bin/env bash
# exit-status.sh COMMAND...: prints a command's output, then its messages, then "exit STATUS".
"$@" 2> messages
status=$?
cat messages
echo "exit $status"
