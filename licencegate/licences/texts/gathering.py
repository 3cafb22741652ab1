"""Goes through a file once, and notes what in it grants, what restricts, and what is left over."""

import re

from licencegate.licences import spdx
from licencegate.licences.budget import Budget
from licencegate.licences.dossier import DOCUMENTATION, OTHER_VERSIONS, FindingKind
from licencegate.licences.expression import Term, parse, terms
from licencegate.licences.mentions import EXCEPTIONS, addressed, stem_of
from licencegate.licences.sentences import Sentence, sentences
from licencegate.licences.tables import compiled, pattern, wordings
from licencegate.licences.texts import edits, explaining, notices, variants
from licencegate.licences.texts.claims import Claim, OpenChoice
from licencegate.licences.texts.folding import Folded, fold
from licencegate.licences.texts.matches import Edit, Match
from licencegate.licences.texts.ownership import SectionOwner
from licencegate.licences.texts.restrictions import obliges, restriction, reverses

_NEAR = 300
"""Characters within which an introduction still speaks of what follows."""

_STOP = re.compile(r"[.:]\s|\n[^\w\n]{0,8}\n")
_FULL_STOP = re.compile(r"\.\s")
_LONG_TEXT = 450
_SHORT_SENTENCE = 20
_FEWEST_WORDS = 3
_BUNDLE_TEXTS = 5


