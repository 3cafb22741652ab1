"""Which of a package's files speak for the whole package."""

import re

from licencegate.licences import kinship
from licencegate.licences.dossier import Document, Reading
from licencegate.licences.expression import Expression, is_choice, terms
from licencegate.licences.grants import grants

File = tuple[Document, Reading]

_OF_THE_WHOLE = re.compile(
    r"\w*licen[sc]\w*|copying\w*|copyright|eula|txt|md|markdown|rst|html|code|source|software|lesser|lib|library|gnu|v"
    r"|(?:[al]?gpl|bsd|mit|apache|mpl|epl|edl|eupl|cddl|isc|psf|python|cc|by|boost|bsl|zlib|artistic|ofl|upl|apl|asl|asf)v?"
    r"|busl|sspl|elastic|polyform|fsl|clause|only|or|later|public|domain"
)
"""The words in the name of a file that speaks for the whole package."""


def with_parts_marked(own: list[File]) -> list[File]:
    """Beside a LICENSE, a LICENSE.jquery is about somebody else's code: it bears nothing out and offers no choice."""
    for_part = [document.role == "own" and _is_for_a_part(document.source) for document, _ in own]
    if not any(reading.licence and not is_part for (_, reading), is_part in zip(own, for_part, strict=True)):
        return own
    marked = list(own)
    for at in (at for at, is_part in enumerate(for_part) if is_part):
        document, reading = own[at]
        findings = tuple(
            f if f.kind == "restriction" else f._replace(third_party=True, closed=False) for f in reading.findings
        )
        marked[at] = document, reading._replace(findings=findings, offers_choice=False)
    return marked


def _is_for_a_part(source: str) -> bool:
    words = re.findall(r"[a-z]{2,}", source.rpartition("/")[2].rpartition(": ")[2].lower())
    return not all(_OF_THE_WHOLE.fullmatch(word) for word in words)


def readme_instead(files: list[File], claim: Expression | None) -> list[File]:
    """Where the files hold no licence, the README counts if nothing is declared, or if it settles a vague name."""
    vague = [term.licence for term in terms(claim) if kinship.is_vague(term.licence)] if claim else []
    return [
        (document, reading)
        for document, reading in files
        if document.role == "readme"
        and (claim is None or any(kinship.settles(f.licence, name) for f in reading.findings for name in vague))
    ]


def readme_choice(files: list[File], own: list[File]) -> list[File]:
    """A README that offers a choice between the licences in the files says how they combine. It adds none."""
    held = {term.licence for _, reading in own for grant in grants(reading) for term in terms(grant.expression)}
    for document, reading in files:
        if document.role == "readme" and reading.offers_choice and len(held) > 1:
            named = [grant.expression for grant in grants(reading)]
            branches = [term.licence for expression in named for term in terms(expression)]
            if all(map(is_choice, named)) and all(any(kinship.same(b, text) for text in held) for b in branches):
                return [(document, reading._replace(unexplained=()))]
    return []
