"""How to run each peer offline on the benchmark repository, and how to count what it covered."""

import json
import re
from pathlib import Path

from benchmarks.measure import Command, Contender, Run
from benchmarks.repository import MODULE_CACHE, SMALLEST, go_variables
from benchmarks.shell import run
from benchmarks.toolbox import path_with, tool


def trivy(repository: Path, scratch: Path) -> Contender:
    def count(run: Run) -> int:
        results = json.loads(run.stdout)["Results"]
        return len({(r["Target"], licence["PkgName"]) for r in results for licence in r.get("Licenses", [])})

    # Trivy looks for modules under GOPATH alone.
    (scratch / "gopath" / "pkg").mkdir(parents=True)
    (scratch / "gopath" / "pkg" / "mod").symlink_to(repository / MODULE_CACHE)
    command: Command = [
        *(tool("trivy"), "fs", "--scanners", "license", "--format", "json", "--quiet", "--include-dev-deps"),
        *("--offline-scan", "--skip-db-update", "--skip-version-check", "--disable-telemetry"),
        *("--cache-dir", scratch / "trivy", "--skip-dirs", MODULE_CACHE, "."),
    ]
    variables = go_variables(repository) | {"GOPATH": str(scratch / "gopath")}
    return Contender(command, count, SMALLEST["web"] + SMALLEST["server"], repository, variables)


def pylic(repository: Path, scratch: Path) -> Contender:
    # pylic reads only the environment that it runs in, so it is lent to the service's interpreter.
    own_packages = next(tool("pylic").parents[1].glob("lib/*/site-packages"))
    command: Command = [repository / "api/.venv/bin/python", tool("pylic"), "list"]
    variables = {"PYTHONPATH": str(own_packages)}
    return Contender(
        command, lambda run: len(re.findall(r"\(\d.*\): ", run.stdout)), SMALLEST["api"], scratch, variables
    )


def pip_licenses(repository: Path, scratch: Path) -> Contender:
    command: Command = [tool("pip-licenses"), "--python", repository / "api/.venv/bin/python", "--format=json"]
    return Contender(command, _json_length, SMALLEST["api"], scratch)


def licensee(repository: Path, scratch: Path) -> Contender:
    command: Command = [tool("licensee"), "--blueoak=bronze", "--ndjson"]
    variables = {"PATH": path_with("node")}
    return Contender(command, lambda run: run.stdout.count("\n"), SMALLEST["web"], repository / "web", variables)


def license_checker(repository: Path, scratch: Path) -> Contender:
    command: Command = [tool("license-checker"), "--json"]
    return Contender(command, _json_length, SMALLEST["web"], repository / "web", {"PATH": path_with("node")})


def go_licenses(repository: Path, scratch: Path) -> Contender:
    def count(run: Run) -> int:
        return len(set(re.findall(r"found for library '?([^\s']+)", run.stderr)))

    # `report` would look every module's address up online. Allowing one rare licence makes `check` name each library.
    command: Command = [tool("go-licenses"), "check", "--include_tests", "--allowed_licenses=Beerware", "./..."]
    variables = go_variables(repository) | {"GOROOT": run("go", "env", "GOROOT").strip()}
    return Contender(command, count, SMALLEST["server"], repository / "server", variables)


def _json_length(run: Run) -> int:
    return len(json.loads(run.stdout))


# The folder that they cover: their names in the toolbox.
PEERS = {
    ".": {"trivy": trivy},
    "api": {"pylic": pylic, "pip-licenses": pip_licenses},
    "web": {"licensee": licensee, "license-checker": license_checker},
    "server": {"go-licenses": go_licenses},
}
