"""From the licences that a document states to declarations."""

import re
from collections.abc import Mapping, Sequence

from licencegate import limits
from licencegate.errors import GateError
from licencegate.evidence.stated import Stated, in_bundle_header, is_bundle_header
from licencegate.files.parsing import text_of
from licencegate.licences import spdx
from licencegate.licences.dossier import Declaration, Document, Dossier
from licencegate.licences.expression import terms
from licencegate.licences.names import is_prose, normalise

_REFERENCE = re.compile(r"(?<![\w:.-])LicenseRef-[\w.-]+")
_ID = re.compile(r"[\w.+-]+")
_NAMELESS = re.compile(r"(?:(?:sha256:|LicenseRef-)?[0-9a-f]{64})?")
_SHORTEST_TEXT = 400
"""Tools that have no text put the name, or a sentence about it, in its place."""
_NO_LICENCE = ("none", "unknown")


def dossier_of(licences: Sequence[Stated], extracted: Mapping[str, Stated], source: str, is_choice: bool) -> Dossier:
    """Each is an expression or a text of its own. All are required, unless a list `is_choice` in their ecosystem."""
    is_choice = is_choice and not any(" AND " in licence.name for licence in licences)
    declarations, documents, faults = [], [], []
    for stated in (one for licence in licences for one in _separate(licence)):
        if text := _text_alone(extracted.get(stated.name, stated)):
            documents.append(Document("named", source, text))
            continue
        # A text that comes with a name is checked against it, as a package's licence file is.
        texts = (stated.text, *(extracted[ref].text for ref in _REFERENCE.findall(stated.name) if ref in extracted))
        documents += [Document("named", source, text) for text in texts if len(text) > _SHORTEST_TEXT]
        if len(stated.name) > limits.EXPRESSION_CHARACTERS:
            raise GateError(f"{source} has a licence expression of over {limits.EXPRESSION_CHARACTERS:,} characters")
        value = stated._replace(name=_REFERENCE.sub(lambda ref: _extracted(ref[0], extracted), stated.name)).spelt
        if value or stated.address:
            declarations.append(
                Declaration("alternative" if is_choice else "expression", value or stated.address, source)
            )
        # A pointer is to somebody's terms, and must not vanish beside another licence.
        if normalise(value) is None and (stated.address or value.lower() not in _NO_LICENCE):
            faults.append((source, "it states a licence that has no name, or only says where the licence is"))
    return Dossier(tuple(declarations), tuple(documents), faults=tuple(faults))


def _separate(stated: Stated) -> list[Stated]:
    """Tools copy a jar's `Bundle-License` header, which is a list of addresses or a name with a link."""
    if is_bundle_header(stated.name):
        return in_bundle_header(stated.name)
    parts = stated.name.split(" AND ")
    is_plain_list = len(parts) > 1 and "LicenseRef-" in stated.name and all(map(_ID.fullmatch, parts))
    return list(map(Stated, parts)) if is_plain_list else [stated]


def _text_alone(stated: Stated) -> bytes:
    """A whole text that stands in place of a name. Syft names one by its digest."""
    if is_prose(stated.name) and len(_separate(stated)) == 1:
        return stated.name.encode("utf-8", "replace")
    return stated.text if _NAMELESS.fullmatch(stated.name) and is_prose(text_of(stated.text)) else b""


def _extracted(reference: str, extracted: Mapping[str, Stated]) -> str:
    """SPDX has no place for a loose name, so tools put it behind a reference. That stays if the name says no more."""
    stated = extracted.get(reference, Stated(""))
    found = [normalise(one.spelt) for one in _separate(stated) if not is_prose(one.name)]
    if not any(spdx.is_identified(term.licence) for licence in found if licence for term in terms(licence)):
        return reference
    return "(" + " AND ".join(f"({licence or reference})" for licence in found) + ")"
