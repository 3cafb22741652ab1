"""A bill of materials, CycloneDX or SPDX in JSON, as one list of elements and the links between them."""

import base64
from collections.abc import Iterator
from typing import Any, NamedTuple

from licencegate.evidence import spdx3
from licencegate.evidence.stated import Stated
from licencegate.files.parsing import array, dig, string, table
from licencegate.model import SCOPES, Scope

_NO_ASSERTION = "NOASSERTION"
_DOCUMENT = "SPDXRef-DOCUMENT"
_CYCLONEDX_SCOPES: dict[str, Scope] = {"required": "runtime", "optional": "runtime", "excluded": "dev"}
_DEVELOPMENT = "cdx:npm:package:development", "true"
_OPTIONAL = "cdx:npm:package:optional", "true"
"""cdxgen calls every optional package one for development too, so only what needs it shows its scope."""
_SCOPE_PROPERTIES: dict[tuple[str, str], Scope] = {
    _DEVELOPMENT: "dev",
    **{("licencegate:scope", scope): scope for scope in SCOPES},
}
_SPDX_NEEDS = frozenset({"DEPENDS_ON", "STATIC_LINK", "DYNAMIC_LINK", "HAS_PREREQUISITE"})
_SPDX_NEEDED_BY: dict[str, Scope] = {
    "DEPENDENCY_OF": "runtime",
    "RUNTIME_DEPENDENCY_OF": "runtime",
    "OPTIONAL_DEPENDENCY_OF": "runtime",
    "PROVIDED_DEPENDENCY_OF": "runtime",
    "OPTIONAL_COMPONENT_OF": "runtime",
    "PREREQUISITE_FOR": "runtime",
    "TEST_DEPENDENCY_OF": "test",
    "TEST_TOOL_OF": "test",
    "DEV_DEPENDENCY_OF": "dev",
    "DEV_TOOL_OF": "dev",
    "BUILD_DEPENDENCY_OF": "dev",
    "BUILD_TOOL_OF": "dev",
}


class Element(NamedTuple):
    ref: str
    name: str
    group: str
    version: str | None
    purl: str
    kind: str
    """In CycloneDX's words: library, application, file, operating-system and so on."""
    licences: tuple[Stated, ...]
    """The concluded ones, or else the declared ones."""
    scope: Scope | None = None
    """CycloneDX gives each element one. SPDX has them on the links."""
    addresses: tuple[object, ...] = ()
    suppliers: tuple[object, ...] = ()
    inside: tuple[tuple[str, Stated], ...] = ()
    """The licences that were found in its files, each after the file's name if that is given."""


class Link(NamedTuple):
    parent: str
    child: str
    scope: Scope = "runtime"
    contains: bool = False


class Bill(NamedTuple):
    subjects: list[Element]
    """What the document is about."""
    elements: list[Element]
    links: list[Link]
    extracted: dict[str, Stated]
    """What each of SPDX's `LicenseRef-` ids stands for."""
    others: set[str]
    """The references of what it lists and is no element: files, snippets and services."""
    loose: list[tuple[str, Stated]]
    """The licences of the files that are in no package."""


def read_bill(document: dict[str, Any]) -> Bill:
    """Raises what `shape_of` turns into a message."""
    if spdx3.version_of(document):
        return _spdx(spdx3.as_spdx2(document))
    is_spdx = "bomFormat" not in document and ("spdxVersion" in document or "packages" in document)
    return _spdx(document) if is_spdx else _cyclonedx(document)


def _text(holder: dict[str, Any], key: str) -> str:
    value = holder.get(key)
    text = "" if value is None else string(value).strip()
    return "" if text == _NO_ASSERTION else text


def _with_own_ref(element: Element, taken: set[str]) -> Element:
    """Of two elements with one reference, links lead to the first, and neither is lost."""
    if not element.ref or element.ref in taken:
        element = element._replace(ref=f"\0{len(taken)}")
    taken.add(element.ref)
    return element


def _cyclonedx(document: dict[str, Any]) -> Bill:
    bill = Bill([], [], [], {}, set(), [])
    subject = dig(document, "metadata", "component")
    pending: list[tuple[Any, Element | None]] = [(subject, None)] if subject else []
    pending += [(component, None) for component in array(document.get("components"))]
    refs: set[str] = set()
    for component, parent in pending:
        element = _with_own_ref(_component(table(component), parent), refs)
        (bill.subjects if component is subject else bill.elements).append(element)
        if parent:
            bill.links.append(Link(parent.ref, element.ref, contains=True))
        pending += [(inner, element) for inner in array(component.get("components"))]
    services = list(array(document.get("services")))
    for service in services:
        bill.others.add(_text(service, "bom-ref"))
        services += array(service.get("services"))
    for needs in array(document.get("dependencies")):
        bill.links.extend(Link(string(needs["ref"]), string(child)) for child in array(needs.get("dependsOn")))
    return bill


