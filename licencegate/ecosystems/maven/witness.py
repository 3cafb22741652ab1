"""Beside an SBOM: the POM that it must be up to date with, and the local repository as evidence."""

from collections.abc import Collection, Sequence
from functools import cached_property
from urllib.parse import parse_qsl

from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven import gradle, pom, versions
from licencegate.ecosystems.maven.linking import scope_of
from licencegate.ecosystems.maven.packages import Packages
from licencegate.ecosystems.maven.pom import Coordinates, Dependency
from licencegate.ecosystems.maven.reactor import Reactor
from licencegate.ecosystems.maven.resolver import resolve
from licencegate.ecosystems.witness import Witness
from licencegate.licences.dossier import Declaration, Dossier


class MavenWitness(Witness):
    lists_are_choices = True

    def __init__(self, site: Site) -> None:
        self._site = site

    @cached_property
    def _packages(self) -> Packages:
        return Packages(self._site)

    def project(self) -> tuple[Collection[str], Sequence[Entry]]:
        site = self._site
        listing = site.tree.listing(site.folder)
        folders, entries = [], []
        if any(map(listing.file, gradle.SETTINGS)):
            folders += gradle.projects(site)
        if any(map(listing.file, (gradle.FILE, *gradle.SCRIPTS))):
            folders.append(site.folder)
        for module in Reactor(site, self._packages.models).modules if listing.file(pom.FILE) else ():
            folders.append(module.folder or "")
            for node in resolve(self._packages.models, module).children:
                name, version = node.dependency.coordinates.name, node.dependency.version
                is_module = node.model and node.model.folder is not None
                if scope_of(node) == "runtime" and not is_module and "${" not in name:
                    # A range may have given another version when the SBOM was written.
                    written = (one.version for one in module.dependencies if one[:2] == node.dependency[:2])
                    is_sure = not node.fault and not any(map(versions.is_range, written))
                    entries.append(Entry(name, version if is_sure else None, module.pom.source))
        return folders, entries

    def evidence(self, name: str, version: str | None, purl: str, stated: Sequence[Declaration]) -> list[Dossier]:
        wanted = Coordinates.of(name, version)
        qualifiers = dict(parse_qsl(purl.partition("?")[2].partition("#")[0]))
        file = Dependency(*wanted, qualifiers.get("type", "jar"), qualifiers.get("classifier", ""))
        return self._packages.dossiers(file, stated)
