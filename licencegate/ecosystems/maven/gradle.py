"""A Gradle component: one project's lockfile, with the chains that the cached POMs give."""

import re
from collections.abc import Iterator

from licencegate.ecosystems.graph import Edge, Entry, project_key
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.maven.packages import Packages
from licencegate.ecosystems.maven.pom import Coordinates, Dependency
from licencegate.ecosystems.maven.recording import Download
from licencegate.ecosystems.maven.settings import folders_above
from licencegate.ecosystems.maven.store import ArtifactStore
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.files.parsing import refuse_conflict, text_of
from licencegate.files.tree import join
from licencegate.licences.dossier import Dossier
from licencegate.model import Scope

FILE = "gradle.lockfile"
SETTINGS = ("settings.gradle", "settings.gradle.kts")
SCRIPTS = ("build.gradle", "build.gradle.kts")

_RENEW = "run `gradle dependencies --write-locks` in this folder"
_NO_PROJECTS = ("src", "build", "node_modules")
_LINE = re.compile(r"(?:([^\s:=]+):([^\s:=]+):([^\s:=]+)|empty)=([^\s=]*)")
_OF_TESTS = re.compile(r"(?:^test|Test)s?(?![a-z])")
_DEPENDENCIES = re.compile(r"(?ms)^dependencies *\{(?:[^\n]*\}[ \r]*$|.*?(?:^\}|\Z))")
_NO_REQUIREMENTS = re.compile(r"(?ms)/\*.*?(?:\*/|\Z)|//.*?$|^([ \t]+)constraints\b.*?(?:^\1\}|\Z)")
_SHIPPED = re.compile(r"""\b(?:api|implementation|runtimeOnly)[ \t(]+["']([\w.-]+:[\w.-]+)[:"']""")
_NAMED = re.compile(r"""["']([\w.-]+:[\w.-]+)[:"']""")


def read(content: bytes, file: str) -> tuple[dict[Coordinates, set[str]], set[str]]:
    """Each package with its configurations, and every configuration that is locked."""
    text = text_of(content)
    refuse_conflict(text, file)
    packages: dict[Coordinates, set[str]] = {}
    empty: set[str] | None = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        found = _LINE.fullmatch(line)
        if not found or (found[1] and not found[4]):
            raise GateError(f"{file} is damaged: line {number} is not group:artifact:version=configurations")
        if found[1]:
            packages.setdefault(Coordinates(*found.groups()[:3]), set()).update(found[4].split(","))
        else:
            empty = set(filter(None, found[4].split(",")))
    if empty is None:
        raise GateError(f"{file} is empty or cut short: Gradle ends it with a line that begins with empty=")
    return packages, empty.union(*packages.values())


def _folders(site: Site) -> list[str]:
    """The folders of the build whose settings are in the site's folder. One with its own settings is another build."""
    found = [site.folder]
    for folder in found:
        names = (name for name in site.tree.listing(folder).folders if name not in _NO_PROJECTS and name[0] != ".")
        below = (join(folder, name) for name in names if name not in site.tree.listing(folder).links)
        found += (one for one in below if not any(map(site.tree.listing(one).file, SETTINGS)))
    return found


def projects(site: Site) -> list[str]:
    return [one for one in _folders(site) if any(map(site.tree.listing(one).file, (FILE, *SCRIPTS, *SETTINGS)))]


def without_files(site: Site) -> list[str]:
    """The projects that have code, and neither a script nor a lockfile: the script at the top sets them up."""
    tree = site.tree
    settings = text_of(b"\n".join(tree.read(join(site.folder, name)) or b"" for name in SETTINGS))
    named = set(re.findall(r"[\w.-]+", settings))
    found = (one for one in (_folders(site)[1:] if named else ()) if one.rpartition("/")[2] in named)
    found = (one for one in found if "main" in tree.listing(join(one, "src")).folders)
    return [one for one in found if not any(map(tree.listing(one).file, (FILE, *SCRIPTS)))]


def scripts(site: Site) -> str:
    return text_of(b"\n".join(site.tree.read(join(site.folder, name)) or b"" for name in SCRIPTS))


