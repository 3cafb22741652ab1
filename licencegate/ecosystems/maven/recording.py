"""What `licences.lock` keeps of a POM: enough to resolve a build with no local repository. One fact is one line."""

from collections.abc import Iterator, Mapping

from licencegate.ecosystems.maven.pom import Coordinates, Dependency, Pom, Profile, Section
from licencegate.errors import GateError
from licencegate.evidence.records import CITED, FILE, Record, Records

ECOSYSTEM = "maven"
_FILE = "file "
_FIELDS = len(Dependency._fields) - 1


def lines_for(file: str, pom: Pom | None) -> tuple[str, ...]:
    """The `requires` of the record of one of a release's files."""
    if pom is None:
        return (_FILE + file,)
    lines = [_FILE + file, *_pairs("field", {key: value for key, value in pom.fields.items() if key[:7] == "parent."})]
    lines += (*_pairs("relocation", pom.relocation), *_section(pom.section))
    for profile in pom.profiles:
        if section := list(_section(profile.section)):
            lines += (f"profile {profile.id}", *_pairs("activation", profile.activation), *section)
    return tuple(lines)


def _pairs(kind: str, values: Mapping[str, str]) -> Iterator[str]:
    return (f"{kind} {key}={value}" for key, value in values.items())


def _section(section: Section) -> Iterator[str]:
    yield from _pairs("property", section.properties)
    for kind, entries in (("needs", section.dependencies), ("manages", section.managed)):
        yield from (" !".join((f"{kind} {':'.join(one[:-1]).rstrip(':')}", *one.exclusions)) for one in entries)


def file_of(record: Record) -> str:
    return record.requires[0].removeprefix(_FILE) if record.requires else ""


def records_of(records: Records, wanted: Coordinates) -> list[Record]:
    """One for each of its files."""
    return records.all_of(ECOSYSTEM, wanted.name, wanted.version)


def recorded_versions(records: Records, wanted: Coordinates) -> set[str]:
    return {record.version for record in records if (record.ecosystem, record.name) == (ECOSYSTEM, wanted.name)}


def recorded_pom(records: Records, wanted: Coordinates) -> Pom | None:
    """The record of the POM itself has it as written. That of a jar has only what the jar needs."""
    record = max(records_of(records, wanted), key=lambda one: file_of(one).endswith(".pom"), default=None)
    if record is None:
        return None
    groups: list[dict[str, list[str]]] = [{}]
    for kind, _, rest in (line.partition(" ") for line in record.requires):
        if kind == "profile":
            groups.append({})
        groups[-1].setdefault(kind, []).append(rest)
    own, *profiles = groups
    fields = _read_pairs(own, "field")
    fields |= {"parent": ""} if fields else {}
    return Pom(
        f"{CITED}{wanted}",
        fields | dict(zip(("groupId", "artifactId", "version"), wanted, strict=True)),
        _read_section(own),
        tuple(Profile(one["profile"][0], _read_pairs(one, "activation"), _read_section(one)) for one in profiles),
        _read_pairs(own, "relocation"),
    )


def _read_pairs(lines: dict[str, list[str]], kind: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in lines.get(kind, ()))


def _read_section(lines: dict[str, list[str]]) -> Section:
    needs, manages = (tuple(map(_read_dependency, lines.get(kind, ()))) for kind in ("needs", "manages"))
    return Section(_read_pairs(lines, "property"), needs, manages)


def _read_dependency(line: str) -> Dependency:
    written, *exclusions = line.split(" !")
    parts = written.split(":", _FIELDS - 1)
    if not all(parts[:2]) or ":" not in written:
        raise GateError(f"{FILE} has a Maven dependency with no group or no artifact: {line[:80]}")
    return Dependency._make((*parts, *[""] * (_FIELDS - len(parts)), tuple(exclusions)))
