# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Decides for which devices and clangs each test is run."""

import re
import sys
from argparse import Namespace
from dataclasses import dataclass, replace

from .site import Site

DEFAULT_ARCH = "gfx90a"
OTHER_GENERATIONS = ["gfx906", "gfx942", "gfx1030", "gfx1100", "gfx1201"]
OTHER_WAVE_SIZE = "gfx1100"
UNKNOWN_TO_ROCR = ("gfx950", "gfx12")  # as of 6.1
RUN_BOTH_WAYS = ("device", "generated")  # with the passes and without


@dataclass(frozen=True)
class Variant:
    arch: str
    clang: int
    simulated: bool
    plain: bool = False  # compiled without the passes
    rocr: bool = False  # AMD's ROCr drives the simulator

    def __str__(self) -> str:
        return f"{self.arch}-clang-{self.clang}{self.config_suffix}{'-rocr' * self.rocr}"

    @property
    def config_suffix(self) -> str:
        return "-plain" if self.plain else ""

    @property
    def amd(self) -> bool:
        return self.arch.startswith("gfx")

    @property
    def wave_size(self) -> int:
        return 64 if self.arch.startswith("gfx9") else 32


class Plan:
    def __init__(self, site: Site, options: Namespace) -> None:
        self.site = site
        self.options = options
        self.bundled = bool(options.bundle or site.bundled_options)
        simulates = options.simulator or options.seeds or options.rocr
        self.gpus = [] if self.bundled or simulates else site.gpus()

        clangs = sorted(site.clangs, reverse=True)
        if options.clang != ["all"]:
            clangs = [int(version) for version in options.clang] or clangs[:1]
        for version in set(clangs) - set(site.clangs):
            sys.exit(f"run-tests: this build has no device library for clang {version}")
        gfx = site.clangs[clangs[0]].gfx
        gfx = sorted(gfx, key=lambda name: name != DEFAULT_ARCH)
        archs = gfx if options.arch == ["all"] else options.arch or (self.gpus + gfx)[:1]

        self.chosen = [
            replace(self.variant(arch, clang), plain=passes == "off")
            for passes in options.passes or ["on"] for clang in clangs for arch in archs
        ]
        for arch in archs:
            if options.rocr and options.arch != ["all"] and arch.startswith(UNKNOWN_TO_ROCR):
                sys.exit(f"run-tests: ROCr 6.1 does not know {arch}")
            if options.arch != ["all"] and not any(
                self.is_built(v) for v in self.chosen if v.arch == arch
            ):
                sys.exit(f"run-tests: {arch} is not in this build's OMPWAVE_GFX_TARGETS")
        self.chosen = [v for v in self.chosen if self.is_built(v)]

    def variant(self, arch: str, clang: int) -> Variant:
        simulated = arch.startswith("gfx") and not self.bundled and arch not in self.gpus
        rocr = simulated and bool(self.options.rocr) and not self.options.both
        return Variant(arch, clang, simulated, rocr=rocr)

    def is_built(self, variant: Variant) -> bool:
        if variant.rocr and variant.arch.startswith(UNKNOWN_TO_ROCR):
            return False
        return not variant.amd or variant.arch in self.site.clangs[variant.clang].gfx

    def variants(self, folder: str, source: str) -> list[Variant]:
        """A test that names its own target runs once; `SWEEP: arch, clang` asks for more."""
        first = self.chosen[0]
        if not re.search(r"%(compile|offload|flang-offload|arch)", source):
            return [first]
        variants = list(self.chosen)
        lines = re.findall(r"(FULL-)?SWEEP:(.*)", source)
        sweep = " ".join(words for is_slow, words in lines if self.options.full or not is_slow)
        others = OTHER_GENERATIONS if "arch" in sweep else [OTHER_WAVE_SIZE] * ("wave" in sweep)
        if first.simulated and not self.options.arch:
            variants += [
                replace(self.variant(arch, first.clang), plain=first.plain) for arch in others
            ]
        if "clang" in sweep and not self.options.clang:
            variants += [replace(first, clang=version) for version in self.site.clangs]
        if folder in RUN_BOTH_WAYS and not self.options.passes:
            variants.append(replace(first, plain=True))
        return [v for v in dict.fromkeys(variants) if self.is_built(v)]
