"""The licences that a comment grants. Each grant is read by its own sentence, so no other word can cancel it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from licencegate.evidence.shipped.clauses import GRAMMAR, Clause, clauses_in, pattern, prose_of
from licencegate.evidence.shipped.repeats import is_mild, repeats
from licencegate.evidence.shipped.subjects import SetAside, Subjects
from licencegate.files.parsing import text_of
from licencegate.licences import spdx
from licencegate.licences.expression import Expression, Term, any_of, parse, substitute, terms
from licencegate.licences.mentions import EXCEPTIONS, UNSETTLED, addressed, mentions, settle, stem_of
from licencegate.licences.names import normalise
from licencegate.licences.sentences import Sentence
from licencegate.licences.tables import wordings

_MOST_CLAUSES = 24


class Statement(NamedTuple):
    licence: Expression
    note: SetAside | None = None


@lru_cache(maxsize=512)
def tagged(comment: bytes) -> tuple[Expression, ...]:
    """The licences in its SPDX tags."""
    if b"-identifier" not in comment.lower():
        return ()
    text, found = text_of(comment).replace("\r", ""), []
    for tag in pattern("tag").finditer(text):
        above, _, before = text[max(tag.start() - 240, 0) : tag.start()].rpartition("\n")
        is_own = pattern("before_a_tag").fullmatch(before) and not pattern("example").search(above[-60:])
        # Solidity's tools write UNLICENSED into every new file, to silence the compiler.
        if is_own and tag[1].upper() != "UNLICENSED" and (licence := normalise(tag[1])):
            found.append(substitute(licence, _as_proprietary))
    return tuple(found)


@lru_cache(maxsize=4096)
def _search(name: str, sentence: str) -> re.Match[str] | None:
    """Cached, since the headers of a library's files differ in only a sentence or two."""
    return pattern(name).search(sentence)


def _as_proprietary(term: Term) -> Term:
    return Term(spdx.PROPRIETARY) if re.match("(?i)LicenseRef-.*(?:proprietary|commercial)", term.licence) else term


@lru_cache(maxsize=512)
def granted(comment: bytes, is_header: bool) -> tuple[Statement, ...]:
    """What its prose grants beyond its tags. A permissive licence is reported only as a branch of a choice."""
    text, tags = text_of(comment), tagged(comment)
    if "GENERAL" in text and (whole := pattern("whole_text").search(text)):
        # The rest is the licence itself, with its own talk of choices, exceptions and other licences.
        text = text[: whole.start()] + f"\n\nLicense: {whole[1]}, version {whole[2]}." * is_header
    found: dict[frozenset[str], list[Statement]] = {}
    for statement in _Comment(prose_of(text), is_header, bool(tags)).statements():
        if not any(repeats(statement.licence, tag) for tag in tags):
            families = frozenset(spdx.family_of(term.licence) for term in terms(statement.licence))
            found.setdefault(families, []).append(statement)
    return tuple(min(same, key=_vagueness) for same in found.values())


def _vagueness(statement: Statement) -> tuple[bool, ...]:
    """Of two statements of one licence, the one that counts, gives its version and says "or later" knows more."""
    return bool(statement.note), spdx.REF in str(statement.licence), "later" not in str(statement.licence)


def is_relicensed(neighbours: bytes) -> bool:
    """Whether the comments beside a grant say that the file has since been put under a permissive licence."""
    is_likely = b"elicen" in neighbours or b"e-licen" in neighbours or b"agreed" in neighbours
    return is_likely and any(map(_lifts, prose_of(text_of(neighbours))))


def _lifts(said: Sentence, grant: Clause | None = None) -> bool:
    """Whether a sentence says that the holder has allowed other terms. Permission that would be needed is not given."""
    relicensed = _search("relicensed", said.plain)
    found = relicensed or _search("permitted", said.plain)
    if not found or any(pattern(name).search(said.plain, 0, found.end()) for name in ("condition", "content")):
        return False
    others = (name for name in mentions(said) if not relicensed or name.start > found.start())
    if found.lastgroup == "agreed" or any(is_mild(name.licence) for name in others):
        return True
    return grant is not None and not grant.is_standard and bool(relicensed or said is grant.said)


