"""What `licences.lock` keeps for Maven: an entry for each jar, and for each POM what resolving needs of it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from licencegate.ecosystems.maven.pom import NO_SECRET, REFERENCE, Coordinates, Dependency, Pom, PomSection, Profile
from licencegate.errors import GateError
from licencegate.evidence.records import CITED, FILE, Record, Records

ECOSYSTEM = "maven"
POM, VERSIONS = "POM of ", "versions of "
_FIELDS = len(Dependency._fields) - 1
_KEPT_FIELDS = ("packaging", "parent", "parent.groupId", "parent.artifactId", "parent.version", "prerequisites.maven")
_OF_COORDINATES = re.compile(r"version|group|artifact|classifier|scope|platform|type", re.IGNORECASE)


class Download(NamedTuple):
    """One entry: a package's file, or with a `kind` what is needed only to resolve."""

    wanted: Dependency
    kind: str = ""

    @property
    def name(self) -> str:
        _, _, extension, classifier = self.wanted.slot
        is_usual = self.kind or (extension, classifier) == ("jar", "")
        return self.kind + self.wanted.coordinates.name + ("" if is_usual else f":{extension}:{classifier}".rstrip(":"))

    def record(self, records: Records) -> Record | None:
        return records.find(ECOSYSTEM, self.name, self.wanted.version, ())


def lines_of(pom: Pom) -> tuple[str, ...]:
    """One fact is one line."""
    sections = (pom.section, *(profile.section for profile in pom.profiles))
    written = [part for one in sections for entry in (*one.dependencies, *one.managed) for part in entry[:-1]]
    used = set(REFERENCE.findall(" ".join((*written, *pom.relocation.values()))))
    lines = [*_pairs("field", {key: pom.fields[key] for key in _KEPT_FIELDS if key in pom.fields})]
    lines += _pairs("relocation", {key: value for key, value in pom.relocation.items() if key != "message"})
    lines += _section(pom.section, used)
    has_default = any(one.activation.get("activeByDefault") == "true" for one in pom.profiles)
    for profile in pom.profiles:
        # Even a profile that adds nothing turns off the one that is active by default.
        if (section := list(_section(profile.section, used))) or (has_default and profile.activation):
            lines += (f"profile {profile.id}", *_pairs("activation", profile.activation), *section)
    return tuple(lines)


def _pairs(kind: str, values: Mapping[str, str]) -> Iterator[str]:
    return (f"{kind} {key}={value}" for key, value in values.items())


def _section(section: PomSection, used: set[str]) -> Iterator[str]:
    # A private POM can hold a password, so a property is kept only if it may be part of a coordinate.
    for name, value in section.properties.items():
        is_plain = NO_SECRET.fullmatch(value) and not value.isalpha()
        if (
            name in used
            or is_plain
            or REFERENCE.fullmatch(value)
            or (_OF_COORDINATES.search(name) and "/" not in value)
        ):
            yield f"property {name}={value}"
    for kind, entries in (("needs", section.dependencies), ("manages", section.managed)):
        yield from (" !".join((f"{kind} {':'.join(one[:-1]).rstrip(':')}", *one.exclusions)) for one in entries)


def recorded_pom(records: Records, wanted: Coordinates) -> Pom | None:
    record = Download(Dependency(*wanted), POM).record(records)
    if record is None:
        return None
    groups: list[dict[str, list[str]]] = [{}]
    for kind, _, rest in (line.partition(" ") for line in record.requires):
        if kind == "profile":
            groups.append({})
        groups[-1].setdefault(kind, []).append(rest)
    own, *profiles = groups
    return Pom(
        f"{CITED}{POM}{wanted}",
        _read_pairs(own, "field") | dict(zip(("groupId", "artifactId", "version"), wanted, strict=True)),
        _read_section(own),
        tuple(Profile(one["profile"][0], _read_pairs(one, "activation"), _read_section(one)) for one in profiles),
        _read_pairs(own, "relocation"),
        is_recorded=True,
    )


def _read_pairs(lines: dict[str, list[str]], kind: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in lines.get(kind, ()))


def _read_section(lines: dict[str, list[str]]) -> PomSection:
    needs, manages = (tuple(map(_read_dependency, lines.get(kind, ()))) for kind in ("needs", "manages"))
    return PomSection(_read_pairs(lines, "property"), needs, manages)


def _read_dependency(line: str) -> Dependency:
    written, *exclusions = line.split(" !")
    if ":" not in written:
        raise GateError(f"{FILE} has a Maven dependency that is not group:artifact: {line[:80]}")
    parts = written.split(":", _FIELDS - 1)
    return Dependency._make((*parts, *[""] * (_FIELDS - len(parts)), tuple(exclusions)))
