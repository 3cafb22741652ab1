"""Where published POMs and jars lie: Maven's local repository, Gradle's cache, and `licences.lock`."""

import re
from collections.abc import Iterator
from functools import cached_property

from licencegate import limits
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.maven import versions
from licencegate.ecosystems.maven.markup import load_xml, texts
from licencegate.ecosystems.maven.pom import Coordinates, Dependency, Pom, read_pom
from licencegate.ecosystems.maven.recording import recorded_pom, recorded_versions
from licencegate.ecosystems.maven.settings import Settings
from licencegate.files.tree import DiskTree, Place

_SAFE = re.compile(r"(?!\.)[\w.+~@ -]{1,200}")
"""A part of a coordinate that names one folder, and no other."""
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

    def jars(self, wanted: Coordinates) -> list[str]:
        folder = "/".join(wanted)
        names = (
            name for one in self.tree.listing(folder).folders for name in self.tree.listing(f"{folder}/{one}").files
        )
        return sorted(
            {name for name in names if not name.endswith((".pom", ".module", "-sources.jar", "-javadoc.jar"))}
        )

    def artifacts(self) -> Iterator[Coordinates]:
        for group in self.tree.listing().folders:
            for artifact in self.tree.listing(group).folders:
                yield from (
                    Coordinates(group, artifact, one) for one in self.tree.listing(f"{group}/{artifact}").folders
                )


class Store:
    def __init__(self, site: Site, *, gradle_first: bool = False) -> None:
        self._site = site
        self.settings = Settings(site)
        local, gradle = self.settings.local_repository, site.host.folder("GRADLE_USER_HOME", ".gradle")
        self.local = _Repository(local, site.inside(local) or "Maven's local repository")
        self.gradle = _GradleCache(f"{gradle}/caches/modules-2/files-2.1", site.inside(gradle) or "GRADLE_USER_HOME")
        self._all = [self.gradle, self.local] if gradle_first else [self.local, self.gradle]
        self.places = {self._all[0].label: None}
        """Those that were used."""
        if site.downloads:
            self._all.insert(0, _Repository(downloads_in(site), ""))
        self._poms: dict[str, Pom] = site.shared.setdefault(Store, {})

    def copies(self, wanted: Coordinates, name: str) -> list[Place]:
        """Those in the first place that has the file. Gradle keeps one for each repository that it came from."""
        for one in self._all if is_safe(*wanted, name) else ():
            if found := one.copies(wanted, name):
                self.places[one.label] = None
                return found
        return []

    def pom(self, wanted: Coordinates) -> Pom | None:
        found = self.pom_on_disk(wanted)
        return found or recorded_pom(self._site.records, wanted)

    def pom_on_disk(self, wanted: Coordinates) -> Pom | None:
        for place in self.copies(wanted, file_name(pom_of(wanted))):
            key = place.tree.describe(place.path)
            if key not in self._poms:
                self._poms[key] = read_pom(place.read() or b"", place.name)
            return self._poms[key]
        return None

    def versions(self, wanted: Coordinates) -> list[str]:
        """Those in the lists that Maven downloaded when it met a range, oldest first."""
        folder = folder_of(wanted._replace(version=""))
        found: set[str] = set()
        for one in self._all if is_safe(*wanted[:2]) else ():
            for name in one.tree.listing(folder).files:
                if re.fullmatch(r"maven-metadata.*\.xml", name):
                    top = load_xml(one.tree.read(f"{folder}/{name}") or b"", f"{folder}/{name}", "metadata").top
                    found.update(texts(top, "versioning", "versions"))
        return sorted(sorted(found or recorded_versions(self._site.records, wanted)), key=versions.order)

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


def downloads_in(site: Site) -> str:
    return f"{site.downloads}/maven"
