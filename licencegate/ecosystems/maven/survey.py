"""A Maven component: the modules of one build, resolved, and each package's files."""

import os
import re
from functools import cached_property

from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.maven.jar import Jar
from licencegate.ecosystems.maven.linking import Linker
from licencegate.ecosystems.maven.models import Model, Models
from licencegate.ecosystems.maven.packages import JDKS, Packages
from licencegate.ecosystems.maven.pom import Coordinates, Dependency
from licencegate.ecosystems.maven.profiles import is_for_jdk
from licencegate.ecosystems.maven.reactor import Reactor
from licencegate.ecosystems.maven.recording import POM, Download
from licencegate.ecosystems.maven.resolver import Node, resolve
from licencegate.ecosystems.maven.store import file_name
from licencegate.ecosystems.walk import Item
from licencegate.files import tree
from licencegate.files.tree import Place
from licencegate.licences.dossier import Dossier

_RELEASE = ("maven.compiler.release", "maven.compiler.target", "java.version")


class MavenSurvey(Survey):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.packages = Packages(site)
        self._linker = Linker(self.graph)
        reactor = Reactor(site, self.packages.models)
        self.modules = reactor.modules
        for module in self.modules:
            self._linker.add(module, resolve(self.packages.models, module))
            for wanted in module.absent:
                self._linker.add_absent(module, wanted)
        if self.packages.store.settings.jdk is None:
            self._resolve_for_other_jdks()
        self.covers = {module.folder or "" for module in self.modules}
        self.unread = [(one.pom.source, f"its module {name} is absent") for one, name in reactor.absent]
        self.warnings += filter(None, map(_idle_profiles, self.modules))
        self.warnings += self.packages.unseen(node.dependency.coordinates for node in self._nodes_with_poms())
        self.lacking = [wanted for module in self.modules for wanted in module.absent]
        """The parents and BOMs of the project's own that are not here."""
        self.places = [self.modules[0].pom.source, *filter(None, self.packages.store.places)]

    def _resolve_for_other_jdks(self) -> None:
        """With no JDK here, any may build the project. What only some of them bring in is another platform's."""
        conditions = self.packages.models.machine.jdk_conditions()
        stated = (self.modules[0].declared_property(name).removeprefix("1.") for name in _RELEASE)
        oldest = next((int(one) for one in stated if re.fullmatch(r"\d\d?", one)), 0)
        seen = {tuple(is_for_jdk(one, JDKS[0]) for one in conditions)}
        last = self.packages.models
        for jdk in JDKS[1:]:
            outcome = tuple(is_for_jdk(one, jdk) for one in conditions)
            if outcome not in seen and int(jdk.removeprefix("1.").partition(".")[0]) >= oldest:
                seen.add(outcome)
                models = self.packages.models_for(jdk, last)
                modules = Reactor(self.site, models).modules
                if not (_needs(models) == _needs(last) and models.asks_the_same_as(last)):
                    for module in modules:
                        self._linker.add(module, resolve(models, module), here=False)
                    last = models

    def _nodes_with_poms(self) -> list[Node]:
        return [node for node in self._linker.nodes.values() if not (node.dependency.system_path or node.fault)]

    @cached_property
    def _poms_in_use(self) -> set[Coordinates]:
        nodes = self._nodes_with_poms()
        above = (wanted for node in nodes if node.model for wanted in node.model.absent)
        return {*(node.dependency.coordinates for node in nodes), *above}

    def can_spare(self, download: Download) -> bool:
        """Maven goes on without a POM that no repository has. Only that of a package in use leaves a gap."""
        return download.kind == POM and download.wanted.coordinates not in self._poms_in_use

    def nodes(self, item: Item) -> list[Node]:
        """One for each of the release's files that is used."""
        found = (self._linker.nodes[key] for key in item.entries)
        return list({(file_name(node.dependency), node.dependency.system_path): node for node in found}.values())

    def files(self, item: Item) -> list[Dependency]:
        """Those that a repository may have."""
        nodes = self.nodes(item)
        return [node.dependency for node in nodes if node.model and not node.dependency.system_path]

    def _on_the_system(self, node: Node, item: Item) -> Place | None:
        path = tree.resolve(tree.resolve(item.first.file, ".."), node.dependency.system_path)
        is_outside = os.path.isabs(path)
        place = self.site.disk.at(path, os.path.basename(path)) if is_outside else self.site.tree.at(path)
        return place if place.head(1) else None

    def evidence(self, item: Item) -> list[Dossier]:
        found = [self._dossiers(node, item) for node in self.nodes(item)]
        return [dossier for one in found for dossier in one] if all(found) else []

    def _dossiers(self, node: Node, item: Item) -> list[Dossier]:
        wanted = node.dependency
        if not wanted.system_path:
            return [] if node.fault else self.packages.dossiers(wanted)
        place = self._on_the_system(node, item)
        return [self.packages.identified(Jar(place))[1]] if place else []

    def is_on_disk(self, item: Item) -> bool:
        return all(
            self._on_the_system(node, item)
            if node.dependency.system_path
            else self.packages.is_on_disk(Download(node.dependency))
            for node in self.nodes(item)
        )

    def why_missing(self, item: Item) -> str | None:
        node = self.nodes(item)[0]
        if node.dependency.system_path:
            return "there is no file at its systemPath"
        return node.fault or self.packages.why_missing(node.dependency.coordinates)

    def remedy(self, item: Item) -> str:
        # Among modules, Maven finds one that another needs only once it is compiled.
        return self.site.command(
            "mvn test-compile" if len(self.packages.models.members) > 1 else "mvn dependency:resolve"
        )


def _needs(models: Models) -> list[object]:
    return [(wanted, one.dependencies, one.management) for wanted, one in models.members.items()]


def _idle_profiles(module: Model) -> str | None:
    idle = [
        profile.id
        for profile in module.pom.profiles
        if profile not in module.active and any(one.is_passed_on for one in profile.section.dependencies)
    ]
    if not idle:
        return None
    advice = f"to judge one, put -P{idle[0]} in MAVEN_ARGS or .mvn/maven.config"
    return f"{module.pom.source} has dependencies in profiles that are not active ({', '.join(idle)}); {advice}"
