"""What a clause in a comment grants a licence to: this file, or something else."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import Literal

from licencegate.evidence.shipped.clauses import Clause, pattern
from licencegate.licences.sentences import Sentence


class SetAside(StrEnum):
    """Why a grant does not count, in the words that reports show."""

    OTHER = "the sentence is about other code"
    CONTENT = "the sentence is about data, fonts or docs"
    LAPSED = "the comment says that it no longer holds"
    ALTERNATIVE = "it is offered as an alternative to other terms"
    QUOTED = "it is in a string"


_FINITE = {"is", "are", "was", "were", "falls", "comes", "remains", "has", "have", "may", "can"}
_SUPPOSED = {"must", "should", "shall", "will", "would", "might", "could"}
_NEGATIVE = {"not", "never", "no", "longer", "cannot", "isn't", "aren't", "can't", "neither", "nor"}
_PAST = {"originally", "previously", "formerly", "once", "initially"}
_VERB_GROUP = _FINITE | _SUPPOSED | _NEGATIVE | _PAST | {"be", "been", "also", "now", "hereby", "dual", "made", "only"}
_OPENS_A_CLAUSE = r"[,:()]|\b(?:and|but|because|since|as|although|though|while|that|however|note)\b"
_CLAUSE = r"[;|]| - "
_AFTER_THE_HEAD = r" (?:of|in|for|(?:\w+ed )?from|by|with|used|included|contained|shipped|below|above)\b.*"


class Subjects:
    def __init__(self, prose: Sequence[Sentence], is_header: bool) -> None:
        self._prose = prose
        self.is_header = is_header
        self.has_own_licence = False
        """The comment puts its file under a permissive licence, so it takes more to show that another is its own."""

    @cached_property
    def is_signed(self) -> bool:
        """Whether the comment names an author or a copyright holder."""
        return any(pattern("owner").search(said.plain) for said in self._prose)

    @cached_property
    def _is_copied(self) -> bool:
        return any(pattern("copied").search(said.plain) for said in self._prose)

    def of(self, clause: Clause) -> SetAside | Literal["this file"] | None:
        """None where the sentence only denies or supposes the grant."""
        if clause.is_standard and "redistribute" not in clause.said.words and self._is_only_used(clause.before):
            return SetAside.OTHER
        if clause.is_standard:
            return SetAside.CONTENT if re.search(r"\bfonts?(?: software)? $", clause.before) else "this file"
        is_for_content = clause.licences[0].startswith("CC-") and not pattern("this_code").search(clause.before)
        if is_for_content and any(pattern("about_content").search(said.plain) for said in self._prose):
            return SetAside.CONTENT
        before = clause.before
        if pattern("alternative").search(clause.said.plain):
            before = re.sub(r"\bit\b", "this file", before)
        return self._of(before, clause.after)

    def of_terms(self, said: Sentence, start: int) -> SetAside | None:
        """Why the closed terms that start here do not count, if they do not."""
        if not pattern("this_code").search(said.plain) and pattern("content").search(said.plain):
            return SetAside.CONTENT
        if re.match(r"the (?:\w+ )?(?:api|service) is\b", said.plain):
            return SetAside.OTHER
        about = self._of(said.plain[:start], "")
        return about if isinstance(about, SetAside) else None

    def _of(self, before: str, after: str) -> SetAside | Literal["this file"] | None:
        words = re.split(_CLAUSE, before)[-1].replace("dual-", "dual ").split()
        verbs: set[str] = set()
        while words and (words[-1] in _VERB_GROUP or (words[-1].endswith("ly") and verbs.isdisjoint(_FINITE))):
            verbs.add(words.pop())
        lead = pattern("and_more").sub(r"\1", " ".join(words))
        subject = re.split(_OPENS_A_CLAUSE, lead)[-1].strip() or lead.strip(" ,:(")
        if verbs & _NEGATIVE or re.search(r"\b(?:if|unless|whether|when)\b[^,]*$|^(?:if|when) linked\b", lead):
            return None
        if verbs & _PAST or lead.endswith("used to") or ("was" in verbs and lead.startswith(("until", "before"))):
            return SetAside.LAPSED
        if re.search(r"\b(?:which|that|who)$", lead):
            return "this file" if pattern("copied").search(lead) else SetAside.OTHER
        head = re.sub(_AFTER_THE_HEAD, "", subject)
        if re.search(pattern("content").pattern + "$", head):
            return SetAside.CONTENT
        is_other = pattern("of_others").search(head) if verbs & _FINITE else pattern("some_other_thing").search(lead)
        if is_other and not pattern("copied").search(lead) and not (verbs and head.startswith(("this", "all"))):
            return SetAside.OTHER
        if pattern("this_code").search(subject) and not (subject == "you" and verbs & _SUPPOSED):
            return "this file"
        if verbs & _SUPPOSED:
            return None
        has_a_subject = verbs & _FINITE and subject and not lead.endswith("and")
        is_own = self._is_named_so(subject, lead, after) if has_a_subject else self._is_left_unsaid(lead)
        return "this file" if is_own else SetAside.OTHER

    def _is_named_so(self, subject: str, lead: str, after: str) -> bool:
        """Whether "Knob is licensed under" is about this file. Headers often speak of their project by name."""
        if pattern("kept_apart").search(after) or re.search(r"\b(?:because|since)\b", lead):
            return False
        name = re.escape(subject.removeprefix("the ").split()[0])
        if any(
            re.search(rf"(?:\b(?:part of|from)|^copyright\b.*) (?:the )?{name}(?!\w)", s.plain) for s in self._prose
        ):
            return True
        return not (self._works_with(name) or self.has_own_licence) and (self.is_signed or self._is_copied)

    def _is_only_used(self, subject: str) -> bool:
        """Whether "Knob is free software" is about a thing that the comment says this code works with."""
        words = subject.split()
        return len(words) == 1 and words[0] not in ("this", "it") and self._works_with(re.escape(words[0]))

    def _works_with(self, name: str) -> bool:
        return any(re.search(rf"{pattern('works_with').pattern}{name}(?!\w)", said.plain) for said in self._prose)

    def _is_left_unsaid(self, lead: str) -> bool:
        """Whether "licensed under", with no subject or after a description, is about this file."""
        if pattern("copied").search(lead) or pattern("this_code").search(lead):
            return True
        is_after_a_description = re.search(r"\w", lead) and not pattern("owner").search(lead)
        if is_after_a_description and self.has_own_licence:
            return False
        return self.is_header or self.is_signed or self._is_copied
