# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""What a test may say: its substitutions, features and environment. See docs/testing.md."""

import os
import re
import shlex
import shutil

from .plan import Plan, Variant

PASSED_THROUGH = ("HOME", "TMPDIR", "LD_LIBRARY_PATH", "ROCR_VISIBLE_DEVICES",
                  "CUDA_VISIBLE_DEVICES", "HSA_OVERRIDE_GFX_VERSION", "OMPWAVE_CHECK")


def features(plan: Plan, variant: Variant) -> set[str]:
    site = plan.site
    names = {variant.arch, f"clang-{variant.clang}", f"wave{variant.wave_size}"}
    names.add("amdgpu" if variant.amd else "nvptx")
    names.add("simulator" if variant.simulated else "gpu")
    if site.clangs[variant.clang].has_passes and not variant.plain:
        names.add("passes")
    names.update(f"has-{gfx}" for gfx in site.clangs[variant.clang].gfx)
    names.update(f"has-clang-{version}" for version in site.clangs)
    if site.sanitize:
        names.update(["sanitizer"], (f"sanitize-{kind}" for kind in site.sanitize.split(",")))
    if variant.clang == 22 and "passes" in names and site.flang:
        names.add("flang")
    if variant.rocr:
        names.add("rocr")
        needs = {"hip": [plan.options.rocr / "lib/libamdhip64.so", f"{site.deps}/libamdhip64-dev"],
                 "rocminfo": [f"{site.deps}/rocminfo/bin/rocminfo"]}
        names.update(name for name in needs if all(map(os.path.exists, needs[name])))
    if plan.options.full:
        names.add("full")
    if plan.options.seeds:
        names.add("stale-cache")
    if re.search("bounds|uninit|all", os.environ.get("OMPWAVE_CHECK", ""), re.IGNORECASE):
        names.add("checked-heap")
    if shutil.which("gdb"):
        names.add("gdb")
    if plan.bundled:
        return names

    names.add("toolchain")
    for version in site.clangs:
        if (site.build / f"test/llvm-{version}/libomptarget.so").exists():
            names.add(f"llvm-{version}")
    if (site.build / f"test/device-libs-{variant.clang}").exists():
        names.add("other-device-libs")
    if plan.options.clang_23 and variant.amd and variant.clang == 22:
        names.add("conda-clang-23")
    tools = {"mpi": ["mpirun", "mpicc"], "cuda": ["ptxas"]}
    names.update(name for name in tools if all(map(shutil.which, tools[name])))
    return names


