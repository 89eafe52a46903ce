# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Packs compiled tests with all that runs them, for a machine that has a GPU but no compiler."""

import configparser
import re
import shutil
import subprocess
from pathlib import Path

from .site import Site

NAME = "ompwave-tests"
# Every machine has these, and its GPU driver needs that machine's own.
SYSTEM_LIBRARIES = re.compile(r"lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|z|zstd|omp|omptarget)\.so")
RUN_TESTS = """#!/bin/sh
here=$(dirname "$(realpath "$0")")
PYTHONPATH="$here/test" exec python3 -m harness "$here/site.ini" "$@"
"""


def copy_programs(site: Site, root: Path) -> None:
    (root / "bin").mkdir()
    (root / "lib/ompwave").mkdir(parents=True)
    own = [*site.build.glob("bin/*"), *site.lib.glob("*.so*"), *site.lib.glob("ompwave/*.so*")]
    for file in own:
        shutil.copy(file, root / file.relative_to(site.build), follow_symlinks=False)
    tools = [site.tools / name for name in ("FileCheck", "not", "count", "split-file")]
    for tool in tools:
        shutil.copy(tool, root / "bin")
    needs = subprocess.run(["ldd", *own, *tools], capture_output=True, text=True).stdout
    for name, path in set(re.findall(r"(\S+) => (/.*) \(", needs)):
        if not SYSTEM_LIBRARIES.match(name):
            shutil.copy(path, root / "lib/ompwave" / name)


def pack(site: Site, root: Path, options: str, tarball: Path) -> None:
    """`root` already holds the compilers' outputs, which were made with `options`."""
    skip = shutil.ignore_patterns("__pycache__")
    for folder in ("test", "examples"):
        shutil.copytree(site.source / folder, root / folder, ignore=skip)
    shutil.copytree(site.lit / "lit", root / "lit/lit", ignore=skip)
    copy_programs(site, root)

    ini = configparser.ConfigParser(interpolation=None)
    ini.read_dict(site.ini)
    ini["site"].update(source=".", build=".", lit="lit", tools="bin", bundled_options=options)
    with open(root / "site.ini", "w") as file:
        ini.write(file)
    (root / "run-tests").write_text(RUN_TESTS)
    (root / "run-tests").chmod(0o755)
    subprocess.run(["tar", "-caf", tarball.absolute(), "-C", root.parent, NAME], check=True)
    print(f"Wrote {tarball}. Unpack it on the GPU's machine and run {NAME}/run-tests.")
