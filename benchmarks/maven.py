"""Times licencegate beside Trivy on real Maven builds. It needs `mvn`, and the network the first time."""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from benchmarks.gate import cold_and_warm
from benchmarks.measure import Contender, Run, in_turns, print_results
from benchmarks.shell import CHECKOUT, outside_checkout, run
from benchmarks.toolbox import tool

BUILDS = {"quarkus": 355, "spring-boot": 184}
"""Each of the tests' real builds that is timed, with the number of its packages."""
RESOLVE = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:resolve"


def trivy(project: Path, at_least: int, variables: dict[str, str]) -> Contender:
    def count(done: Run) -> int:
        results = json.loads(done.stdout)["Results"]
        return len({found["PkgName"] for result in results for found in result.get("Licenses", [])})

    offline = ("--offline-scan", "--skip-db-update", "--skip-version-check", "--disable-telemetry")
    command = [tool("trivy"), "fs", "--scanners", "license", "--format", "json", "--quiet", *offline, "."]
    return Contender(command, count, at_least, project, variables)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=outside_checkout, default=f"{tempfile.gettempdir()}/licencegate-maven"
    )
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    home = options.folder / "home"
    for name, size in BUILDS.items():
        project = Path(
            shutil.copytree(CHECKOUT / "tests/fixtures/maven" / name, options.folder / name, dirs_exist_ok=True)
        )
        run("mvn", "--batch-mode", f"-Dmaven.repo.local={home}/.m2/repository", RESOLVE, cwd=project)
        with tempfile.TemporaryDirectory() as cache:
            variables = {"HOME": str(home), "XDG_CACHE_HOME": cache, "MAVEN_OPTS": ""}
            contenders = cold_and_warm(project, size, variables) | {"trivy": trivy(project, size // 2, variables)}
            print_results(name, in_turns(contenders, options.rounds))


if __name__ == "__main__":
    main()
