"""Where published POMs and jars lie: Maven's local repository, Gradle's cache, and `licences.lock`."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from licencegate import limits
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.markup import load_xml, texts
from licencegate.ecosystems.maven.pom import Coordinates, Dependency, Pom, read_pom
from licencegate.ecosystems.maven.recording import POM, VERSIONS, Download, recorded_pom
from licencegate.ecosystems.maven.settings import Settings
from licencegate.files.disk import DiskTree
from licencegate.files.tree import Place

_SAFE = re.compile(r"(?!\.)[\w.+~@ -]{1,200}")
"""A part of a coordinate that names one folder, and no other."""
_LIST = re.compile(r"maven-metadata.*\.xml")
_TIMESTAMP = re.compile(r"-\d{8}\.\d{6}-\d+$")


def file_name(wanted: Dependency) -> str:
    _, artifact, extension, classifier = wanted.slot
    return f"{artifact}-{wanted.version}{classifier and '-'}{classifier}.{extension}"


def pom_of(wanted: Coordinates) -> Dependency:
    return Dependency(*wanted, type="pom")


def folder_of(wanted: Coordinates) -> str:
    """In a Maven repository. With no version, it is the folder of all versions."""
    version = _TIMESTAMP.sub("-SNAPSHOT", wanted.version)
    return "/".join(filter(None, (*wanted.group.split("."), wanted.artifact, version)))


def versions_in(metadata: Place) -> list[str]:
    return texts(load_xml(metadata.read() or b"", metadata.name, "metadata").top, "versioning", "versions")


def is_safe(*parts: str) -> bool:
    return all(map(_SAFE.fullmatch, parts))


class _Repository:
    def __init__(self, root: str, label: str) -> None:
        self.tree = DiskTree(root)
        self.label = label

    def copies(self, wanted: Coordinates, name: str) -> list[Place]:
        folder = folder_of(wanted)
        return [self.tree.at(f"{folder}/{name}")] if name in self.tree.listing(folder).files else []

    def artifacts(self) -> Iterator[Coordinates]:
        """Every release in it."""
        pending = [""]
        while pending:
            folder = pending.pop()
            *group, artifact = folder.split("/")
            listing = self.tree.listing(folder) if len(group) < limits.NESTING else ([], [], ())
            for name in listing[1]:
                # No group's name begins with a digit, which saves a listing for each release.
                if group and re.match(r"[rv]?\d", name):
                    yield Coordinates(".".join(group), artifact, name)
                elif name not in listing[2]:
                    pending.append(f"{folder}/{name}".lstrip("/"))


class _GradleCache(_Repository):
    """Each file lies in a folder that is named after its checksum."""

    def copies(self, wanted: Coordinates, name: str) -> list[Place]:
        folder = "/".join(wanted)
        below = (f"{folder}/{checksum}" for checksum in self.tree.listing(folder).folders)
        return [
            self.tree.at(f"{one}/{name}", f"{folder}/{name}") for one in below if name in self.tree.listing(one).files
        ]

    def files(self, wanted: Coordinates) -> list[Dependency]:
        """What Gradle has downloaded of a release, besides its metadata, sources and docs."""
        folder = self.tree.at("/".join(wanted))
        checksums = folder.listing().folders if is_safe(*wanted) else ()
        names = sorted({name for one in checksums for name in (folder / one).listing().files})
        shape = re.compile(re.escape(f"{wanted.artifact}-{wanted.version}") + r"(?:-(.+))?\.(\w+)")
        found = (Dependency(*wanted, one[2], one[1] or "") for one in map(shape.fullmatch, names) if one)
        return [
            one for one in found if one.type not in ("pom", "module") and one.classifier not in ("sources", "javadoc")
        ]

    def artifacts(self) -> Iterator[Coordinates]:
        for group in self.tree.listing().folders:
            for artifact in self.tree.listing(group).folders:
                yield from (
                    Coordinates(group, artifact, one) for one in self.tree.listing(f"{group}/{artifact}").folders
                )


class ArtifactStore:
    def __init__(self, site: Site, *, gradle_first: bool = False) -> None:
        self._site = site
        self.settings = Settings(site)
        local, gradle = self.settings.local_repository, site.host.folder("GRADLE_USER_HOME", ".gradle")
        self.local = _Repository(local, site.inside(local) or "Maven's local repository")
        self.gradle = _GradleCache(f"{gradle}/caches/modules-2/files-2.1", site.inside(gradle) or "GRADLE_USER_HOME")
        self._all = [self.gradle, self.local] if gradle_first else [self.local, self.gradle]
        self.places = {self._all[0].label: None}
        """Those that were used."""
        self.asked: dict[Download, bool] = {}
        """Each POM and list of versions that was looked for, and whether it is on disk."""
        self._poms: dict[str, Pom] = site.shared.setdefault(ArtifactStore, {})

    def copies(self, wanted: Coordinates, name: str) -> list[Place]:
        """Those in the first place that has the file. Gradle keeps one for each repository that it came from."""
        for one in self._all if is_safe(*wanted, name) else ():
            if found := one.copies(wanted, name):
                self.places[one.label] = None
                return found
        return []

    def pom(self, wanted: Coordinates) -> Pom | None:
        copies = self.copies(wanted, file_name(pom_of(wanted)))
        self.asked[Download(Dependency(*wanted), POM)] = bool(copies)
        if not copies:
            return recorded_pom(self._site.records, wanted)
        key = copies[0].tree.describe(copies[0].path)
        if key not in self._poms:
            self._poms[key] = read_pom(copies[0].read() or b"", copies[0].name)
        return self._poms[key]

    def versions(self, wanted: Coordinates) -> Collection[str]:
        """Those in the lists that Maven downloaded when it met a range."""
        folder = self.local.tree.at(folder_of(wanted._replace(version="")))
        names = folder.listing().files if is_safe(*wanted[:2]) else ()
        found = {one for name in names if _LIST.fullmatch(name) for one in versions_in(folder / name)}
        download = Download(Dependency(*wanted), VERSIONS)
        self.asked[download] = bool(versions.within(wanted.version, found))
        record = None if self.asked[download] else download.record(self._site.records)
        return record.requires if record else found

    def named(self, file: str) -> list[Coordinates]:
        """The releases that a jar of this name can be a copy of."""
        stems = (file[: found.start()] for found in re.finditer(r"-|\.\w+$", file))
        return [one for stem in stems for one in self._by_stem.get(stem, ())]

    @cached_property
    def _by_stem(self) -> dict[str, list[Coordinates]]:
        found: dict[str, list[Coordinates]] = {}
        for one in sorted({one for repository in self._all for one in repository.artifacts()}):
            found.setdefault(f"{one.artifact}-{one.version}", []).append(one)
        return found
