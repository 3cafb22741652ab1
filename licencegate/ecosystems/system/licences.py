"""A system package's licence: from a field of its database, or from Debian's copyright file."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache

from licencegate.ecosystems.system.stanzas import stanzas
from licencegate.errors import GateError
from licencegate.files.parsing import text_of
from licencegate.licences import spdx
from licencegate.licences.declarations import ReadingOf
from licencegate.licences.expression import Expression, Term, all_of, any_of, parse, substitute, terms
from licencegate.licences.names import normalise

_SHORT_NAMES = {
    r"\b(L?GPL)\+": r"\1-any",
    r"\bGPL-any": "GPL-1.0-or-later",
    r"\bLGPL-any": "LGPL-2.0-or-later",
    r"\bLicenseRef-(?:Callaway-|Fedora-(?=Public))": "",
    r"\bBSD[ -]with[ -]advertising": "BSD-4-Clause",
    r"\bGFDL-NIV-([\d.]+)\+": r"GFDL-\1-no-invariants-or-later",
    r"\bGFDL-NIV-([\d.]+)": r"GFDL-\1-no-invariants-only",
    r"\bOpenLDAP(?:-2\.8)?(?![\w.-])": "OLDAP-2.8",
}
"""Debian's and Fedora's own spellings, which no other metadata uses."""
_COMMON_TEXT = re.compile(r"/usr/share/common-licenses/((?:L?GPL|GFDL|Apache|MPL|Artistic|BSD|CC0)(?:-\d(?:\.\d)?)?)")
_MOST_OF_ONE_WORK = 2
"""A licence, and a restriction that is added to it."""
_OPERATORS = ("and", "or", "with")


@cache
def of_field(written: str) -> Expression | None:
    for short, name in _SHORT_NAMES.items():
        written = re.sub(short, name, written)
    found, words = normalise(written), written.split()
    if found and len(words) > 1 and not is_identified(found) and not any(w.lower() in _OPERATORS for w in words):
        # Old apk packages list their licences with only spaces between them.
        parts = [part for word in words if (part := normalise(word))]
        if len(parts) == len(words) and sum(map(is_identified, parts)) * 2 >= len(words):
            return all_of(parts)
    return found


def is_identified(licence: Expression) -> bool:
    return all(spdx.is_identified(term.licence) for term in terms(licence))


def of_text(content: bytes, reading_of: ReadingOf) -> Expression | None:
    """Every licence that a free text grants under, or points to among those that Debian keeps in one place."""
    found: list[Expression] = []
    with suppress(GateError):
        found += [parse(licence)] if (licence := reading_of(content).licence) else []
    families = {spdx.family_of(term.licence).partition("-")[0] for one in found for term in terms(one)}
    pointed_to = dict.fromkeys(_COMMON_TEXT.findall(text_of(content)))
    found += filter(None, (normalise(name) for name in pointed_to if name.partition("-")[0] not in families))
    if len({term for one in found for term in terms(one)}) > _MOST_OF_ONE_WORK:
        # In a catalogue of a whole source package's texts, a stray sentence binds nothing that can be named.
        unnamed = Term(spdx.UNKNOWN_TERMS)
        found = [substitute(one, lambda term: unnamed if term.licence == spdx.RESTRICTION else term) for one in found]
    return all_of(found) if found else None


class Copyright:
    """One that says that it is machine-readable has a licence for each group of the source package's files."""

    def __init__(self, content: bytes, reading_of: ReadingOf) -> None:
        self._content = content
        self._reading_of = reading_of
        found = list(stanzas(text_of(content)))
        self._stanzas = [one for one in found if "license" in one] if found and "format" in found[0] else []

    def own(self) -> Expression | None:
        """That of `Files: *`, else that of the whole, else those of all but the packaging."""
        choices = (
            [one for one in self._stanzas if "*" in one.get("files", "").split()],
            [one for one in self._stanzas if "format" in one],
            [one for one in self._stanzas if not one.get("files", "debian/").strip().startswith("debian/")],
        )
        named = [licence for one in next(filter(None, choices), ()) if (licence := self._licence(one))]
        return all_of(named) if named else of_text(self._content, self._reading_of)

    def others(self) -> Iterator[tuple[str, Expression]]:
        """The first pattern of each other group of files, and its licence."""
        for stanza in self._stanzas:
            patterns = stanza.get("files", "").split()
            if patterns and "*" not in patterns and (licence := _named(stanza["license"].partition("\n")[0], of_field)):
                yield patterns[0], licence

    def _licence(self, stanza: dict[str, str]) -> Expression | None:
        names, _, text = stanza["license"].partition("\n")
        return _named(names, lambda name: self._by_name(name, text)) if names.strip() else self._of_text(text)

    def _by_name(self, name: str, own_text: str) -> Expression | None:
        """A file may call a licence anything, if it gives the text."""
        named = of_field(name)
        if named and is_identified(named):
            return named
        fields = (one["license"].partition("\n") for one in self._stanzas)
        texts = (text for first, _, text in fields if first.strip().lower() == name.lower() and text.strip())
        return self._of_text(next(texts, own_text)) or named

    def _of_text(self, indented: str) -> Expression | None:
        text = re.sub(r"(?m)^[ \t](?:\.$)?", "", indented)
        return of_text(text.encode("utf-8", "replace"), self._reading_of) if text.strip() else None


def _named(line: str, meaning: Callable[[str], Expression | None]) -> Expression | None:
    """`and` binds tighter than `or`, and a comma before either makes it bind last."""
    for separator, joined in (
        (r",\s*or\s", any_of),
        (r",\s*and\s", all_of),
        (r"\sor\s(?!later)", any_of),
        (r"\sand\s", all_of),
    ):
        if len(pieces := re.split(separator, line, flags=re.IGNORECASE)) > 1 and "(" not in line:
            return joined(_named(piece, meaning) or Term(spdx.UNKNOWN_TERMS) for piece in pieces)
    return meaning(line.strip())
