"""One POM as it is written, before inheritance and properties."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from licencegate.ecosystems.maven.markup import below, load_xml, texts, values

FILE = "pom.xml"
REFERENCE = re.compile(r"\$\{([^${}]+)\}")
NO_SECRET = re.compile(r"\d{1,8}(?:\.\d{1,8}){0,5}(?:[.-][A-Za-z]{1,10}\d{0,4}){0,2}|-SNAPSHOT|[a-z]{0,7}")
"""The values of properties that are plainly a version or a short word."""

_TYPES = {
    "test-jar": ("jar", "tests"),
    "ejb-client": ("jar", "client"),
    "java-source": ("jar", "sources"),
    "javadoc": ("jar", "javadoc"),
    **dict.fromkeys(("ejb", "maven-plugin", "bundle"), ("jar", "")),
}
"""The types that are not a file's extension, each with that and its classifier."""
_NESTED_FIELDS = ("parent", "prerequisites", "organization", "scm")


class Coordinates(NamedTuple):
    group: str
    artifact: str
    version: str

    @classmethod
    def of(cls, name: str, version: str | None) -> "Coordinates":
        group, _, artifact = name.rpartition(":")
        return cls(group, artifact, version or "")

    @property
    def name(self) -> str:
        return f"{self.group}:{self.artifact}" if self.group else self.artifact

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str = ""
    type: str = "jar"
    classifier: str = ""
    scope: str = ""
    optional: str = ""
    system_path: str = ""
    exclusions: tuple[str, ...] = ()
    """Each as `group:artifact`."""

    @property
    def coordinates(self) -> Coordinates:
        return Coordinates(*self[:3])

    @property
    def key(self) -> tuple[str, str, str, str]:
        """Equal for two entries of a POM of which one overrides or manages the other."""
        return self.group, self.artifact, self.type, self.classifier

    @property
    def slot(self) -> tuple[str, str, str, str]:
        """The group, artifact, extension and classifier. A class path has one version of each."""
        extension, classifier = _TYPES.get(self.type) or (self.type, "")
        return self.group, self.artifact, extension, self.classifier or classifier

    @property
    def is_passed_on(self) -> bool:
        """Whether whoever depends on its package gets it too."""
        return self.scope not in ("test", "provided") and self.optional.lower() != "true"


class PomSection(NamedTuple):
    """What both a POM and each of its profiles can hold."""

    properties: Mapping[str, str] = {}
    dependencies: tuple[Dependency, ...] = ()
    managed: tuple[Dependency, ...] = ()
    modules: tuple[str, ...] = ()
    repositories: tuple[Mapping[str, str], ...] = ()


class Profile(NamedTuple):
    id: str
    activation: Mapping[str, str]
    """Such as "jdk", "os.family" and "property.name"."""
    section: PomSection


class Pom(NamedTuple):
    source: str
    fields: Mapping[str, str]
    """Its plain values, by the names that `${project.NAME}` gives them."""
    section: PomSection
    profiles: tuple[Profile, ...] = ()
    relocation: Mapping[str, str] = {}
    licences: tuple[Mapping[str, str], ...] = ()
    header: str = ""
    is_recorded: bool = False
    """It is from `licences.lock`, which keeps only what resolving needs."""

    @property
    def parent(self) -> Coordinates | None:
        parts = (self.fields.get(f"parent.{key}", "") for key in ("groupId", "artifactId", "version"))
        return Coordinates(*parts) if "parent" in self.fields else None

    @property
    def coordinates(self) -> Coordinates:
        own, parent = self.fields, self.parent or Coordinates("", "", "")
        group, version = own.get("groupId") or parent.group, own.get("version") or parent.version
        return Coordinates(group, own.get("artifactId", ""), version)


def read_pom(content: bytes, source: str) -> Pom:
    top, header = load_xml(content, source, "project")
    return Pom(
        source,
        _flat(top, _NESTED_FIELDS),
        _section(top),
        read_profiles(top),
        {child.tag: (child.text or "").strip() for child in below(top, "distributionManagement", "relocation")},
        tuple(map(values, below(top, "licenses"))),
        header,
    )


def read_profiles(top: Element) -> tuple[Profile, ...]:
    return tuple(
        Profile(
            values(one).get("id", "default"), _flat(one.find("activation"), ("os", "property", "file")), _section(one)
        )
        for one in below(top, "profiles")
    )


def _flat(element: Element | None, nested: tuple[str, ...]) -> dict[str, str]:
    found = values(element)
    for tag in nested:
        if element is not None and tag in found:
            found |= {f"{tag}.{name}": value for name, value in values(element.find(tag)).items()}
    return found


def _section(holder: Element) -> PomSection:
    return PomSection(
        values(holder.find("properties")),
        tuple(map(_dependency, below(holder, "dependencies"))),
        tuple(map(_dependency, below(holder, "dependencyManagement", "dependencies"))),
        tuple(texts(holder, "modules") + texts(holder, "subprojects")),
        tuple(_flat(one, ("releases",)) for one in below(holder, "repositories")),
    )


def _dependency(element: Element) -> Dependency:
    found = values(element)
    get = found.get
    excluded = map(values, below(element, "exclusions")) if "exclusions" in found else ()
    return Dependency(
        *(get("groupId", ""), get("artifactId", ""), get("version", ""), get("type") or "jar", get("classifier", "")),
        get("scope", ""),
        get("optional", ""),
        get("systemPath", ""),
        tuple(f"{one.get('groupId', '')}:{one.get('artifactId', '')}" for one in excluded),
    )
