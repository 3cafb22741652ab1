"""An SPDX 3 document in JSON-LD, rewritten in the shape of SPDX 2 so that one reader serves both."""

import re
from collections.abc import Iterator
from typing import Any

from licencegate import limits
from licencegate.files.parsing import array, string, table

Node = dict[str, Any]

_PACKAGES = ("software_Package", "ai_AIPackage", "dataset_DatasetPackage")
_FILES = ("software_File", "software_Snippet")
_NEEDS = (
    *("dependsOn", "hasStaticLink", "hasDynamicLink", "hasPrerequisite", "hasOptionalComponent"),
    *("hasOptionalDependency", "hasProvidedDependency"),
)
_LICENSING = {"hasConcludedLicense": "licenseConcluded", "hasDeclaredLicense": "licenseDeclared"}
_LIFECYCLES = {"test": "TEST", "build": "BUILD", "development": "DEV"}
_LISTED = re.compile(r"https?://spdx\.org/licenses/([\w.+-]+?)(?:\.html|\.json)?")
_SETS = {"expandedlicensing_ConjunctiveLicenseSet": " AND ", "expandedlicensing_DisjunctiveLicenseSet": " OR "}
_TEXTS = ("simplelicensing_licenseText", "expandedlicensing_additionText")


def version_of(document: Node) -> str | None:
    """None for a document of another kind."""
    found = re.search(r"spdx\.org/rdf/(\d+\.\d+)", str(document.get("@context")))
    return found[1] if found else None


def as_spdx2(document: Node) -> Node:
    return _Graph(document).rewritten()


def _id(node: Node | str) -> str:
    return node if isinstance(node, str) else string(node.get("spdxId") or node.get("@id") or f"_:{id(node)}")


def _kind(node: Node) -> str:
    return string(node.get("type") or node.get("@type") or "")


def _several(value: object) -> list[Any]:
    """JSON-LD lets a list of one be written without its brackets."""
    return value if isinstance(value, list) else [] if value is None else [value]


def _nodes(top: object) -> Iterator[Node]:
    """An element may be written out in the place where another refers to it."""
    pending = [top]
    for value in pending:
        if isinstance(value, dict) and _kind(value):
            yield value
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value


class _Graph:
    def __init__(self, document: Node) -> None:
        self._all = list(_nodes(document))
        self._nodes = {_id(node): node for node in reversed(self._all)}
        self._extracted: dict[str, Node] = {}
        self._steps = 0

    def rewritten(self) -> Node:
        packages = [_package(node) for node in self._all if _kind(node) in _PACKAGES]
        files = [{"SPDXID": _id(one), "fileName": one.get("name")} for one in self._all if _kind(one) in _FILES]
        by_id = {one["SPDXID"]: one for one in (*files, *reversed(packages))}
        relations: list[tuple[str, str, str]] = []
        for node in (node for node in self._all if "relationshipType" in node):
            how, subject = string(node["relationshipType"]), _id(node["from"])
            if how not in _LICENSING:
                relations += _relations(how, subject, node)
            elif subject in by_id:
                stated = (by_id[subject].get(_LICENSING[how]), *map(self._licence, _several(node.get("to"))))
                by_id[subject][_LICENSING[how]] = _joined(" AND ", [one for one in stated if one])
        roots = [_id(root) for node in self._all for root in _several(node.get("rootElement"))]
        keys = ("spdxElementId", "relationshipType", "relatedSpdxElement")
        return {
            "spdxVersion": "SPDX-2.3",
            "creationInfo": {"creators": [node.get("name") for node in self._all if _kind(node) == "Tool"]},
            "documentDescribes": roots,
            "packages": packages,
            "files": files,
            "relationships": [dict(zip(keys, one, strict=True)) for one in relations],
            "hasExtractedLicensingInfos": list(self._extracted.values()),
        }

    def _licence(self, written: Node | str) -> str:
        """As an expression. One that the document does not set out is a reference to nothing, and so unknown."""
        # Sets can share members, and so stand for far more than the document holds.
        self._steps += 1
        if self._steps > limits.VALUES // 10 + len(self._all):
            raise ValueError("its licence sets have no end")
        name = _id(written)
        node = self._nodes.get(name, {})
        if _kind(node) in _SETS:
            return _joined(_SETS[_kind(node)], list(map(self._licence, _several(node["expandedlicensing_member"]))))
        if "simplelicensing_licenseExpression" in node:
            return self._expression(node)
        if "expandedlicensing_subjectLicense" in node:
            return self._licence(node["expandedlicensing_subjectLicense"]) + "+"
        if "expandedlicensing_subjectAddition" in node:
            parts = (node[f"expandedlicensing_subject{part}"] for part in ("ExtendableLicense", "Addition"))
            return " WITH ".join(map(self._licence, parts))
        if listed := _LISTED.fullmatch(name):
            return listed[1]
        if special := re.search(r"(NoAssertion|None)(?:License|Element)?$", name):
            return special[1].upper()
        return self._reference(name)

    def _expression(self, node: Node) -> str:
        defined = {one["key"]: one.get("value") for one in array(node.get("simplelicensing_customIdToUri"))}
        written = string(node["simplelicensing_licenseExpression"])
        return re.sub(
            r"[\w.:-]+", lambda word: self._reference(defined[word[0]]) if word[0] in defined else word[0], written
        )

    def _reference(self, name: str) -> str:
        if name not in self._extracted:
            node = self._nodes.get(name, {})
            own = re.sub(r"[^A-Za-z0-9.]+", "-", re.split(r"[/#:]|LicenseRef-", name)[-1])[:60]
            is_taken = any(one["licenseId"] == f"LicenseRef-{own}" for one in self._extracted.values())
            self._extracted[name] = {
                "licenseId": f"LicenseRef-{own}" + (f"-{len(self._extracted)}" if is_taken or not own else ""),
                "name": node.get("name"),
                "extractedText": next(filter(None, map(node.get, _TEXTS)), None),
                "seeAlsos": _several(node.get("expandedlicensing_seeAlso")),
            }
        return string(self._extracted[name]["licenseId"])


def _joined(operator: str, parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else operator.join(f"({part})" if " " in part else part for part in parts)


def _relations(how: str, subject: str, node: Node) -> Iterator[tuple[str, str, str]]:
    lifecycle = _LIFECYCLES.get(node.get("scope", ""))
    for other in map(_id, _several(node.get("to"))):
        if other.endswith(("NoneElement", "NoAssertionElement")):
            continue
        if how in _NEEDS:
            yield other, f"{lifecycle}_DEPENDENCY_OF" if lifecycle else "DEPENDENCY_OF", subject
        elif how == "usesTool" and lifecycle:
            yield other, f"{lifecycle}_TOOL_OF", subject
        elif how in ("contains", "describes"):
            yield subject if how == "contains" else "SPDXRef-DOCUMENT", how.upper(), other


def _package(node: Node) -> Node:
    identifiers = (table(one) for one in _several(node.get("externalIdentifier")))
    purls = (one.get("identifier") for one in identifiers if one.get("externalIdentifierType") == "packageUrl")
    purl = node.get("software_packageUrl") or next(purls, None)
    return {
        "SPDXID": _id(node),
        "name": node.get("name"),
        "versionInfo": node.get("software_packageVersion"),
        "externalRefs": [{"referenceType": "purl", "referenceLocator": purl}],
        "primaryPackagePurpose": re.sub("(?<=[a-z])(?=[A-Z])", "_", node.get("software_primaryPurpose", "")),
        "downloadLocation": node.get("software_downloadLocation"),
        "homepage": node.get("software_homePage"),
    }
