"""Has the real package managers write tests/fixtures/conformance, from invented packages served on loopback.

Usage: python -m scripts.regenerate_fixtures [FIXTURE...]

It needs `npm` and `go`. The other managers are installed outside the checkout on first use.
"""

import argparse
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from benchmarks.shell import CommandFailed
from scripts.fixtures import go, npm, python
from scripts.fixtures.project import Project
from tests.support.conformance import go as go_packages
from tests.support.conformance import npm as npm_packages
from tests.support.conformance import python as python_packages
from tests.support.conformance.scenario import FIXTURES
from tests.support.registries.go import GoProxy
from tests.support.registries.npm import NpmRegistry
from tests.support.registries.python import PythonIndex
from tests.support.registries.server import Registry

# Poetry and Pipenv hash the index's address into the lockfile, so a changing port would change the fixtures.
PORT = 24873

Writers = Mapping[str, Callable[[Project], None]]

ECOSYSTEMS: tuple[tuple[type[Registry], Callable[[Any], None], Writers], ...] = (
    (NpmRegistry, npm_packages.publish, npm.WRITERS),
    (PythonIndex, python_packages.publish, python.WRITERS),
    (GoProxy, go_packages.publish, go.WRITERS),
)


def regenerate(name: str) -> None:
    registry_type, publish, writers = next(ecosystem for ecosystem in ECOSYSTEMS if name in ecosystem[2])
    with registry_type(port=PORT) as registry, tempfile.TemporaryDirectory() as scratch:
        publish(registry)
        project = Project(Path(scratch).resolve(), registry.url)
        writers[name](project)
        project.store(FIXTURES / name)


def main() -> None:
    known = [name for _, _, writers in ECOSYSTEMS for name in writers]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("fixtures", nargs="*", metavar="FIXTURE", help=f"default: {', '.join(known)}")
    names = parser.parse_args().fixtures or known
    if unknown := set(names) - set(known):
        parser.error(f"no such fixture: {', '.join(sorted(unknown))}")
    failed = []
    for name in names:
        try:
            regenerate(name)
            print(f"wrote {name}")
        except CommandFailed as error:
            print(f"failed {name}: {error}")
            failed.append(name)
    if failed:
        raise SystemExit(f"not regenerated: {', '.join(failed)}")


if __name__ == "__main__":
    main()
