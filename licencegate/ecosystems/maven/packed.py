"""Jars and wars that are judged by themselves, in any tree, with the jars that lie inside them."""

import posixpath
from collections.abc import Iterable

from licencegate.ecosystems.ecosystem import purl
from licencegate.ecosystems.graph import Edge, Entry
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.maven.jar import Jar, pom_dossier
from licencegate.ecosystems.maven.packages import Packages
from licencegate.ecosystems.maven.pom import Coordinates
from licencegate.ecosystems.walk import Item
from licencegate.errors import GateError
from licencegate.files.tree import Place
from licencegate.licences.dossier import Dossier

_APPLICATIONS = ("BOOT-INF", "WEB-INF")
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
        if (
            not (jar.manifest or jar.carried or any(path.endswith((".class", ".jar")) for path in jar.paths))
            and is_product
        ):
            raise GateError(f"{name} is a zip file with no classes and no jars in it")
        top = self.graph[f"{name} itself"] = Entry(name, None, name, "member")
        own, dossier = self._packages.identified(jar)
        is_application = _is_application(jar)
        has_terms = dossier.declarations or any(one.role == "own" for one in dossier.documents)
        if not is_application and (has_terms or not is_product):
            top.edges.append(Edge(self._add(name, own, dossier, name)))
        if is_product and not is_application:
            top.edges += map(Edge, self._shaded(jar, own))
            self.warnings.append(_beyond(jar))
        top.edges += self._nested(jar, own, _said(dossier), name) if is_application else ()

    def _nested(self, application: Jar, own: Coordinates, declared: set[str], file: str) -> list[Edge]:
        edges = []
        for path in (path for path in application.paths if path.lower().endswith((".jar", ".war"))):
            jar = Jar(application.top / path)
            found, dossier = self._packages.identified(jar)
            # The modules of one build share their group, their version and their licence.
            is_module = own.group and (found.group, found.version, _said(dossier)) == (own.group, own.version, declared)
            if _is_application(jar):
                edges += self._nested(jar, own, declared, file)
            elif not is_module:
                edges.append(Edge(self._add(jar.place.name, found, dossier, file)))
            else:
                edges += map(Edge, self._shaded(jar, found))
        application.top.tree.release()
        return edges

    def _shaded(self, jar: Jar, own: Coordinates) -> Iterable[str]:
        """Code that is shaded into the user's own jar has no package to be bundled in, so each part is one."""
        for one in jar.carried:
            if (one.coordinates.group, one.coordinates.version) != (own.group, own.version):
                model = one.model(self._packages.models)
                dossier = pom_dossier(model) if model else Dossier()
                is_known = dossier.declarations or (model and not model.absent)
                yield self._add(one.folder.name, one.coordinates, dossier if is_known else None, jar.place.name)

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


def _is_application(jar: Jar) -> bool:
    """A Spring Boot jar, a war or an ear: the jars inside it are its class path."""
    folders = jar.top.listing().folders
    is_ear = jar.place.path.lower().endswith(".ear") or "META-INF/application.xml" in jar.paths
    is_holder = not any(path.endswith(".class") for path in jar.paths) or any(one in folders for one in _APPLICATIONS)
    return is_ear or (is_holder and any(path.lower().endswith((".jar", ".war")) for path in jar.paths))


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
