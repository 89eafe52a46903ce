# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The command line of run-tests."""

import argparse
import contextlib
import shlex
import sys
import tempfile
from pathlib import Path

from . import bundle, report
from .plan import Plan
from .site import Site


def names(text: str) -> list[str]:
    return text.lower().replace(",", " ").replace(";", " ").split()


def versions(text: str) -> list[str]:
    words = [word.removeprefix("clang-") for word in names(text)]
    if words != ["all"] and not all(word.isdigit() for word in words):
        raise argparse.ArgumentTypeError(f"'{text}' is neither `all` nor versions such as 22,19")
    return words


def switches(text: str) -> list[str]:
    words = ["on", "off"] if names(text) == ["all"] else names(text)
    if not set(words) <= {"on", "off"}:
        raise argparse.ArgumentTypeError(f"'{text}' is none of `on`, `off` and `on,off`")
    return words


def rocr_prefix(text: str) -> Path:
    prefix = Path(text).expanduser().resolve()
    if not (prefix / "lib/libhsa-runtime64.so.1").exists():
        raise argparse.ArgumentTypeError(f"'{text}' has no lib/libhsa-runtime64.so.1")
    return prefix


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="run-tests", allow_abbrev=False,
        description="Runs ompwave's tests on this machine's GPU, or else on the simulator.",
        epilog="Other options, such as -j1, -a and --filter=REGEX, go to LIT.")
    add = result.add_argument
    add("paths", nargs="*", metavar="TEST", help="a file or folder of test/ (default: all)")
    add("--arch", type=names, default=[], help="targets, such as gfx90a,gfx1100, or `all`")
    add("--clang", type=versions, default=[], help="clang versions, such as 22,19, or `all`")
    add("--passes", type=switches, default=[], help="`on`, `off` or `on,off`")
    add("--simulator", action="store_true", help="use the simulator although there is a GPU")
    add("--rocr", type=rocr_prefix, metavar="PREFIX",
        help="let the ROCr in PREFIX/lib drive the simulator")
    add("--both", action="store_true",
        help="with --rocr: run as without it, and then the first target's programs again under it")
    add("--full", action="store_true", help="add the slow tests")
    add("--clang-23", action="store_true", help="add test/clang-23; scripts/test installs it")
    add("--seeds", type=int, default=0, metavar="N",
        help="run each test under N seeds, in the simulator's stale-cache mode")
    add("--timeout", type=int, default=120, metavar="SECONDS", help="for each test (default: 120)")
    add("--report", type=Path, metavar="FILE", help="where to write the report")
    add("--bundle", type=Path, metavar="FILE.tar.xz",
        help="compile for --arch, and pack the tests for a machine that has no compiler")
    return result


def locate(site: Site, path: str) -> Path:
    for found in (site.source / "test" / path, site.source / path, Path(path).resolve()):
        if found.exists() and found.resolve().is_relative_to(site.source / "test"):
            return found.resolve()
    sys.exit(f"run-tests: there is no test {path} in {site.source / 'test'}")


def run_lit(plan: Plan, arguments: list[str]) -> None:
    sys.path.insert(0, str(plan.site.lit))
    import lit.main

    sys.argv = ["run-tests", *arguments]
    with contextlib.suppress(SystemExit):  # the results file has the verdict
        lit.main.main({"plan": plan})


def main(site_file: str, *arguments: str) -> int:
    site = Site(Path(site_file).resolve())
    bundled = parser().parse_args(shlex.split(site.bundled_options or ""))
    default_paths = vars(bundled).pop("paths") or ["."]
    options, lit_options = parser().parse_known_intermixed_args(arguments, bundled)
    if options.bundle and not options.arch:
        parser().error("--bundle needs --arch, such as --arch=gfx90a")
    if options.both and not options.rocr:
        parser().error("--both needs --rocr")
    if options.rocr and (options.bundle or options.both and options.seeds):
        parser().error("--rocr does not go with --bundle, nor --both with --seeds")
    tests = [locate(site, path) for path in options.paths or default_paths]
    options.python = sys.executable

    with tempfile.TemporaryDirectory() as temp:
        root = site.build if site.bundled_options else Path(temp, bundle.NAME)
        options.store = root / "compiled"
        options.runs = Path(temp, "runs") if options.bundle else site.build / "test/runs"
        plan = Plan(site, options)
        device = "the simulator" if plan.chosen[0].simulated else "a GPU"
        if options.rocr:
            device += f", {'also ' * options.both}under the ROCr in {options.rocr}"
        if not options.bundle:
            print(f"Testing {plan.chosen[0]} on {device}", flush=True)

        results = Path(temp, "results.json")
        brevity = [] if "-a" in lit_options else ["-sv", "--no-progress-bar"]
        run_lit(plan, [*brevity, *lit_options, "-o", str(results), *map(str, tests)])
        if not results.exists():
            return 1
        if options.bundle:
            kept = [f"--arch={' '.join(options.arch)}", *["--full"] * options.full]
            kept += [f"--clang={' '.join(options.clang)}"] * bool(options.clang)
            kept += [f"--passes={' '.join(options.passes)}"] * bool(options.passes)
            kept += [str(test.relative_to(site.source)) for test in tests]
            bundle.pack(site, root, shlex.join(kept), options.bundle)
            passed = not report.failures(report.read(results))
        else:
            passed = report.write(plan, results, options.report or site.build / "test-report.txt")
        return 0 if passed else 1


sys.exit(main(*sys.argv[1:]))
