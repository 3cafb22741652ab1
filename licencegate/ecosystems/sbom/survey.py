"""The packages that a CycloneDX or SPDX document lists, with its word for their licences."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from licencegate.ecosystems.ecosystem import Ecosystem, purl
from licencegate.ecosystems.graph import Edge, Entry, Release
from licencegate.ecosystems.interface import Site, Survey
from licencegate.ecosystems.sbom.licences import DocumentLicences
from licencegate.ecosystems.sbom.names import GENERIC, Named, named
from licencegate.ecosystems.walk import Item
from licencegate.ecosystems.witness import Witness
from licencegate.errors import GateError
from licencegate.evidence import spdx3
from licencegate.evidence.about import about
from licencegate.evidence.bills import Bill, Element, read_bill
from licencegate.evidence.stated import Stated, is_identified
from licencegate.files.parsing import dig, load_json, shape_of, text_of, unknown_version
from licencegate.licences import spdx
from licencegate.licences.dossier import Dossier
from licencegate.licences.expression import terms
from licencegate.model import SCOPES

_VERSIONS = {"specVersion": r"1\.[2-7]", "spdxVersion": r"SPDX-2\.[23]"}
_SPDX_3 = "3.0"
_NOT_PACKAGES = ("file", "operating-system")


class SbomSurvey(Survey):
    def __init__(self, site: Site, others: Sequence[Ecosystem], path: str | None = None) -> None:
        """`path` is a document that is judged in place of a folder."""
        super().__init__(site)
        self._file = file = (site.inside(path) or os.path.basename(path)) if path else site.sbom or ""
        self._elements: dict[str, tuple[Element, Named]] = {}
        self._others = others
        self._required: list[Entry] = []
        self._dossiers: dict[Release, list[Dossier]] = {}
        if not path:
            self._stand_in()
        content = site.disk.read(path) if path else site.tree.read(file)
        if content is None and site.is_work_tree:
            raise GateError(f"there is no SBOM {file}; write it before the gate runs")
        if content is None:
            return
        document = _document(content, file)
        with shape_of(file):
            bill = read_bill(document)
            self._licences = DocumentLicences(file, _own_references(bill) if _is_ours(document) else bill.extracted)
            self._add_elements(bill, _has_headings(document))
            bill = self._with_absent(bill)
        self._add_links(bill)
        if not self._elements:
            raise GateError(f"{file} lists no packages")
        self._add_unlisted()
        self.places = [file]
        self.warnings.insert(
            0, f"the licences in {file} are that document's word, but for packages whose files are here"
        )

    @cached_property
    def _witnesses(self) -> dict[str, Witness]:
        return {one.name: witness for one in self._others if (witness := one.witness(self.site))}

    def _stand_in(self) -> None:
        for ecosystem, witness in self._witnesses.items():
            folders, entries = witness.project()
            self.stands_for |= {(folder, ecosystem) for folder in folders}
            self._required += (replace(entry, ecosystem=ecosystem) for entry in entries)

    def _add_unlisted(self) -> None:
        """What the project's manifest names, and the document lacks."""
        listed = {(e.name, version, e.ecosystem) for e in self.graph.values() for version in (e.version, None)}
        absent = {f"\0{entry.release}": entry for entry in self._required if entry.release not in listed}
        self.graph.update(absent)

    def _add_elements(self, bill: Bill, has_headings: bool) -> None:
        parents = {link.parent for link in bill.links if link.child not in bill.others}
        # Some tools say that the document describes every package in it. Then only a bare heading is no package.
        subjects = [one for one in bill.subjects if one.ref in parents and not (one.purl or one.licences)]
        subjects = bill.subjects if len(bill.subjects) == 1 else subjects
        own = {_identity(subject) for subject in subjects if subject.purl}
        refs = {subject.ref for subject in subjects}
        headings = {link.parent for link in bill.links}
        headings |= {link.child for link in bill.links if link.contains and link.parent in refs}
        passed_over: Counter[str] = Counter()
        for element in (*bill.subjects, *bill.elements, *self._others_files(bill, subjects)):
            name = named(element)
            is_bare = not (element.purl or element.licences or element.inside)
            is_heading = element.kind == "application" and not element.version and element.ref in headings
            entry = self.graph[element.ref] = Entry(name.name or "(no name)", name.version, self._file, locked=False)
            if element.ref in refs or _identity(element) in own or (has_headings and is_bare and is_heading):
                entry.kind = "member"
            elif is_bare and element.kind in _NOT_PACKAGES:
                entry.kind = "local"
                passed_over[element.kind] += 1
            elif not name.name:
                raise ValueError("a package has no name")
            else:
                entry.ecosystem, entry.name = self.site.identify(name.purl_type, name.name)
                entry.locked, entry.floor = True, element.scope
                self._elements[element.ref] = element, name
        if passed_over:
            counts = " and ".join(f"{count:,} of type {kind}" for kind, count in sorted(passed_over.items()))
            self.warnings.append(
                f"{self._file} has entries with no purl and no licence, which are not judged: {counts}"
            )

    def _others_files(self, bill: Bill, subjects: list[Element]) -> Iterator[Element]:
        """A file of the product, or of no package, is a package if it has an open licence that the product has not."""
        own = [licence for subject in subjects for licence in subject.licences]
        found: dict[str, list[Stated]] = {}
        for name, licence in self._licences.further(own, [*bill.loose, *(i for one in subjects for i in one.inside)]):
            if is_identified(licence) and not any(spdx.is_closed(term.licence) for term in terms(licence)):
                found.setdefault(name, []).append(Stated(str(licence)))
        named = {licence for name, licences in found.items() if name for licence in licences}
        for name, licences in found.items():
            if stated := tuple(one for one in licences if name or one not in named):
                yield Element(f"\0file {name}", name or "(the product's own files)", "", None, "", "file", stated)

    def _with_absent(self, bill: Bill) -> Bill:
        """What a link leads to, and the document does not list, is missing. A link may name a package by its purl."""
        by_purl = {element.purl: ref for ref, (element, _) in self._elements.items()}
        links = [
            link if link.child in self.graph else link._replace(child=by_purl.get(link.child, link.child))
            for link in bill.links
        ]
        for ref in dict.fromkeys(link.child for link in links):
            if ref and ref not in self.graph and ref not in bill.others:
                name = named(Element(ref, ref, "", None, ref, "", ()))
                ecosystem, spelt = self.site.identify(name.purl_type, name.name)
                self.graph[ref] = Entry(spelt, name.version, self._file, ecosystem=ecosystem)
        return bill._replace(links=links)

    def _add_links(self, bill: Bill) -> None:
        links = [link for link in bill.links if link.parent in self.graph and link.child in self.graph]
        for link in bill.links:
            # What a file needs may ship with that file.
            if (
                link.parent not in self.graph
                and link.child in self._elements
                and link.scope == "runtime"
                and not link.contains
            ):
                self.graph[link.child].floor = self._elements[link.child][0].scope or "runtime"
        needed = {link.child for link in links if not link.contains}
        for link in links:
            parent, child = self.graph[link.parent], self.graph[link.child]
            stated = self._elements[link.child][0].scope if link.child in self._elements else None
            scope = stated or link.scope
            if not stated and (scope != "runtime" or (link.contains and parent.first_party)):
                child.floor = min(scope, child.floor or scope, key=SCOPES.index)
            # Syft says that the subject contains every package, which would make them all direct.
            if link.contains and parent.first_party and link.child in needed:
                continue
            is_as_narrow = stated and parent.kind != "member" and parent.floor == stated
            parent.edges.append(Edge(link.child, "runtime" if is_as_narrow else scope))

    def purl(self, item: Item) -> str | None:
        if not (listed := self._listed(item)):
            own = next((one for one in self._others if one.name == item.first.ecosystem), None)
            written = (key for key in item.entries if key.startswith("pkg:"))
            return own.purl(item.name, item.version) if own else next(written, purl(GENERIC, item.name, None))
        return next((name.purl for _, name in listed if name.purl), purl(GENERIC, item.name, item.version))

    def _listed(self, item: Item) -> list[tuple[Element, Named]]:
        return [self._elements[key] for key in item.entries if key in self._elements]

    def evidence(self, item: Item) -> list[Dossier]:
        if item.first.release not in self._dossiers:
            self._dossiers[item.first.release] = list(self._evidence(item))
        return self._dossiers[item.first.release]

    def _evidence(self, item: Item) -> Iterator[Dossier]:
        """A tool that meets a package twice may find its licence only once. With no purl, they may be two."""
        elements = [element for element, _ in self._listed(item)]
        witness = self._witnesses.get(item.first.ecosystem)
        stating = (one for one in elements if one.licences or one.inside or not one.purl)
        distinct = {(one.licences, one.inside, one.purl if witness else ""): one for one in stating}
        for one in distinct.values() or elements[:1]:
            stated = self._licences.dossier(
                one.licences, one.inside, is_choice=bool(witness and witness.lists_are_choices)
            )
            own = witness.evidence(item.name, item.version, one.purl, stated.declarations) if witness else []
            own = [dossier._replace(parts=dossier.parts + stated.parts) for dossier in own]
            yield from own or [stated._replace(about=about(elements[0].addresses, elements[0].suppliers))]

    def is_on_disk(self, item: Item) -> bool:
        return any(dossier.contents for dossier in self.evidence(item))

    def why_missing(self, item: Item) -> str:
        if item.first.file == self._file:
            return f"{self._file} names it as a dependency, and does not list it"
        return f"{item.first.file} names it, and {self._file} does not list it"

    def remedy(self, item: Item) -> str:
        return f"the tool that wrote {self._file}"