class _Comment:
    def __init__(self, prose: list[Sentence], is_header: bool, has_tags: bool) -> None:
        self._prose, self._has_tags = prose, has_tags
        self._named = [name for said in prose for name in mentions(said)]
        self._subjects = Subjects(prose, is_header)
        self._own: list[str] = []
        """Every licence that the comment gives to its file."""

    def statements(self) -> Iterator[Statement]:
        if not self._has_tags:
            yield from self._closed_terms()
        linked = filter(None, (addressed(url) for said in self._prose for url in said.urls))
        if all(map(is_mild, chain((name.licence for name in self._named), linked))):
            return
        clauses = [found for at, said in enumerate(self._prose) for found in clauses_in(said, self._is_signed(at))]
        # Each clause is weighed against the whole comment, so those past a bound are taken at their word.
        clauses, further = clauses[:_MOST_CLAUSES], {tuple(clause.licences) for clause in clauses[_MOST_CLAUSES:]}
        yield from (Statement(self._either(names)) for names in sorted(further) if not all(map(is_mild, names)))
        mild = [clause for clause in clauses if all(map(is_mild, clause.licences))]
        self._own = [name for clause in mild if self._subjects.of(clause) == "this file" for name in clause.licences]
        quoted = (wordings("quoted_licences", GRAMMAR).first(said.plain, said.words) for said in self._prose)
        self._own += [row[0] for row in quoted if row]
        self._subjects.has_own_licence = bool(self._own) or self._has_tags
        demanding = [clause for clause in clauses if clause not in mild] or self._in_the_disclaimer()
        abouts = [self._subjects.of(clause) for clause in demanding]
        counted = [clause for clause, about in zip(demanding, abouts, strict=True) if about == "this file"]
        self._own += [name for clause in counted for name in clause.licences]
        for clause, about in zip(demanding, abouts, strict=True):
            if about == "this file":
                yield self._with_its_choice(clause, [*mild, *counted])
            elif about:
                yield Statement(self._either(clause.licences), about)

    def _is_signed(self, at: int) -> bool:
        near = self._prose[max(at - 2, 0) : at + 1]
        return any(_search("owner", said.plain) for said in near) or (at == 0 and self._subjects.is_header)

    def _in_the_disclaimer(self) -> list[Clause]:
        """The later paragraphs of a GNU notice name its licence again, which helps where the first is worded oddly."""
        may_be_gnu = self._subjects.is_signed and not self._subjects.has_own_licence
        return [
            Clause(said, [name.licence], "this file ", "")
            for above, said in pairwise(self._prose)
            if (above.plain.endswith(("particular purpose.", "is free software.")) and said.plain.startswith("see "))
            or (said.plain.startswith("you should have received a copy") and may_be_gnu)
            for name in mentions(said)[:1]
            if spdx.is_gnu(stem_of(name.licence))
        ]

    def _closed_terms(self) -> Iterator[Statement]:
        for said in self._prose:
            for found, (licence, *is_only_a_hint) in wordings("closed_terms", GRAMMAR).matches(said.plain, said.words):
                if not _search("both_uses", said.plain) and (not is_only_a_hint or self._is_a_vendors()):
                    yield Statement(Term(licence), self._subjects.of_terms(said, found.start()))

    def _is_a_vendors(self) -> bool:
        """Whether somebody signs the comment, and it names no open licence."""
        is_open = any(not spdx.is_closed(self._settled(name.licence)) for name in self._named)
        return self._subjects.is_signed and not (is_open or any("hereby" in said.words for said in self._prose))

    def _with_its_choice(self, grant: Clause, clauses: list[Clause]) -> Statement:
        """The grant, with whatever the comment offers in its place."""
        offered = list(grant.licences)
        if any(_lifts(said, grant) for said in self._prose):
            return Statement(self._either(offered), SetAside.LAPSED)
        offers = [said for said in self._prose if _search("offer", said.plain)]
        alternatives = [clause for clause in clauses if _search("alternative", clause.said.plain)]
        listed = [name.licence for said in offers for name in mentions(said)]
        if offers and len(set(map(stem_of, listed))) < 2:
            listed += [*self._own, *(name.licence for name in self._named if not name.ambiguous)]
        offered += [*listed, *(self._own if alternatives else self._parallel(grant, clauses))]
        if spdx.is_gnu(stem_of(offered[0])) and any(_search("for_sale", said.plain) for said in self._prose):
            offered.append(spdx.PROPRIETARY)
        licence = self._either(offered)
        is_nameless_choice = isinstance(licence, Term) and grant in alternatives and not grant.is_standard
        return Statement(licence, SetAside.ALTERNATIVE if is_nameless_choice else None)

    def _parallel(self, grant: Clause, clauses: list[Clause]) -> list[str]:
        """One holder who writes "Licensed under A. Licensed under B." for the whole file offers a choice."""
        bare = [clause for clause in clauses if clause.said.plain.startswith("licensed under")]
        text = " ".join(said.plain for said in self._prose) if grant in bare else ""
        if len(pattern("copyright").findall(text)) != 1 or pattern("of_a_part").search(text):
            return []
        return [name for clause in bare for name in clause.licences]

    def _settled(self, name: str) -> str:
        """A name with no version has the one that the comment gives elsewhere. Else it stands for its whole family."""
        if not name.endswith(UNSETTLED):
            return spdx.RESTRICTION if name == spdx.UNKNOWN_TERMS else name
        stem = stem_of(name)
        links = (addressed(url) or "" for said in self._prose for url in said.urls)
        others = chain((other.licence for other in self._named), links)
        given = (other for other in others if stem_of(other) == stem and not other.endswith(UNSETTLED))
        usual = spdx.REF + stem if stem in spdx.FAMILIES else settle(name, [])
        if usual == spdx.UNKNOWN_TERMS:
            usual = spdx.RESTRICTION if spdx.is_closed(stem) else spdx.REF + stem
        return next(given, usual)

    def _either(self, names: Iterable[str]) -> Expression:
        """The choice between these, with each licence once and with the exception that the comment gives to it."""
        branches: dict[str, Expression] = {}
        for name in map(self._settled, dict.fromkeys(names)):
            branches.setdefault(stem_of(name.removeprefix(spdx.REF)), parse(name))
        exceptions = [ids for said in self._prose for _, ids in EXCEPTIONS.matches(said.plain, said.words)]
        exceptions.sort(key=lambda ids: ids[1] == spdx.LINKING)

        def excepted(term: Term) -> Term:
            name = f"{term.licence}-".removeprefix(spdx.REF)
            return Term(
                term.licence, term.exception or next((e for base, e in exceptions if name.startswith(base)), None)
            )

        return substitute(any_of(branches.values()), excepted)
