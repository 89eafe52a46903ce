# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""A LIT test format that runs each file once for each variant, under bash, with a time limit."""

import contextlib
import copy
import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import lit.formats
import lit.Test
from lit import TestRunner

from . import vocabulary
from .plan import Plan, Variant
from .replay import errors

# A RUN line that matches, outside an %if, needs the feature, whether or not the test says so.
IMPLIED_FEATURES = {
    r"OMPWAVE_SIM\w*=": "simulator",
    r"%simdir|%under-llvm": "simulator && !rocr",  # these name the simulator's own HSA
    r"%rocr": "rocr",
    r"\b(llvm-[a-z]+|cmake|cpack)\s|%stock-|%device-lib|%build|%deps|%clang-bin": "toolchain",
    r"%clang-19": "has-clang-19",
    r"%flang": "flang",
    r"%offload-23": "conda-clang-23",
    r"%clang-22": "has-clang-22",
    r"%(stock|under-llvm)-19": "llvm-19 && !sanitizer",
    r"%under-llvm-22": "llvm-22 && !sanitizer",
}
# These test the build, and their compiles cannot be handed out again.
NOT_RUN_TWICE = ("fuzz", "link", "lint", "package")


class VariantTest(lit.Test.Test):
    def __init__(self, test: lit.Test.Test, variant: Variant, features: set[str]) -> None:
        super().__init__(test.suite, test.path_in_suite, copy.copy(test.config))
        self.variant = variant
        self.config.available_features = test.config.available_features | features

    @property
    def source(self) -> str:
        return Path(self.getSourcePath()).read_text()

    def getFullName(self) -> str:
        return f"{'/'.join(self.path_in_suite)} ({self.variant})"

    def getExecPath(self) -> str:
        # A program that is run again may hold the path of its library.
        folder = str(replace(self.variant, rocr=False))
        return str(self.suite.getExecPath((folder, *self.path_in_suite)))


