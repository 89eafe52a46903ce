# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Lists a profile's events, and fails unless it is JSON whose slices nest on each track."""

import json
import sys
from decimal import Decimal

with open(sys.argv[1], encoding="utf-8") as file:
    events = json.load(file, parse_float=Decimal)

tracks = {(e["pid"], e["tid"]): e["args"]["name"] for e in events if e["ph"] == "M"}
slices = [e for e in events if e["ph"] == "X"]
for one in slices:
    track = one["pid"], one["tid"]
    print(tracks[one["pid"], 0], tracks[track], ascii(one["name"]), one["args"], sep=" | ")
    for other in slices:
        if (other["pid"], other["tid"]) == track:
            assert not one["ts"] < other["ts"] < one["ts"] + one["dur"] < other["ts"] + other["dur"]
