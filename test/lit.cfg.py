# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Run the suite with build/run-tests, which hands LIT its settings. See docs/testing.md.
from harness.suite import configure

configure(config, lit_config)  # type: ignore[name-defined]  # noqa: F821