class Format(lit.formats.ShTest):
    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.plan = plan

    def getTestsForPath(self, *args: Any) -> Iterator[VariantTest]:
        for test in super().getTestsForPath(*args):
            source = Path(test.getSourcePath()).read_text()
            if re.search(r"\bRUN:", source):
                for variant in self.plan.variants(test.path_in_suite[0], source):
                    yield self.case(test, variant)

    def case(self, test: lit.Test.Test, variant: Variant) -> VariantTest:
        case = VariantTest(test, variant, vocabulary.features(self.plan, variant))
        commands = "\n".join(re.findall(r"\bRUN:(.*)", case.source))
        always = re.sub(r"%if .*?%}", "", commands, flags=re.DOTALL)
        case.requires += [
            need for words, need in IMPLIED_FEATURES.items() if re.search(words, always)
        ]
        return case

    def execute(self, test: VariantTest, _: Any) -> lit.Test.Result:
        if not (self.plan.options.both and test.variant == self.plan.chosen[0]
                and test.path_in_suite[0] not in NOT_RUN_TWICE):
            return self.execute_once(test, None)
        twin = self.case(test, replace(test.variant, rocr=True))
        runs_again = not isinstance(TestRunner.parseIntegratedTestScript(twin), lit.Test.Result)
        first = self.execute_once(test, "record" if runs_again else None)
        if not runs_again or first.code.isFailure:
            return first
        second = self.execute_once(self.case(test, twin.variant),
                                   "play" if first.code == lit.Test.PASS else None)
        second.output = f"Under ROCr:\n{second.output}"
        return second

    def execute_once(self, test: VariantTest, replay: str | None) -> lit.Test.Result:
        if test.config.unsupported:
            return lit.Test.Result(lit.Test.UNSUPPORTED, "its folder is unsupported here")
        script = TestRunner.parseIntegratedTestScript(test)
        if isinstance(script, lit.Test.Result):
            return script

        options = self.plan.options
        if options.bundle:
            return self.pack(test, script)
        if not options.seeds:
            return self.run(test, script, "play" if self.plan.bundled else replay, {})
        for seed in range(1, options.seeds + 1):
            env = {"OMPWAVE_SIM_STALE_CACHE": "1", "OMPWAVE_SIM_SEED": str(seed)}
            result = self.run(test, script, "record" if seed == 1 else "play", env)
            if result.code != lit.Test.PASS:
                result.output = f"With OMPWAVE_SIM_SEED={seed}:\n{result.output}"
                break
        return result

    def store(self, test: VariantTest) -> Path:
        return Path(self.plan.options.store, str(replace(test.variant, rocr=False)),
                    *test.path_in_suite)

    def pack(self, test: VariantTest, script: Any) -> lit.Test.Result:
        """Only the compiles are judged here, and only if the test expects none of them to fail."""
        self.run(test, script, "pack", {})
        failed = errors(self.store(test))
        if failed and not re.search(r"RUN:.*\bnot (--crash )?%(?!t\b)", test.source):
            return lit.Test.Result(lit.Test.FAIL, failed)
        return lit.Test.Result(lit.Test.PASS)

    def expand(self, test: VariantTest, script: Any, replay: str | None, work: Path) -> list[str]:
        launcher = []
        if replay:
            launcher = [self.plan.options.python, "-IS", str(Path(__file__).with_name("replay.py")),
                        replay, str(self.store(test)), str(work / "compiler-calls")]
        cxx = test.getSourcePath().endswith(".cpp")
        table = vocabulary.substitutions(self.plan, test.variant, cxx, launcher)
        # A program can hold the path of a library, and must find it on another machine too.
        temp = "/proc/self/cwd" if self.plan.bundled else str(work)
        patterns = vocabulary.as_patterns(table)
        patterns += TestRunner.getDefaultSubstitutions(test, temp, f"{temp}/test")
        conditions = dict.fromkeys(test.config.available_features, True)
        lines = TestRunner.applySubstitutions(script, patterns, conditions, 10)
        return [re.sub(r"^%dbg\(.*?\)\s*", "", line) or ":" for line in lines]

    def run(
        self, test: VariantTest, script: Any, replay: str | None, env: dict[str, str]
    ) -> lit.Test.Result:
        work = Path(test.getExecPath())
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir(parents=True)
        lines = self.expand(test, script, replay, work)
        if replay == "pack":  # reach every compile, although no program runs
            steps = [line.replace(" && ", " ; ") for line in lines]
        else:
            steps = [f"echo {shlex.quote('$ ' + line)}\n{{ {line}\n}} || exit" for line in lines]
        (work / "script").write_text("\n".join(["set -o pipefail", *steps, ""]))

        env = vocabulary.environment(self.plan, test.variant) | test.config.environment | env
        own_limit = re.search(r"\bTIMEOUT: *(\d+)", test.source)
        limit = max(self.plan.options.timeout, int(own_limit[1]) if own_limit else 0)
        return run_script(work, env, limit)


def run_script(work: Path, env: dict[str, str], seconds: int) -> lit.Test.Result:
    with open(work / "output", "w+", errors="replace") as output:
        shell = subprocess.Popen(["bash", "script"], cwd=work, env=env, stdin=subprocess.DEVNULL,
                                 stdout=output, stderr=output, start_new_session=True)
        try:
            status = shell.wait(seconds)
            code, verdict = lit.Test.FAIL if status else lit.Test.PASS, f"Exit status {status}"
        except subprocess.TimeoutExpired:
            code, verdict = lit.Test.TIMEOUT, f"Stopped after {seconds} s"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
        output.seek(0)
        return lit.Test.Result(code, f"{output.read(100_000)}{verdict}\n")


def configure(config: Any, lit_config: Any) -> None:
    plan = lit_config.params["plan"]
    config.name = "ompwave"
    config.test_format = Format(plan)
    config.suffixes = {".c", ".cpp", ".f90", ".test", ".s", ".ll"}
    config.excludes = {"Inputs", "harness", "include"}
    config.environment = {}
    config.test_source_root = str(plan.site.source / "test")
    config.test_exec_root = str(plan.options.runs)
    config.available_features = vocabulary.features(plan, plan.chosen[0]) & {"toolchain", "full"}