def _component(component: dict[str, Any], parent: Element | None) -> Element:
    # Inside a component that does not ship, one with no scope of its own gets that of whatever needs it.
    unstated: Scope | None = "runtime" if parent is None or parent.scope == "runtime" else None
    scope = _CYCLONEDX_SCOPES.get(_text(component, "scope"), unstated)
    properties = [(found.get("name"), found.get("value")) for found in array(component.get("properties"))]
    for found in properties:
        scope = _SCOPE_PROPERTIES.get(found, scope)
    if _OPTIONAL in properties and _DEVELOPMENT in properties:
        scope = None
    in_files = list(_choices(dig(component, "evidence")))
    stated = list(_choices(component))
    concluded = [licence for licence, is_concluded in stated if is_concluded]
    links = {link.get("type"): link.get("url") for link in array(component.get("externalReferences"))}
    return Element(
        ref=_text(component, "bom-ref"),
        name=_text(component, "name"),
        group=_text(component, "group"),
        version=_text(component, "version") or None,
        purl=_text(component, "purl"),
        kind=_text(component, "type"),
        licences=tuple(concluded or (licence for licence, _ in stated)),
        scope=scope,
        addresses=(links.get("vcs"), links.get("website")),
        suppliers=(dig(component, "supplier").get("name"), component.get("publisher"), component.get("author")),
        inside=tuple(("", licence) for licence, _ in in_files),
    )


def _choices(holder: dict[str, Any]) -> Iterator[tuple[Stated, bool]]:
    """Each licence, and whether it is a conclusion."""
    for choice in array(holder.get("licenses")):
        licence = table(choice.get("license")) or choice
        name = _text(licence, "expression") or _text(licence, "id") or _text(licence, "name")
        attached = dig(licence, "text")
        text = _text(attached, "content").encode("utf-8", "replace")
        stated = Stated(name, _text(licence, "url"), base64.b64decode(text) if attached.get("encoding") else text)
        if any(stated):
            yield stated, licence.get("acknowledgement") == "concluded"


def _spdx(document: dict[str, Any]) -> Bill:
    described = {string(ref) for ref in array(document.get("documentDescribes"))}
    top = document.get("SPDXID", _DOCUMENT)
    links = []
    for relation in array(document.get("relationships")):
        one, how, other = (string(relation[key]) for key in ("spdxElementId", "relationshipType", "relatedSpdxElement"))
        if (one, how) == (top, "DESCRIBES") or (other, how) == (top, "DESCRIBED_BY"):
            described |= {one, other}
        elif how in _SPDX_NEEDS or how == "CONTAINS":
            links.append(Link(one, other, contains=how == "CONTAINS"))
        elif how in _SPDX_NEEDED_BY or how == "CONTAINED_BY":
            links.append(Link(other, one, _SPDX_NEEDED_BY.get(how, "runtime"), how == "CONTAINED_BY"))
    packages = list(map(table, array(document.get("packages"))))
    files = {_text(one, "SPDXID"): table(one) for key in ("files", "snippets") for one in array(document.get(key))}
    bill = Bill([], [], links, {}, {*files, top, "NONE", _NO_ASSERTION}, [])
    held = {_text(one, "SPDXID"): list(map(string, array(one.get("hasFiles")))) for one in packages}
    for link in links:
        # A file that a package needs or links to ships with it, as one that it contains does.
        if link.child in files and link.parent in held and link.scope == "runtime":
            held[link.parent].append(link.child)
    found = _in_files(files)
    refs: set[str] = set()
    for package in packages:
        element = _with_own_ref(_package(package), refs)
        inside = (one for ref in held[_text(package, "SPDXID")] for one in found.get(ref, ()))
        element = element._replace(inside=(*inside, *element.inside))
        (bill.subjects if element.ref in described else bill.elements).append(element)
    claimed = {ref for own in held.values() for ref in own} | {one.child for one in links if one.scope != "runtime"}
    bill.loose.extend(one for ref, licences in found.items() if ref not in claimed for one in licences)
    for licence in array(document.get("hasExtractedLicensingInfos")):
        address = next(map(string, array(licence.get("seeAlsos"))), "")
        text = _text(licence, "extractedText").encode("utf-8", "replace")
        bill.extracted[string(licence["licenseId"])] = Stated(_text(licence, "name"), address, text)
    return bill


def _in_files(files: dict[str, dict[str, Any]]) -> dict[str, list[tuple[str, Stated]]]:
    """By each file's reference. A snippet's licences are its file's."""
    found: dict[str, list[tuple[str, Stated]]] = {}
    for ref, one in files.items():
        ref = _text(one, "snippetFromFile") or ref
        name = _text(files.get(ref, one), "fileName").removeprefix("./")
        seen = _named(one, "licenseInfoInFiles") + _named(one, "licenseInfoInSnippets")
        licences = _named(one, "licenseConcluded") or _named(one, "licenseDeclared") or seen
        found.setdefault(ref, []).extend((name, licence) for licence in licences)
    return found


def _named(holder: dict[str, Any], key: str) -> list[Stated]:
    value = holder.get(key)
    names = [value] if isinstance(value, str) else map(string, array(value))
    return [Stated(name) for name in names if name not in ("", "NONE", _NO_ASSERTION)]


def _package(package: dict[str, Any]) -> Element:
    references = array(package.get("externalRefs"))
    licence = _text(package, "licenseConcluded") or _text(package, "licenseDeclared")
    return Element(
        ref=_text(package, "SPDXID"),
        name=_text(package, "name"),
        group="",
        version=_text(package, "versionInfo") or None,
        purl=next((_text(one, "referenceLocator") for one in references if one.get("referenceType") == "purl"), ""),
        kind=_text(package, "primaryPackagePurpose").lower().replace("_", "-"),
        licences=(Stated(licence),) if licence else (),
        addresses=(package.get("homepage"),),
        suppliers=tuple(_text(package, key).partition(": ")[2] for key in ("supplier", "originator")),
        inside=tuple(("", licence) for licence in _named(package, "licenseInfoFromFiles")),
    )
