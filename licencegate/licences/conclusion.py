"""A package's licence, concluded from its evidence."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from licencegate.errors import GateError
from licencegate.licences import kinship, spdx
from licencegate.licences.declarations import ReadingOf, declared, meaning, pasted_text
from licencegate.licences.dossier import (
    Declaration,
    Document,
    Dossier,
    Part,
    Reading,
    TooIrregular,
)
from licencegate.licences.expression import Expression, Term, all_of, substitute, terms
from licencegate.licences.grants import Grant, grants, together
from licencegate.licences.own_files import File, readme_choice, readme_instead, with_parts_marked
from licencegate.model import Bundled, Evidence, Unexplained

UNREADABLE = "LicenseRef-Unreadable"
RIDERS = (spdx.COMMONS_CLAUSE, spdx.RESTRICTION)
_OWN_TERMS = (spdx.UNKNOWN_TERMS, spdx.PROPRIETARY)
_ADDENDUM = re.compile(r"addend|additional|amendment|restriction|rider|supplement", re.IGNORECASE)


class Conclusion(NamedTuple):
    licence: Expression | None
    evidence: tuple[Evidence, ...] = ()
    bundled: tuple[Bundled, ...] = ()
    conflict: bool = False
    unexplained: tuple[Unexplained, ...] = ()


def texts_of(dossier: Dossier) -> Iterator[bytes]:
    """The texts that `conclude` will ask the reading of."""
    if not _is_reviewed(dossier):
        yield from (document.content for document in dossier.documents if document.recorded is None)
    yield from filter(None, map(pasted_text, dossier.declarations))


def _is_reviewed(dossier: Dossier) -> bool:
    return bool(dossier.declarations) and dossier.declarations[0].kind == "reviewed"


def conclude(copies: Sequence[Dossier], reading_of: ReadingOf, reviewed: Collection[str] = ()) -> Conclusion:
    """Two copies of one version can differ, when one is a fork or is patched. Then both apply.

    `reviewed` holds the digests of the passages that someone has read and accepted.
    """
    if len(copies) == 1:
        return _conclude(copies[0], reading_of, reviewed)
    every = [_conclude(dossier, reading_of, reviewed) for dossier in copies]
    unexplained = distinct_passages(passage for found in every for passage in found.unexplained)
    distinct: dict[Expression | None, Conclusion] = {}
    for conclusion in every:
        distinct.setdefault(conclusion.licence, conclusion)
    if len(distinct) == 1:
        return every[0]._replace(unexplained=unexplained)
    return Conclusion(
        all_of(licence or Term(UNREADABLE) for licence in distinct),
        tuple(evidence for found in distinct.values() for evidence in found.evidence),
        tuple(bundled for found in distinct.values() for bundled in found.bundled),
        conflict=True,
        unexplained=unexplained,
    )


def _conclude(dossier: Dossier, reading_of: ReadingOf, reviewed: Collection[str]) -> Conclusion:
    files = [] if _is_reviewed(dossier) else [_read(document, reading_of) for document in dossier.documents]
    return _plainly(dossier, files) or _weigh(dossier, files, reading_of, reviewed)


def _read(document: Document, reading_of: ReadingOf) -> File:
    try:
        return document, document.recorded or reading_of(document.content)
    except TooIrregular as error:
        raise GateError(f"{document.source}: {error}") from error


def _plainly(dossier: Dossier, files: list[File]) -> Conclusion | None:
    """Nine packages in ten declare one id and ship its text, and there is nothing to weigh."""
    if len(dossier.declarations) != 1 or len(files) != 1 or dossier.parts or dossier.faults:
        return None
    (declaration,), ((document, reading),) = dossier.declarations, files
    name = declaration.value
    if document.role != "own" or reading.licence != name or len(reading.findings) != 1 or spdx.licence_id(name) != name:
        return None
    if reading.unexplained:
        return None
    read = Evidence("file", document.source, name, reading.findings[0].exact)
    return Conclusion(Term(name), (Evidence("declared", declaration.source, name), read))


def _weigh(dossier: Dossier, files: list[File], reading_of: ReadingOf, reviewed: Collection[str]) -> Conclusion:
    own = with_parts_marked([file for file in files if file[0].role in ("own", "named", "subfolder")])
    inside = [file for file in files if file[0].role in ("bundled", "notice")]
    pasted = [
        _read(Document("own", declaration.source, text), reading_of)
        for declaration in dossier.declarations
        if (text := pasted_text(declaration))
    ]
    claim = declared(dossier.declarations, reading_of, [reading for _, reading in own])
    holds_a_licence = any(reading.licence for _, reading in own)
    has_only_unexplained_terms = not holds_a_licence and bool(_unexplained(own, None, reviewed))
    if not holds_a_licence:
        own += readme_instead(files, claim)
    elif claim is None:
        own += readme_choice(files, own)

    conflict = False
    if claim is None:
        licence, further = _from_files(own)
    else:
        licence, further, conflict = _check(claim, own)
        further += [
            (document.source, grant)
            for document, reading in pasted
            for grant in grants(reading)
            if not _bears_out(grant, licence) and all(grant.expression != known.expression for _, known in further)
        ]
    further += [(document.source, grant) for document, reading in inside for grant in grants(reading)]
    further += _parts(dossier.parts, reading_of)

    unexplained = _unexplained([*own, *pasted], licence, reviewed)
    if licence and has_only_unexplained_terms:
        licence = all_of([licence, Term(spdx.UNKNOWN_TERMS)])
    faults = [*dossier.faults, *_unreadable_terms(own, claim)]
    if faults:
        licence = all_of([licence, Term(UNREADABLE)]) if licence else None
    evidence = (*_evidence(dossier, own, reading_of), *(Evidence("fault", *fault) for fault in faults))
    return Conclusion(licence, evidence, _bundled(further, licence, dossier.parts), conflict, unexplained)


def _unexplained(files: list[File], licence: Expression | None, reviewed: Collection[str]) -> tuple[Unexplained, ...]:
    """A file that is wholly somebody's own terms has nothing left over, once those terms are the package's licence."""
    is_own_terms = licence is not None and any(term.licence in _OWN_TERMS for term in terms(licence))
    return distinct_passages(
        passage.found_in(document.source)
        for document, reading in files
        if not (is_own_terms and reading.licence in _OWN_TERMS)
        for passage in reading.unexplained
        if passage.digest not in reviewed
    )


def distinct_passages(passages: Iterable[Unexplained]) -> tuple[Unexplained, ...]:
    first: dict[str, Unexplained] = {}
    for passage in passages:
        first.setdefault(passage.digest, passage)
    return tuple(first.values())


def _from_files(own: list[File]) -> tuple[Expression | None, list[tuple[str, Grant]]]:
    """With no declaration every licence in the files applies."""
    folders: dict[str, list[Reading]] = {"": []}
    for document, reading in own:
        folder = posixpath.dirname(document.source) if document.role == "subfolder" else ""
        folders.setdefault(folder, []).append(reading)
    parts = [part for readings in folders.values() for part in together(readings)]
    # Neither a dedication of some of the code nor a licence for the docs adds a condition to the rest.
    every = [(document.source, grant) for document, reading in own for grant in grants(reading)]
    binding = {g.expression for _, g in every if not g.is_aside and g.expression != Term(spdx.PUBLIC_DOMAIN)}
    aside = [(source, grant) for source, grant in every if grant.expression not in binding]
    licensed = [part for part in parts if all(part != grant.expression for _, grant in aside)]
    return (all_of(licensed), aside) if licensed else (all_of(parts) if parts else None, [])


def _check(claim: Expression, own: list[File]) -> tuple[Expression, list[tuple[str, Grant]], bool]:
    """Hold a declaration to the package's own files: its licence, the further licences, and whether they conflict."""
    every = [(document.source, grant) for document, reading in own for grant in grants(reading)]
    first_hand = [grant for _, grant in every if not grant.third_party]
    named = [term for grant in first_hand for term in terms(grant.expression)]
    claim = substitute(claim, lambda term: _settle(term, named))
    applying = [claim]
    if any(_bears_out(grant, claim) for grant in first_hand):
        for document, reading in own:
            applying += _riders(document, grants(reading), claim)
        pointed_to = [grant for document, reading in own if document.role == "named" for grant in grants(reading)]
        applying += [g.expression for g in pointed_to if not g.third_party and not _bears_out(g, claim)]
        applying += [grant.expression for _, grant in every if grant.closed and not _bears_out(grant, claim)]
    elif first_hand:
        kept = {grant.expression for grant in first_hand}
        applying += [part for part in together([r for _, r in own]) if part in kept or kept & set(terms(part))]
    licence = all_of(applying)
    spelt_out = {term.licence for grant in first_hand if _bears_out(grant, claim) for term in terms(grant.expression)}
    further = [
        (source, grant)
        for source, grant in every
        if grant.third_party or not (_bears_out(grant, licence) or _spells_out(grant, spelt_out))
    ]
    return licence, further, licence != claim