def _required(site: Site) -> set[str]:
    """What the script plainly says that this project ships. An included build can stand in for any of it."""
    above = (site.tree.read(join(folder, name)) or b"" for folder in folders_above(site) for name in SETTINGS)
    if any(re.search(rb"(?m)^includeBuild\b", one) for one in above):
        return set()
    return set(_SHIPPED.findall(_NO_REQUIREMENTS.sub("", "\n".join(_DEPENDENCIES.findall(scripts(site))))))


def _ships(configuration: str, kind: str = "runtimeclasspath") -> bool:
    return configuration.lower().endswith(kind) and not _OF_TESTS.search(configuration)


class GradleSurvey(Survey):
    def __init__(self, site: Site, file: str) -> None:
        super().__init__(site)
        self.packages = Packages(site, ArtifactStore(site, gradle_first=True))
        self._locked, configurations = read(site.listed(file), file)
        above, name, _ = f"/{site.folder}/".partition("/buildSrc/")
        self._is_build_logic = bool(name) and any(map(site.tree.listing(above[1:]).file, SETTINGS))
        self._knows_what_ships = any(map(_ships, configurations))
        if not self._knows_what_ships and any(one.lower().endswith("classpath") for one in configurations):
            self.unread = [(file, "it locks no runtime class path; lock every configuration")]
        elif lacking := sorted(_required(site) - {one.name for one in self._locked}):
            self.unread = [(file, f"it lacks {', '.join(lacking)}, which the build script needs; {_RENEW}")]
        for wanted in self._locked:
            self.graph[str(wanted)] = Entry(wanted.name, wanted.version, file, floor=self._scope(wanted))
        self._link(file)
        self.places = [file, *filter(None, self.packages.store.places)]

    def _scope(self, wanted: Coordinates) -> Scope:
        # What is compiled against is taken to ship, unless a runtime class path shows otherwise.
        kind = "runtimeclasspath" if self._knows_what_ships else "classpath"
        return (
            "runtime" if any(_ships(one, kind) for one in self._locked[wanted]) and not self._is_build_logic else "dev"
        )

    def _link(self, file: str) -> None:
        """The lockfile has no edges. A package is direct if the build script names it, or if no other needs it."""
        by_name: dict[str, list[Coordinates]] = {}
        for wanted in self._locked:
            by_name.setdefault(wanted.name, []).append(wanted)
        needed = set()
        for parent in self._locked:
            for child in (one for name in self._needs(parent) for one in by_name.get(name, ())):
                scopes = self._scope(parent), self._scope(child)
                if self._locked[parent] & self._locked[child] and scopes != ("runtime", "dev") and child != parent:
                    self.graph[str(parent)].edges.append(Edge(str(child)))
                    needed |= {child} if scopes[0] == scopes[1] else set()
        named = set(_NAMED.findall(scripts(self.site)))
        edges = [Edge(str(one), self._scope(one)) for one in self._locked if one not in needed or one.name in named]
        self.graph[project_key(file)] = Entry(file, None, file, "member", self.site.folder, edges)

    def _needs(self, wanted: Coordinates) -> Iterator[str]:
        if model := self.packages.models.find(wanted):
            yield from dict.fromkeys(one.coordinates.name for one in model.passed_on)
            # Gradle locks the BOMs that a package imports, as it does the package.
            yield from (one.name for one in model.imports)

    def files(self, item: Item) -> list[Dependency]:
        """The lockfile names no files, so each that Gradle has downloaded counts."""
        wanted = Coordinates.of(item.name, item.version)
        model = self.packages.models.find(wanted)
        if model is None:
            return []
        packaging = model.pom.fields.get("packaging", "")
        usual = Dependency(*wanted, packaging if packaging in ("pom", "aar") else "jar")
        return self.packages.store.gradle.files(wanted) or [usual]

    def evidence(self, item: Item) -> list[Dossier]:
        found = list(map(self.packages.dossiers, self.files(item)))
        return [dossier for one in found for dossier in one] if all(found) else []

    def is_on_disk(self, item: Item) -> bool:
        files = self.files(item)
        return bool(files) and all(self.packages.is_on_disk(Download(one)) for one in files)

    def why_missing(self, item: Item) -> str | None:
        return self.packages.why_missing(Coordinates.of(item.name, item.version))

    def remedy(self, item: Item) -> str:
        return self.site.command("gradle dependencies")
