"""Clarifications that licencegate ships, for well-known Python packages whose metadata misleads.

A row holds only for the declarations and licence files that were read for it. A language model did the reading.
"""

import re
from typing import NamedTuple

from licencegate.licences.dossier import Declaration, Dossier

_CHANGES_EACH_RELEASE = re.compile(rb"\$date:[^$\n]*\$|\b(?:19|20)\d\d(?:\s*[-,]\s*(?:19|20)\d\d)*\b|\s+")


class ReviewedPackage(NamedTuple):
    reason: str
    licences: dict[str, str]
    """By `digest`."""


_DOCUTILS = "CC-PDDC AND BSD-2-Clause AND BSD-3-Clause"
REVIEWED = {
    "aiohappyeyeballs": ReviewedPackage(
        "its Other/Proprietary classifier matches nothing in its LICENSE, which is CPython's",
        {
            "250a620a61a737c7a09c1feb59656695": "Python-2.0.1",  # 2.4.0
            "a01f015d51f30f98774ce9ca338be33d": "PSF-2.0",  # 2.4.3
        },
    ),
    "docutils": ReviewedPackage(
        "its GPL classifier is for tools/editors/emacs/rst.el, which is not in its wheel",
        {
            "03f59eebca2e1cde1ad83e29dbb37d3e": f"{_DOCUTILS} AND Python-2.0.1",  # 0.18.1
            "c502271aa71a9f29e4923423d80fc163": f"{_DOCUTILS} AND Python-2.0.1",  # 0.19
            "5ffb1a5987f1dfbf7e24f0515b612578": f"{_DOCUTILS} AND Python-2.0.1",  # 0.20.1
            "b5d9fa16bc8e6799cb3a58b177733da2": f"{_DOCUTILS} AND ZPL-2.1",  # 0.21.2
            "e5611675c7ce7caa3320dd732454f743": f"{_DOCUTILS} AND 0BSD",  # 0.22.2, 0.23.2
        },
    ),
    "qrcode": ReviewedPackage(
        "its Other/Proprietary classifier matches nothing in its LICENSE",
        {
            "6ec580e0d58f7d194814818742600c0a": "BSD-3-Clause AND MIT",  # 8.0, 8.2
        },
    ),
}


def clarified(name: str, dossier: Dossier) -> Dossier:
    """With the reviewed licence in place of its declarations, if its evidence is what was reviewed."""
    review = REVIEWED.get(name)
    if review and (licence := review.licences.get(digest(dossier))):
        source = f"licencegate's reviewed clarification ({review.reason})"
        return dossier._replace(declarations=(Declaration("reviewed", licence, source),))
    return dossier


def digest(dossier: Dossier) -> str:
    """Of its declarations and every licence file, without their paths, spacing, letter case and years."""
    from hashlib import sha256

    declared = (found.value.encode(errors="replace") for found in dossier.declarations)
    texts = (*declared, *(document.content for document in dossier.documents))
    return sha256(b"\n".join(sorted(_CHANGES_EACH_RELEASE.sub(b"", text.lower()) for text in texts))).hexdigest()[:32]
