"""Installs one real app with each package manager, and prints where licencegate's answers differ between them.

Usage: python -m benchmarks.managers [DIR]

Each install is kept in DIR/MANAGER for the next run. The managers use their usual stores, caches and environment
folders in your home, because finding those is part of what is compared.
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.apps import INSTALLERS
from benchmarks.shell import LICENCEGATE, CommandFailed, outside_checkout, run


class Judgement(NamedTuple):
    licence: str | None
    verdict: str


# By `name version`.
Judgements = dict[str, Judgement]


def install_once(folder: Path, install: Callable[[Path], None]) -> None:
    started, complete = folder / ".install-started", folder / ".install-complete"
    if complete.exists():
        return
    if started.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    started.touch()
    install(folder)
    started.rename(complete)


def judge(folder: Path, policy: Path) -> tuple[Judgements, dict[str, str]]:
    """The judgements, and the scopes."""
    report = json.loads(run(LICENCEGATE, "list", folder, "--policy", policy, "--format", "json", "--no-cache"))
    packages = {f"{p['name']} {p['version']}": p for component in report["components"] for p in component["packages"]}
    judgements = {key: Judgement(package["licence"], package["verdict"]) for key, package in packages.items()}
    return judgements, {key: package["scope"] for key, package in packages.items()}


def print_scopes(by_manager: Mapping[str, Mapping[str, str]]) -> None:
    """Not counted: pnpm and Bun ship an optional peer that only a dev dependency supplies, and npm does not."""
    for package in sorted({package for scopes in by_manager.values() for package in scopes}):
        found = {manager: scopes[package] for manager, scopes in by_manager.items() if package in scopes}
        if len(set(found.values())) > 1:
            print(f"  {package} differs in scope: " + ", ".join(f"{scope} for {name}" for name, scope in found.items()))


def for_other_platforms(npm_install: Path) -> set[str]:
    """What npm locked but left out. Only its lockfile names their licences, so elsewhere they are rightly skipped."""
    lockfile = npm_install / "package-lock.json"
    entries = json.loads(lockfile.read_text())["packages"] if lockfile.exists() else {}
    return {
        f"{path.rpartition('node_modules/')[2]} {entry['version']}"
        for path, entry in entries.items()
        if "os" in entry and not (npm_install / path).exists()
    }


def print_differences(by_manager: Mapping[str, Judgements], foreign: set[str]) -> int:
    """Returns how many package versions were judged differently. Managers may resolve to different versions."""
    differences = 0
    packages = sorted({package for judgements in by_manager.values() for package in judgements})
    for package in packages:
        opinions = defaultdict(list)
        for manager, judgements in by_manager.items():
            if package in judgements:
                opinions[judgements[package]].append(manager)
        if absent := [manager for manager, judgements in by_manager.items() if package not in judgements]:
            print(f"  {package} is not reported for {', '.join(absent)}")
        excused = {Judgement(None, "skipped")} if package in foreign else set()
        if len(opinions.keys() - excused) > 1:
            differences += 1
            print(f"  {package} DIFFERS")
            for judgement, managers in opinions.items():
                print(f"      {judgement.verdict}, {judgement.licence}: {', '.join(managers)}")
    print(f"  {differences} of {len(packages)} package versions differ in licence or verdict")
    return differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    default = f"{tempfile.gettempdir()}/licencegate-managers"
    parser.add_argument("dir", nargs="?", type=outside_checkout, default=default)
    root = parser.parse_args().dir
    root.mkdir(parents=True, exist_ok=True)
    policy = root / "every-scope.toml"
    policy.write_text('scopes = ["runtime", "test", "dev"]\n')
    problems = 0
    for ecosystem, installers in INSTALLERS.items():
        print(ecosystem)
        by_manager, scopes = {}, {}
        for manager, install in installers.items():
            try:
                install_once(root / manager, install)
                by_manager[manager], scopes[manager] = judge(root / manager, policy)
            except CommandFailed as error:
                print(f"  {manager}: {error}", flush=True)
                problems += 1
                continue
            verdicts = Counter(judgement.verdict for judgement in by_manager[manager].values())
            print(f"  {manager}: " + ", ".join(f"{n} {verdict}" for verdict, n in sorted(verdicts.items())), flush=True)
        print_scopes(scopes)
        problems += print_differences(by_manager, for_other_platforms(root / "npm"))
    sys.exit(1 if problems else 0)


if __name__ == "__main__":
    main()
