"""Jars and wars that are judged by themselves, in any tree, with the jars that lie inside them."""

import posixpath
from collections.abc import Iterable, Iterator

from licencegate.ecosystems.ecosystem import purl
from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.maven.jar import Jar, pom_dossier
from licencegate.ecosystems.maven.packages import Packages
from licencegate.ecosystems.maven.pom import Coordinates
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped.libraries import native
from licencegate.files.tree import Place
from licencegate.licences.dossier import Declaration, Dossier
from licencegate.model import some

_NAMED_FOLDERS = 5


class PackedSurvey(Survey):
    """`products` are the user's own builds. Each of `libraries` is a package, unless it is an application."""

    def __init__(self, site: Site, products: Iterable[Place] = (), libraries: Iterable[Place] = ()) -> None:
        super().__init__(site)
        self._packages = Packages(site)
        self._dossiers: dict[str, list[Dossier]] = {}
        for places, is_product in ((products, True), (libraries, False)):
            for place in places:
                self.places.append(place.name)
                self.held.add(place.path)
                try:
                    self._add_top(Jar(place), is_product)
                except GateError as error:
                    if is_product:
                        raise
                    self.unread.append((place.name, str(error)))

    def _add_top(self, jar: Jar, is_product: bool) -> None:
        name = jar.place.name
        has_classes = any(path.endswith(".class") for path in jar.paths)
        if is_product and not (jar.manifest or jar.carried or jar.jars or has_classes):
            raise GateError(f"{name} is a zip file with no classes and no jars in it")
        top = self.graph[f"{name} itself"] = Entry(name, None, name, "member")
        own, dossier = self._packages.identified(jar)
        has_terms = dossier.declarations or any(one.role == "own" for one in dossier.documents)
        is_package = not jar.is_application and (has_terms or not is_product)
        if is_package:
            top.edges.append(Edge(self._add(name, own, dossier, name)))
        else:
            top.edges += map(Edge, self._known(jar, own))
        if is_product and not jar.is_application:
            self.warnings.append(_beyond(jar))
        if is_product or jar.is_application:
            top.edges += map(Edge, self._inside(jar, own, _said(dossier)))

    def _inside(self, jar: Jar, own: Coordinates, declared: set[str]) -> Iterator[str]:
        """The packages in a jar of the user's own: those that are shaded into it, and the jars that it holds."""
        yield from self._shaded(jar, own)
        for path in jar.jars:
            inner = Jar(jar.top / path)
            found, dossier = self._packages.identified(inner)
            # The modules of one build share their group, their version and their licence.
            is_module = own.group and (found.group, found.version, _said(dossier)) == (own.group, own.version, declared)
            if is_module or inner.is_application:
                yield from self._known(inner, found)
                yield from self._inside(inner, own, declared)
            else:
                yield self._add(inner.place.name, found, dossier, jar.place.name)
        jar.top.tree.release()

    def _shaded(self, jar: Jar, own: Coordinates) -> Iterator[str]:
        """Code that is shaded into the user's own jar has no package to be bundled in, so each part is one."""
        for one in jar.carried:
            if (one.coordinates.group, one.coordinates.version) != (own.group, own.version):
                model = one.model(self._packages.models)
                dossier = pom_dossier(model) if model else Dossier()
                is_known = dossier.declarations or (model and not model.absent)
                yield self._add(one.folder.name, one.coordinates, dossier if is_known else None, jar.place.name)

    def _known(self, jar: Jar, own: Coordinates) -> Iterator[str]:
        """The known libraries that lie loose in a jar which is no package, and so is not inspected."""
        name = jar.place.name
        for part in jar.shaded(self._packages.models, own):
            if part in jar.known_by_classes:
                yield self._add(f"{name} {part.name}", Coordinates("", part.name, ""), Dossier(part.declarations), name)
        files = PackageFiles(jar.top, jar.paths)
        unseen = files.of_form("script")
        for path in files.of_form("binary"):
            folder, file = posixpath.split(path)
            if (row := native().named(file)) and not row.system:
                declared = (Declaration("expression", row.licence, (jar.top / path).name),)
                dossier = Dossier(declared, contents=PackageFiles(jar.top / folder, [file]))
                yield self._add(f"{name}!/{path}", Coordinates("", row.name, ""), dossier, name)
            else:
                unseen.append(path)
        if unseen:
            self.warnings.append(f"the scripts and native libraries of {name} itself were not read ({some(unseen, 1)})")

    def _add(self, key: str, found: Coordinates, dossier: Dossier | None, file: str) -> str:
        self.graph[key] = Entry(found.name, found.version or None, file.partition("!")[0], unpublished=True)
        self._dossiers[key] = [dossier] if dossier else []
        return key

    def purl(self, item: Item) -> str | None:
        return None if ":" in item.name else purl("generic", item.name, item.version)

    def evidence(self, item: Item) -> list[Dossier]:
        return [dossier for key in item.entries for dossier in self._dossiers[key]]

    def is_on_disk(self, item: Item) -> bool:
        return any(dossier.contents for dossier in self.evidence(item))

    def remedy(self, item: Item) -> str:
        return f"mvn dependency:get -Dartifact={item.name}:{item.version}"


def _said(dossier: Dossier) -> set[str]:
    return {one.value for one in dossier.declarations}


def _beyond(jar: Jar) -> str:
    """A build tool leaves no POM in many jars, and once those are shaded only their classes show them."""
    folders = {tuple(posixpath.dirname(path).split("/")[:2]) for path in jar.paths if path.endswith(".class")}
    groups = [one.coordinates.group.split(".")[:2] for one in jar.carried]
    left = sorted(".".join(one) for one in folders if list(one) not in groups and one[0] not in ("", "META-INF"))
    advice = "scan the build that made it"
    if len(folders) > 1 and left:
        more = f" and {len(left) - _NAMED_FOLDERS} more" if len(left) > _NAMED_FOLDERS else ""
        named = ", ".join(left[:_NAMED_FOLDERS]) + more
        return f"{jar.place.name} has classes that no POM in it accounts for ({named}); {advice}"
    return f"the dependencies of {jar.place.name} that are not inside it were not judged; for those, {advice}"
