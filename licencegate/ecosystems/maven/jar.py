"""One jar, in any tree: its manifest, the POMs that it carries, and its dossier."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.maven import declarations
from licencegate.ecosystems.maven.models import Located, Model, Models
from licencegate.ecosystems.maven.pom import FILE, Coordinates, Pom, read_pom
from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.evidence.about import about
from licencegate.evidence.collector import Collector, licence_files
from licencegate.evidence.listing import PackageFiles
from licencegate.evidence.shipped import libraries
from licencegate.evidence.shipped.libraries import Library
from licencegate.files.archives import Archive, open_archive
from licencegate.files.parsing import text_of
from licencegate.files.tree import Place
from licencegate.licences.dossier import About, Declaration, Dossier, Part

ENDINGS = (".jar", ".war", ".ear", ".aar", ".rar", ".zip", ".hpi", ".jpi", ".nar")
_APPLICATIONS = ("BOOT-INF", "WEB-INF")
_POMS = "META-INF/maven"
_MANIFEST = "META-INF/MANIFEST.MF"
_NOT_STATED = "LicenseRef-Not-Stated"
_COST_OF_XML = 20
"""Parsing a byte takes this much longer than unpacking it, which is what an archive's budget counts."""
_HEADER = re.compile(r"^([\w-]+): ?(.*)$", re.MULTILINE)
_PROPERTY = re.compile(r"^(groupId|artifactId|version) *= *(\S+)", re.MULTILINE)


class Carried(NamedTuple):
    """A POM that the build put into a jar: the jar's own, or that of code which is shaded into it."""

    coordinates: Coordinates
    folder: Place

    def model(self, models: Models) -> Model | None:
        pom = _pom_in(self.folder)
        return models.build(Located(pom)) if pom else models.find(self.coordinates)


def _pom_in(folder: Place) -> Pom | None:
    content = (folder / FILE).read()
    if content and isinstance(folder.tree, Archive):
        folder.tree.budget.spend(len(content) * _COST_OF_XML)
    return None if content is None else read_pom(content, (folder / FILE).name)


