"""One real npm app and one real Python app, and how each package manager installs them."""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.shell import environment, run
from benchmarks.toolbox import tool

NPM_APP = {
    "name": "app",
    "version": "1.0.0",
    "private": True,
    "dependencies": {
        "@aws-cdk/cloud-assembly-schema": "55.7.0",  # bundles its dependencies
        "esbuild": "0.28.2",  # has a package for each platform
        "express": "5.3.0",
        "jszip": "3.10.2",
        "node-forge": "1.4.5",
        "pino": "10.4.0",
        "validation": "npm:zod@4.6.7",
    },
    "devDependencies": {"eslint": "9.9.1"},
}
PYTHON_RUNTIME = ["celery==5.5.3", "fastapi==0.115.12", "httpx==0.28.1", "paramiko==3.5.1", "pillow==11.2.1"]
PYTHON_DEV = ["pytest==8.3.5", "pytest-cov==6.1.1"]

QUIET = {
    "DO_NOT_TRACK": "1",
    "npm_config_update_notifier": "false",
    "pnpm_config_update_notifier": "false",
    "PDM_CHECK_UPDATE": "false",
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "POETRY_KEYRING_ENABLED": "false",
    "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
}


def _run(folder: Path, *command: str | Path) -> None:
    run(*command, cwd=folder, env=environment(QUIET))


def _install_npm_app(manager: str, options: list[str], settings: dict[str, str], folder: Path) -> None:
    """Yarn reads no .npmrc in one generation and has a host of its own in both, so it is given npm's registry."""
    registry = run("npm", "config", "get", "registry").strip()
    (folder / "package.json").write_text(json.dumps(NPM_APP, indent=2) + "\n")
    for name, text in settings.items():
        (folder / name).write_text(text.format(registry=registry))
    _run(folder, tool(manager), "install", *options)


def _write_pyproject(folder: Path, tool_table: str = "") -> None:
    (folder / "pyproject.toml").write_text(
        '[project]\nname = "app"\nversion = "1.0.0"\nrequires-python = ">=3.11"\n'
        f"dependencies = {json.dumps(PYTHON_RUNTIME)}\n\n"
        f"[dependency-groups]\ndev = {json.dumps(PYTHON_DEV)}\n{tool_table}"
    )


def _uv(folder: Path) -> None:
    _write_pyproject(folder)
    _run(folder, tool("uv"), "sync", "--python", sys.executable)


def _poetry(folder: Path) -> None:
    _write_pyproject(folder, "\n[tool.poetry]\npackage-mode = false\n")
    _run(folder, tool("poetry"), "install")


def _pdm(folder: Path) -> None:
    _write_pyproject(folder, "\n[tool.pdm]\ndistribution = false\n")
    _run(folder, tool("pdm"), "install")


def _pipenv(folder: Path) -> None:
    def table(pins: list[str]) -> str:
        return "".join('{} = "=={}"\n'.format(*pin.split("==")) for pin in pins)

    (folder / "Pipfile").write_text(f"[packages]\n{table(PYTHON_RUNTIME)}\n[dev-packages]\n{table(PYTHON_DEV)}")
    _run(folder, tool("pipenv"), "install", "--dev")


def _pip(folder: Path) -> None:
    (folder / "requirements.txt").write_text("\n".join([*PYTHON_RUNTIME, ""]))
    (folder / "requirements-dev.txt").write_text("\n".join(["-r requirements.txt", *PYTHON_DEV, ""]))
    _run(folder, sys.executable, "-m", "venv", ".venv")
    _run(folder, folder / ".venv/bin/python", "-m", "pip", "install", "-r", "requirements-dev.txt")


NO_SCRIPTS = ["--ignore-scripts"]
GLOBAL_STORE = {"pnpm-workspace.yaml": "enableGlobalVirtualStore: true\n"}
YARN_CLASSIC = {".yarnrc": 'registry "{registry}"\ndisable-self-update-check true\n'}
YARN_PNP = {
    ".yarnrc.yml": "npmRegistryServer: {registry}\nnodeLinker: pnp\nenableScripts: false\nenableTelemetry: false\n"
}

INSTALLERS: dict[str, dict[str, Callable[[Path], None]]] = {
    "npm": {
        "npm": partial(_install_npm_app, "npm", [*NO_SCRIPTS, "--no-audit", "--no-fund"], {}),
        "pnpm": partial(_install_npm_app, "pnpm", NO_SCRIPTS, {}),
        "pnpm-global-store": partial(_install_npm_app, "pnpm", NO_SCRIPTS, GLOBAL_STORE),
        "yarn-classic": partial(_install_npm_app, "yarn-classic", NO_SCRIPTS, YARN_CLASSIC),
        "yarn-pnp": partial(_install_npm_app, "yarn-berry", ["--no-immutable"], YARN_PNP),
        "bun": partial(_install_npm_app, "bun", NO_SCRIPTS, {}),
    },
    "python": {"uv": _uv, "poetry": _poetry, "pdm": _pdm, "pipenv": _pipenv, "pip": _pip},
}
