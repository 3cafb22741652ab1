"""From the licences that a document states to a dossier."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from licencegate import limits
from licencegate.errors import GateError
from licencegate.evidence import file_names
from licencegate.evidence.stated import Stated, in_bundle_header, is_bundle_header, is_identified
from licencegate.files.parsing import text_of
from licencegate.licences import kinship, spdx
from licencegate.licences.dossier import Declaration, DeclarationKind, Document, Dossier, Part
from licencegate.licences.expression import Expression, Term, terms
from licencegate.licences.names import is_prose, normalise

_REFERENCE = re.compile(r"(?<![\w:.-])LicenseRef-[\w.-]+")
_ID = re.compile(r"[\w.+-]+")
_OF_A_FIELD = re.compile(r"declared license of '.*'")
_OF_A_FILE = re.compile(r"declared license file: (?:.*/)?(.+)")
"""How cyclonedx-py labels the `License` field and each `License-File`."""
_SHORTEST_TEXT = 400
"""Tools that have no text put the name, or a sentence about it, in its place."""
_NO_LICENCE = ("none", "unknown")


class DocumentLicences:
    """Those of one document. `extracted` is what each of its `LicenseRef-` ids stands for."""

    def __init__(self, source: str, extracted: Mapping[str, Stated]) -> None:
        self._source = source
        self._extracted = extracted
        self._resolved = cache(self._resolve)

    def dossier(self, own: Sequence[Stated], inside: Sequence[tuple[str, Stated]], *, is_choice: bool) -> Dossier:
        """All of `own` are required, unless a list `is_choice` in the package's ecosystem. `inside` is its files'."""
        found = self._dossier(own, is_choice and not any(" AND " in one.name for one in own))
        # With no word on the package, what its files say is all that there is.
        if not (found.declarations or found.documents):
            return self._dossier([*own, *dict.fromkeys(licence for _, licence in inside)], is_choice=False)
        documents = [document for _, one in inside if one.text for document in self._texts(one)]
        parts = [
            Part(name or "its files", (Declaration("expression", str(licence), self._source),), is_compiled_in=True)
            for name, licence in self.further(own, [(name, one) for name, one in inside if not _is_label(one)])
        ]
        return found._replace(documents=(*found.documents, *documents), parts=tuple(parts))

    def further(self, own: Sequence[Stated], inside: Iterable[tuple[str, Stated]]) -> Iterator[tuple[str, Expression]]:
        """The licences of files, less those that the package states too. A scanner lists each branch of a choice."""
        known = {term.licence for one in own if (found := self._meaning(one)) for term in terms(found)}
        for name, stated in dict.fromkeys(inside):
            licence = self._meaning(stated)
            if licence and not all(any(kinship.same(t.licence, one) for one in known) for t in terms(licence)):
                yield name, licence

    def _meaning(self, stated: Stated) -> Expression | None:
        return None if is_prose(stated.name) else normalise(self._spelt(stated))

    def _spelt(self, stated: Stated) -> str:
        if len(stated.name) > limits.EXPRESSION_CHARACTERS:
            limit = limits.EXPRESSION_CHARACTERS
            raise GateError(f"{self._source} has a licence expression of over {limit:,} characters")
        return stated._replace(name=_REFERENCE.sub(lambda ref: self._resolved(ref[0]), stated.name)).spelt

    def _dossier(self, licences: Sequence[Stated], is_choice: bool) -> Dossier:
        declarations, faults = [], []
        documents: list[Document] = []
        # Only beside others of their kind do loose fields and classifiers settle one another.
        is_loose = any(_OF_A_FIELD.fullmatch(one.name) or one.name.startswith("License ::") for one in licences)
        kind: DeclarationKind = "alternative" if is_choice else "field" if is_loose else "expression"
        for stated in (one for licence in licences for one in _separate(licence)):
            if _OF_A_FIELD.fullmatch(stated.name) and stated.text:
                declarations.append(Declaration("field", text_of(stated.text), self._source))
                continue
            documents += self._texts(stated)
            if _is_label(self._extracted.get(stated.name, stated)):
                continue
            value = self._spelt(stated)
            if value or stated.address:
                own = "classifier" if value.startswith("License ::") else kind
                declarations.append(Declaration(own, value or stated.address, self._source))
            # A pointer is to somebody's terms, and must not vanish beside another licence.
            if normalise(value) is None and not is_loose and (stated.address or value.lower() not in _NO_LICENCE):
                faults.append((self._source, "it states a licence that has no name, or only says where the licence is"))
        return Dossier(tuple(declarations), tuple(documents), faults=tuple(faults))

    def _texts(self, stated: Stated) -> Iterator[Document]:
        """A text that comes with a name is checked against it, as a package's licence file is."""
        if file := _OF_A_FILE.fullmatch(stated.name):
            if role := file_names.role_if_declared(file[1]):
                yield Document(role, f"{self._source}: {file[1]}", stated.text)
            return
        # In a choice, the text of one branch is no check on the others.
        references = [] if " OR " in stated.name else _REFERENCE.findall(stated.name)
        for one in (stated, *(self._extracted[ref] for ref in references if ref in self._extracted)):
            if text := _whole_text(one):
                yield Document("named", self._source, text)

    def _resolve(self, reference: str) -> str:
        """SPDX has no place for a loose name or a text, so tools put it behind a reference."""
        stated = self._extracted.get(reference, Stated(""))
        named = [normalise(one.spelt) for one in _separate(stated) if not is_prose(one.name)]
        found = [licence or Term(reference) for licence in named] if any(map(_names_anything, named)) else []
        if text := _whole_text(stated):
            from licencegate.licences.texts import read_texts

            reading = read_texts([text_of(text)])[0]
            written = normalise(reading.licence or "")
            if not found and written and not reading.unexplained:
                return f"({written})"
            if found and written and is_identified(written) and not _agrees(written, found):
                found.append(written)
        return "(" + " AND ".join(f"({licence})" for licence in found) + ")" if found else reference


def _agrees(text: Expression, named: Sequence[Expression]) -> bool:
    declared = [term.licence for one in named for term in terms(one)]
    return any(kinship.supports(term.licence, one) for term in terms(text) for one in declared)


def _names_anything(licence: Expression | None) -> bool:
    return licence is not None and any(spdx.is_identified(term.licence) for term in terms(licence))


def _separate(stated: Stated) -> list[Stated]:
    if is_bundle_header(stated.name):
        return in_bundle_header(stated.name)
    parts = stated.name.split(" AND ")
    is_plain_list = len(parts) > 1 and "LicenseRef-" in stated.name and all(map(_ID.fullmatch, parts))
    return list(map(Stated, parts)) if is_plain_list else [stated]


def _whole_text(stated: Stated) -> bytes:
    """It may stand in the place of the name."""
    if is_prose(stated.name) and len(_separate(stated)) == 1:
        return stated.name.encode("utf-8", "replace")
    return (
        stated.text
        if len(stated.text) > _SHORTEST_TEXT or (not stated.name and is_prose(text_of(stated.text)))
        else b""
    )


def _is_label(stated: Stated) -> bool:
    """Whether its name only labels a text, and is no licence beside that. Syft uses the text's digest."""
    if _OF_A_FILE.fullmatch(stated.name):
        return True
    return bool(_whole_text(stated)) and (is_prose(stated.name) or not _names_anything(normalise(stated.spelt)))
