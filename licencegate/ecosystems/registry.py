"""The ecosystems that the gate reads. No other file outside their folders names one."""

from licencegate.ecosystems.cargo.plugin import Cargo
from licencegate.ecosystems.ecosystem import Ecosystem
from licencegate.ecosystems.go.plugin import Go
from licencegate.ecosystems.maven.plugin import Maven
from licencegate.ecosystems.npm.plugin import Npm
from licencegate.ecosystems.python.plugin import Python
from licencegate.ecosystems.sbom.plugin import Sbom
from licencegate.ecosystems.source.plugin import Source
from licencegate.ecosystems.system.plugin import System

_MANAGED = (Python(), Go(), Npm(), Cargo(), Maven())
ECOSYSTEMS: dict[str, Ecosystem] = {one.name: one for one in (Sbom(_MANAGED), *_MANAGED, Source(), System())}
"""A file that is given in place of a folder goes to the first that knows it, and Go would take UTF-16 for a program."""


def ecosystem_of(name: str) -> Ecosystem:
    """One that the gate does not read, as a package in an SBOM can have, compares names and versions exactly."""
    return ECOSYSTEMS.get(name) or Ecosystem()


def identify(purl_type: str, name: str) -> tuple[str, str]:
    """The ecosystem of a purl's type, and a package's name as that ecosystem spells it."""
    found = next((one for one in ECOSYSTEMS.values() if one.purl_type == purl_type), None)
    return (found.name, found.normalise(name)) if found else (purl_type, name)
