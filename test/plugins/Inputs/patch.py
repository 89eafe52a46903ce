# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""patch.py FROM TO PLACE BYTES: copies a file with some bytes, given in hex, written over.

PLACE is an offset, or `elf+N` or `wrapper+N` to count from the device image in a program or from
the offload wrapper around it, or `text:WORD` for the first place that holds that word.
"""
import os
import sys

source, target, place, replacement = sys.argv[1:]
with open(source, "rb") as file:
    data = bytearray(file.read())

anchor, _, offset = place.rpartition("+")
wrapper = data.find(b"\x10\xff\x10\xad")
if place.startswith("text:"):
    start = data.index(place[5:].encode())
else:
    start = {"": 0, "wrapper": wrapper, "elf": data.find(b"\x7fELF", wrapper)}[anchor] + int(offset)
new = bytes.fromhex(replacement)
data[start:start + len(new)] = new

with open(target, "wb") as file:
    file.write(data)
os.chmod(target, 0o755)
