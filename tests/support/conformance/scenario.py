"""What each ecosystem's conformance project is described with."""

from pathlib import Path
from typing import NamedTuple

FIXTURES = Path(__file__).parents[2] / "fixtures" / "conformance"

ALIAS = "alias"
TWO_VERSIONS = "two-versions"
DEV_ONLY = "dev-only"
WORKSPACE_MEMBER = "workspace-member"
ANOTHER_PLATFORM = "another-platform"
CYCLE = "cycle"
PLAIN = "plain"
SCENARIOS = (PLAIN, ALIAS, TWO_VERSIONS, DEV_ONLY, WORKSPACE_MEMBER, ANOTHER_PLATFORM, CYCLE)


class Expected(NamedTuple):
    scenario: str
    name: str
    version: str
    scope: str = "runtime"
    via: tuple[str, ...] | None = None  # None where the contract allows more than one chain
