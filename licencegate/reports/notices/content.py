"""What goes into the attribution file: a credit for each package that ships, each text once, and what is lacking."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from licencegate.evidence.shipped.libraries import native, scripts
from licencegate.licences import duties, kinship, spdx, standard_texts
from licencegate.licences.expression import parse, terms
from licencegate.model import LicenceText, Package, Unread
from licencegate.reports import wording
from licencegate.reports.shipping import Applying, applying

TITLE = "Third-party notices"
OPENING = "This software includes the packages below. Their texts follow the list."
GAPS = "Gaps in these notices"
STANDARD = (
    "These packages have no copy of their own, so this is SPDX's. Any name in it is part of that sample, "
    "and does not say who holds their copyright."
)
NOT_HERE = "its own licence and NOTICE files are not here"
_ROLES = ("own", "named", "subfolder", "readme", "notice", "bundled")
_FURTHER = {"Includes": ("code", "library", "aside"), "Also names": ("paper",)}


@dataclass
class Text:
    number: int
    body: str
    standard: str | None
    """The id of the licence, for a text that is not the package's own."""
    users: dict[str, None] = field(default_factory=dict)

    @property
    def heading(self) -> str:
        origin = f": the standard text of {self.standard}, for" if self.standard else ", from"
        return f"Text {self.number}{origin} {', '.join(self.users)}"

    @property
    def reference(self) -> str:
        return f"{self.number} (standard)" if self.standard else str(self.number)


class Credit(NamedTuple):
    """What the notices say of one package."""

    label: str
    url: str | None
    facts: list[str]
    texts: list[Text]


class Notices:
    def __init__(self, packages: Sequence[Package], unread: Sequence[Unread]) -> None:
        self._by_words: dict[tuple[bytes, str | None], Text] = {}
        self._by_file: dict[str, Text] = {}
        self._by_licence: dict[str, Text | None] = {}
        self.gaps: list[tuple[str, str]] = []
        """What each is about, and what is lacking."""
        self.credits = [self._credit(package) for package in packages]
        self.gaps += [(wording.unread_name(project), "its dependencies were not read") for project in unread]

    @property
    def texts(self) -> list[Text]:
        return list(self._by_words.values())

    def _credit(self, package: Package) -> Credit:
        texts, gaps = self._texts(package)
        facts = list(_facts(package))
        for library, address in () if package.source_package else _sources(package).items():
            about = f"Source code of {library}: {address}" if library else f"Source code: {address} ({package.purl})"
            facts += [about] if address else []
            gaps += [] if address else ["its licence asks where its source is, and it gives no address"]
        gaps += (f"nothing identifies the library {wording.short_source(file)}" for file in package.unidentified)
        for text in texts:
            text.users[package.label] = None
        self.gaps += [(package.label, gap) for gap in dict.fromkeys(gaps)]
        return Credit(package.label, package.url, facts, list({text.number: text for text in texts}.values()))

    def _texts(self, package: Package) -> tuple[list[Text], list[str]]:
        """Its own files, and a standard text for each licence that they lack; and the gaps that are left."""
        files = sorted(package.documents, key=lambda text: (_ROLES.index(text.role), text.file))
        texts = [self._own(file.file) for file in files]
        gaps = [] if package.attribution.has_texts else [NOT_HERE]
        gaps += [] if package.licence or gaps else ["its licence is not known"]
        for name, use in ((name, one) for one in applying(package) for name in _texts_needed(one)):
            if _is_held(files, name, is_own=use.inside is None):
                continue
            if text := self._standard(name):
                texts.append(text)
            elif not _is_only_named(use):
                gaps.append(f"it ships no text of {name}, and there is no standard one")
        return texts, gaps

    def _own(self, file: str) -> Text:
        if file not in self._by_file:
            self._by_file[file] = self._text(Path(file).read_text("utf-8"), None)
        return self._by_file[file]

    def _standard(self, name: str) -> Text | None:
        name = spdx.only(name)
        if name not in self._by_licence:
            body = standard_texts.standard_text(name)
            self._by_licence[name] = self._text(body, name.removesuffix("-only")) if body else None
        return self._by_licence[name]

    def _text(self, body: str, standard: str | None) -> Text:
        """Texts that differ only in their spacing are one."""
        words = hashlib.sha256(b" ".join(body.encode().split())).digest()
        return self._by_words.setdefault((words, standard), Text(len(self._by_words) + 1, body.strip("\n"), standard))


def _facts(package: Package) -> Iterator[str]:
    elected = f", used under {package.elected}" if package.elected and " OR " in (package.licence or "") else ""
    yield f"Licence: {package.licence or 'not known'}{elected}"
    yield from [f"Source package: {package.source_package}"] if package.source_package else ()
    yield from package.attribution.copyrights
    own = {str(use.term) for use in applying(package) if use.inside is None}
    for verb, kinds in _FURTHER.items():
        names: dict[str, set[str]] = {}
        for found in package.bundled:
            if found.kind in kinds and (found.components or found.licence not in own):
                names.setdefault(found.licence, set()).update(found.components)
        for licence, components in sorted(names.items()):
            yield f"{verb}: {licence}" + (f" ({', '.join(sorted(components))})" if components else "")


def _sources(package: Package) -> dict[str, str | None]:
    """For each part whose licence asks where its source is, the address. The package itself is ""."""
    found: dict[str, str | None] = {}
    for use in applying(package):
        if duties.asks_for_source(use.term) and not _is_only_named(use):
            for name in (use.inside and use.inside.components) or [""]:
                library = name and (native().called(name) or scripts().called(name) or native().named(f"{name}.so"))
                found |= (
                    {library.name: library.address} if library else {"": package.url or package.attribution.download}
                )
    return found


def _is_held(files: Sequence[LicenceText], name: str, *, is_own: bool) -> bool:
    """A package with no file of its own is not covered by the licence of something that it bundles."""
    is_bare = is_own and all(file.role == "bundled" for file in files)
    return not is_bare and any(_holds(file, name, is_own=is_own) for file in files)


def _is_only_named(use: Applying) -> bool:
    return use.inside is not None and use.inside.kind == "paper"


def _texts_needed(use: Applying) -> Iterator[str]:
    if use.term.licence != spdx.PUBLIC_DOMAIN:
        yield use.term.licence
    # It is written as a few permissions on top of the GPL, and asks for both texts.
    if spdx.only(use.term.licence) == "LGPL-3.0-only":
        yield "GPL-3.0-only"
    if use.term.exception:
        yield use.term.exception


def _holds(text: LicenceText, name: str, *, is_own: bool) -> bool:
    """A package's own file may hold a near twin of what it declares. Terms with no id have no other text to hold."""
    is_unlisted = name.startswith(spdx.REF) and not spdx.family_members(name)
    for term in (term for found in (text.names if is_unlisted else text.holds) for term in terms(parse(found))):
        if name in (term.licence, term.exception) or spdx.only(term.licence) in spdx.versions(name):
            return True
        is_twin = kinship.same(term.licence, name) or (is_unlisted and kinship.supports(term.licence, name))
        if is_twin and (is_own or kinship.is_vague(name)):
            return True
    return False
