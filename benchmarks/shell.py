"""Runs the set-up commands of the benchmarks and of the fixture script."""

import os
import shlex
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
LICENCEGATE = Path(sys.executable).with_name("licencegate")

# Left set, these would send an install, or the gate, to the caller's own environment.
ACTIVE_ENVIRONMENT = ("VIRTUAL_ENV", "CONDA_PREFIX", "UV_PROJECT_ENVIRONMENT")


class CommandFailed(Exception):
    pass


def environment(variables: Mapping[str, str] | None = None) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in ACTIVE_ENVIRONMENT}
    return inherited | dict(variables or {})


def run(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> str:
    """Returns the command's output. `env` is its whole environment."""
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words, cwd=cwd, env=env or environment(), stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
    except FileNotFoundError as error:
        raise CommandFailed(f"{words[0]} is not installed") from error
    if result.returncode:
        output = (result.stdout + result.stderr)[-2000:]
        raise CommandFailed(f"`{shlex.join(words)}` exited {result.returncode}:\n{output}")
    return result.stdout


def outside_checkout(argument: str) -> Path:
    """An argparse type for the folders that these scripts fill."""
    folder = Path(argument).resolve()
    if folder.is_relative_to(CHECKOUT):
        raise SystemExit(f"{folder} is inside the checkout, whose own gate would then judge it; choose another folder")
    return folder
