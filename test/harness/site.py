# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The facts about one build of ompwave, which test/CMakeLists.txt writes to site.ini."""

import configparser
import subprocess
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Clang:
    path: str
    bin: Path
    omp_headers: str
    gfx: list[str]
    has_passes: bool


class Site:
    def __init__(self, file: Path) -> None:
        ini = configparser.ConfigParser(interpolation=None)
        ini.read_string(file.read_text())
        site = ini["site"]
        self.ini = ini
        self.version = site["version"]
        # A bundle gives these relative to the file.
        self.source, self.build, self.lit, self.tools = (
            (file.parent / site[key]).resolve() for key in ("source", "build", "lit", "tools")
        )
        self.deps = site["deps"]
        self.cc = site["cc"]
        self.flang = site["flang"]  # empty if Fortran cannot be tested
        self.hsa_headers = site["hsa_headers"]
        self.disassembler = site["disassembler"].split(";")
        self.sanitize = site["sanitize"]
        self.bundled_options = site.get("bundled_options")  # None in a build tree
        self.objects = {target: files.split(";") for target, files in ini["objects"].items()}
        self.clangs = {
            int(name.removeprefix("clang-")): Clang(
                keys["path"], Path(keys["bin"]), keys["omp_headers"], keys["gfx"].split(";"),
                bool(keys["llvm_headers"]),
            )
            for name, keys in ini.items()
            if name.startswith("clang-")
        }
        self.lib = self.build / "lib"
        self.simulator = self.lib / "ompwave/sim"

    def gpus(self) -> list[str]:
        """The architectures of this machine's GPUs."""
        tools = (self.clangs[max(self.clangs)].bin / t for t in ("amdgpu-arch", "nvptx-arch"))
        return [
            arch
            for tool in tools
            if tool.exists()
            for arch in subprocess.run([tool], capture_output=True, text=True).stdout.split()
        ]