class Gathered:
    """What was found, each list in file order."""

    def __init__(self, folded: Folded, matches: list[Match], budget: Budget) -> None:
        self.claims: list[Claim] = []
        self.offers: list[OpenChoice] = []
        self.exceptions: list[tuple[int, str, str]] = []
        """Where each is, the prefix of the ids that it can go with, and its id."""
        self.mentioned: list[Claim] = []
        """Names that grant nothing, but may give another name its version."""
        self.nameless: list[Claim] = []
        """Dedications to the public domain, and sentences that sound like a licence."""
        self.dual_sections: set[int] = set()
        """The sections that speak of dual licensing."""
        self.leftovers: list[tuple[int, int]] = []
        """The start and end of each sentence that nothing explains."""
        self.remarks: set[tuple[int, int]] = set()
        """Those of them that plainly set no terms."""
        self._hints: list[Claim] = []
        """Remarks such as "see the GNU GPL for details", which stand for a grant in a file that has nothing else."""
        self._passing: list[Claim] = []
        """Demanding licences that a sentence names without granting or disowning them."""
        self._folded, self._budget = folded, budget
        self._owner = SectionOwner(is_bundle=len(matches) >= _BUNDLE_TEXTS)
        self._texts = len(matches)
        """How many whole licences the file holds. With many it is a list of other people's terms."""
        self._quiet_until = 0
        self._quiet_ends = ""
        self._scoped_until = self._alternative_until = -1
        self._introduced: tuple[int, str | None] = -1, None
        """Up to where a text belongs to a part that a sentence has just named, and that part."""
        at = 0
        for match in matches:
            start, end = folded.start_of(match.start), folded.end_of(match.end - 1)
            self._read_prose(at, start)
            self._read_text(match, start, end)
            at = end
        self._read_prose(at, len(folded.text))
        self.claims = self.claims or self._hints
        granted = {stem_of(term.licence) for claim in self.claims for term in terms(claim.expression)}
        in_passing = [(c.start, c.end) for c in self._passing if stem_of(str(c.expression)) not in granted]
        self.leftovers += in_passing
        self.remarks.difference_update(in_passing)

    def _add(self, claim: Claim, part: str | None = None) -> None:
        """`part` is what the file says that the claim is for, if that is not the whole package."""
        owner = self._owner
        claim.section, claim.third_party, claim.component = owner.section, owner.third_party, owner.component
        if claim.kind == "restriction":
            # A rider under the package's own licence is never excused by a remark about other people's code.
            claim.third_party &= not self._is_only_a_remark()
        else:
            claim.scoped |= claim.start <= self._scoped_until
            if claim.kind != "url":
                claim.alternative = claim.start <= self._alternative_until
                self._alternative_until = -1
            owner.saw_licence()
        if part and _can_be_set_aside(str(claim.expression), part):
            claim.third_party, claim.component = True, part
        self.claims.append(claim)

    def _is_only_a_remark(self) -> bool:
        """Whether other people's code has been mentioned, but no terms of theirs have been set out."""
        last = self.claims[-1] if self.claims else None
        return not (last and last.third_party and (last.kind in ("text", "restriction") or self._owner.is_listing))

    def _read_text(self, match: Match, start: int, end: int) -> None:
        self._quiet_until = 0
        changed = {edit for edit in match.edits if not edits.is_harmless(edit, self._folded)}
        if licence := variants.licence_of(match, changed, self._folded.words):
            kind: FindingKind = "restriction" if licence == spdx.COMMONS_CLAUSE else "text"
            until, part = self._introduced
            claim = Claim(Term(licence), kind, start, end, match.exact)
            if licence == spdx.UNKNOWN_TERMS:
                own = sentences(self._folded.text, start, end, self._budget)
                claim.limits_use = self._texts <= 2 or spdx.is_closed(match.licence) or any(map(restriction, own))
            self._add(claim, part if start <= until else None)
            if variants.drops_a_right(match, self._folded.words):
                self._add(Claim(Term(spdx.RESTRICTION), "restriction", start, end))
        self._scoped_until, self._introduced = -1, (-1, None)
        if "alternatively" in self._folded.words[match.end - _SHORT_SENTENCE : match.end]:
            # An MPL 1.1 header goes on with "Alternatively, ... the GPL". The next licence is a branch of a choice.
            self._alternative_until = end + _NEAR
        for edit in match.edits if licence != spdx.COMMONS_CLAUSE else ():
            self._read_edit(edit, match.end - match.start > _LONG_TEXT, edit in changed)

    def _read_edit(self, edit: Edit, is_long: bool, has_strange_words: bool) -> None:
        """Reads words that were put into a licence. Ordinary words matter only if they form a sentence of their own."""
        folded = self._folded
        is_reversal = reverses(edit, folded.words)
        is_suspect = has_strange_words or is_reversal
        if not is_suspect and edit.end - edit.start < _FEWEST_WORDS:
            return
        start, end = folded.start_of(edit.start), folded.end_of(edit.end - 1)
        if not (is_suspect or _FULL_STOP.search(folded.text, start, end + 2)):
            return
        # The edit may lack words that the added sentence shares with the licence, so it is widened to whole sentences.
        around = sentences(folded.text, *_whole_sentences(folded.text, start, end), self._budget)
        for statement in notices.statements(around, self._budget):
            said = statement.said
            shared = max(start, said.start), min(end, said.end)
            is_added = shared[1] - shared[0] > (said.end - said.start) * 0.6
            if not is_suspect and (lead := fold(folded.text[said.start : start])):
                # If an added sentence opens with the same words as the licence's next one, the edit leaves them out.
                is_added = not set(lead).isdisjoint(fold(folded.text[said.end : end]))
            is_trifle = not is_reversal and edits.is_trifle(folded.text[shared[0] : shared[1]])
            if (
                shared[0] >= shared[1]
                or is_trifle
                or not (is_added or is_suspect)
                or explaining.is_standard(said.written)
            ):
                continue
            # A long licence has prohibitions of its own and names other licences, but its exhibit can offer a choice.
            may_grant = (is_added and not is_long) or _offers_the_gpl(said)
            grants = may_grant and self._read_grants(statement)
            own = sentences(folded.text, *shared, self._budget) if is_long and not is_added else [said]
            found = next(filter(None, map(restriction, own)), None)
            is_explained = _is_explained(statement) and (grants or not _names_unknown_licence(said))
            if not (found or is_reversal) and is_added and is_explained:
                continue
            if found or is_reversal or (is_added and not grants and obliges(said, is_long)):
                self._add(Claim(Term(found or spdx.RESTRICTION), "restriction", said.start, said.end))
            else:
                # Words that change a licence's own sentence are never a mere remark, but for the holder's name.
                self._leave_over(said, is_added or "neither" in said.words)

    def _read_prose(self, start: int, end: int) -> None:
        if end - start < 3:
            return
        duties: list[Sentence] = []
        nameless_before = len(self.nameless)
        for statement in notices.statements(sentences(self._folded.text, start, end, self._budget), self._budget):
            said = statement.said
            for _, (base, exception) in EXCEPTIONS.matches(said.plain, said.words):
                self.exceptions.append((said.end, base, exception))
            is_past = wordings("past").first(said.plain, said.words)
            is_today = not is_past and not wordings("future").first(said.plain, said.words)
            part = notices.part_named(said) if is_today else OTHER_VERSIONS
            if part and (said.plain.endswith(":") or "following" in said.words or "below" in said.words):
                self._introduced = said.end + _NEAR, part
            is_quiet = self._is_quiet(said)
            if not is_quiet and is_today:
                self._owner.read(said, any(not name.ambiguous or name.licence != "Zlib" for name in statement.named))
                if not self._read_grants(statement, part):
                    self._read_nameless(said, part)
            elif not is_quiet and not is_past and (present := notices.before_the_promise(statement)):
                self._read_grants(present)
            found = None if is_past else restriction(said)
            if (found or not (is_today and _is_explained(statement))) and not explaining.is_standard(said.written):
                if found:
                    self._add(Claim(Term(found), "restriction", said.start, said.end), part if is_today else None)
                else:
                    self._leave_over(said)
                    if obliges(said) and not self._owner.third_party:
                        duties.append(said)
        # Prose that makes a grant and sets unusual duties is a licence of its own.
        if len(duties) > (self._texts > 1) and any(c.kind == "text" for c in self.nameless[nameless_before:]):
            unknown = Term(spdx.UNKNOWN_TERMS)
            self.nameless.append(Claim(unknown, "text", duties[0].start, duties[-1].end, limits_use=True))

    def _leave_over(self, said: Sentence, may_be_a_remark: bool = True) -> None:
        self.leftovers.append((said.start, said.end))
        if may_be_a_remark and explaining.is_remark(said):
            self.remarks.add((said.start, said.end))

    def _is_quiet(self, said: Sentence) -> bool:
        """Whether it lies in a standard passage that names licences and grants none."""
        if said.start >= self._quiet_until:
            opened = wordings("quiet_passages").first(said.plain, said.words)
            if not (opened and self._ends_within(said.start, *opened)):
                return False
            self._quiet_ends, self._quiet_until = opened[0], said.start + opened[1]
        if compiled(self._quiet_ends).search(said.plain):
            self._quiet_until = 0
        return not _offers_the_gpl(said)

    def _ends_within(self, start: int, ending: str, length: int) -> bool:
        self._budget.spend(length // 10)
        return bool(compiled("(?i)" + ending.replace(" ", r"\W+")).search(self._folded.text, start, start + length))

    def _read_grants(self, statement: notices.NamingSentence, part: str | None = None) -> bool:
        said = statement.said
        text = said.plain
        is_whole_file = len(self._folded.words) <= len(said.words) + 2
        claim = notices.grant(statement, is_whole_file)
        if pattern("alternatively").match(text) and (claim or len(text) < 20 or "following" in said.words):
            self._alternative_until = said.end + _NEAR
        if notices.speaks_of_dual_licensing(said):
            self.dual_sections.add(self._owner.section)
        if claim:
            self._add(claim, part)
        elif _introduces_a_part(said):
            self._scoped_until = said.end + _NEAR
        if (not claim or isinstance(claim.expression, Term)) and (offer := notices.offer(said)):
            offer.section = self._owner.section
            self.offers.append(offer)
        self._read_mentions(statement, claim is not None, part)
        return claim is not None

    def _read_mentions(self, statement: notices.NamingSentence, is_grant: bool, part: str | None) -> None:
        said = statement.said
        if not (statement.named or said.urls):
            return
        is_neutral = not is_grant and not pattern("disowns").search(said.plain)
        for mention in statement.named:
            name = Claim(parse(mention.licence), "notice", said.start, said.end, exact=False)
            self.mentioned.append(name)
            is_copyleft = mention.licence.startswith(spdx.GNU)
            if is_neutral and (is_copyleft or mention.licence.startswith((*spdx.SOURCE_AVAILABLE, spdx.REF))):
                self._passing.append(name)
            if is_neutral and is_copyleft and said.words & {"license", "licenses", "gnu"}:
                self._hints.append(name)
        for url in said.urls:
            if licence := addressed(url):
                link = Claim(parse(licence), "url", said.start, said.end)
                self.mentioned.append(link)
                if is_neutral and not wordings("not_a_grant").first(said.plain, said.words):
                    self._add(link, part)

    def _read_nameless(self, said: Sentence, part: str | None) -> None:
        if wordings("public_domain").first(said.plain, said.words):
            self.nameless.append(Claim(Term(spdx.PUBLIC_DOMAIN), "notice", said.start, said.end))
        elif (named := _names_unknown_licence(said)) or wordings("legal_terms").first(said.plain, said.words):
            claim = Claim(Term(spdx.UNKNOWN_TERMS), "text", said.start, said.end, exact=False)
            claim.limits_use = named and bool(pattern("closed_licence").search(said.plain))
            sets_terms = pattern("conditional_grant").search(said.plain)
            claim.conditional = bool(sets_terms) and not explaining.is_paperwork(said.written, frozenset())
            claim.third_party = self._owner.third_party or part is not None
            claim.component = part or self._owner.component
            self.nameless.append(claim)
            if named:
                self.leftovers.append((said.start, said.end))


def _is_explained(statement: notices.NamingSentence) -> bool:
    said = statement.said
    names = (word for name in statement.named for word in compiled("[a-z]+").findall(said.plain, name.start, name.end))
    return explaining.is_paperwork(said.written, frozenset(names))


def _can_be_set_aside(licence: str, part: str) -> bool:
    """Whether a licence for a named part leaves the package's own licence alone. Copyleft on a folder does not."""
    is_for_content = part == DOCUMENTATION and licence.startswith(("CC-", "GFDL-"))
    return is_for_content or part == OTHER_VERSIONS or spdx.is_closed(licence)


def _offers_the_gpl(said: Sentence) -> bool:
    """The MPL 1.1 ends in a blank "Alternatively, ..." form. It offers a choice only once the GPL is filled in."""
    return said.plain.startswith("alternatively") and "gpl" in said.words


def _introduces_a_part(said: Sentence) -> bool:
    text = said.plain
    leads_on = "licens" in text and ("following" in said.words or text.endswith(":"))
    return (leads_on or text.startswith("files:")) and bool(pattern("scopes").search(text))


def _whole_sentences(text: str, start: int, end: int) -> tuple[int, int]:
    before = [stop.end() for stop in _STOP.finditer(text, max(0, start - 160), start)]
    after = _STOP.search(text, end, end + 160)
    return before[-1] if before else start, after.start() if after else min(len(text), end + 160)


def _names_unknown_licence(said: Sentence) -> bool:
    return "licens" in said.plain and bool(pattern("named_licence").search(said.written))
