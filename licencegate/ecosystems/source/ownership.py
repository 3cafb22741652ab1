"""The licences and holders that a folder states, and whether they are the repository's own."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.source.files import upwards
from licencegate.evidence import file_names
from licencegate.evidence.collector import Collector
from licencegate.evidence.shipped.manifests import declared_in
from licencegate.evidence.shipped.repeats import is_owed
from licencegate.files.parsing import text_of
from licencegate.files.tree import Listing
from licencegate.licences import categories
from licencegate.licences.copyrights import copyright_lines, holder
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Declaration, Dossier
from licencegate.licences.expression import Expression, Term, all_of, terms
from licencegate.licences.grants import Grant, grants

_LEGAL_FORM = re.compile(r"\b(?:the|inc|incorporated|ltd|limited|llc|gmbh|corp|corporation|co)\b|\W")


class FolderTerms(NamedTuple):
    """What one folder says of itself."""

    dossier: Dossier
    in_files: frozenset[Term]
    in_manifests: frozenset[Term]
    holders: frozenset[str]
    has_unknown_terms: bool
    """It has a licence file in which no licence is recognised."""


class Ownership:
    def __init__(self, site: Site, reading_of: ReadingOf, *, is_product: bool) -> None:
        """A built product is not laid out as its repository is, which is then `site.disk`."""
        self._is_product = is_product
        self._repository = site.disk if is_product else site.tree
        self._tree = site.tree
        self._reading_of = reading_of
        self._top = ["", *upwards(site.work_tree)]
        """The scanned folder, and those above it in the work tree."""
        self.claim = cache(partial(self._claim, is_ours=False))
        self._ours = cache(partial(self._claim, is_ours=True))

    def licence_of(self, owners: Sequence[str]) -> Expression | None:
        """All that the repository and these folders are under."""
        claims = [self._ours(one) for one in (*owners, *self._top)]
        found = sorted({term for claim in claims for term in claim.in_files | claim.in_manifests}, key=str)
        return all_of(found) if found else None

    def repeats_the_repository(self, folder: str, owners: list[str]) -> bool:
        """Whether its licence and holder are those of the top, or of one of `owners`."""
        mine = self.claim(folder)
        for theirs in map(self._ours, (*owners, *self._top)):
            # The GPL's and Apache's texts name no holder, so only where the folder lies can tell.
            is_same_holder = mine.holders & theirs.holders or not (
                mine.holders or self._is_product or is_vendored(folder)
            )
            stated = theirs.in_files | theirs.in_manifests
            if is_same_holder and all(any(is_owed(term, one) for one in stated) for term in mine.in_files):
                return True
        return False

    def _claim(self, folder: str, *, is_ours: bool) -> FolderTerms:
        collector = Collector((self._repository if folder in self._top else self._tree).at(folder))
        listing = collector.listing()
        listing = _without_others(listing) if is_ours else listing
        names = [name for name in listing.files if name.lower() in file_names.MANIFESTS]
        declared = [(name, declared_in(name, (collector.place / name).head(limits.FILE_BYTES))) for name in names]
        declarations = [Declaration("expression", str(one), collector.source(name)) for name, one in declared if one]
        # Beside a licence file, a folder of licences holds other people's too.
        collector.add_top(declared=True, listing=listing)
        dossier = collector.dossier(declarations[:1])
        texts = [found.content for found in dossier.documents if found.role in ("own", "readme")]
        granted = [grants(self._reading_of(text)) for text in texts]
        own = (grant for one in granted for grant in _own(one, is_ours=is_ours))
        lines = (line for text in texts for line in copyright_lines(text_of(text)))
        return FolderTerms(
            dossier,
            frozenset(term for grant in own for term in terms(grant.expression)),
            frozenset(term for _, one in declared if one for term in terms(one)),
            frozenset(_LEGAL_FORM.sub("", name.lower()) for name in map(holder, lines) if name),
            collector.has_own and not any(granted),
        )


def _own(granted: Sequence[Grant], *, is_ours: bool) -> list[Grant]:
    """What follows a repository's permissive licence in its file is for the code that it has taken in."""
    own = [grant for grant in granted if not grant.third_party]
    return own[:1] if is_ours and own and categories.demands_little(own[0].expression) else own


def _without_others(listing: Listing) -> Listing:
    """A repository keeps other people's licences beside its own: LICENSE.ffmpeg, licenses.html, a saved report."""

    def is_of_others(name: str) -> bool:
        is_plural = any(map(file_names.is_licence_folder, re.findall(r"[a-z]+s\b", name.lower())))
        return file_names.role_of(name) == "own" and (is_plural or bool(file_names.subject_of(name)))

    # REUSE, which keeps a project's own licence in a folder, spells its name in capitals.
    folders = [name for name in listing.folders if name == "LICENSES"]
    return listing._replace(files=[name for name in listing.files if not is_of_others(name)], folders=folders)


def is_vendored(folder: str) -> bool:
    return file_names.vendored_part(folder) is not None
