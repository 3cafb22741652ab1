"""Applies each deliberate fault to a copy of the checkout, and fails if the tests pass all the same.

usage: python -m scripts.mutants [WORD...]    only the faults whose names have one of the words
"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from scripts.mutants.faults import PRODUCT, SEAL_GUARDS, Fault, seal_faults
from tests import test_seal

CHECKOUT = Path(__file__).resolve().parents[2]
OFFLINE = ["unshare", "--net", "--map-root-user", sys.executable, str(Path(__file__).with_name("offline.py"))]
TESTS_FAILED = 1


def shells(tests: str, scratch: str) -> list[dict[str, str]]:
    """A clean one; and for the seal, one that has every variable, some with the very values that the seal sets."""
    # With another HOME, rustup would not find cargo's toolchain.
    clean = {"PATH": os.environ["PATH"], "RUSTUP_HOME": os.environ.get("RUSTUP_HOME") or str(Path.home() / ".rustup")}
    full = dict.fromkeys([*test_seal.MUST_BE_UNSET, *test_seal.MUST_BE_THROWAWAY], scratch) | test_seal.MUST_BE_SET
    return [clean, clean | full] if tests == SEAL_GUARDS else [clean]


def statuses(fault: Fault) -> list[int]:
    """pytest's exit status from each shell."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(CHECKOUT, Path(scratch, "copy"), ignore=shutil.ignore_patterns(".*"))
        source = (copy / fault.file).read_text("utf-8")
        if fault.old not in source:
            sys.exit(f'"{fault.name}" no longer applies: {fault.file} lacks {fault.old}')
        (copy / fault.file).write_text(source.replace(fault.old, fault.new), "utf-8")
        command = [*OFFLINE, sys.executable, "-m", "pytest", "-x", "-q", f"--basetemp={scratch}/tmp", fault.tests]
        runs = (subprocess.run(command, cwd=copy, env=env, capture_output=True) for env in shells(fault.tests, scratch))
        return [run.returncode for run in runs]


def main(words: list[str]) -> int:
    faults = [f for f in (*PRODUCT, *seal_faults(CHECKOUT)) if not words or any(word in f.name for word in words)]
    if not faults:
        sys.exit("no fault has such a name")
    # Tests that fail with no fault applied, or that cannot start, would seem to notice everything.
    controls = {fault.tests: fault._replace(new=fault.old) for fault in faults}
    unnoticed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for tests, found in zip(controls, pool.map(statuses, controls.values()), strict=True):
            if any(found):
                sys.exit(f"{tests} does not pass under `unshare --net`, even with no fault")
        for fault, found in zip(faults, pool.map(statuses, faults), strict=True):
            is_noticed = set(found) == {TESTS_FAILED}
            unnoticed += not is_noticed
            print(f"{'noticed  ' if is_noticed else 'UNNOTICED'}  {fault.name}", flush=True)
    print(f"mutants: {len(faults) - unnoticed} of {len(faults)} noticed")
    return 1 if unnoticed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
