"""What a package says about its own licence. `ecosystems` gathers it, and `licences` concludes from it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Literal, NamedTuple

from licencegate.errors import GateError
from licencegate.files.contents import Contents
from licencegate.model import Bundled, Evidence, Unexplained

FindingKind = Literal["text", "notice", "tag", "url", "restriction"]
DeclarationKind = Literal["expression", "field", "classifier", "alternative", "reviewed"]
Role = Literal["own", "named", "subfolder", "bundled", "notice", "readme"]

DOCUMENTATION = "the documentation"
"""The component of a finding that is a licence for the docs or the logo alone."""
OTHER_VERSIONS = "earlier or later versions"
"""The component of a licence text that the file gives as history, or promises for the future."""
OTHER_DISTRIBUTIONS = "other distributions"
"""The component of a licence that the file gives to what only some builds of the project hold."""


class TooIrregular(GateError):
    """A text takes too much work to read. Whoever knows its file catches this, and adds the name."""


class Finding(NamedTuple):
    """One place in a file that grants a licence or adds a restriction."""

    licence: str
    """An SPDX expression; usually one id."""
    kind: FindingKind
    first_line: int
    last_line: int
    exact: bool = True
    """False for a standard text that has been reworded."""
    third_party: bool = False
    """The file itself says that this part is about bundled code, not about the package."""
    component: str | None = None
    """The bundled code that this part is about, where the file names it."""
    closed: bool = False
    """These terms are not open source, and the file gives them to no named part, so they bind the whole package."""


class Passage(NamedTuple):
    """Words in a licence file that are no licence, notice, title, credit or pointer."""

    first_line: int
    last_line: int
    digest: str
    """Stays the same when only spacing, years or version numbers change."""
    text: str
    may_set_terms: bool = True
    """False for a title, thanks, a history or a list of parts."""

    def found_in(self, source: str) -> Unexplained:
        return Unexplained(source, (self.first_line, self.last_line), self.digest, self.text, self.may_set_terms)


class Reading(NamedTuple):
    """What one licence file says."""

    licence: str | None
    """Every licence that the file grants under, as one SPDX expression. None for a file that is no licence."""
    findings: tuple[Finding, ...] = ()
    offers_choice: bool = False
    """The file lets the reader choose between the package's licences, which may be in neighbouring files."""
    unexplained: tuple[Passage, ...] = ()


class Declaration(NamedTuple):
    """A licence named in metadata.

    An `expression` overrides the rest. A `field` is free text, a `classifier` is one of PyPI's, and the
    `alternative`s are the items of a list that is a choice. One that is `reviewed` is licencegate's own, and
    accounts for the package's licence files too.
    """

    kind: DeclarationKind
    value: str
    source: str


class Document(NamedTuple):
    """A licence file.

    `own` speaks for the package, and so does the file `named` by a declaration. `subfolder` speaks for an
    imported folder of a Go module, and `bundled` for other people's code inside the package. A `notice` is
    attribution, and a `readme` is the licence section of a README.
    """

    role: Role
    source: str
    content: bytes
    recorded: Reading | None = None
    """Set, with no content, for a file that `fetch` read earlier."""


class Part(NamedTuple):
    """Bundled code with metadata of its own: a vendored distribution, or a component in an SBOM."""

    name: str
    declarations: tuple[Declaration, ...]
    is_compiled_in: bool = False
    """Its code is known to be among the package's own, as in a shaded jar."""


class KeptText(NamedTuple):
    source: str
    file: str
    """From the top of the repository."""
    is_pasted: bool = False
    """It was in a field of the metadata, and not a file."""


class About(NamedTuple):
    """What a release's paperwork needs to know of a package. No verdict depends on it."""

    url: str | None = None
    supplier: str | None = None
    copyrights: tuple[str, ...] = ()
    """Only in a record, which has no texts to find them in."""
    texts: tuple[KeptText, ...] | None = None
    """What `fetch --texts` kept."""


class Inspection(NamedTuple):
    """What was found by reading the files that a package ships."""

    bundled: tuple[Bundled, ...] = ()
    unidentified: tuple[str, ...] = ()
    """Its grafted native libraries and its jars that nothing identifies."""
    set_aside: tuple[Evidence, ...] = ()
    unexplained: tuple[Unexplained, ...] = ()
    """What may set terms in a licence file beside code in use."""

    @staticmethod
    def of_all(parts: Iterable["Inspection"]) -> "Inspection":
        return Inspection(*(tuple(chain(*found)) for found in zip(*parts, strict=True)))

    def under(self, prefix: str) -> "Inspection":
        """With sources that begin with the name of the folder, archive or record that was inspected."""
        return Inspection(
            tuple(replace(entry, source=prefix + entry.source, path=entry.source) for entry in self.bundled),
            tuple(prefix + source for source in self.unidentified),
            tuple(replace(remark, source=prefix + remark.source) for remark in self.set_aside),
            tuple(replace(passage, source=prefix + passage.source) for passage in self.unexplained),
        )


class Dossier(NamedTuple):
    """All the evidence for one version of one package."""

    declarations: tuple[Declaration, ...] = ()
    documents: tuple[Document, ...] = ()
    parts: tuple[Part, ...] = ()
    faults: tuple[tuple[str, str], ...] = ()
    """(source, what is wrong) for terms that exist but cannot be read. They leave the licence unknown."""
    contents: Contents | None = None
    """The files that it ships, where they are here to be inspected."""
    inspection: Inspection | None = None
    """Instead of `contents`, what `fetch` found in them."""
    about: About = About()
    recorded: bool = False
    """It is an entry of `licences.lock`."""
    outdated: bool = False
    """That entry is an earlier release's, which inspected less or nothing."""
