"""Runs the real `licencegate` command for the benchmarks."""

import json
from collections.abc import Mapping
from pathlib import Path

from benchmarks.measure import Command, Contender, Run
from benchmarks.shell import LICENCEGATE

COLD = "licencegate --no-cache"
WARM = "licencegate, warm"
CHANGED = "licencegate, after a change"


def packages_in(run: Run) -> int:
    return sum(len(component["packages"]) for component in json.loads(run.stdout)["components"])


def cold_and_warm(
    folder: Path, at_least: int, variables: Mapping[str, str], gate: Path = LICENCEGATE
) -> dict[str, Contender]:
    """`variables` must hold a throwaway XDG_CACHE_HOME. The report is JSON, so that its packages can be counted."""
    check: Command = [gate, "check", folder, "--format", "json"]
    return {
        COLD: Contender([*check, "--no-cache"], packages_in, at_least, variables=variables),
        WARM: Contender(check, packages_in, at_least, variables=variables),
    }


def after_a_change(folder: Path, at_least: int, variables: Mapping[str, str]) -> Contender:
    """Each run first rewrites its own, empty policy, so the caches are warm and the last report is out of date."""
    cache = f"{variables['XDG_CACHE_HOME']}-changed"
    script = 'mkdir -p "$1" && : > "$1/policy.toml" && exec "$2" check "$3" --format json --policy "$1/policy.toml"'
    command: Command = ["/bin/sh", "-c", script, "sh", cache, LICENCEGATE, folder]
    return Contender(command, packages_in, at_least, variables={**variables, "XDG_CACHE_HOME": cache})
