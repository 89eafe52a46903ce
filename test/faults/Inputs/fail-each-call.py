# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""fail-each-call.py STATUS COMMAND...: runs a program on the HSA shim once for each of its calls,
with that call failing."""
import os
import subprocess
import sys

status, *command = sys.argv[1:]


def run(**settings):
    return subprocess.run(command, env={**os.environ, **settings}, capture_output=True, text=True,
                          timeout=60)


log = f"calls-{status}"
good = run(SHIM_LOG=log)
assert good.returncode == 0 and good.stdout == "heap works\nok\n", good
with open(log) as file:
    calls = sorted((int(number), name) for name, number in map(str.split, file) if number != "-1")
assert len(calls) > 50, calls

wrong = ended = 0
for number, name in calls:
    done = run(SHIM_FAIL=str(number), SHIM_STATUS=status)
    # The simulator checks kernels against hsa_memory_register's hints, and misses a lost one.
    speakers = ("ompwave: ", "simulator: ") if name == "hsa_memory_register" else "ompwave: "
    lines = done.stderr.splitlines()
    explained = lines and all(line.startswith(speakers) for line in lines)
    if done.returncode == 1 and explained:
        ended += 1
    elif done.returncode != 0 or done.stdout != good.stdout:
        wrong += 1
        print(f"call {number}, {name}: exit {done.returncode}\n{done.stdout}{done.stderr}")
print(f"{len(calls)} calls: {ended} ended the program with a message, {wrong} went wrong")
sys.exit(wrong > 0 or ended == 0)
