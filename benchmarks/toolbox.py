"""Installs pinned package managers and peers on first use, each in a folder of its own outside the checkout."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.shell import run

FOLDER = Path(os.environ.get("LICENCEGATE_TOOLBOX") or Path(tempfile.gettempdir(), "licencegate-toolbox"))


class Tool(NamedTuple):
    source: str
    package: str
    version: str
    program: str
    constraints: tuple[str, ...] = ()


TOOLS = {
    "node": Tool("conda-forge", "nodejs", "24", "node"),
    "trivy": Tool("conda-forge", "trivy", "0.70.0", "trivy"),
    "skopeo": Tool("conda-forge", "skopeo", "1.22.0", "skopeo"),
    "syft": Tool("conda-forge", "syft", "1.44.0", "syft"),
    "go-licenses": Tool("conda-forge", "go-licenses", "2.0.1", "go-licenses"),
    "cargo-deny": Tool("conda-forge", "cargo-deny", "0.19.0", "cargo-deny"),
    "licensee": Tool("npm", "licensee", "12.0.2", "licensee"),
    "license-checker": Tool("npm", "license-checker-rseidelsohn", "5.0.1", "license-checker-rseidelsohn"),
    "npm-6": Tool("npm", "npm", "6.14.18", "npm"),
    "npm": Tool("npm", "npm", "11.19.1", "npm"),
    "pnpm-7": Tool("npm", "pnpm", "7.33.7", "pnpm"),
    "pnpm-8": Tool("npm", "pnpm", "8.15.9", "pnpm"),
    "pnpm": Tool("npm", "pnpm", "12.30.1", "pnpm"),
    "yarn-classic": Tool("npm", "yarn", "1.22.22", "yarn"),
    "yarn-berry": Tool("npm", "@yarnpkg/cli-dist", "4.19.0", "yarn"),
    "bun": Tool("npm", "bun", "1.5.0", "bun"),
    "uv": Tool("pypi", "uv", "0.13.15", "uv"),
    "poetry-1.8": Tool("pypi", "poetry", "1.8.5", "poetry"),
    "poetry": Tool("pypi", "poetry", "2.5.3", "poetry"),
    # PDM admits hishel 2, and then crashes on it.
    "pdm": Tool("pypi", "pdm", "2.29.4", "pdm", constraints=("hishel<2",)),
    "pipenv": Tool("pypi", "pipenv", "2026.14.2", "pipenv"),
    "pylic": Tool("pypi", "pylic", "5.0.1", "pylic"),
    # Version 6 refuses to install on older patch releases of Python 3.11.
    "pip-licenses": Tool("pypi", "pip-licenses", "5.5.5", "pip-licenses"),
}


def tool(name: str) -> Path:
    """Returns the path of the tool's program. Raises CommandFailed if it can't be had."""
    wanted = TOOLS[name]
    folder = FOLDER / f"{name}@{wanted.version}"
    complete = folder / ".complete"
    if not complete.exists():
        print(f"installing {wanted.package} {wanted.version} in {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        _install(wanted, folder)
        complete.touch()
    return folder / "bin" / wanted.program


def path_with(name: str) -> str:
    """A PATH on which the tool comes first."""
    return f"{tool(name).parent}{os.pathsep}{os.environ['PATH']}"


def _install(wanted: Tool, folder: Path) -> None:
    if wanted.source == "conda-forge":
        only_conda_forge = ("--override-channels", "-c", "conda-forge")
        run("micromamba", "create", "-y", "-p", folder, *only_conda_forge, f"{wanted.package}={wanted.version}")
    elif wanted.source == "npm":
        run("npm", "install", "--global", "--prefix", folder, f"{wanted.package}@{wanted.version}")
    else:
        run(sys.executable, "-m", "venv", folder)
        requirements = (f"{wanted.package}=={wanted.version}", *wanted.constraints)
        run(folder / "bin" / "python", "-m", "pip", "install", *requirements)
