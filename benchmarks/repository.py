"""Sets up the benchmark repository: a Python service, an npm app and a Go program, installed, in one git commit.

Usage: python -m benchmarks.repository DIR
"""

import argparse
import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.shell import CommandFailed, environment, outside_checkout, run
from benchmarks.toolbox import tool

INPUTS = Path(__file__).with_name("inputs")
MODULE_CACHE = ".gomodcache"
GO_TOOL = "golang.org/x/tools/cmd/stringer"

# The fewest packages that each part has; a tool that reports fewer has not done its job.
SMALLEST = {"api": 200, "web": 1200, "server": 150}


def pins(name: str) -> list[str]:
    return (INPUTS / f"{name}.txt").read_text().split()


def npm_pins(name: str) -> dict[str, str]:
    return dict(pin.rsplit("@", 1) for pin in pins(name))


def go_variables(repository: Path) -> dict[str, str]:
    return {"GOMODCACHE": str(repository / MODULE_CACHE), "GOFLAGS": "-modcacherw -buildvcs=false"}


def set_up_api(folder: Path) -> str:
    folder.mkdir()
    (folder / "pyproject.toml").write_text(
        '[project]\nname = "api"\nversion = "1.0.0"\nrequires-python = ">=3.11"\n'
        f"dependencies = {json.dumps(pins('api'), indent=4)}\n\n"
        f"[dependency-groups]\ndev = {json.dumps(pins('api-dev'), indent=4)}\n"
    )
    run(tool("uv"), "sync", "--python", sys.executable, cwd=folder)
    return f"api: {len(list(folder.glob('.venv/lib/*/site-packages/*.dist-info')))} distributions installed"


def set_up_web(folder: Path) -> str:
    folder.mkdir()
    manifest = {"name": "web", "private": True, "dependencies": npm_pins("web"), "devDependencies": npm_pins("web-dev")}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", cwd=folder)
    installed = json.loads((folder / "node_modules" / ".package-lock.json").read_text())["packages"]
    return f"web: {len(installed)} packages installed"


def set_up_server(folder: Path) -> str:
    shutil.copytree(INPUTS / "server", folder)
    requirements = "".join(f"require {pin.replace('@', ' ')}\n" for pin in pins("server"))
    (folder / "go.mod").write_text(f"module example.test/server\n\ngo 1.26\n\ntool {GO_TOOL}\n\n{requirements}")
    env = environment(go_variables(folder.parent))
    run("go", "mod", "tidy", cwd=folder, env=env)
    run("go", "mod", "download", cwd=folder, env=env)
    required = json.loads(run("go", "mod", "edit", "-json", cwd=folder, env=env))["Require"]
    return f"server: {len(required)} modules required"


def commit(repository: Path) -> None:
    (repository / ".gitignore").write_text(f".venv/\nnode_modules/\n{MODULE_CACHE}/\n")
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.test", "-c", "commit.gpgsign=false")
    run("git", "init", "--initial-branch=main", cwd=repository)
    run("git", "add", ".", cwd=repository)
    run("git", *identity, "commit", "-m", "Add the three components", cwd=repository)


def set_up(repository: Path) -> None:
    """Does nothing if the repository is already there."""
    if (repository / ".git").is_dir() and (repository / MODULE_CACHE).is_dir():
        return
    if repository.exists() and any(repository.iterdir()):
        raise SystemExit(f"{repository} holds something other than a whole benchmark repository; empty it first")
    repository.mkdir(parents=True, exist_ok=True)
    parts = {"api": set_up_api, "web": set_up_web, "server": set_up_server}
    with ThreadPoolExecutor() as pool:
        for summary in pool.map(lambda name: parts[name](repository / name), parts):
            print(summary, file=sys.stderr)
    commit(repository)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dir", type=outside_checkout)
    repository = parser.parse_args().dir
    try:
        set_up(repository)
    except CommandFailed as error:
        raise SystemExit(str(error)) from error
    print(f"GOMODCACHE={repository / MODULE_CACHE} licencegate check {repository}")


if __name__ == "__main__":
    main()