def _settle(term: Term, named: list[Term]) -> Expression:
    if not kinship.is_vague(term.licence):
        return term
    found = [text for text in named if kinship.settles(text.licence, term.licence)]
    if not found:
        return term
    # A bare GNU text cannot say "or later", so a notice that does is preferred.
    granted = [text for text in found if spdx.is_or_later(text.licence) and spdx.only(text.licence) == found[0].licence]
    return Term((granted or found)[0].licence, term.exception or (granted or found)[0].exception)


def _bears_out(grant: Grant, claim: Expression) -> bool:
    return any(
        kinship.supports(found.licence, term.licence) for found in terms(grant.expression) for term in terms(claim)
    )


def _spells_out(grant: Grant, branches: set[str]) -> bool:
    """Whether this is only the text of a branch of a choice that the files offer."""
    found = grant.expression
    return isinstance(found, Term) and any(kinship.supports(found.licence, branch) for branch in branches)


def _riders(document: Document, file: Sequence[Grant], claim: Expression) -> list[Expression]:
    """The restrictions that a file adds to the declared licence, in that licence's file or in one of their own."""
    if _ADDENDUM.search(posixpath.basename(document.source)):
        return [grant.expression for grant in file if str(grant.expression).startswith(spdx.REF)]
    on_the_licence = any(_bears_out(grant, claim) and not grant.third_party for grant in file)
    alone = all(str(grant.expression) in RIDERS for grant in file)
    return [grant.expression for grant in file if grant.restriction and (on_the_licence or alone)]


