"""Shows how time and memory grow with the input, on synthetic repositories of one and of ten times the size.

Usage: python -m benchmarks.scale [--rounds N]
"""

import argparse
import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.gate import COLD, WARM, cold_and_warm
from benchmarks.measure import Contender, JobNotDone, Result, Run, in_turns, run_once
from benchmarks.shell import LICENCEGATE, run
from benchmarks.synthetic import MODULE_CACHE, generate

# Packages, components.
SMALL = (2_000, 5)
LARGE = (20_000, 50)
REPORTS = 500
VERSIONS = 60
OWN_FILES = 100_000


def allowed_in(done: Run) -> int:
    return int(json.loads(done.stdout)["summary"]["allowed"])


def measure(packages: int, components: int, rounds: int) -> dict[str, Result]:
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch, "repository")
        generate(repository, packages, components)
        variables = {"GOMODCACHE": str(repository / MODULE_CACHE), "XDG_CACHE_HOME": f"{scratch}/cache"}
        # Every invented package is MIT, so anything less than all of them allowed is work left undone.
        contenders = {
            name: replace(contender, count=allowed_in, statuses=(0,))
            for name, contender in cold_and_warm(repository, packages, variables).items()
        }
        outcomes = in_turns(contenders, rounds)
    results = {}
    for name, outcome in outcomes.items():
        if isinstance(outcome, JobNotDone):
            raise SystemExit(f"{name} did not do its job on {packages:,} packages: {outcome}")
        results[name] = outcome
        size = f"{packages:>7,} packages, {components:>2} components"
        print(f"{name:<24}{size}{outcome.seconds:>9.2f} s{outcome.megabytes:>7.0f} MB", flush=True)
    return results


def measure_own_files(rounds: int) -> None:
    """The small repository in git, with and without source files of its own."""
    body = "".join(f"int step_{number}(int value) {{ return value + {number}; }}\n" for number in range(80))
    with tempfile.TemporaryDirectory() as scratch:
        contenders = {}
        for count in (0, OWN_FILES):
            repository = Path(scratch, str(count))
            generate(repository, *SMALL)
            for number in range(count):
                file = repository / f"src/part{number // 1000}/unit{number // 20}/file{number}.c"
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(f"/* Copyright 2020 The Product Authors. File {number}. */\n{body}")
            (repository / ".gitignore").write_text(f".venv\nnode_modules\n{MODULE_CACHE}\n")
            run("git", "init", "--quiet", repository)
            run("git", "-C", repository, "add", ".")
            variables = {"GOMODCACHE": str(repository / MODULE_CACHE), "XDG_CACHE_HOME": f"{scratch}/cache"}
            contenders |= {
                f"{name}{count}": one for name, one in cold_and_warm(repository, SMALL[0], variables).items()
            }
        outcomes = in_turns(contenders, rounds)
    for name in (COLD, WARM):
        without, with_them = outcomes[f"{name}0"], outcomes[f"{name}{OWN_FILES}"]
        if not (isinstance(without, Result) and isinstance(with_them, Result)):
            raise SystemExit(f"{name} did not do its job: {without}; {with_them}")
        print(f"{name:<24}{OWN_FILES:,} files of its own add {with_them.seconds - without.seconds:.2f} s", flush=True)


def measure_merge() -> None:
    """Each report is of the small repository, with its versions drawn afresh so that the reports differ."""
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch, "repository")
        generate(repository, *SMALL)
        variables = {"GOMODCACHE": str(repository / MODULE_CACHE)}
        report = json.loads(run_once(cold_and_warm(repository, SMALL[0], variables)[COLD]).stdout)
        chance = random.Random(1)
        files = [Path(scratch, f"{number}.json") for number in range(REPORTS)]
        for file in files:
            for package in (package for component in report["components"] for package in component["packages"]):
                package["version"] = f"1.{chance.randrange(VERSIONS)}.0"
            file.write_text(json.dumps(report))
        merged = run_once(Contender([LICENCEGATE, "merge", *files, "--format", "json"], lambda _: 0, 0))
    if len(json.loads(merged.stdout)["repositories"]) != REPORTS:
        raise SystemExit(f"merge did not do its job: {merged.stderr}")
    print(f"merge of {REPORTS} reports of {SMALL[0]:,} packages{merged.seconds:>9.2f} s{merged.megabytes:>7.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    small, large = measure(*SMALL, rounds), measure(*LARGE, rounds)
    for name in small:
        time, memory = large[name].seconds / small[name].seconds, large[name].megabytes / small[name].megabytes
        print(f"{name:<24}{LARGE[0] / SMALL[0]:.0f}x the input takes {time:.1f}x the time and {memory:.1f}x the memory")
    measure_own_files(rounds)
    measure_merge()


if __name__ == "__main__":
    main()
