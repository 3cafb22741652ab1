"""What a Maven package declares, in its POM, its jar's manifest and its POM's header."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from licencegate.ecosystems.maven.models import Model
from licencegate.errors import GateError
from licencegate.evidence.stated import Stated, in_bundle_header, is_identified
from licencegate.files.parsing import text_of
from licencegate.licences import kinship
from licencegate.licences.dossier import Declaration, DeclarationKind, Document, Part
from licencegate.licences.expression import Expression, Term, all_of, any_of, is_choice, terms
from licencegate.licences.names import is_prose, normalise

_TAG = re.compile(r"SPDX-License-Identifier:[ \t]*([^\r\n]{1,300})")
_ALL_APPLY = re.compile(
    rb"(?:both|all)(?: of)?(?: the| these| two| three| following| listed| above)* licen[sc]es (?:\w+ ){0,3}apply"
    rb"|(?:comply with|subject to|bound by|satisfy)(?: the terms of)? (?:both|all|each)(?: of)?"
    rb"(?: the| these| two| three| following| listed| above)* licen[sc]es"
    rb"|must (?:comply with|satisfy|observe)(?: the terms of)? both\b|\bboth(?: of them)? apply\b"
    rb"|licen[sc]es are cumulative|(?:this is not a|there is no) choice of licen[sc]e"
)
_HOLDER = re.compile(r"(?im)^\W*copyright (?:\(c\) )?\d(?!.*licen).*$")
"""Without these lines most headers are alike, and are read once."""
_LONGEST_HEADER = 8000


def in_pom(model: Model) -> list[Declaration]:
    """The nearest POM that lists any licences speaks for the package. Several are a choice."""
    pom = next((one for one in model.lineage if one.licences), None)
    if pom is None:
        return []
    stated = (Stated(model.expand(one.get("name", "")), model.expand(one.get("url", ""))) for one in pom.licences)
    listed = _alternatives(stated, pom.source)
    comments = " ".join(one.get("comments", "") for one in pom.licences).encode("utf-8", "replace")
    return _all_required(listed) if _says_all_apply(comments) else listed


def in_manifest(header: str, source: str) -> list[Declaration]:
    return _alternatives(in_bundle_header(header), source)


def in_header(model: Model) -> list[Declaration]:
    header = model.pom.header
    if tag := _TAG.search(header):
        return [Declaration("expression", tag[1].strip(), model.pom.source)]
    found = (
        _granted_in(_HOLDER.sub("", header[:_LONGEST_HEADER]).strip()) if re.search("(?i)licen[sc]e", header) else None
    )
    return [Declaration("expression", str(found), model.pom.source)] if found else []


@lru_cache(maxsize=256)
def _granted_in(text: str) -> Expression | None:
    from licencegate.licences.texts import read_texts

    found = normalise(read_texts([text])[0].licence or "")
    return found if is_identified(found) else None


def _alternatives(stated: Iterable[Stated], source: str) -> list[Declaration]:
    try:
        values = [one.name if is_prose(one.name) else one.spelt or one.address for one in stated]
    except GateError as error:
        raise GateError(f"{source}: {error}") from error
    return [Declaration("alternative", value, source) for value in dict.fromkeys(values) if value]


def combined(statements: Sequence[Sequence[Declaration]], own: Sequence[Document]) -> list[Declaration]:
    """The first statement that names anything is the declaration. A later one that disagrees applies as well.

    `own` are the jar's licence files, which may say that a list is no choice.
    """
    said = [one for one in statements if _meaning(one)] or [one for one in statements if one]
    if not said:
        return []
    declared = list(said[0])
    if len(declared) > 1 and any(_denies_choice(document.content, declared) for document in own):
        declared = _all_required(declared)
    for other in said[1:]:
        meaning = _meaning(other)
        if meaning and is_identified(meaning) and not _is_met(meaning, _terms(declared)):
            kind: DeclarationKind = "expression" if declared[0].kind == "expression" else "field"
            declared.append(other[0]._replace(kind=kind, value=str(meaning)))
    return declared


def without_others(
    documents: Iterable[Document], declared: Sequence[Declaration], parts: Sequence[Part]
) -> Iterator[Document]:
    """Shading keeps one of the licence files that share a name, and it may be that of any of the parts."""
    own = _terms(declared)
    parts = [part for part in parts if not all(_is_met(term, own) for term in _terms(part.declarations))]
    for document in documents:
        found = _granted_in(text_of(document.content)) if parts and declared and document.role == "own" else None
        if found and not _supports(found, declared) and any(_supports(found, part.declarations) for part in parts):
            yield document._replace(role="bundled")
        else:
            yield document


def is_among(part: Part, others: Sequence[Part]) -> bool:
    """Whether one of the others already stands for its licence."""
    licence = _meaning(part.declarations)
    return bool(licence and any(_meaning(one.declarations) == licence for one in others))


def _supports(text: Expression, declared: Sequence[Declaration]) -> bool:
    return any(_is_met(term, _terms(declared)) for term in terms(text))


def _terms(declared: Sequence[Declaration]) -> list[Term]:
    return [term for one in declared if (found := _meaning([one])) for term in terms(found)]


def _meaning(statement: Sequence[Declaration]) -> Expression | None:
    found = [licence for one in statement if not is_prose(one.value) and (licence := normalise(one.value))]
    if not found:
        return None
    return any_of(found) if statement[0].kind == "alternative" else all_of(found)


def _is_met(licence: Expression, known: Sequence[Term]) -> bool:
    if isinstance(licence, Term):
        return any(kinship.supports(licence.licence, term.licence) for term in known)
    return (any if is_choice(licence) else all)(_is_met(part, known) for part in licence.parts)


def _all_required(listed: Sequence[Declaration]) -> list[Declaration]:
    return [one._replace(kind="expression") for one in listed]


def _denies_choice(text: bytes, listed: Sequence[Declaration]) -> bool:
    """In words, or with an SPDX tag that no one of the listed licences meets, and all of them do."""
    tag = _TAG.search(text.decode("latin-1"))
    tagged = normalise(tag[1]) if tag else None
    each = [list(terms(found)) for one in listed if (found := _meaning([one]))]
    if tagged and _is_met(tagged, [term for one in each for term in one]):
        return not any(_is_met(tagged, one) for one in each)
    return _says_all_apply(text)


def _says_all_apply(text: bytes) -> bool:
    return bool(_ALL_APPLY.search(b" ".join(text.lower().split())))