def _unreadable_terms(own: list[File], claim: Expression | None) -> Iterator[tuple[str, str]]:
    for document, reading in own:
        if claim is None and document.role == "named" and not reading.licence and not reading.offers_choice:
            yield document.source, "the declaration points to this file, and no licence is recognised in it"


def _parts(parts: Iterable[Part], reading_of: ReadingOf) -> Iterator[tuple[str, Grant]]:
    # An SBOM repeats a few licences hundreds of times.
    names: dict[tuple[Declaration, ...], list[str]] = {}
    for part in parts:
        names.setdefault(part.declarations, []).append(part.name)
    for declarations, components in names.items():
        if licence := declared(declarations, reading_of, ()):
            yield declarations[0].source, Grant(licence, True, False, tuple(components))


def _bundled(
    further: list[tuple[str, Grant]], licence: Expression | None, parts: Iterable[Part]
) -> tuple[Bundled, ...]:
    code = {part.declarations[0].source for part in parts if part.is_compiled_in}
    components: dict[tuple[str, str], dict[str, None]] = {}
    for source, grant in further:
        if grant.expression != licence:
            components.setdefault((source, str(grant.expression)), {}).update(dict.fromkeys(grant.components))
    return tuple(
        Bundled(found, source, tuple(names), "code" if source in code else "paper")
        for (source, found), names in sorted(components.items())
    )


def _evidence(dossier: Dossier, own: list[File], reading_of: ReadingOf) -> Iterator[Evidence]:
    for declaration in dossier.declarations:
        value = declaration.value
        if len(value) > 200 and pasted_text(declaration):
            value = f"a text of {meaning(declaration, reading_of) or 'no licence'}"
        yield Evidence("declared", declaration.source, value)
    for document, reading in own:
        exact = all(finding.exact for finding in reading.findings)
        value = reading.licence or ("offers a choice" if reading.offers_choice else Evidence.NO_LICENCE)
        yield Evidence("readme" if document.role == "readme" else "file", document.source, value, exact)