def environment(plan: Plan, variant: Variant) -> dict[str, str]:
    site = plan.site
    env = {name: os.environ[name] for name in PASSED_THROUGH if name in os.environ}
    env["PATH"] = os.pathsep.join([str(site.build / "bin"), str(site.tools), os.environ["PATH"]])
    env["OMP_TARGET_OFFLOAD"] = "mandatory"
    env["KMP_BLOCKTIME"] = "0"  # idle host threads would starve the simulator
    if "thread" in site.sanitize:
        # Archer shows TSan how libomp orders tasks. libomp never joins its first helper thread.
        env["TSAN_OPTIONS"] = "ignore_noninstrumented_modules=1 report_thread_leaks=0"
        env["OMP_TOOL_LIBRARIES"] = f"{site.deps}/libomp-19-dev/usr/lib/llvm-19/lib/libarcher.so"
    if variant.simulated:
        env["OMPWAVE_SIM"] = variant.arch
    if variant.rocr:
        env["OMPWAVE_SIM_ROCR"] = str(plan.options.rocr)
    if site.bundled_options:
        if "OMPWAVE_SIM" in os.environ:  # for a simulator that stands in for the driver
            env["OMPWAVE_SIM"] = os.environ["OMPWAVE_SIM"]
        folders = [str(site.lib), str(site.lib / "ompwave"), env.get("LD_LIBRARY_PATH", "")]
        env["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))
    return env


def compilers(plan: Plan, variant: Variant, cxx: bool) -> dict[str, list[str]]:
    site = plan.site
    common = ["-Wall", "-Werror", f"-I{site.source}/test/include", f"-I{site.source}/include"]
    if site.sanitize:
        common += [f"-fsanitize={site.sanitize}", "-fno-sanitize-recover=all"]
    openmp = [*(["--driver-mode=g++"] if cxx else []), "-fopenmp", *common]

    commands = {}
    for version, clang in site.clangs.items():
        stock = site.build / f"test/llvm-{version}"
        config = f"--config={site.build}/clang-{version}{variant.config_suffix}.cfg"
        commands[f"clang-{version}"] = [clang.path, config, *openmp]
        commands[f"stock-{version}"] = [
            clang.path, "--no-default-config", *openmp, "-isystem", clang.omp_headers,
            f"--rocm-device-lib-path={site.lib}/ompwave/clang-{version}/device-libs",
            f"-L{stock}", f"-Wl,-rpath,{stock}", "-Wno-unused-command-line-argument",
        ]
    commands["clang"] = commands[f"clang-{variant.clang}"]
    commands["clangxx"] = [*commands["clang"], "--driver-mode=g++"]
    commands["offload"] = [*commands["clang"], f"--offload-arch={variant.arch}"]
    commands["flang"] = [
        site.flang, f"--config={site.build}/flang-22.cfg", "-fopenmp", "-cpp", "-Werror",
        f"-I{site.source}/test/fortran/Inputs",
    ]
    commands["flang-offload"] = [*commands["flang"], f"--offload-arch={variant.arch}"]
    commands["offload-23"] = [
        f"{site.source}/test/clang-23/Inputs/compile", f"{site.deps}/clang-23", str(site.build),
        str(site.clangs[variant.clang].bin), *common, f"--offload-arch={variant.arch}",
    ]
    commands["bare-clang"] = [site.clangs[variant.clang].path, "--no-default-config"]
    commands["cc"] = [
        site.cc, "-std=c17", "-D_GNU_SOURCE", "-O1", "-g", "-pthread", "-Wextra", *common,
        "-Wno-unknown-pragmas", f"-I{site.source}", f"-I{site.source}/plugins",
        f"-I{site.source}/libomptarget",
        "-idirafter", site.hsa_headers,
        "-isystem", f"{site.lib}/ompwave/clang-{max(site.clangs)}/include",
    ]
    return commands


def substitutions(plan: Plan, variant: Variant, cxx: bool, launcher: list[str]) -> dict[str, str]:
    """`launcher` goes before each compiler."""
    site = plan.site
    words = {name: launcher + command for name, command in compilers(plan, variant, cxx).items()}
    words.update({f"objects({target})": files for target, files in site.objects.items()})
    words["disassembler"] = site.disassembler
    for version in site.clangs:
        path = f"{site.build}/test/llvm-{version}:{site.simulator}"
        words[f"under-llvm-{version}"] = ["env", f"LD_LIBRARY_PATH={path}"]
    table = {name: shlex.join(command) for name, command in words.items()}
    table.update({
        name: shlex.quote(str(value))
        for name, value in {
            "arch": variant.arch,
            "wave": variant.wave_size,
            "root": site.source,
            "build": site.build,
            "deps": site.deps,
            "lib": site.lib,
            "simdir": site.simulator,
            "rocr": plan.options.rocr,
            "rocr-driver": site.simulator / "libhsakmt.so",
            "device-lib": site.lib / f"ompwave/clang-{variant.clang}",
            "major": variant.clang,
            "clang-bin": site.clangs[variant.clang].bin,
            "python": plan.options.python,
        }.items()
    })
    table["compile"] = table["offload"] + " -O2 %s -o %t -lm"
    table["compile-and-run"] = table["compile"] + " && %t"
    table["compile-O0-and-run"] = table["compile"] + " -O0 && %t"
    return table


def as_patterns(table: dict[str, str]) -> list[tuple[str, str]]:
    """LIT wants regular expressions, and tries them in order."""
    return [("%" + re.escape(name), table[name]) for name in sorted(table, key=len, reverse=True)]
