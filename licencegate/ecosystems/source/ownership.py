"""The licences and holders that a folder states, and whether they are the repository's own."""

from functools import cache
from typing import NamedTuple

from licencegate import limits
from licencegate.ecosystems.interface import Site
from licencegate.ecosystems.source.files import upwards
from licencegate.evidence import file_names
from licencegate.evidence.collector import Collector
from licencegate.evidence.shipped.manifests import declared_in
from licencegate.files.parsing import text_of
from licencegate.licences.copyrights import copyright_lines, holder
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.dossier import Declaration, Dossier
from licencegate.licences.expression import Expression, Term, all_of, terms
from licencegate.licences.grants import grants


class Claim(NamedTuple):
    """What one folder says of itself."""

    dossier: Dossier
    in_files: frozenset[Term]
    in_manifests: frozenset[Term]
    holders: frozenset[str]


class Ownership:
    def __init__(self, site: Site, reading_of: ReadingOf, *, is_product: bool) -> None:
        """A built product is not laid out as its repository is, which is then `site.disk`."""
        self._is_product = is_product
        self._repository = site.disk if is_product else site.tree
        self._tree = site.tree
        self._reading_of = reading_of
        self._top = ["", *upwards(site.work_tree)]
        """The scanned folder, and those above it in the work tree."""
        self.claim = cache(self._claim)

    def licence_at(self, folder: str) -> Expression | None:
        """All that the repository, and the projects that hold the folder, are under."""
        claims = [self.claim(one) for one in (*upwards(folder), *self._top)]
        found = sorted({term for claim in claims for term in claim.in_files | claim.in_manifests}, key=str)
        return all_of(found) if found else None

    def repeats_the_repository(self, folder: str, owners: list[str]) -> bool:
        """Whether its licence and holder are those of the top, or of one of `owners`."""
        mine = self.claim(folder)
        for theirs in map(self.claim, (*owners, *self._top)):
            # The GPL's and Apache's texts name no holder, so only where the folder lies can tell.
            is_same_holder = mine.holders & theirs.holders or not (
                mine.holders or self._is_product or is_vendored(folder)
            )
            if is_same_holder and mine.in_files <= theirs.in_files | theirs.in_manifests:
                return True
        return False

    def _claim(self, folder: str) -> Claim:
        collector = Collector((self._repository if folder in self._top else self._tree).at(folder))
        listing = collector.listing()
        names = [name for name in listing.files if name.lower() in file_names.MANIFESTS]
        declared = [(name, declared_in(name, (collector.place / name).head(limits.FILE_BYTES))) for name in names]
        declarations = [Declaration("expression", str(one), collector.source(name)) for name, one in declared if one]
        # Beside a licence file, a folder of licences holds other people's too.
        collector.add_top(declared=True, listing=listing)
        dossier = collector.dossier(declarations[:1])
        texts = [found.content for found in dossier.documents if found.role in ("own", "readme")]
        own = (grant for text in texts for grant in grants(self._reading_of(text)) if not grant.third_party)
        lines = (line for text in texts for line in copyright_lines(text_of(text)))
        return Claim(
            dossier,
            frozenset(term for grant in own for term in terms(grant.expression)),
            frozenset(term for _, one in declared if one for term in terms(one)),
            frozenset(name.lower().strip(" .") for name in map(holder, lines) if name),
        )


def is_vendored(folder: str) -> bool:
    return file_names.vendored_part(folder) is not None