def _document(content: bytes, file: str) -> dict[str, Any]:
    document = load_json(content, file) if text_of(content[:400]).lstrip()[:1] in ("{", "") else {}
    if version := spdx3.version_of(document):
        if version != _SPDX_3:
            raise unknown_version(file, version)
        with shape_of(file):
            return spdx3.as_spdx2(document)
    key = "specVersion" if document.get("bomFormat") == "CycloneDX" else "spdxVersion"
    if key == "spdxVersion" and key not in document:
        raise GateError(f"{file} is not a CycloneDX or SPDX document in JSON")
    if not re.fullmatch(_VERSIONS[key], str(document.get(key))):
        raise unknown_version(file, document.get(key))
    return document


def _identity(element: Element) -> tuple[str, str | None, str]:
    """A purl's subpath names another package in the same repository."""
    return re.split(r"(?<!/)@|[?#]", element.purl)[0].lower(), named(element).version, element.purl.partition("#")[2]


def _has_headings(document: dict[str, Any]) -> bool:
    """Trivy and the gate put the packages of each lockfile or component under an application with no version."""
    tools = str(document.get("creationInfo") or dig(document, "metadata").get("tools"))
    return "trivy" in tools.lower() or "licencegate" in tools


def _is_ours(document: dict[str, Any]) -> bool:
    return "Tool: licencegate-" in str(document.get("creationInfo"))


def _own_references(bill: Bill) -> dict[str, Stated]:
    """The gate's own references are terms that it could not name, but for its way of writing `+`."""
    later = {ref: stated for ref, stated in bill.extracted.items() if ref.endswith("-or-later")}
    return {ref: stated._replace(name=stated.name.removesuffix("-or-later") + "+") for ref, stated in later.items()}
