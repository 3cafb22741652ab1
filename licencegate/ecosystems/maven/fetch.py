"""Recording a build's POMs and jars. Each POM that arrives can show more to fetch, so this takes several rounds."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from urllib.parse import quote

from licencegate.ecosystems.agreement import NamedRegistry, agreed, disagreement, plain
from licencegate.ecosystems.fetcher import Fetcher
from licencegate.ecosystems.graph import Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.maven import registries, versions
from licencegate.ecosystems.maven.builds import Builds
from licencegate.ecosystems.maven.packages import Packages
from licencegate.ecosystems.maven.pom import Coordinates, read_pom
from licencegate.ecosystems.maven.reactor import Reactor
from licencegate.ecosystems.maven.recording import ECOSYSTEM, POM, VERSIONS, Download, lines_of
from licencegate.ecosystems.maven.store import ArtifactStore, file_name, folder_of, is_safe, pom_of, versions_in
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.records import Record, Records
from licencegate.files.checksums import verified
from licencegate.files.disk import DiskTree
from licencegate.files.download import NotFound
from licencegate.files.tree import Place
from licencegate.licences.dossier import Dossier

Repositories = dict[str, list[NamedRegistry]]
_OF_GRADLE: Repositories = {"": [NamedRegistry(None, "Gradle's build scripts, which are not run")]}


class _Remote(ArtifactStore):
    """It has nothing but what it downloads, and does that when it is asked for a file."""

    def __init__(self, site: Site, get: Callable[[Coordinates, str], list[Place]]) -> None:
        super().__init__(replace(site, records=Records()))
        self._get = get

    def copies(self, wanted: Coordinates, name: str) -> list[Place]:
        return self._get(wanted, name) if is_safe(*wanted, name) else []


class MavenFetcher(Fetcher):
    def downloads(self, survey: Survey, items: Sequence[Item]) -> Sequence[Item]:
        """A package has an entry for each of its files, and a POM that is no package has one too."""
        found = []
        for download, is_gradle, is_spare in survey.downloads(items) if isinstance(survey, Builds) else ():
            version = download.wanted.version
            is_release = download.kind == VERSIONS or (is_safe(version) and not version.endswith("SNAPSHOT"))
            if is_safe(*download.wanted[:2]) and is_release:
                entry = Entry(download.name, version, "", index=(download, is_gradle, is_spare))
                found.append(Item(entry.name, version, "runtime", (), {"": entry}, {"": "runtime"}))
        return found

    def source(self, site: Site, item: Item) -> Hashable:
        """A POM that could be spared is asked for again if a later round needs it."""
        try:
            return str(self._repositories(site, item)), item.first.index[2]
        except GateError:
            return site.folder

    def can_wait(self, item: Item) -> bool:
        """A POM can show that another version of a jar is the one to fetch."""
        return not item.first.index[0].kind

    def fetch(self, site: Site, item: Item, scratch: str) -> list[Record]:
        download: Download = item.first.index[0]
        wanted, repositories = download.wanted.coordinates, self._repositories(site, item)
        record = Record(ECOSYSTEM, download.name, wanted.version, "", Dossier(), shipped={})
        if download.kind == VERSIONS:
            return [self._listed(site, repositories, record, wanted)]
        packages = self._packages(site, repositories)
        file = file_name(pom_of(wanted) if download.kind == POM else download.wanted)
        for place in packages.store.copies(wanted, file):
            record = record._replace(checksum=verified(place.path, item.checksums))
            if download.kind == POM:
                return [record._replace(requires=lines_of(read_pom(place.read() or b"", file)))]
            if dossiers := packages.dossiers(download.wanted):
                return [self._record(record._replace(dossier=dossiers[0]))]
        if item.first.index[2]:
            return []
        raise GateError(packages.why_missing(wanted) or "no repository has it")

    def _listed(self, site: Site, repositories: Repositories, record: Record, wanted: Coordinates) -> Record:
        """Maven joins the lists of all repositories."""
        lists = self._from_each(site, repositories, wanted._replace(version=""), "maven-metadata.xml")
        known = {version for place, _ in lists for version in versions_in(place)}
        found = tuple(versions.within(wanted.version, known))
        if not found:
            raise GateError("no repository lists such a version")
        return record._replace(checksum=f"sha256:{hashlib.sha256(repr(found).encode()).hexdigest()}", requires=found)

    def _packages(self, site: Site, repositories: Repositories) -> Packages:
        def get(wanted: Coordinates, name: str) -> list[Place]:
            found = self._from_each(site, repositories, wanted, name)
            if len({verified(place.path, ()) for place, _ in found}) > 1:
                raise disagreement(named for _, named in found)
            return [place for place, _ in found[:1]]

        return Packages(site, _Remote(site, get))

    def _repositories(self, site: Site, item: Item) -> Repositories:
        return _OF_GRADLE if item.first.index[1] else self._once(site.folder, lambda: self._of_the_build(site))

    def _of_the_build(self, site: Site) -> Repositories:
        """A parent POM can name further repositories, so it is downloaded from those that are known without it."""
        found: Repositories = {}
        for _ in range(2):
            packages = self._packages(site, found) if found else Packages(site, _Remote(site, lambda *_: []))
            settings, modules = packages.store.settings, Reactor(site, packages.models).modules
            users = (one for profile in packages.models.users_profiles for one in profile.section.repositories)
            named = [{**one, "url": settings.expand(one.get("url", "")), "setting": "settings.xml"} for one in users]
            named += ({**one, "setting": module.pom.source} for module in modules for one in module.repositories)
            found = registries.addresses(settings, named)
        return found

    def _from_each(
        self, site: Site, repositories: Repositories, wanted: Coordinates, name: str
    ) -> list[tuple[Place, NamedRegistry]]:
        """Every repository that a setting names is asked, and the default one only if none of those has the file."""
        every = [named for one in repositories.values() for named in one]
        if chosen := self._flags.choice(ECOSYSTEM, wanted.name, every):
            repositories = {"": [NamedRegistry(chosen, "--registry")]}
        addresses = {
            plain(address := agreed(one) or ""): NamedRegistry(address, one[0].setting) for one in repositories.values()
        }
        default = addresses.pop("", None)
        path = f"{folder_of(wanted)}/{name}"
        found = [(place, one) for one in addresses.values() if (place := self._file(site, one.address or "", path))]
        if default and not found:
            address = self._once(
                registries.CENTRAL, lambda: registries.default_address(site, ArtifactStore(site).settings)
            )
            found = [(place, default) for place in filter(None, [self._file(site, address, path)])]
        return found

    def _file(self, site: Site, repository: str, path: str) -> Place | None:
        """Many packages share a parent, so a download is kept for the whole run."""
        address = f"{repository.rstrip('/')}/{quote(path)}"
        folder = self._once(MavenFetcher, lambda: tempfile.mkdtemp(dir=os.path.dirname(site.downloads or "")))
        name = path.rpartition("/")[2]
        target = f"{folder}/{hashlib.sha256(address.encode()).hexdigest()[:32]}/{name}"
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with self._once(target, threading.Lock):
            if not os.path.exists(target):
                try:
                    self._get(site, address, f"{target}.part")
                except NotFound:
                    return None
                os.replace(f"{target}.part", target)
        return DiskTree("").at(target, name)
