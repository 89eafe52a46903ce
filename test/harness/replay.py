# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Stands before a compiler, to keep what it makes or to hand that out again without running it.

    replay.py record|pack|play STORE COUNTER COMPILER ARGUMENT...

A call is known by its position in its test, which the file COUNTER keeps. `pack` is `record` for a
device that is not here: it leaves a program that cannot be started.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path


def errors(store: Path) -> str:
    """What the recorded calls that failed have printed."""
    logs = (json.loads(log.read_text()) for log in sorted(store.glob("*.json")))
    return "".join(f"{stderr}Exit status {status}\n" for status, _, stderr in logs if status)


def main(mode: str, store: str, counter: str, *command: str) -> int:
    with open(counter, "a") as calls:
        entry = Path(store) / str(calls.tell())
        calls.write(".")
    log = entry.with_suffix(".json")
    outputs = [Path(b) for a, b in zip(command, command[1:]) if a == "-o" and b != "-"]
    output = outputs[-1] if outputs else None

    if mode != "play":
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        entry.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(json.dumps([done.returncode, done.stdout, done.stderr]))
        if output and output.is_file():
            shutil.copy(output, entry)
            if mode == "pack":
                output.chmod(0o644)
    elif output and entry.exists():
        output.unlink(missing_ok=True)
        shutil.copy(entry, output)

    status, stdout, stderr = json.loads(log.read_text())
    sys.stdout.write(stdout)
    sys.stderr.write(stderr)
    return int(status)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