class Jar:
    def __init__(self, place: Place, *, every_class: bool = False) -> None:
        self.place = place
        # Classes are nine files in ten, and say nothing but for where they lie.
        self.top = open_archive(place, sampled="" if every_class else ".class")

    @cached_property
    def paths(self) -> list[str]:
        collector = Collector(self.top)
        return collector.walk(collector.listing())

    @cached_property
    def jars(self) -> list[str]:
        return [path for path in self.paths if path.lower().endswith((".jar", ".war"))]

    @cached_property
    def is_application(self) -> bool:
        """A Spring Boot jar, a war or an ear: the jars inside it are its class path."""
        if self.place.path.lower().endswith(".ear") or "META-INF/application.xml" in self.paths:
            return True
        is_laid_out = any(one in self.top.listing().folders for one in _APPLICATIONS)
        return bool(self.jars) and (is_laid_out or not any(path.endswith(".class") for path in self.paths))

    @cached_property
    def manifest(self) -> dict[str, str]:
        """Its main section."""
        text = text_of((self.top / _MANIFEST).head(limits.MEBIBYTE)).replace("\r\n", "\n")
        return dict(_HEADER.findall(text.partition("\n\n")[0].replace("\n ", "")))

    @cached_property
    def carried(self) -> list[Carried]:
        return list(self._carried())

    def _carried(self) -> Iterator[Carried]:
        for group in (self.top / _POMS).listing().folders:
            for artifact in (self.top / _POMS / group).listing().folders:
                folder = self.top / _POMS / group / artifact
                found = dict(_PROPERTY.findall(text_of((folder / "pom.properties").head(limits.MEBIBYTE))))
                if "version" not in found and (pom := _pom_in(folder)):
                    found["version"] = pom.coordinates.version
                if "version" in found:
                    yield Carried(Coordinates(group, artifact, found["version"]), folder)

    @cached_property
    def known_by_classes(self) -> list[Part]:
        return list(self._known_by_classes())

    def _known_by_classes(self) -> Iterator[Part]:
        """Shading often drops the POM, and may put a prefix before the names of classes."""
        folders = {f"/{path}".rpartition("/")[0] for path in self.paths if path.endswith(".class")}
        listed = "\0".join((*folders, ""))
        suspects = [(name, row) for name, row in _known_classes() if f"{name.rpartition('/')[0]}\0" in listed]
        # Only now are all its classes listed, since an adapter can share a library's folder.
        paths = Jar(self.place, every_class=True).paths if suspects else ()
        for name, row in suspects:
            if found := next((path for path in paths if f"/{path}".endswith(name)), None):
                yield Part(row.name, (Declaration("expression", row.licence, (self.top / found).name),), True)

    def shaded(self, models: Models, own: Coordinates) -> list[Part]:
        """The other projects whose classes are among its own."""
        others = (one for one in self.carried if one.coordinates[:2] != own[:2])
        parts = [part for one in others if (part := _part(one, own, models))]
        return parts + [one for one in self.known_by_classes if not declarations.is_among(one, parts)]

    def nested(self, models: Models, own: Coordinates) -> list[Part]:
        """The projects in the jars inside it. Inspection reads all else in those, and names any that is damaged."""
        parts = []
        for path in (path for path in self.jars if not file_names.spare(path, "archive")):
            with suppress(GateError):
                jar = Jar(self.top / path)
                parts += jar.shaded(models, own) + jar.nested(models, own)
                jar.top.tree.release()
        return parts

    def dossier(
        self, models: Models, own: Coordinates, model: Model | None, others: Sequence[Declaration] = (), *, deep: bool
    ) -> Dossier:
        """`others` is what an SBOM says of it. With `deep`, the jars inside it are its parts."""
        collector = Collector(self.top)
        collector.add_folder("", "own")
        collector.add_folder("META-INF", "own")
        collector.add_bundled(licence_files(self.paths))
        parts = self.shaded(models, own)
        nested = self.nested(models, own) if deep else []
        found = collector.dossier((), parts + nested, PackageFiles(self.top, self.paths))
        bundle = declarations.in_manifest(self.manifest.get("Bundle-License", ""), (self.top / _MANIFEST).name)
        statements = [*_statements(model, bundle), others]
        declared = declarations.combined(statements, [one for one in found.documents if one.role == "own"])
        documents = tuple(declarations.without_others(found.documents, declared, parts))
        vendors = (self.manifest.get(key) for key in ("Implementation-Vendor", "Bundle-Vendor"))
        self.top.tree.release()
        return found._replace(declarations=tuple(declared), documents=documents, about=_about(model, *vendors))


@cache
def _known_classes() -> list[tuple[str, Library]]:
    signs = ((sign[0], row) for row in libraries.native().rows for sign in row.signs)
    return [(f"/{name.decode()}", row) for name, row in signs if name.endswith(b".class")]


def _statements(model: Model | None, bundle: Sequence[Declaration] = ()) -> list[Sequence[Declaration]]:
    return [declarations.in_pom(model), bundle, declarations.in_header(model)] if model else [bundle]


def _part(shaded: Carried, own: Coordinates, models: Models) -> Part | None:
    """Its licence is often in a parent POM, which may not be here. A module of the jar's own project needs none."""
    source = (shaded.folder / FILE).name
    found = [one._replace(source=source) for one in declarations.combined(_statements(shaded.model(models)), ())]
    if not found and shaded.coordinates.group == own.group:
        return None
    return Part(shaded.coordinates.name, tuple(found or [Declaration("expression", _NOT_STATED, source)]), True)


def _about(model: Model | None, *vendors: str | None) -> About:
    if model is None:
        return about((), vendors)
    addresses = (pom.fields.get(key, "") for pom in model.lineage[:2] for key in ("scm.url", "url"))
    people = (pom.fields.get("organization.name", "") for pom in model.lineage)
    return about(map(model.expand, addresses), (*map(model.expand, people), *vendors))


def pom_dossier(model: Model, others: Sequence[Declaration] = ()) -> Dossier:
    """For a package that is only a POM, or whose jar is not here."""
    return Dossier(tuple(declarations.combined([*_statements(model), others], ())), about=_about(model))
